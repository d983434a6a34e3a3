"""Sites, their names and the user's own columns."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from policytopics.corpus.characters import visible
from policytopics.corpus.errors import InputError
from policytopics.corpus.site_names import parse_address
from policytopics.corpus.store.connection import Store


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
    """`last_seen` is when the site last showed the policy that is analysed, whatever it has shown since."""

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


def exists(store: Store, name: str) -> bool:
    return store.value("select 1 from sites where name = ?", [name]) is not None


def lookup(store: Store, name: str) -> int | None:
    """The id of the site with this name, or at this address."""
    spellings = [name.strip()]
    with suppress(InputError):
        spellings.append(parse_address(name)[0])
    found = (store.value("select id from sites where name = ?", [visible(spelling)]) for spelling in spellings)
    return next(filter(None, found), None)


def require(store: Store, name: str) -> int:
    found = lookup(store, name)
    if found is None:
        raise InputError(f"there is no site {name!r} in this workspace; `policytopics sites` lists them")
    return found


def listing(store: Store, outcome: str | None = None) -> Iterator[Site]:
    rows = store.execute(
        """select site, outcome, policy_url, versions, attempted, detail, language, words, is_policy, columns,
            (select max(v.last_seen) from sites s join versions v on v.site_id = s.id
                where s.name = v_sites.site and +v.document_id = v_sites.document)
        from v_sites where :outcome is null or outcome = :outcome order by site""",
        {"outcome": outcome},
    )
    for *row, is_policy, columns, last_seen in rows:
        verdict = None if is_policy is None else bool(is_policy)
        yield Site(*row, verdict, json.loads(columns), last_seen)  # type: ignore[call-arg]


def outcome_counts(store: Store) -> dict[str, int]:
    return dict(store.execute("select outcome, count(*) from v_sites group by 1 order by 2 desc, 1"))


def column_names(store: Store) -> list[str]:
    return store.column("select distinct j.key from sites s, json_each(s.columns) j order by 1")


def column_values(store: Store, column: str) -> dict[str, str]:
    return dict(store.execute("select s.name, j.value from sites s, json_each(s.columns) j where j.key = ?", [column]))
