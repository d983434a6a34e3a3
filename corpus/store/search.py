"""Full-text search over segments, with FTS5."""

import re
from dataclasses import dataclass

from policytopics.corpus.errors import InputError
from policytopics.corpus.store.connection import Store


@dataclass(frozen=True)
class Match:
    """A segment, with the earliest of the `sites` that have shown it."""

    site: str
    first_seen: str | None
    url: str | None
    version: int
    position: int
    heading: str
    text: str
    categories: list[str]
    sites: int


def _quoted(phrase: str) -> str:
    return '"' + " ".join(re.findall(r"[^\W_]+", phrase)) + '"'


def _expression(query: str) -> str:
    """Every word must occur, and words in quotes must stand together. Nothing else is syntax."""
    parts = (quoted or word for quoted, word in re.findall(r'["“„”]([^"“”]*)["“”]|(\S+)', query))
    phrases = [phrase for phrase in map(_quoted, parts) if phrase != '""']
    if not phrases:
        raise InputError(f"{query!r} has no word to search for")
    return " ".join(phrases)


def search(
    store: Store,
    query: str,
    *,
    category: str | None,
    site_id: int | None,
    since: str | None,
    until: str | None,
    limit: int,
) -> list[Match]:
    """The best matches. The dates bound when a site first showed the segment."""
    matches: list[Match] = []
    within = """and +rowid in (select segment_id from versions v cross join document_segments p using (document_id)
        where v.site_id = :site)"""
    parameters = {"query": _expression(query), "site": site_id, "category": category, "since": since, "until": until}
    ranked = store.execute(
        f"select rowid from segments_fts where segments_fts match :query {within if site_id else ''} order by rank",
        parameters,
    )
    for (segment,) in ranked:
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
            order by earliest, s.id""",
            parameters | {"segment": segment},
        ).fetchall()
        if not shown:
            continue
        site, first_seen, url, version, position, document, _ = shown[0]
        heading, text = store.execute("select heading, text from segments where id = ?", [segment]).fetchone()
        labels = store.column(
            "select category from labels where document_id = ? and position = ?", [document, position]
        )
        matches.append(Match(site, first_seen, url, version, position, heading, text, labels, len(shown)))
        if len(matches) == limit:
            break
    return matches


def documents_with(store: Store, phrase: str) -> set[int]:
    """The documents in which the words stand together, in any inflection."""
    rows = store.execute(
        """select distinct p.document_id from segments_fts f cross join document_segments p on p.segment_id = f.rowid
        where segments_fts match ?""",
        [_expression(_quoted(phrase))],
    )
    return {row[0] for row in rows}


def site_showing(store: Store, segment: int) -> str | None:
    found: str | None = store.value(
        """select s.name from document_segments p cross join versions v on v.document_id = p.document_id
        cross join sites s on s.id = v.site_id where p.segment_id = ? limit 1""",
        [segment],
    )
    return found
