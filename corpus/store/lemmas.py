"""Lemma ids, each segment's lemmas, and each document's word counts."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from policytopics.corpus.arrays import Flags, Ints, compact, parsed
from policytopics.corpus.lemmas import Lemmas, LemmatizedSegments, WordCounts
from policytopics.corpus.store.connection import Store, id_list
from policytopics.corpus.store.packed_ids import blobs_of, pack, unpack

_COUNT = np.dtype("<u2")
_MOST_KEPT_LEMMAS = 300_000


@dataclass(frozen=True)
class Contents:
    """Every segment of some documents, in order: its id, its document's index among them, and whether it is prose."""

    segment_ids: Ints
    owners: Ints
    prose: Flags

    def only_prose(self) -> "Contents":
        return Contents(self.segment_ids[self.prose], self.owners[self.prose], self.prose[self.prose])


def contents(store: Store, document_ids: Sequence[int]) -> Contents:
    """For documents whose segments have been lemmatized."""
    numbers = store.value(
        """select group_concat((j.key << 33) + (p.segment_id << 1) + (l.template is not null)) from json_each(?) j
        cross join document_segments p on p.document_id = j.value
        cross join segment_lemmas l on l.segment_id = p.segment_id""",
        [id_list(document_ids)],
    )
    owners, rest = np.divmod(parsed(numbers), 2**33)
    return Contents(rest >> 1, owners, (rest & 1).astype(bool))


def prose_segments(store: Store) -> Ints:
    """The ids of all lemmatized segments that are prose."""
    return parsed(store.value("select group_concat(segment_id) from segment_lemmas where template is not null"))


def prose_having(store: Store, words: Sequence[str]) -> Iterator[tuple[Ints, Flags]]:
    """In chunks: the ids of all prose segments, and a matrix that says which of these lemmas each has."""
    columns = np.full(store.value("select coalesce(max(id), 0) + 1 from lemmas"), -1, np.int32)
    columns[ids_of(store, words)] = np.arange(len(words))
    rows = store.execute("select segment_id, lemma_ids from segment_lemmas where template is not null")
    while chunk := rows.fetchmany(10_000):
        ids, blobs = zip(*chunk, strict=True)
        lemma_ids, offsets = unpack(blobs)
        found = columns[lemma_ids]
        positions = np.flatnonzero(found >= 0)
        has = np.zeros((len(ids), len(words)), bool)
        has[np.searchsorted(offsets[1:], positions, side="right"), found[positions]] = True
        yield np.array(ids), has


def places(store: Store) -> tuple[Ints, Ints]:
    """For each place at which a segment stands in a document: the document's id, and the segment's."""
    numbers = store.value("select group_concat((document_id << 32) + segment_id) from document_segments")
    documents, segments = np.divmod(parsed(numbers), 2**32)
    return documents, segments


def ids_of(store: Store, words: Sequence[str]) -> Ints:
    """The id of each word, or 0 for one that the store has never seen."""
    known = _looked_up(store, "lemma", "id", words)
    return np.array([known.get(word, 0) for word in words], dtype=np.int64)


def register(store: Store, words: Iterable[str]) -> None:
    """Give an id to each word that has none."""
    distinct = set(words)
    known = _looked_up(store, "lemma", "id", distinct)
    # Sorted, because a batch's own order depends on what its worker saw before.
    new = sorted(word for word in distinct if word not in known)
    store.execute("insert into lemmas (lemma) select value from json_each(?)", [json.dumps(new)])


def words_of(store: Store, ids: Ints) -> list[str]:
    """A lemma that went with removed text is empty."""
    numbers = ids.tolist()
    known = _looked_up(store, "id", "lemma", numbers)
    return [known.get(id_, "") for id_ in numbers]


