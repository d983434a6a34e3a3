"""Full-text search over segments, with FTS5."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from policytopics.corpus.store import eligible
from policytopics.corpus.store.connection import Store, id_list
from policytopics.corpus.store.search_query import SearchQuery, SearchTerm, fts_phrase


@dataclass(frozen=True)
class ShownAt:
    """Where one site has a passage: in its current version if that has it, and otherwise in the first that did.

    :ivar site: The site's name.
    :ivar version, position: The version's number, and the segment's number in it.
    :ivar current: Whether that is the current version.
    """

    site: str
    version: int
    position: int
    current: bool


@dataclass(frozen=True)
class Match:
    """A passage, at the earliest site that showed it.

    :ivar site: That site's name.
    :ivar first_seen: When it first showed the passage.
    :ivar url, version: The address and number of its first version with the passage or, in a search of current
        policies, of its current one.
    :ivar position: The segment's number in that version.
    :ivar heading, text: As in a `Segment`.
    :ivar categories: Its labels there.
    :ivar sites: The number of sites that have shown it.
    :ivar sentence, stance: In a search for a practice, the sentence that states it, and that sentence's stance.
        A theme's passage has the sentence with its words.
    :ivar current: Whether the named site shows it today.
    :ivar current_sites: The number of sites that do.
    :ivar matched: The query's words as the passage has them.
    :ivar shown_at: In a search, each of the sites that have shown it, the earliest first.
    """

    site: str
    first_seen: str | None
    url: str | None
    version: int
    position: int
    heading: str
    text: str
    categories: list[str]
    sites: int
    sentence: str | None = None
    stance: str | None = None
    current: bool = False
    current_sites: int = 0
    matched: list[str] = field(default_factory=list)
    shown_at: list[ShownAt] = field(default_factory=list)


@dataclass(frozen=True)
class MatchCount:
    """How much a search finds in all.

    :ivar passages: The number of distinct passages.
    :ivar sites: The number of sites that have shown any.
    :ivar current_sites: The number that show one today.
    """

    passages: int
    sites: int
    current_sites: int


@dataclass(frozen=True)
class Filters:
    """Which sites count. The dates bound when one first showed the segment, and with `current` it still must."""

    category: str | None = None
    site: int | None = None
    since: str | None = None
    until: str | None = None
    current: bool = False


class _Place(NamedTuple):
    """Where one site has a segment."""

    site_id: int
    site: str
    first_seen: str | None
    is_current: int
    url: str | None
    version: int
    position: int
    document: int


# A row for each segment and site that pass the filters, with the site's earliest policy that has the segment.
_SHOWN = """select p.segment_id, s.id as site_id, s.name, v.first_seen, v.url, v.number, p.position, p.document_id,
    total(v.document_id = s.document_id) > 0 as is_current,
    min(coalesce(v.first_seen, 'undated') || printf('%09d', v.number)) as earliest
from json_each(:segments) j cross join document_segments p on p.segment_id = j.value
cross join documents d on d.id = p.document_id and coalesce(d.overruled, d.is_policy, 1)
cross join versions v on v.document_id = p.document_id and not v.stands_in cross join sites s on s.id = v.site_id
where (:site is null or s.id = :site) and (:category is null or exists (
    select 1 from labels l
    where l.document_id = p.document_id and l.position = p.position and l.category = :category))
