"""Finds damage in the store, without writing to it."""

import sqlite3
import zlib
from collections import deque
from collections.abc import Iterator

from policytopics.corpus.document import PackedPage, Segment
from policytopics.corpus.store.connection import Store

# Each counts the rows whose JSON, or whose packed numbers, cannot be read.
_UNPARSABLE = {
    "sites' columns": "select count(*) from main.sites where not json_valid(columns)",
    "generations' summaries": "select count(*) from generations where not json_valid(summary)",
    "stances": "select count(*) from practices where not (json_valid(stated_values) and json_valid(evidence))",
    # A packed list ends with a byte below 128.
    "token lists": """select count(*) from segment_tokens
        where typeof(form_ids) != 'blob' or substr(form_ids, -1) >= x'80'""",
    "word counts": "select count(*) from document_counts where max(substr(lemma_ids, -1), substr(counts, -1)) >= x'80'",
    "stages' results": """select count(*) from stage_results join stages on id = stage_id
        where name in ('diffs', 'statements', 'topic_shares') and not json_valid(result)""",
}


def is_corruption(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) % 256
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def is_about_access(error: BaseException) -> bool:
    """Whether SQLite failed for a lock, a permission or the disk, which says nothing about what the store holds."""
    code = getattr(error, "sqlite_errorcode", 0) % 256
    causes = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_IOERR)
    return code in (*causes, sqlite3.SQLITE_FULL)


def first_fault(store: Store) -> str | None:
    """What is wrong with the store, if anything is. It reads the whole file."""
    try:
        return next(_faults(store), None)
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if is_about_access(error):
            raise
        return str(error)[:200]


def _faults(store: Store) -> Iterator[str]:
    if (verdict := store.value("pragma integrity_check(1)")) != "ok":
        yield verdict.splitlines()[-1]
    for table, _, parent, _ in store.execute("pragma main.foreign_key_check"):
        yield f"`{table}` refers to a row that `{parent}` lacks"
    for table in store.column("select name from main.sqlite_master where type = 'table' and rootpage"):
        # Reading a text that is not UTF-8 raises an error.
        deque(store.execute(f'select * from main."{table}"'), maxlen=0)
    for rows, sql in _UNPARSABLE.items():
        if count := store.value(sql):
            yield f"{count:,} of the {rows} cannot be read"
    for row in store.execute("select hash, heading, text, blocks from segments"):
        if not _is_intact_segment(*row):
            yield "a passage is not as it was stored"
    for row in store.execute("select hash, content_type, compressed from pages"):
        if not _is_intact_page(PackedPage(*row)):
            yield "a page is not as it was stored"
    if not _index_is_whole(store):
        yield "the search index does not match the passages"


def _is_intact_segment(hash_: bytes, heading: str, text: str, blocks: str | None) -> bool:
    try:
        return Segment(heading, text, blocks).hash == hash_
    except (AttributeError, ValueError):
        return False


def _is_intact_page(page: PackedPage) -> bool:
    try:
        return page.unpack().hash == page.hash
    except (zlib.error, TypeError, AttributeError):
        return False


def _index_is_whole(store: Store) -> bool:
    """FTS5's own check needs to write. This one reads every term, which fails on a broken page."""
    store.execute("create virtual table if not exists temp.indexed_terms using fts5vocab(main, segments_fts, row)")
    has_terms = store.value("select total(cnt) from indexed_terms")
    indexed, stored = (store.value(f"select count(*) from {table}") for table in ("segments_fts_docsize", "segments"))
    return bool(indexed == stored and (has_terms or not stored))
