"""The user's own columns, such as `sector`, which each site holds as a JSON object of texts."""

import json
import re
from collections.abc import Mapping

from policytopics.corpus.characters import visible
from policytopics.corpus.errors import InputError
from policytopics.corpus.store.connection import Store


def column_name(header: str) -> str:
    """The name under which a table's column is known: `Tranco Rank` is `tranco_rank`."""
    return re.sub(r"[\s-]+", "_", visible(header).strip("# \t\xa0\r\n").lower())


def names(store: Store) -> list[str]:
    return store.column("select distinct j.key from main.sites s, json_each(s.columns) j order by 1")


def require(store: Store, header: str) -> str:
    name, known = column_name(header), names(store)
    if name not in known:
        listed = ", ".join(known) or "none; `policytopics columns FILE` attaches some"
        raise InputError(f"no site has a column {name!r}; the columns are: {listed}")
    return name


def values(store: Store, name: str) -> dict[str, str]:
    """Return a column's value for each site that has one."""
    return dict(store.execute("select s.name, j.value from sites s, json_each(s.columns) j where j.key = ?", [name]))


def of_site(store: Store, site_id: int) -> dict[str, str]:
    return dict(json.loads(store.value("select columns from sites where id = ?", [site_id])))


def attach(store: Store, site_id: int, cells: Mapping[str, str | None]) -> bool:
    """Set these columns of one site, or with None take them away, and say whether that changed any."""
    before = of_site(store, site_id)
    after = {name: value for name, value in {**before, **cells}.items() if value is not None}
    if after != before:
        store.execute("update sites set columns = ? where id = ?", [json.dumps(after), site_id])
    return after != before
