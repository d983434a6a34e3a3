"""Sites, their names and the user's own columns."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from policytopics.corpus.characters import visible
from policytopics.corpus.errors import InputError
from policytopics.corpus.site_names import parse_address
from policytopics.corpus.store.connection import Store, id_list


@dataclass(frozen=True)
class ListedSite:
    """A row of a site list. `host` is where its first request goes."""

    name: str
    home_url: str
    host: str
    policy_url: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Site:
    """A site, with its last crawl and its policy.

    :ivar site: Its name.
    :ivar outcome: What became of the last attempt, such as `found` or `blocked`.
    :ivar policy_url: Where its policy was found.
    :ivar versions: The number of its versions.
    :ivar attempted: When the last attempt was made.
    :ivar detail: The particulars of a failure.
    :ivar language, words, is_policy: The current text's language, its length, and the verdict on it.
    :ivar columns: Your own columns, such as `sector`.
    :ivar last_seen: When it last showed that text, whatever it has shown since.
    :ivar paused: Whether crawls pass it over.
    """

    site: str
    outcome: str
    policy_url: str | None
    versions: int
    attempted: str | None
    detail: str | None
    language: str | None
    words: int | None
    is_policy: bool | None
    columns: dict[str, str]
    last_seen: str | None = None
    paused: bool = False


def add(store: Store, listed: Iterable[ListedSite]) -> None:
    """A site whose policy address changes is due at once. Of two rows for one site, that with such an address wins."""
    merged: dict[str, ListedSite] = {}
    for site in listed:
        earlier = merged.setdefault(site.name.lower(), site)
        if earlier is not site:
            winner = site if site.policy_url and not earlier.policy_url else earlier
            merged[site.name.lower()] = replace(winner, columns={**site.columns, **earlier.columns})
    with store.transaction():
        store.execute_many(
            """insert into sites (name, home_url, given_policy_url, host, columns) values (?, ?, ?, ?, ?)
            on conflict (name) do update set
                outcome_id = iif(given_policy_url is excluded.given_policy_url, outcome_id, null),
                home_url = excluded.home_url, given_policy_url = excluded.given_policy_url, host = excluded.host,
                columns = json_patch(columns, excluded.columns)""",
            ((s.name, s.home_url, s.policy_url, s.host, json.dumps(dict(s.columns))) for s in merged.values()),
        )


def id_of(store: Store, name: str) -> int | None:
    found: int | None = store.value("select id from sites where name = ?", [name])
    return found


def lookup(store: Store, name: str) -> int | None:
    """The id of the site with this name, or at this address."""
    spellings = [name.strip()]
    with suppress(InputError):
        spellings.append(parse_address(name)[0])
    found = (id_of(store, visible(spelling)) for spelling in spellings)
    return next(filter(None, found), None)


def require(store: Store, name: str) -> int:
    found = lookup(store, name)
    if found is None:
        place = "among those that --where selects" if store.is_subset else "in this workspace"
        raise InputError(f"there is no site {name!r} {place}; `policytopics sites` lists them")
    return found


def listing(store: Store, outcome: str | None = None) -> Iterator[Site]:
    rows = store.execute(
        """select site, outcome, policy_url, versions, attempted, detail, language, words, is_policy, columns,
            (select max(last_seen) from versions where site_id = s.id and +document_id = s.document_id), s.paused
        from v_sites join (select id, name, document_id, paused from sites) s on s.name = site
        where :outcome is null or outcome = :outcome order by site""",
        {"outcome": outcome},
    )
    for *row, is_policy, columns, last_seen, paused in rows:
        verdict = None if is_policy is None else bool(is_policy)
        yield Site(*row, verdict, json.loads(columns), last_seen, bool(paused))  # type: ignore[call-arg]


def outcome_counts(store: Store) -> dict[str, int]:
    return dict(store.execute("select outcome, count(*) from v_sites group by 1 order by 2 desc, 1"))


def set_paused(store: Store, site_id: int, is_paused: bool) -> None:
    store.execute("update sites set paused = ? where id = ?", [is_paused, site_id])


def count(store: Store, *, whole: bool = False) -> int:
    """With `whole`, those outside a subset too."""
    return int(store.value(f"select count(*) from {'main.sites' if whole else 'sites'}"))


def count_among(store: Store, site_ids: Iterable[int]) -> int:
    """How many of these sites are stored."""
    return int(store.value("select count(*) from json_each(?) j join sites s on s.id = j.value", [id_list(site_ids)]))


def all_ids(store: Store) -> list[int]:
    return store.column("select id from sites order by id")
