"""Cached comparisons of pairs of documents."""

from collections.abc import Iterable

from policytopics.corpus.store.connection import Store


def get(store: Store, version: str, old: int, new: int) -> str | None:
    found: str | None = store.value(
        """select diff from diffs where old_document_id = ? and new_document_id = ?
        and (select value from state where key = 'diffs') = ?""",
        [old, new, version],
    )
    return found


def known(store: Store, version: str) -> set[tuple[int, int]]:
    current = store.state("diffs") == version
    return set(store.execute("select old_document_id, new_document_id from diffs")) if current else set()


def add(store: Store, version: str, rows: Iterable[tuple[int, int, str]]) -> None:
    with store.transaction():
        if store.state("diffs") != version:
            store.execute("delete from diffs")
            store.set_state("diffs", version)
        store.execute_many("insert or replace into diffs values (?, ?, ?)", rows)
