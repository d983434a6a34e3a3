"""Shares and measures by period, each with what it rests on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from policytopics.analysis.history.panel import Panel
from policytopics.analysis.history.phrase_trends import PhraseTrend
from policytopics.analysis.history.points import MEASURE, Point, Sample, Series
from policytopics.analysis.themes import TopicShares
from policytopics.corpus.store import Store, labels
from policytopics.models.summary import Topic

MEASURES = ("words", "reading_grade", "vagueness")
NO_GROUP = "(none)"


@dataclass(frozen=True)
class Trends:
    """`points` are of all sites, and `same_sites` of those that count in every one of its periods.

    `method` says in a few sentences how they were made.
    """

    by: str
    periods: list[str]
    points: list[Point]
    rising: list[PhraseTrend]
    fading: list[PhraseTrend]
    same_sites: list[Point]
    method: str


def trend_points(panel: Panel, series: Sequence[Series], groups: Mapping[str, str] | None) -> Iterator[Point]:
    for period in panel.periods:
        policies = defaultdict(list)
        for site, policy in panel.in_force(period).items():
            policies[None if groups is None else groups.get(site, NO_GROUP)].append(policy)
        for group in sorted(policies, key=str):
            yield from filter(None, map(Sample.of(period, group, policies[group]).point, series))


def having_series(kind: str, name: str, documents: Sequence[int], having: Set[int]) -> Series:
    return Series(kind, name, {document: document in having for document in documents})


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
    """The categories, the NMF topics and the measures of those of the documents that have been measured.

    A document has a topic if that topic leads one of its segments.
    """
    measures = labels.measures(store)
    ids = [id_ for id_ in documents if id_ in measures]
    covered = set(labels.categories_by_document(store)) if ids else set()
    series = [Series("category", name, {id_: (id_, name) in covered for id_ in ids}) for name in categories]
    if shares:
        leading = {id_: found.leading for id_, found in zip(ids, shares.of_documents(store, ids), strict=True)}
        for topic in topics:
            series.append(Series("topic", f"{topic.id}. {topic.name}", {id_: topic.id in leading[id_] for id_ in ids}))
    for index, name in enumerate(MEASURES):
        values = {id_: value for id_ in ids if (value := measures[id_][index]) is not None}
        series.append(Series(MEASURE, name, values))
    return series
