"""Shares and means by period, each with its denominator."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from statistics import fmean

from policytopics.analysis.history.panel import Panel
from policytopics.analysis.history.phrase_trends import PhraseTrend, rising_and_fading
from policytopics.analysis.themes import TopicShares
from policytopics.corpus.language import Language
from policytopics.corpus.store import Store, labels
from policytopics.models.summary import Topic

MEASURES = ("words", "reading_grade", "vagueness")


@dataclass(frozen=True)
class Point:
    """For a measure, `value` is the mean of the sites. For any other `kind` it is `count` over `sites`."""

    kind: str
    name: str
    period: str
    group: str | None
    sites: int
    count: int | None
    value: float


@dataclass(frozen=True)
class Trends:
    by: str
    periods: list[str]
    points: list[Point]
    rising: list[PhraseTrend]
    fading: list[PhraseTrend]


@dataclass(frozen=True)
class Series:
    """A value for each document that is known: whether it has something, or a measure of it."""

    kind: str
    name: str
    values: Mapping[int, float]


def trend_points(panel: Panel, series: Sequence[Series], groups: Mapping[str, str] | None) -> Iterator[Point]:
    for period in panel.periods:
        shown = defaultdict(list)
        for site, document in panel.in_force(period):
            shown[None if groups is None else groups.get(site, "(none)")].append(document)
        for group in sorted(shown, key=str):
            for one in series:
                if values := [one.values[document] for document in shown[group] if document in one.values]:
                    count = None if one.kind == "measure" else int(sum(values))
                    yield Point(
                        one.kind, one.name, panel.name(period), group, len(values), count, round(fmean(values), 4)
                    )


def share_by_period(panel: Panel, kind: str, name: str, having: Set[int]) -> list[Point]:
    """The share of the sites whose policy in force is one of the documents `having` something."""
    values = {document: document in having for _, shown in panel.histories.values() for document in shown}
    return list(trend_points(panel, [Series(kind, name, values)], None))


def standing_series(
    store: Store, panel: Panel, categories: Sequence[str], shares: TopicShares | None, topics: Sequence[Topic]
) -> list[Series]:
    """The categories, the NMF topics and the measures of the panel's documents that have been measured.

    A document has a topic if that topic leads one of its segments.
    """
    measures = labels.measures(store)
    ids = sorted({document for period in panel.periods for _, document in panel.in_force(period)} & measures.keys())
    covered = set(labels.categories_by_document(store)) if ids else set()
    series = [Series("category", name, {id_: (id_, name) in covered for id_ in ids}) for name in categories]
    if shares:
        leading = {id_: found.leading for id_, found in zip(ids, shares.of_documents(store, ids), strict=True)}
        for topic in topics:
            series.append(Series("topic", f"{topic.id}. {topic.name}", {id_: topic.id in leading[id_] for id_ in ids}))
    for index, name in enumerate(MEASURES):
        values = {id_: value for id_ in ids if (value := measures[id_][index]) is not None}
        series.append(Series("measure", name, values))
    return series


def moving_phrases(
    store: Store, language: Language, panel: Panel, periods: range
) -> tuple[list[PhraseTrend], list[PhraseTrend]]:
    if len(periods) < 2:
        return [], []
    prepared, last = labels.measures(store).keys(), dict(panel.in_force(periods[-1]))
    pairs = [(first, last[site]) for site, first in panel.in_force(periods[0]) if {first, last[site]} <= prepared]
    return rising_and_fading(store, language, pairs, panel.name(periods[0]), panel.name(periods[-1]))
