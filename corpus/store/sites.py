"""Sites, their outcomes, and which of them are due for a crawl."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from policytopics.corpus.errors import InputError
from policytopics.corpus.outcomes import TRANSIENT, Outcome
from policytopics.corpus.site_names import parse_address
from policytopics.corpus.store.connection import Store, id_list
from policytopics.corpus.store.documents import ADMISSIBLE, HAS_PROSE
from policytopics.corpus.text.lines import visible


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


@dataclass(frozen=True)
class Known:
    """Where a site's policy was last found, and what lets its server answer "not modified"."""

    observation: int
    url: str
    etag: str | None
    last_modified: str | None


@dataclass(frozen=True)
class DueSite:
    id: int
    name: str
    home_url: str
    policy_url: str | None = None
    known: Known | None = None


@dataclass(frozen=True)
class Schedule:
    """A site is due if never attempted, or last attempted before the time for its kind of outcome."""

    settled_before: str
    transient_before: str
    retry: Sequence[str]
    force: bool


@dataclass(frozen=True)
class Policy:
    """A site's current policy."""

    site_id: int
    site: str
    document: int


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
        """select site, outcome, policy_url, versions, attempted, detail, language, words, is_policy, columns
        from v_sites where :outcome is null or outcome = :outcome order by site""",
        {"outcome": outcome},
    )
    for *row, is_policy, columns in rows:
        yield Site(*row, None if is_policy is None else bool(is_policy), json.loads(columns))  # type: ignore[call-arg]


def outcome_counts(store: Store) -> dict[str, int]:
    return dict(store.execute("select outcome, count(*) from v_sites group by 1 order by 2 desc, 1"))


def column_names(store: Store) -> list[str]:
    return store.column("select distinct j.key from sites s, json_each(s.columns) j order by 1")


def column_values(store: Store, column: str) -> dict[str, str]:
    return dict(store.execute("select s.name, j.value from sites s, json_each(s.columns) j where j.key = ?", [column]))


def current_policies(store: Store) -> list[Policy]:
    """Each site's current version, where that is an English policy with prose that has been counted."""
    rows = store.execute(
        f"""select s.id, s.name, d.id from sites s join documents d on d.id = s.document_id
        where {ADMISSIBLE} and {HAS_PROSE} order by s.id"""
    )
    return [Policy(*row) for row in rows]


def listed_count(store: Store) -> int:
    return int(store.value("select count(*) from sites where host is not null"))


def due_groups(store: Store, schedule: Schedule) -> list[list[int]]:
    """The due sites in groups by host, those that have waited longest first."""
    rows = store.execute(
        """select json_group_array(s.id) from sites s left join outcomes o on o.id = s.outcome_id
        where s.host is not null and (
            o.id is null or :force or o.outcome in (select value from json_each(:retry))
            or o.time <= iif(o.outcome in (select value from json_each(:transient)), :soon, :late))
        group by s.host order by min(coalesce(o.id, 0)), min(s.id)""",
        {
            "force": schedule.force,
            "retry": json.dumps(list(schedule.retry)),
            "transient": json.dumps(TRANSIENT),
            "soon": schedule.transient_before,
            "late": schedule.settled_before,
        },
    )
    return [json.loads(ids) for (ids,) in rows]


def only_retries(store: Store, ids: Iterable[int]) -> bool:
    """Whether each of these sites failed at its last attempt, and some other did not."""
    last = dict(store.execute("select s.id, o.outcome = 'found' from sites s join outcomes o on o.id = s.outcome_id"))
    return any(last.values()) and all(last.get(id_) == 0 for id_ in ids)


def due_sites(store: Store, ids: Sequence[int]) -> list[DueSite]:
    rows = store.execute(
        """select s.id, s.name, s.home_url, s.given_policy_url, o.id, o.url, o.etag, o.last_modified
        from json_each(?) j cross join sites s on s.id = j.value
        left join observations o on o.id = (
            select id from observations where site_id = s.id and +document_id = s.document_id and url like 'http%'
            order by time desc, id desc limit 1)""",
        [id_list(ids)],
    )
    return [DueSite(row[0], row[1], row[2], row[3], Known(*row[4:]) if row[4] else None) for row in rows]


def record_outcome(store: Store, site_id: int, time: str, outcome: Outcome, url: str | None, detail: str) -> Outcome:
    """Record an attempt. A rejected page that the user has overruled counts as found."""
    if outcome is Outcome.NOT_A_POLICY and store.value(
        """select d.overruled from observations o join documents d on d.id = o.document_id
        where o.site_id = ? and o.time = ?""",
        [site_id, time],
    ):
        outcome, detail = Outcome.FOUND, "overruled"
    recorded = store.execute("insert into outcomes values (null, ?, ?, ?, ?, ?)", [site_id, time, outcome, url, detail])
    store.execute("update sites set outcome_id = ? where id = ?", [recorded.lastrowid, site_id])
    return outcome


def accept_rejected(store: Store, site_id: int) -> None:
    store.execute(
        """update outcomes set outcome = ?, detail = 'overruled'
        where id = (select outcome_id from sites where id = ?) and outcome = ?""",
        [Outcome.FOUND, site_id, Outcome.NOT_A_POLICY],
    )
