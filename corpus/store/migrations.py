"""Brings a store to the present format, in one transaction. Each format is a `format_N.sql` file."""

import uuid
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files

from sqlite_utils import Database, Migrations

from policytopics.corpus.errors import InputError
from policytopics.corpus.site_names import site_key, site_name
from policytopics.corpus.store import lapses
from policytopics.corpus.store.connection import FORMAT, Store, format_of
from policytopics.corpus.store.packed_ids import from_four_bytes


def migrate(store: Store) -> None:
    store.connection.create_function("from_four_bytes", 1, from_four_bytes)
    store.connection.create_function("site_key", 1, _key_of_stored_name)
    migrations = Migrations("policytopics")
    for number in range(1, FORMAT + 1):
        migrations(name=f"format_{number}")(_migration(number))
    # Only a new store takes this size. Rows of a few kilobytes would leave smaller pages half empty.
    store.execute("pragma page_size = 16384")
    store.db.enable_wal()
    with store.transaction():
        # Another process may have migrated it while this one waited for the lock.
        before = format_of(store.connection)
        migrations.apply(store.db)
        if before < 7:
            store.set_state("id", _workspace_id(store, is_new=not before))
            lapses.renew_all(store)


def _migration(number: int) -> Callable[[Database], None]:
    def run_script(db: Database) -> None:
        script = (files(__package__) / f"format_{number}.sql").read_text("utf-8")
        for statement in script.split(";\n"):
            db.execute(statement)
        db.execute(f"pragma user_version = {number}")

    return run_script


def _key_of_stored_name(name: str) -> str:
    with suppress(InputError):
        name = site_name(name)
    return site_key(name)


def _workspace_id(store: Store, *, is_new: bool) -> str:
    """An older workspace keeps the id that its feed has had, which was made from its path."""
    if is_new or store.path is None:
        return uuid.uuid4().urn
    return uuid.uuid5(uuid.NAMESPACE_URL, store.path.parent.resolve().as_uri()).urn
