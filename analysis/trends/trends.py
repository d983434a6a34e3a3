"""Shares and measures by period, each with what it rests on."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace

import numpy as np

from policytopics.analysis.themes import TopicShares, TopicTable
from policytopics.analysis.trends.panel import Panel
from policytopics.analysis.trends.phrase_trends import PhraseTrend
from policytopics.analysis.trends.points import MEASURE, PREVALENCE, Point, Sample, Series
from policytopics.corpus.arrays import Ints
from policytopics.corpus.store import Store, labels
from policytopics.models.summary import Topic

MEASURES = ("words", "reading_grade", "vagueness")


@dataclass(frozen=True)
class Trends:
    """Shares and measures, period by period.

    :ivar by: `month`, `quarter` or `year`.
    :ivar periods: The periods' names, in order.
    :ivar points: The figures for all sites that count in each period.
    :ivar rising, fading: The phrases whose share moved most. Only an overview has them.
    :ivar same_sites: The figures for the sites that count throughout.
    :ivar method: The statement of method.
    """

    by: str
    periods: list[str]
    points: list[Point]
    rising: list[PhraseTrend]
    fading: list[PhraseTrend]
    same_sites: list[Point]
    method: str


def trend_points(panel: Panel, series: Sequence[Series], groups: Mapping[str, str] | None) -> Iterator[Point]:
    members = panel.rows_by_group(groups)
    for period in panel.periods:
        policies = panel.in_force(period)
        for group, rows in members.items():
            yield from filter(None, map(Sample.of(period, group, policies, rows).point, series))


def having_series(kind: str, name: str, documents: Sequence[int] | Ints, having: Iterable[int]) -> Series:
    ids = np.asarray(documents, np.int64)
    return Series.from_values(kind, name, ids, np.isin(ids, np.fromiter(having, np.int64)))


def topic_series(topic: Topic, documents: Sequence[int] | Ints, led: Iterable[int]) -> Series:
    """Return whether each of the documents is among those in which the topic leads a segment."""
    return replace(having_series("topic", f"{topic.id}. {topic.name}", documents, led), topic=topic)


def prevalence_series(topic: Topic, table: TopicTable) -> Series:
    """Return the share of each document that the topic takes up."""
    name = f"{topic.id}. {topic.name} (prevalence)"
    return replace(Series.from_values(PREVALENCE, name, table.documents, table.shares[topic.id]), topic=topic)


def share_by_period(panel: Panel, kind: str, name: str, having: Set[int]) -> list[Point]:
    """The share of the sites whose policy in force is one of the documents `having` something."""
    return list(trend_points(panel, [having_series(kind, name, panel.documents(), having)], None))


def standing_series(
    store: Store,
    documents: Sequence[int],
    categories: Sequence[str],
    shares: TopicShares | None,
    topics: Sequence[Topic],
) -> list[Series]:
    """Return the categories, the NMF topics, their prevalence and the measures, of the documents that are measured.

    A document has a topic if that topic leads one of its segments.
    """
    measures = labels.measures(store)
    measured = [id_ for id_ in documents if id_ in measures]
    ids, covered = np.array(measured, np.int64), labels.documents_by_category(store)
    series = [having_series("category", name, ids, covered.get(name, ())) for name in categories]
    if shares:
        table = shares.table(store, measured)
        series += (topic_series(topic, ids, table.led[topic.id]) for topic in topics)
        series += (prevalence_series(topic, table) for topic in topics)
    values = np.array([measures[id_] for id_ in measured], float).reshape(len(ids), len(MEASURES))
    return series + [Series.from_values(MEASURE, name, ids, own) for name, own in zip(MEASURES, values.T, strict=True)]
