"""Streams the rows of the documented views."""

from collections.abc import Iterator
from typing import Any

from policytopics.corpus.store.connection import Store

VIEWS = ("sites", "outcomes", "versions", "segments", "labels")


def rows(store: Store, view: str) -> tuple[list[str], Iterator[tuple[Any, ...]]]:
    """The view's column names and its rows."""
    cursor = store.execute(f"select * from v_{VIEWS[VIEWS.index(view)]}")
    return [column[0] for column in cursor.description], cursor
