"""Lemma ids, each segment's cached lemmas, and each document's cached counts."""

import json
from collections.abc import Sequence

import numpy as np

from policytopics.corpus.arrays import Flags, Ints, compact, offsets_of
from policytopics.corpus.document import LEMMATIZER_VERSION
from policytopics.corpus.language import LemmatizedSegments
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.store.connection import Store, id_list

_PACKED = "<i4"


def ids_of(store: Store, words: Sequence[str]) -> Ints:
    """The id of each word, or 0 for one that the store has never seen."""
    sql = "select coalesce(l.id, 0) from json_each(?) j left join lemmas l on l.lemma = j.value order by j.key"
    return np.array(store.column(sql, [json.dumps(words)]), dtype=np.int64)


def words_of(store: Store, ids: Ints) -> list[str]:
    return store.column("select lemma from json_each(?) j cross join lemmas l on l.id = j.value", [id_list(ids)])


def add(store: Store, segment_ids: Sequence[int], lemmatized: LemmatizedSegments) -> None:
    lemmas = lemmatized.lemmas
    with store.transaction():
        # Sorted, because a batch's own order depends on what its worker saw before, and ids decide ties later.
        new = json.dumps(sorted(lemmas.words))
        store.execute("insert or ignore into lemmas (lemma) select value from json_each(?)", [new])
        packed = ids_of(store, lemmas.words).astype(_PACKED)[lemmas.tokens].tobytes()
        bounds = (4 * lemmas.offsets).tolist()
        rows = zip(segment_ids, lemmatized.templates.tolist(), lemmatized.prose, bounds, bounds[1:], strict=False)
        store.execute_many(
            "insert into segment_lemmas values (?, ?, ?, ?)",
            [
                (id_, LEMMATIZER_VERSION, template if prose else None, packed[start:end])
                for id_, template, prose, start, end in rows
            ],
        )


def _unpack(store: Store, blobs: Sequence[bytes]) -> Lemmas:
    ids, tokens = compact(np.frombuffer(b"".join(blobs), _PACKED))
    return Lemmas(words_of(store, ids), tokens, offsets_of([len(blob) // 4 for blob in blobs]))


def of_segments(store: Store, segment_ids: Sequence[int]) -> Lemmas:
    sql = "select lemma_ids from json_each(?) j cross join segment_lemmas l on l.segment_id = j.value"
    return _unpack(store, store.column(sql, [id_list(segment_ids)]))


def of_documents(store: Store, document_ids: Sequence[int]) -> tuple[Lemmas, Ints, Flags]:
    """Every segment of the documents in order, the index of each one's document, and which are prose."""
    rows = store.execute(
        """select l.lemma_ids, j.key, l.template is not null from json_each(?) j
        cross join document_segments p on p.document_id = j.value
        cross join segment_lemmas l on l.segment_id = p.segment_id""",
        [id_list(document_ids)],
    ).fetchall()
    owners = np.array([row[1] for row in rows], dtype=np.int32)
    return _unpack(store, [row[0] for row in rows]), owners, np.array([row[2] for row in rows], dtype=bool)


def add_counts(store: Store, document_ids: Sequence[int]) -> None:
    """Cache each document's lemma counts, and register the templates that it is the first to bring."""
    lemmas, owners, prose = of_documents(store, document_ids)
    distinct, counts = lemmas.count_by_document(owners, prose, len(document_ids))
    ids = ids_of(store, lemmas.words).astype(_PACKED)[distinct.tokens]
    counts = np.minimum(counts, 65_535).astype("<u2")
    spans = zip(document_ids, distinct.offsets, distinct.offsets[1:], strict=False)
    store.execute_many(
        "insert or replace into document_counts values (?, ?, ?)",
        [(id_, ids[start:end].tobytes(), counts[start:end].tobytes()) for id_, start, end in spans],
    )
    store.execute(
        """insert or ignore into templates select l.template, l.segment_id, a.position from json_each(?) j
        cross join admissions a on a.document_id = j.value cross join document_segments p on p.document_id = j.value
        cross join segment_lemmas l on l.segment_id = p.segment_id where l.template is not null""",
        [id_list(document_ids)],
    )


def counts(store: Store, document_ids: Sequence[int]) -> tuple[Lemmas, Ints]:
    """The distinct lemmas of each document's prose, and how often each occurs."""
    rows = store.execute(
        """select coalesce(lemma_ids, x''), coalesce(counts, x'') from json_each(?) j
        left join document_counts c on c.document_id = j.value order by j.key""",
        [id_list(document_ids)],
    ).fetchall()
    return _unpack(store, [row[0] for row in rows]), np.frombuffer(b"".join(row[1] for row in rows), "<u2")
