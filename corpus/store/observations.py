"""Observations and their raw pages, and the versions that are derived from them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from policytopics.corpus.document import EXTRACTOR_VERSION, Document, PackedPage, digest
from policytopics.corpus.site_names import location_of
from policytopics.corpus.store import admissions, confirmations, documents, imports, lapses, sites
from policytopics.corpus.store.confirmations import SIGHTINGS
from policytopics.corpus.store.connection import Store
from policytopics.corpus.store.memo import memoized

_NOTICE_WORDS = 500


@dataclass(frozen=True)
class Observation:
    """What a site showed at one time. `origin` is the location that it was named after, if `url` is not."""

    site: str
    url: str | None
    time: str | None
    pages: tuple[tuple[str | None, PackedPage], ...]
    document: Document
    is_policy: bool | None
    rejected: bool = False
    etag: str | None = None
    last_modified: str | None = None
    origin: str | None = None


class Sighting(NamedTuple):
    """A text that a site showed at some location, on its host or among the user's folders."""

    location: str
    time: str | None
    document: int
    document_hash: bytes
    import_id: int | None


@dataclass(frozen=True)
class Version:
    """A text that a site showed. `first_seen` and `last_seen` are None for an undated import.

    It `is_dismissed` if the user has said that it is no policy.
    """

    site: str
    number: int
    document: int
    url: str | None
    first_seen: str | None
    last_seen: str | None
    is_dismissed: bool


def key(site: str, url: str | None, time: str | None, page_hashes: Iterable[bytes]) -> bytes:
    return digest(json.dumps([site.lower(), url, time]).encode(), *page_hashes)


def exists(store: Store, observation_key: bytes) -> bool:
    return store.value("select 1 from observations where hash = ?", [observation_key]) is not None


def located_sightings(store: Store, site: str) -> list[Sighting]:
    """Return, in order of time, the sightings of a site that have an address or an origin."""
    site_id = sites.id_of(store, site)
    if site_id is None:
        return []
    rows = store.execute(
        f"""select o.origin, o.url, s.time, d.id, d.hash, o.import_id
        from {SIGHTINGS} s cross join observations o on o.id = s.observation_id
        cross join documents d on d.id = o.document_id
        where not o.rejected and coalesce(o.origin, o.url) is not null order by s.time, o.id""",
        {"site": site_id},
    )
    return [Sighting(location_of(url) if origin is None else origin, *rest) for origin, url, *rest in rows]


def add(
    store: Store, observations: Sequence[Observation], *, share_pages: bool = False, import_id: int | None = None
) -> int:
    """Store the observations that are new, and return how many they are.

    With `share_pages`, a text that the site has shown before points to the pages stored then. Pages differ on
    every fetch, by a token or an advertisement, and a nightly crawl would otherwise store them all.
    """
    added, site_ids = 0, set()
    with store.transaction():
        document_ids = documents.add(store, [(seen.document, seen.is_policy) for seen in observations])
        for seen, document_id in zip(observations, document_ids, strict=True):
            site_id, name = sites.find_or_add(store, seen.site)
            earlier = share_pages and store.value(
                "select max(id) from observations where site_id = ? and +document_id = ? and url is ?",
                [site_id, document_id, seen.url],
            )
            own_key = key(name, seen.url, seen.time, (page.hash for _, page in seen.pages))
            observation_id = store.insert(
                "insert or ignore into observations values (null, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    own_key,
                    *(site_id, seen.url, seen.time, seen.rejected, seen.etag, seen.last_modified),
                    *(document_id, EXTRACTOR_VERSION, import_id, seen.origin, seen.document.chosen_for),
                ],
            )
            site_ids.add(site_id)
            if not observation_id:
                # A page that was held back may be confirmed within the same second.
                store.execute(
                    "update observations set rejected = min(rejected, ?) where hash = ?", [seen.rejected, own_key]
                )
                if import_id:
                    imports.note_repeats(store, import_id, [own_key])
                continue
            if earlier:
                confirmations.share_pages(store, earlier, observation_id)
            else:
                _add_pages(store, observation_id, seen)
            added += 1
        derive_versions(store, site_ids)
    return added


