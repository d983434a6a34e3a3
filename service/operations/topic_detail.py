"""`topics show`: one topic or subtopic, down to its passages."""

from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from policytopics.analysis.statistics import rounded
from policytopics.analysis.themes import LeadingTopics, TopicShares, quotations
from policytopics.analysis.trends import Panel, Point, Sample, Series, prevalence_series, share_by_period, trend_points
from policytopics.corpus.arrays import Ints
from policytopics.corpus.errors import InputError
from policytopics.corpus.store import Match, Store, documents, eligible, labels
from policytopics.models.summary import Topic
from policytopics.operations.topics import find_topic, listed_subtopics
from policytopics.storage import Folder

CURVE_PERIODS = 16
_QUOTATIONS = 5
_LEAST_CATEGORY_SHARE = 0.05


@dataclass(frozen=True, kw_only=True)
class TopicDetail(Topic):
    """A topic with its evidence.

    :ivar passage_count: The number of distinct passages that it leads, in all versions.
    :ivar site_count, sites: The number of sites whose current policy has it, and the number of all that count.
    :ivar subtopics: Its subtopics.
    :ivar categories: The share of its passages that have each label.
    :ivar trend: The share of sites that have it, by period.
    :ivar prevalence: Its mean share of a current policy. A subtopic has none.
    :ivar prevalence_trend: The same by period.
    :ivar passages: Five typical passages, from different sites.
    """

    passage_count: int
    site_count: int
    sites: int
    subtopics: list[Topic]
    categories: dict[str, float]
    trend: list[Point]
    prevalence: Point | None
    prevalence_trend: list[Point]
    passages: list[Match]


def curve_panel(store: Store) -> Panel:
    panel = Panel.of(store)
    return panel.by(panel.finest_unit(CURVE_PERIODS))


def topic_passages(folder: Folder, store: Store, model: str, topic: int) -> Ints:
    """Return the segments that a topic leads, the most typical first."""
    find_topic(folder, store, model, topic)
    if model == "lsi":
        raise InputError("LSI's directions contrast whole policies and lead no passages; choose another --model")
    stage = LeadingTopics.of(folder.required_generation(store), folder.generation_language(store), model)
    return stage.leaders(store).passages(topic)


def topic_detail(folder: Folder, store: Store, model: str, id_: int) -> TopicDetail:
    topic, segments = find_topic(folder, store, model, id_), topic_passages(folder, store, model, id_)
    if store.is_subset:
        segments = segments[np.isin(segments, documents.shown_segments(store))]
    having, policies = documents.containing(store, segments), eligible.current_policies(store)
    shares = {name: count / len(segments) for name, count in labels.category_counts(store, segments).items()}
    panel, current = curve_panel(store), Sample.current([policy.document for policy in policies])
    series = (
        None
        if topic.parent
        else _prevalence(folder, store, model, topic, {*panel.documents(), *current.documents.tolist()})
    )
    return TopicDetail(
        **vars(topic),
        passage_count=len(segments),
        site_count=sum(policy.document in having for policy in policies),
        sites=len(policies),
        subtopics=[finer for finer in listed_subtopics(folder, store) if model == "nmf" and finer.parent == id_],
        categories={name: rounded(share) for name, share in shares.items() if share >= _LEAST_CATEGORY_SHARE},
        trend=share_by_period(panel, "topic", topic.name, having),
        prevalence=current.point(series) if series else None,
        prevalence_trend=list(trend_points(panel, [series], None)) if series else [],
        passages=quotations(store, folder.generation_language(store), segments, _QUOTATIONS),
    )


def _prevalence(folder: Folder, store: Store, model: str, topic: Topic, ids: Set[int]) -> Series:
    """Return the topic's share of those of the documents that have been read."""
    shares = TopicShares.of(folder.required_generation(store), folder.generation_language(store))
    return prevalence_series(topic, shares.table(store, sorted(ids & labels.measures(store).keys()), model))
