"""Full-text search over segments, with FTS5."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from policytopics.corpus.errors import InputError
from policytopics.corpus.store.connection import Store


@dataclass(frozen=True)
class Match:
    """A segment, with the earliest of the `sites` that have shown it.

    In a search for a practice, `sentence` is the one that states it, and `stance` is that sentence's.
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


def _quoted(phrase: str) -> str:
    return '"' + " ".join(re.findall(r"[^\W_]+", phrase)) + '"'


def _expression(query: str) -> str:
    """Every word must occur, and words in quotes must stand together. Nothing else is syntax."""
    parts = (quoted or word for quoted, word in re.findall(r'["“„”]([^"“”]*)["“”]|(\S+)', query))
    phrases = [phrase for phrase in map(_quoted, parts) if phrase != '""']
    if not phrases:
        raise InputError(f"{query!r} has no word to search for")
    return " ".join(phrases)


@dataclass(frozen=True)
class Filters:
    """The dates bound when a site first showed the segment. With `current`, it must still show it."""

    category: str | None = None
    site: int | None = None
    since: str | None = None
    until: str | None = None
    current: bool = False


def ranked(store: Store, query: str, site_id: int | None) -> Iterator[int]:
    """The segments that have the words, the best match first."""
    within = """and +rowid in (select segment_id from versions v cross join document_segments p using (document_id)
        where v.site_id = :site)"""
    rows = store.execute(
        f"select rowid from segments_fts where segments_fts match :query {within if site_id else ''} order by rank",
        {"query": _expression(query), "site": site_id},
    )
    return (row[0] for row in rows)


def matches(store: Store, segment_ids: Iterable[int], filters: Filters) -> Iterator[Match]:
    """Those of the segments that pass the filters, in order."""
    for segment in segment_ids:
        shown = store.execute(
            """select s.name, v.first_seen, v.url, v.number, p.position, p.document_id,
                min(coalesce(v.first_seen, 'undated') || printf('%09d', v.number)) as earliest
            from document_segments p cross join versions v on v.document_id = p.document_id
            cross join sites s on s.id = v.site_id
            where p.segment_id = :segment and (:site is null or s.id = :site) and (:category is null or exists (
                select 1 from labels l
                where l.document_id = p.document_id and l.position = p.position and l.category = :category))
            group by s.id
            having (:since is null or v.first_seen >= :since) and (:until is null or v.first_seen <= :until)
                and (not :current or total(v.document_id = s.document_id))
            order by earliest, s.id""",
            vars(filters) | {"segment": segment},
        ).fetchall()
        if not shown:
            continue
        site, first_seen, url, version, position, document, _ = shown[0]
        heading, text = store.execute("select heading, text from segments where id = ?", [segment]).fetchone()
        labels = store.column(
            "select category from labels where document_id = ? and position = ?", [document, position]
        )
        yield Match(site, first_seen, url, version, position, heading, text, labels, len(shown))


def documents_with(store: Store, phrase: str) -> set[int]:
    """The documents in which the words stand together, in any inflection."""
    rows = store.execute(
        """select distinct p.document_id from segments_fts f cross join document_segments p on p.segment_id = f.rowid
        where segments_fts match ?""",
        [_expression(_quoted(phrase))],
    )
    return {row[0] for row in rows}
