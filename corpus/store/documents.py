"""Documents and segments, each stored once by hash."""

from collections.abc import Iterable, Mapping, Sequence

from policytopics.corpus.document import Document, Segment
from policytopics.corpus.runtime import batched
from policytopics.corpus.store.connection import Store, id_list

_HASHES_PER_QUERY = 1000


def add(store: Store, documents: Sequence[tuple[Document, bool | None]]) -> list[int]:
    """Store documents with their verdicts, and return their ids. Runs inside the caller's transaction."""
    ids: list[int] = []
    new: dict[int, Document] = {}
    for document, is_policy in documents:
        known = store.value("select id from documents where hash = ?", [document.hash])
        if known is None:
            known = store.insert(
                "insert into documents (hash, language, words, is_policy) values (?, ?, ?, ?)",
                [document.hash, document.language, document.words, is_policy],
            )
            new[known] = document
        else:
            store.execute(
                "update documents set language = ?, words = ?, is_policy = ? where id = ?",
                [document.language, document.words, is_policy, known],
            )
        ids.append(known)
    by_hash = {segment.hash: segment for document in new.values() for segment in document.segments}
    id_by_hash = _add_segments(store, by_hash)
    places = (
        (document_id, position, id_by_hash[segment.hash])
        for document_id, document in new.items()
        for position, segment in enumerate(document.segments)
    )
    store.insert_many("document_segments", places)
    return ids


def _add_segments(store: Store, by_hash: Mapping[bytes, Segment]) -> dict[bytes, int]:
    """Store and index the segments that are new, and return the ids of all."""
    last = store.value("select coalesce(max(id), 0) from segments")
    ids: dict[bytes, int] = {}
    for hashes in batched(by_hash, _HASHES_PER_QUERY):
        ids.update(
            store.execute(f"select hash, id from segments where hash in ({','.join('?' * len(hashes))})", hashes)
        )
    new = list(enumerate((segment for hash_, segment in by_hash.items() if hash_ not in ids), last + 1))
    store.execute_many(
        "insert into segments (id, hash, heading, text, blocks) values (?, ?, ?, ?, ?)",
        [(id_, segment.hash, *segment.row) for id_, segment in new],
    )
    store.execute(
        "insert into segments_fts (rowid, heading, text) select id, heading, text from segments where id > ?", [last]
    )
    return ids | {segment.hash: id_ for id_, segment in new}


def load(store: Store, document_id: int) -> Document:
    rows = store.execute(
        """select heading, text, blocks from document_segments p join segments g on g.id = p.segment_id
        where document_id = ? order by position""",
        [document_id],
    )
    language = store.value("select language from documents where id = ?", [document_id])
    return Document(tuple(Segment(*row) for row in rows), language)


def segments(store: Store, ids: Iterable[int]) -> list[Segment]:
    rows = store.execute(
        "select heading, text, blocks from json_each(?) j cross join segments g on g.id = j.value", [id_list(ids)]
    )
    return [Segment(*row) for row in rows]


def segment_ids(store: Store, document_id: int) -> list[int]:
    return store.column(
        "select segment_id from document_segments where document_id = ? order by position", [document_id]
    )


def segment_at(store: Store, document_id: int, position: int) -> Segment:
    sql = """select heading, text, blocks from document_segments join segments on id = segment_id
        where document_id = ? and position = ?"""
    return Segment(*store.execute(sql, [document_id, position]).fetchone())


def containing(store: Store, segment_ids: Iterable[int]) -> set[int]:
    """The documents that have any of these segments."""
    sql = "select document_id from json_each(?) j cross join document_segments p on p.segment_id = j.value"
    return set(store.column(sql, [id_list(segment_ids)]))


def verdict(store: Store, document_id: int) -> bool | None:
    """Whether the document is a policy: the user's word, or else the classifier's."""
    found = store.value("select coalesce(overruled, is_policy) from documents where id = ?", [document_id])
    return None if found is None else bool(found)


def totals(store: Store) -> dict[str, int]:
    """Count what is stored. A document that a newer extractor has replaced is not counted."""
    counts = {table: store.value(f"select count(*) from {table}") for table in ("sites", "observations", "versions")}
    counts["documents"] = store.value("select count(distinct document_id) from observations")
    counts["segments"] = len(shown_segments(store)) if store.is_subset else store.value("select count(*) from segments")
    return counts


def shown_segments(store: Store) -> list[int]:
    """Ids of the segments that some site has shown."""
    return store.column(
        "select distinct segment_id from document_segments where document_id in (select document_id from observations)"
    )


def facts(store: Store, document_id: int) -> tuple[str, int, bool | None]:
    """A document's language, its length in words, and its verdict."""
    language, words = store.execute("select language, words from documents where id = ?", [document_id]).fetchone()
    return language, words, verdict(store, document_id)


def word_counts(store: Store, document_ids: Iterable[int]) -> dict[int, int]:
    sql = "select d.id, d.words from json_each(?) j cross join documents d on d.id = j.value"
    return dict(store.execute(sql, [id_list(document_ids)]))


def sample(store: Store, document_ids: Iterable[int], size: int) -> list[int]:
    """Draw some of the documents at random. The draw goes by their text, and not by their ids."""
    sql = "select d.id from json_each(?) j cross join documents d on d.id = j.value order by d.hash limit ?"
    return store.column(sql, [id_list(document_ids), size])