group by p.segment_id, s.id
having (:since is null or v.first_seen >= :since) and (:until is null or v.first_seen <= :until)
    and (not :current or is_current)"""


def parse_query(store: Store, text: str) -> SearchQuery:
    return SearchQuery.parse(text, partial(_in_any_inflection, store))


def parse_term(store: Store, text: str) -> SearchTerm:
    return SearchTerm.parse(text, partial(_in_any_inflection, store))


def _in_any_inflection(store: Store, words: list[str]) -> list[list[str]]:
    """Return the phrases that the words make, each word in any of its forms in the workspace's language.

    FTS5 has no OR inside a phrase. So each whole phrase is listed, and only those that some passage has are built on.
    """
    # `status` needs the store too, and must not wait for the language's NumPy.
    from policytopics.corpus.language import inflections

    language = eligible.language(store)
    phrases: list[list[str]] = [[]]
    for word in words:
        longer = ([*phrase, form] for form in inflections(language, word) for phrase in phrases)
        phrases = [phrase for phrase in longer if next(latest(store, fts_phrase(phrase)), None)]
    return phrases or [words]


def ranked(store: Store, expression: str, site_id: int | None) -> Iterator[int]:
    """The segments that match, the best first."""
    within = """and +rowid in (select segment_id from versions v cross join document_segments p using (document_id)
        where v.site_id = :site)"""
    rows = store.execute(
        f"select rowid from segments_fts where segments_fts match :query {within if site_id else ''} order by rank",
        {"query": expression, "site": site_id},
    )
    return (row[0] for row in rows)


def latest(store: Store, expression: str) -> Iterator[int]:
    """The segments that match, the last to be stored first. Unlike `ranked`, it looks no further than it is read."""
    sql = "select rowid from segments_fts where segments_fts match ? order by rowid desc"
    return (row[0] for row in store.execute(sql, [expression]))


def matches(store: Store, segment_ids: Iterable[int], filters: Filters) -> Iterator[tuple[int, Match]]:
    """Yield those of the segments that pass the filters, in order, each with its match."""
    for segment, places in _shown(store, segment_ids, filters):
        yield segment, _match(store, segment, places, filters)


def hits(
    store: Store, query: SearchQuery, segment_ids: Iterable[int], filters: Filters, start: int, stop: int
) -> dict[int, Match]:
    """Return a slice of the `matches` by their segments, each with the words that matched and with all of its sites."""
    found = {}
    for segment, places in islice(_shown(store, segment_ids, filters), start, stop):
        today = (_today(store, segment, place) for place in places)
        found[segment] = replace(
            _match(store, segment, places, filters),
            matched=_matched_words(store, query.wanted, segment) if query.wanted else [],
            shown_at=[ShownAt(place.site, place.version, place.position, bool(place.is_current)) for place in today],
        )
    return found


def _shown(store: Store, segment_ids: Iterable[int], filters: Filters) -> Iterator[tuple[int, list[_Place]]]:
    """Yield each segment that passes the filters, with its place on each site, the earliest first."""
    sql = f"""select site_id, name, first_seen, is_current, url, number, position, document_id from ({_SHOWN})
        order by earliest, site_id"""
    for segment in segment_ids:
        if rows := store.execute(sql, vars(filters) | {"segments": id_list([segment])}).fetchall():
            yield segment, list(map(_Place._make, rows))


def _match(store: Store, segment_id: int, places: Sequence[_Place], filters: Filters) -> Match:
    first = _today(store, segment_id, places[0]) if filters.current else places[0]
    heading, text = store.execute("select heading, text from segments where id = ?", [segment_id]).fetchone()
    sql = "select category from labels where document_id = ? and position = ?"
    return Match(
        *(first.site, first.first_seen, first.url, first.version, first.position),
        heading=heading,
        text=text,
        categories=store.column(sql, [first.document, first.position]),
        sites=len(places),
        current=bool(first.is_current),
        current_sites=sum(place.is_current for place in places),
    )


def _today(store: Store, segment_id: int, place: _Place) -> _Place:
    """Return the segment's place in the site's current version or, if that lacks it, the place that is given."""
    if not place.is_current:
        return place
    url, version, position, document = store.execute(
        """select v.url, v.number, p.position, v.document_id
        from sites s cross join versions v on v.site_id = s.id and +v.document_id = s.document_id
        cross join document_segments p on p.document_id = s.document_id and p.segment_id = ?
        where s.id = ? order by v.number desc, p.position limit 1""",
        [segment_id, place.site_id],
    ).fetchone()
    return place._replace(url=url, version=version, position=position, document=document)


def count(store: Store, segment_ids: Iterable[int], filters: Filters) -> MatchCount:
    counts = store.execute(
        f"""select count(distinct segment_id), count(distinct site_id), count(distinct iif(is_current, site_id, null))
        from ({_SHOWN})""",
        vars(filters) | {"segments": id_list(segment_ids)},
    )
    return MatchCount(*counts.fetchone())


def showing_sites(store: Store, segment_ids: Iterable[int], filters: Filters) -> list[str]:
    """The names of those that `count` counts."""
    sql = f"select distinct name from ({_SHOWN}) order by name"
    return store.column(sql, vars(filters) | {"segments": id_list(segment_ids)})


def _matched_words(store: Store, expression: str, segment_id: int) -> list[str]:
    """The words and phrases that matched, in the heading and then in the text, as they are written there."""
    marked = store.execute(
        """select highlight(segments_fts, 0, char(2), char(3)), highlight(segments_fts, 1, char(2), char(3))
        from segments_fts where segments_fts match ? and rowid = ?""",
        [expression, segment_id],
    )
    return list(dict.fromkeys(re.findall("\x02([^\x02\x03]+)\x03", " ".join(marked.fetchone()))))


def texts_of(store: Store, segment_ids: Iterable[int]) -> Iterator[tuple[int, str]]:
    """Yield each segment's id, and its heading and its text together."""
    sql = "select s.id, heading || ' ' || text from json_each(?) j cross join segments s on s.id = j.value"
    return store.execute(sql, [id_list(segment_ids)])


def documents_of(store: Store, segment_ids: Iterable[int]) -> set[int]:
    """Return the documents that have any of the segments."""
    sql = "select distinct document_id from json_each(?) j cross join document_segments p on p.segment_id = j.value"
    return set(store.column(sql, [id_list(segment_ids)]))
