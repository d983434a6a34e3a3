"""Which sites each site list has. A site that has left its last list is no longer crawled."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from policytopics.corpus.site_names import site_key
from policytopics.corpus.store import imports, sites
from policytopics.corpus.store.connection import Store
from policytopics.corpus.store.sites import LEFT_ITS_LIST


@dataclass(frozen=True)
class ListedSite:
    """A row of a site list. `host` is where its first request goes.

    `address` is the one that it is named after, if the row gives it no name of its own.
    """

    name: str
    home_url: str
    host: str
    policy_url: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    address: str | None = None
    row: int | None = None


def begin(store: Store) -> None:
    """Begin to read a list. `add` notes its sites in a temporary table."""
    store.execute("drop table if exists temp.given")
    store.execute("create temp table given (id integer primary key)")


def add(store: Store, listed: Sequence[ListedSite]) -> None:
    """Store sites of the list, each with a different name. One whose policy address changes is due at once."""
    rows = [(site_key(s.name), s.name, s.home_url, s.policy_url, s.host, json.dumps(dict(s.columns))) for s in listed]
    with store.transaction():
        store.execute_many(
            f"""insert into sites (key, name, home_url, given_policy_url, host, columns)
            values (?1, coalesce((select name {sites.by_spelling("?1", "?2")}), ?2), ?3, ?4, ?5, ?6)
            on conflict (name) do update set
                outcome_id = iif(given_policy_url is excluded.given_policy_url, outcome_id, null),
                home_url = excluded.home_url, given_policy_url = excluded.given_policy_url, host = excluded.host,
                columns = json_patch(columns, excluded.columns), paused = iif(paused = {LEFT_ITS_LIST}, 0, paused)""",
            rows,
        )
        keys = [row[0] for row in rows]
        store.execute(
            "insert or ignore into given select s.id from json_each(?) j cross join sites s on s.key = j.value",
            [json.dumps(keys)],
        )
        sites.restore_pauses(store, keys)
        imports.disown_columns(
            store, ((sites.id_of(store, s.name), *cell) for s in listed for cell in s.columns.items())
        )


def stored(store: Store, name: str) -> ListedSite | None:
    """Return a site as a list last gave it, if one did."""
    sql = "select name, home_url, host, given_policy_url from sites where id = ? and host is not null"
    row = store.execute(sql, [sites.id_of(store, name)]).fetchone()
    return row and ListedSite(*row)


def is_only_on_other_lists(store: Store, name: str, path: Path | None) -> bool:
    """Whether some list's file has the site, and this one has not."""
    sql = "select path from listed_sites join lists on id = list_id where site_id = ?"
    paths = store.column(sql, [sites.id_of(store, name)])
    return str(path) not in paths and any(map(os.path.exists, paths))


def finish(store: Store, path: Path, *, is_whole: bool) -> list[str]:
    """Note that the file has the sites that were added, and return those that are no longer crawled.

    Unless it `is_whole`, it was not read to its end, and no site leaves it.
    """
    with store.transaction():
        store.execute("insert or ignore into lists values (null, ?)", [str(path)])
        list_id = store.value("select id from lists where path = ?", [str(path)])
        store.execute("insert or ignore into listed_sites select ?, id from given", [list_id])
        if not is_whole:
            return []
        # A file that is gone, as after a move, holds no site any more.
        others = [id_ for id_, file in store.execute("select id, path from lists") if os.path.exists(file)]  # noqa: PTH110
        left = store.execute(
            """select s.id, s.name from listed_sites l cross join sites s on s.id = l.site_id
            where l.list_id = :list and l.site_id not in given and not s.paused and not exists (
                select 1 from listed_sites
                where site_id = s.id and list_id != :list and list_id in (select value from json_each(:others)))
            order by s.name""",
            {"list": list_id, "others": json.dumps(others)},
        ).fetchall()
        store.execute_many(f"update sites set paused = {LEFT_ITS_LIST} where id = ?", ([id_] for id_, _ in left))
        store.execute("delete from listed_sites where list_id = ? and site_id not in given", [list_id])
    return [name for _, name in left]


def count_others(store: Store) -> int:
    """Count the sites that are crawled and are not on the list that was read."""
    return int(store.value("select count(*) from sites where host is not null and not paused and id not in given"))