def _looked_up(store: Store, key: str, value: str, keys: Iterable[Any]) -> dict[Any, Any]:
    """From one column of `lemmas` to the other, for these keys at least. Most come up in chunk after chunk."""
    known = store.caches[f"lemmas by {key}"]
    if len(known) > _MOST_KEPT_LEMMAS:
        known.clear()
    sql = f"select l.{key}, l.{value} from json_each(?) j cross join lemmas l on l.{key} = j.value"
    known.update(store.execute(sql, [json.dumps([one for one in keys if one not in known])]))
    return known


def delete_unused(store: Store) -> None:
    """Delete the lemmas that no text has. The user's phrases, with an underscore between their words, stay."""
    is_used = np.zeros(store.value("select coalesce(max(id), 0) + 1 from lemmas"), dtype=bool)
    rows = store.execute("select lemma_ids from segment_lemmas union all select lemma_ids from document_counts")
    while some := rows.fetchmany(10_000):
        ids, _ = unpack([row[0] for row in some])
        is_used[ids] = True
    unused = np.flatnonzero(~is_used)
    store.execute(
        "delete from lemmas where id in (select value from json_each(?)) and not instr(lemma, '_')", [id_list(unused)]
    )
    store.caches.clear()


def add(store: Store, segment_ids: Sequence[int], lemmatized: LemmatizedSegments, version: str) -> None:
    templates = [
        hash_ if prose else None for hash_, prose in zip(lemmatized.templates.tolist(), lemmatized.prose, strict=True)
    ]
    rows = zip(segment_ids, templates, _packed(store, lemmatized.lemmas), strict=True)
    store.insert_many("segment_lemmas", ((id_, version, *rest) for id_, *rest in rows))


def of_segments(store: Store, segment_ids: Iterable[int]) -> Lemmas:
    sql = "select lemma_ids from json_each(?) j cross join segment_lemmas l on l.segment_id = j.value"
    return _unpacked(store, store.column(sql, [id_list(segment_ids)]))


def add_counts(store: Store, document_ids: Sequence[int], counted: WordCounts) -> None:
    uses = np.minimum(counted.uses, np.iinfo(_COUNT).max).astype(_COUNT)
    rows = zip(document_ids, _packed(store, counted.distinct), blobs_of(uses, counted.distinct.offsets), strict=True)
    store.insert_many("document_counts", rows)


def counts(store: Store, document_ids: Sequence[int]) -> WordCounts:
    """The counts of each document's prose."""
    rows = store.execute(
        """select coalesce(lemma_ids, x''), coalesce(counts, x'') from json_each(?) j
        left join document_counts c on c.document_id = j.value order by j.key""",
        [id_list(document_ids)],
    ).fetchall()
    uses = np.frombuffer(b"".join(row[1] for row in rows), _COUNT)
    return WordCounts(_unpacked(store, [row[0] for row in rows]), uses)


def templates(store: Store, segment_ids: Iterable[int]) -> list[int]:
    sql = "select template from json_each(?) j cross join segment_lemmas l on l.segment_id = j.value"
    return store.column(sql, [id_list(segment_ids)])


def add_templates(store: Store, document_ids: Sequence[int]) -> None:
    """Register the templates that these documents are the first to bring."""
    store.execute(
        """insert or ignore into templates select l.template, l.segment_id, a.position from json_each(?) j
        cross join admissions a on a.document_id = j.value cross join document_segments p on p.document_id = j.value
        cross join segment_lemmas l on l.segment_id = p.segment_id where l.template is not null""",
        [id_list(document_ids)],
    )


def _packed(store: Store, lemmas: Lemmas) -> list[bytes]:
    """Each text's lemma ids."""
    register(store, lemmas.words)
    word_ids = ids_of(store, lemmas.words).astype(np.int32)
    return pack(word_ids[lemmas.tokens], lemmas.offsets)


def _unpacked(store: Store, blobs: Sequence[bytes]) -> Lemmas:
    lemma_ids, offsets = unpack(blobs)
    ids, tokens = compact(lemma_ids)
    return Lemmas(words_of(store, ids), tokens, offsets)