def repeat(store: Store, observation_id: int, time: str) -> None:
    """Record that the server said that an earlier observation's page has not changed."""
    confirmations.copy_observation(store, observation_id, time)
    derive_versions(store, store.column("select site_id from observations where id = ?", [observation_id]))


def _add_pages(store: Store, observation_id: int, seen: Observation) -> None:
    for position, (url, page) in enumerate(seen.pages):
        store.execute(
            "insert or ignore into pages values (null, ?, ?, ?)", [page.hash, page.content_type, page.compressed]
        )
        store.execute(
            "insert into observation_pages select ?, ?, id, ? from pages where hash = ?",
            [observation_id, position, url, page.hash],
        )


def derive_versions(store: Store, site_ids: Iterable[int]) -> None:
    """Store each site's versions: its runs of dated sightings with one text, after each undated text once."""
    for site_id in site_ids:
        rows = store.execute(
            f"""select o.document_id, o.url, o.time, d.words, coalesce(d.overruled, d.is_policy), d.overruled is 0,
                o.observation_id, o.outcome_id
            from {SIGHTINGS} o cross join documents d on d.id = o.document_id
            where not o.rejected or d.overruled order by o.time, o.observation_id, o.outcome_id""",
            {"site": site_id},
        ).fetchall()
        dated = [list(run) for _, run in groupby((row for row in rows if row[2]), key=lambda row: row[0])]
        for run in dated:
            _own_observations(store, run)
        known = {run[0][0] for run in dated}
        undated = {row[0]: [row] for row in rows if row[0] not in known}
        runs = [*undated.values(), *dated]
        store.execute("delete from versions where site_id = ?", [site_id])
        for number, (run, is_stand_in) in enumerate(zip(runs, _stand_ins(runs), strict=True), 1):
            (document, _, first_seen, *_), (_, url, last_seen, *_) = run[0], run[-1]
            store.execute(
                "insert into versions values (?, ?, ?, ?, ?, ?, ?, null)",
                [site_id, number, document, url, first_seen, last_seen, is_stand_in],
            )
        lapses.renew(store, site_id)


def _own_observations(store: Store, run: Sequence[Any]) -> None:
    """Give a version observations of its own, so that it can be removed, where an import has split a run."""
    observed = set()
    for *_, observation_id, outcome_id in run:
        if outcome_id and observation_id not in observed:
            confirmations.promote(store, outcome_id)
        observed.add(observation_id)


def stands_in(words: int, is_policy: bool | None, policy_words: int) -> bool:
    """Whether a text that follows a policy is a notice or an error page. A long one may be a misjudged policy."""
    return is_policy is False and words < max(policy_words / 2, _NOTICE_WORDS)


def _stand_ins(runs: Sequence[Sequence[Any]]) -> Iterator[bool]:
    """Say of each version whether it only stands in for a policy before it. A dismissed one always does."""
    policy_words = None
    for (_, _, _, words, verdict, is_dismissed, *_), *_ in runs:
        is_policy = None if verdict is None else bool(verdict)
        is_stand_in = policy_words is not None and bool(is_dismissed or stands_in(words, is_policy, policy_words))
        if not is_stand_in:
            policy_words = None if is_policy is False else words
        yield is_stand_in


_VERSIONS = """select s.name, v.number, v.document_id, v.url, v.first_seen, v.last_seen,
    exists (select 1 from documents where id = v.document_id and overruled = 0)
from versions v join sites s on s.id = v.site_id"""


def versions(store: Store, site_id: int) -> list[Version]:
    return [Version(*row) for row in store.execute(f"{_VERSIONS} where s.id = ? order by v.number", [site_id])]


def current_version(store: Store, site_id: int) -> Version | None:
    """Return the site's last version that is more than a notice in its policy's place. It may have lapsed."""
    row = store.execute(f"{_VERSIONS} where s.id = ?1 and v.number = {sites.last_version('?1')}", [site_id]).fetchone()
    return Version(*row) if row else None


