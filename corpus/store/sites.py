"""Sites, their names and the user's own columns."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from policytopics.corpus.characters import visible
from policytopics.corpus.document import digest
from policytopics.corpus.errors import InputError
from policytopics.corpus.site_names import host_and_location, location_of, owner_words, site_key, site_name
from policytopics.corpus.store.connection import Store, id_list

# The values of `sites.paused` besides 0.
PAUSED_BY_USER, LEFT_ITS_LIST = 1, 2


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
    :ivar left_list: Whether they do so because it has left its site list.
    :ivar lapsed: When its policy stopped counting, if crawls have kept failing to find it.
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
    left_list: bool = False
    lapsed: str | None = None


def by_spelling(key: str, name: str) -> str:
    """Return the end of a query for the site with this key and name, which are SQL. The exact name comes first.

    A name that an earlier release stored may not be in today's spelling, and so may not give its own key.
    """
    return f"from sites where key = {key} or name = {name} order by name = {name} desc, id limit 1"


def last_version(site_id: str) -> str:
    """Return SQL for the number of a site's last version that is no stand-in, given SQL for the site's id."""
    return f"(select max(number) from main.versions where site_id = {site_id} and not stands_in)"


def id_of(store: Store, name: str) -> int | None:
    """Return the id of the site with this `site_name`, in any letter case."""
    found: int | None = store.value(f"select id {by_spelling('?1', '?2')}", [site_key(name), name])
    return found


def name_of(store: Store, site_id: int) -> str:
    return str(store.value("select name from sites where id = ?", [site_id]))


def find_or_add(store: Store, name: str) -> tuple[int, str]:
    """Return the id and the stored spelling of the site with this `site_name`."""
    key = site_key(name)
    if row := store.execute(f"select id, name {by_spelling('?1', '?2')}", [key, name]).fetchone():
        return row[0], row[1]
    site_id = store.insert("insert into sites (name, key) values (?, ?)", [name, key])
    restore_pauses(store, [key])
    return site_id, name


def lookup(store: Store, name: str) -> int | None:
    """Return the id of the site with this name, or at this address."""
    with suppress(InputError):
        if found := id_of(store, visible(name).strip()) or id_of(store, site_name(name)):
            return found
        host, location = host_and_location(name)
        if not _may_be_anothers(store, host, location):
            return id_of(store, host)
    return None


def _may_be_anothers(store: Store, host: str, location: str) -> bool:
    """Whether the host has several sites, and the one that has its name is not known to be at this location."""
    is_shared = store.value("select 1 from main.sites where key > ?1 || '/' and key < ?1 || '0' limit 1", [host])
    if not (is_shared and owner_words(location)):
        return False
    urls = store.column(
        """select url from observations where site_id = ?1 and url is not null
        union select coalesce(given_policy_url, home_url) from sites where id = ?1 and host is not null""",
        [id_of(store, host)],
    )
    return location not in map(location_of, urls)


def shared_hosts(store: Store) -> set[str]:
    """Return the hosts on which a listed site is named by its address."""
    keys = store.column("select key from sites where instr(key, '/') and host is not null")
    return {key.partition("/")[0] for key in keys}


def require(store: Store, name: str) -> int:
    found = lookup(store, name)
    if found is None:
        place = "among those that --where selects" if store.is_subset else "in this workspace"
        raise InputError(f"there is no site {name!r} {place}; `policytopics sites` lists them")
    return found


def listing(store: Store, outcome: str | None = None) -> Iterator[Site]:
    rows = store.execute(
        f"""select site, outcome, policy_url, versions, attempted, detail, language, words, is_policy, columns,
            v.last_seen, s.paused, v.lapsed
        from v_sites join (select id, name, paused from sites) s on s.name = site
        left join main.versions v on v.site_id = s.id and v.number = {last_version("s.id")}
        where :outcome is null or outcome = :outcome order by site""",
        {"outcome": outcome},
    )
    for *row, is_policy, columns, last_seen, paused, lapsed in rows:
        verdict = None if is_policy is None else bool(is_policy)
        state = (last_seen, bool(paused), paused == LEFT_ITS_LIST, lapsed)
        yield Site(*row, verdict, json.loads(columns), *state)  # type: ignore[call-arg]


def set_paused(store: Store, site_id: int, is_paused: bool) -> None:
    store.execute("update sites set paused = ? where id = ?", [is_paused, site_id])


def keep_pauses(store: Store, site_ids: Iterable[int]) -> None:
    """Remember which of these sites are paused, as they are removed. Only a hash of each name is kept."""
    keys = store.column(
        "select s.key from json_each(?) j cross join sites s on s.id = j.value where s.paused = ?",
        [id_list(site_ids), PAUSED_BY_USER],
    )
    store.execute_many("insert or ignore into removed_pauses values (?)", ([_pause_hash(key)] for key in keys))


def restore_pauses(store: Store, keys: Iterable[str]) -> None:
    """Pause those of these sites that were paused when they were removed."""
    if store.value("select 1 from removed_pauses limit 1"):
        for key in keys:
            if forget_pause(store, key):
                store.execute("update sites set paused = ? where key = ?", [PAUSED_BY_USER, key])


def forget_pause(store: Store, key: str) -> bool:
    """Forget that a removed site was paused, and say whether it was."""
    return bool(store.execute("delete from removed_pauses where hash = ?", [_pause_hash(key)]).rowcount)


def _pause_hash(key: str) -> bytes:
    return digest(key.encode())


def count(store: Store, *, whole: bool = False) -> int:
    """Count the sites, and with `whole` those outside a subset too."""
    return int(store.value(f"select count(*) from {'main.sites' if whole else 'sites'}"))


def count_among(store: Store, site_ids: Iterable[int]) -> int:
    """How many of these sites are stored."""
    return int(store.value("select count(*) from json_each(?) j join sites s on s.id = j.value", [id_list(site_ids)]))


def all_ids(store: Store) -> list[int]:
    return store.column("select id from sites order by id")
