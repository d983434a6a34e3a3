"""Makes a new store from `schema.sql`, or brings an earlier release's to the present format, in one transaction."""

import re
import sqlite3
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from importlib.resources import files
from itertools import pairwise

import numpy as np
from sqlite_utils import Database, Migrations

from policytopics.corpus.errors import InputError
from policytopics.corpus.site_names import site_key, site_name
from policytopics.corpus.store import lapses, observations
from policytopics.corpus.store.connection import FORMAT, RELEASED_FORMATS, Store, format_of
from policytopics.corpus.store.packed_ids import pack


def migrate(store: Store) -> None:
    """Give the store the present format, unless another process does so first."""
    # Only a new store takes this size. Rows of a few kilobytes would leave smaller pages half empty.
    store.execute("pragma page_size = 16384")
    database = Database(store.connection, execute_plugins=False)
    database.enable_wal()
    with store.transaction():
        found = format_of(store.connection)
        if not found:
            for statement in _statements("schema.sql"):
                store.execute(statement)
            store.set_state("id", uuid.uuid4().urn)
        elif found < FORMAT:
            _upgrade(store, database, found)
        store.execute(f"pragma user_version = {FORMAT}")


def _upgrade(store: Store, database: Database, found: int) -> None:
    """Run the scripts from this format on. They change columns and rows, and all that is new comes from the schema."""
    store.connection.create_function("repacked_ids", 1, partial(_repacked, "<i4") if found == 1 else _repacked_units)
    store.connection.create_function("repacked_counts", 1, partial(_repacked, "<u2"))
    store.connection.create_function("site_key", 1, _key_of_stored_name)
    for name in _declared("view"):
        store.execute(f"drop view if exists {name}")
    migrations = Migrations("policytopics")
    for old, new in pairwise((*RELEASED_FORMATS, FORMAT)):
        if old >= found:
            migrations(name=f"format_{new}")(_runner(store, f"migrate_{old}_to_{new}.sql"))
    migrations.apply(database)
    _create_missing(store, "index|trigger|view")

    if found == 1:
        # That format did not tell a notice in a policy's place from a new policy.
        with_other_pages = """select distinct site_id from versions v join documents d on d.id = v.document_id
            where coalesce(d.overruled, d.is_policy) = 0"""
        observations.derive_versions(store, store.column(with_other_pages))
    lapses.renew_all(store)
    # The workspace keeps the id that its feed has had, which was made from its path.
    assert store.path
    store.set_state("id", uuid.uuid5(uuid.NAMESPACE_URL, store.path.parent.resolve().as_uri()).urn)


def _runner(store: Store, script: str) -> Callable[[Database], None]:
    def run(database: Database) -> None:
        for statement in _statements(script):
            _create_missing(store, "table")
            database.execute(statement)

    return run


@cache
def _declared(kinds: str) -> dict[str, str]:
    """Return the schema's statements that create things of these kinds, by the things' names."""
    pattern = re.compile(rf"^create (?:virtual |unique )?(?:{kinds}) (\w+)", re.MULTILINE)
    return {match[1]: statement for statement in _statements("schema.sql") if (match := pattern.search(statement))}


def _create_missing(store: Store, kinds: str) -> None:
    present = set(store.column("select name from sqlite_master"))
    for name, statement in _declared(kinds).items():
        if name not in present:
            store.execute(statement)


def _statements(script: str) -> Iterator[str]:
    """Yield the statements of a script. `executescript` would commit the transaction around them."""
    statement = ""
    for line in (files(__package__) / script).read_text("utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""


def _key_of_stored_name(name: str) -> str:
    with suppress(InputError):
        name = site_name(name)
    return site_key(name)


def _repacked(dtype: str, blob: bytes) -> bytes:
    """Pack a list of numbers that all had one size."""
    numbers = np.frombuffer(blob, dtype, len(blob) // np.dtype(dtype).itemsize).astype(np.int64)
    return pack(numbers, np.array([0, len(numbers)]))[0]


def _repacked_units(blob: bytes) -> bytes:
    """Pack a list of format 6, in which a unit of two bytes with its top bit set held the next one's high bits."""
    units = np.frombuffer(blob, "<u2").astype(np.int64)
    high_bits, is_low = np.maximum(np.roll(units, 1) - 2**15, 0), units < 2**15
    return _repacked("<i8", (units + high_bits * 2**15)[is_low].tobytes())