@memoized
def all_versions(store: Store) -> Sequence[Version]:
    return [Version(*row) for row in store.execute(f"{_VERSIONS} order by v.site_id, v.number")]


def histories(store: Store, site_id: int | None = None) -> Iterator[list[Version]]:
    """The dated versions of each site that has any, or of one site."""
    rows = store.execute(
        f"{_VERSIONS} where v.first_seen is not null {'and s.id = ?' if site_id else ''} order by v.site_id, v.number",
        [site_id] if site_id else [],
    )
    for _, group in groupby(rows, key=lambda row: row[0]):
        yield [Version(*row) for row in group]


def other_sites_with(store: Store, document_id: int, site_id: int) -> list[str]:
    return store.column(
        """select distinct s.name from observations o join sites s on s.id = o.site_id
        where o.document_id = ? and s.id != ? order by 1""",
        [document_id, site_id],
    )


def latest_document(store: Store, site_id: int) -> int | None:
    """The document last seen on a site, even if it was rejected."""
    found: int | None = store.value(
        "select document_id from observations where site_id = ? order by time desc, id desc limit 1", [site_id]
    )
    return found


def overrule(store: Store, document_id: int, is_policy: bool) -> None:
    with store.transaction():
        store.execute("update documents set overruled = ? where id = ?", [is_policy, document_id])
        site_ids = store.column("select distinct site_id from observations where document_id = ?", [document_id])
        derive_versions(store, site_ids)


def of_version(store: Store, site_id: int, version: Version) -> list[int]:
    """The observations that make up a version, and any undated ones that would bring its text back."""
    return store.column(
        """select id from observations where site_id = :site and +document_id = :document
        and (time between :first and :last or (
            select count(*) from versions where site_id = :site and +document_id = :document) = 1)""",
        {"site": site_id, "document": version.document, "first": version.first_seen, "last": version.last_seen},
    )


def removal_count(store: Store) -> int:
    return int(store.state("removals") or 0)


def count_removal(store: Store) -> None:
    store.set_state("removals", removal_count(store) + 1)


def fingerprint(store: Store) -> list[float]:
    """Return numbers that change when an observation comes or goes, a verdict is overruled, or a policy lapses."""
    return [
        removal_count(store),
        lapses.edit_count(store),
        store.value("select coalesce(max(id), 0) from main.observations"),
        store.value("select total(id * (overruled + 0.5)) from documents where overruled is not null"),
    ]


def outdated(store: Store, language: str | None = None) -> list[int]:
    """Return the observations whose documents an earlier extractor made, or chose for another language."""
    return store.column(
        "select id from observations where extractor < ? union select id from observations where chosen_for != ?",
        [EXTRACTOR_VERSION, language],
    )


def pages(store: Store, observation_id: int) -> list[PackedPage]:
    rows = store.execute(
        """select hash, content_type, compressed from observation_pages p join pages on pages.id = p.page_id
        where observation_id = ? order by position""",
        [observation_id],
    )
    return [PackedPage(*row) for row in rows]


def replace_documents(store: Store, remade: Sequence[tuple[int, tuple[Document, bool | None] | None]]) -> None:
    """Point observations at their documents as made again. One that could not be made keeps its old document."""
    with store.transaction():
        site_ids = set()
        for observation_id, judged in remade:
            site_id, old = store.execute(
                "select site_id, document_id from observations where id = ?", [observation_id]
            ).fetchone()
            new = documents.add(store, [judged])[0] if judged else old
            store.execute(
                """update documents set overruled = (select overruled from documents where id = ?)
                where id = ? and overruled is null""",
                [old, new],
            )
            store.execute(
                "update observations set document_id = ?, extractor = ?, chosen_for = ? where id = ?",
                [new, EXTRACTOR_VERSION, judged and judged[0].chosen_for, observation_id],
            )
            admissions.admit_reread(store, old, new)
            site_ids.add(site_id)
        derive_versions(store, site_ids)
