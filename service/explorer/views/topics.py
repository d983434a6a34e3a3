"""The topics and the emerging themes, each with its passages and its sites."""

from collections.abc import Callable
from functools import cache

from markupsafe import Markup

from policytopics.analysis.themes import quotations
from policytopics.corpus.arrays import Ints
from policytopics.corpus.store import Store, documents, labels, memoized
from policytopics.explorer import addresses
from policytopics.explorer.listing import Column, Listing
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot, Source, TopicReach
from policytopics.explorer.views.columns import Quotation, Tally, having_listing, link, site_column, tally
from policytopics.explorer.wording import clip, day
from policytopics.operations.emerging import FollowedTheme
from policytopics.operations.topics import listed_topics, usable_models

_QUOTATIONS = 5
# A topic's categories and quotations are taken from this many of its most typical passages.
_TYPICAL = 300
_LEAST_CATEGORY_SHARE = 0.15


@memoized
def _tallies(snapshot: Snapshot) -> dict[int, Tally]:
    return {id_: tally(snapshot, reach.documents) for id_, reach in snapshot.topics.items()}


def topics_page(source: Source) -> View:
    snapshot = source.snapshot
    models = [model for model in usable_models(source.store) if model != "nmf" and snapshot.topics]
    others = {model: listed_topics(snapshot.folder, source.store, model) for model in models}
    return View("topics.html", {"snapshot": snapshot, "tallies": _tallies(snapshot), "others": others})


def topic_page(source: Source, reach: TopicReach) -> View:
    snapshot, topic, typical = source.snapshot, reach.topic, reach.segments[:_TYPICAL]
    counts = labels.category_counts(source.store, typical) if snapshot.categories else {}
    mappings = snapshot.alignment.mappings if snapshot.alignment else []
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
    }
    listing = having_listing(source, f"topic-{topic.id}", reach.documents, _quoting(source.store, reach.segments))
    return View("topic.html", context, listing)


def _quoting(store: Store, segments: Ints) -> Callable[[int], Quotation]:
    """Return a function that quotes from a document whichever of these segments comes first among them."""

    @cache
    def ranks() -> dict[int, int]:
        return {segment: rank for rank, segment in enumerate(segments.tolist())}

    def quote(document: int) -> Quotation:
        own = documents.segment_ids(store, document)
        position = own.index(min(ranks().keys() & own, key=ranks().__getitem__))
        return position, documents.segment_at(store, document, position).text

    return quote


def themes_page(source: Source) -> View:
    return View("themes.html", {"snapshot": source.snapshot})


def theme_page(source: Source, followed: FollowedTheme) -> View:
    snapshot, theme, adopted = source.snapshot, followed.theme, followed.adopted
    quote, joined = _quoting(source.store, followed.segments), set(theme.joined)

    def quoted(row: int) -> Markup:
        position, text = quote(adopted[row].document)
        address = snapshot.text_address(adopted[row].site, adopted[row].number)
        return link(f"../{address}#passage-{position}", clip(text))

    ways = {"added": "added it", "joined": "had it when first seen"}
    own_ways = ["joined" if site in joined else "added" for site in theme.sites]
    columns = [
        site_column(theme.sites, "../"),
        Column("date", "First seen", [version.first_seen for version in adopted], day, "short"),
        Column("way", "How", own_ways, ways.__getitem__, choices=ways),
        Column("quote", "Its words", range(len(adopted)), quoted, "quote", is_sortable=False),
    ]
    context = {"snapshot": snapshot, "theme": theme, "trend": snapshot.trend("theme", theme.name)}
    return View("theme.html", context, Listing(f"theme-{addresses.slug(theme.name)}", "site", columns))
