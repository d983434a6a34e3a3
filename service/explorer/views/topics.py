"""The topics: their map, and each with its passages, its prevalence and its sites."""

from itertools import compress

from policytopics.analysis.themes import quotations
from policytopics.analysis.trends import Sample, Series, SiteContrast, within_sample
from policytopics.corpus.store import documents, labels, memoized
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot, Source, TopicReach
from policytopics.explorer.topic_map import TopicMap
from policytopics.explorer.views.columns import Quotation, Tally, having_listing, most_typical, prevalence_column, tally
from policytopics.operations.topics import listed_topics, topics_by_row, usable_models

_QUOTATIONS = 5
# A topic's categories and quotations are taken from this many of its most typical passages.
_TYPICAL = 300
_LEAST_CATEGORY_SHARE = 0.15
_MOST_GROUPS = 100


@memoized
def _tallies(snapshot: Snapshot) -> dict[int, Tally]:
    return {id_: tally(snapshot, reach.documents) for id_, reach in snapshot.topics.items()}


@memoized
def _map(source: Source) -> TopicMap:
    snapshot = source.snapshot
    nearness = snapshot.hermes.generation.models.nmf.nearness()
    return TopicMap.of(topics_by_row(snapshot.folder, source.store, "nmf"), nearness, snapshot.alignment)


def topics_page(source: Source) -> View:
    snapshot = source.snapshot
    models = [model for model in usable_models(source.store) if model != "nmf" and snapshot.topics]
    context = {
        "snapshot": snapshot,
        "map": _map(source) if snapshot.topics else None,
        "tallies": _tallies(snapshot),
        "others": {model: listed_topics(snapshot.folder, source.store, model) for model in models},
    }
    return View("topics.html", context)


def topic_page(source: Source, reach: TopicReach) -> View:
    snapshot, topic, typical = source.snapshot, reach.topic, reach.segments[:_TYPICAL]
    counts = labels.category_counts(source.store, typical) if snapshot.categories else {}
    mappings = snapshot.alignment.mappings if snapshot.alignment else []
    find, shares = most_typical(source.store, reach.segments), reach.shares

    def quote(document: int) -> Quotation:
        position, _ = find(document)
        return Quotation(position, documents.segment_at(source.store, document, position).text)

    context = {
        "snapshot": snapshot,
        "topic": topic,
        "tallies": _tallies(snapshot),
        "subtopics": [other.topic for other in snapshot.topics.values() if other.topic.parent == topic.id],
        "labelled": [name for name, count in counts.items() if count >= _LEAST_CATEGORY_SHARE * len(typical)],
        "matches": [
            (mapping.category, match) for mapping in mappings for match in mapping.topics if match.topic == topic.id
        ],
        "passages": quotations(source.store, snapshot.language, typical, _QUOTATIONS),
        "trend": snapshot.trend("topic", topic.id),
        "prevalence": shares and Sample.current(snapshot.documents).point(shares),
        "prevalence_trend": snapshot.trend("prevalence", topic.id),
        "contrasts": _by_group(snapshot, shares) if shares else [],
    }
    more = [prevalence_column("share", "Share of its policy", shares.of(snapshot.documents))] if shares else []
    return View("topic.html", context, having_listing(source, f"topic-{topic.id}", reach.documents, quote, more))


def _by_group(snapshot: Snapshot, shares: Series) -> list[SiteContrast]:
    """Compare a topic's prevalence in the groups of sites, if there are a few."""
    groups = list(map(snapshot.group, snapshot.policies))
    if not 2 <= len(set(groups) - {None}) <= _MOST_GROUPS:
        return []
    grouped = Sample.current(list(compress(snapshot.documents, groups)))
    return within_sample(grouped, [shares], list(filter(None, groups)))
