"""Each segment's tokens, each document's word counts, and the ids of the forms and the lemmas that they list."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from policytopics.corpus.arrays import Flags, Ints, compact, parsed
from policytopics.corpus.lemmas import Lemmas, WordCounts
from policytopics.corpus.store.connection import Store, id_list
from policytopics.corpus.store.packed_ids import pack, unpack
from policytopics.corpus.tokens import Tokens

_MOST_KEPT_ROWS = 400_000
_ROWS_AT_ONCE = 10_000
# Each query takes a JSON array of keys, and gives rows of a key and its values.
_LEMMA_IDS = "select l.lemma, l.id from json_each(?) j cross join lemmas l on l.lemma = j.value"
_LEMMAS = "select l.id, l.lemma from json_each(?) j cross join lemmas l on l.id = j.value"
_FORM_IDS = "select f.form, f.id from json_each(?) j cross join forms f on f.form = j.value"
_FORMS = """select f.id, substr(f.form, 1, instr(f.form || char(10), char(10)) - 1), coalesce(l.lemma, '')
    from json_each(?) j cross join forms f on f.id = j.value left join lemmas l on l.id = f.lemma_id"""
_FORMS_LEMMA_IDS = "select f.id, coalesce(f.lemma_id, 0) from json_each(?) j cross join forms f on f.id = j.value"


@dataclass(frozen=True)
class Contents:
    """Every segment of some documents, in order: its id, its document's index among them, and whether it is prose."""

    segment_ids: Ints
    owners: Ints
    prose: Flags

    def only_prose(self) -> "Contents":
        return Contents(self.segment_ids[self.prose], self.owners[self.prose], self.prose[self.prose])


def contents(store: Store, document_ids: Sequence[int]) -> Contents:
    """List the segments of documents that have been read."""
    numbers = store.value(
        """select group_concat((j.key << 33) + (p.segment_id << 1) + (l.template is not null)) from json_each(?) j
        cross join document_segments p on p.document_id = j.value
        cross join segment_tokens l on l.segment_id = p.segment_id""",
        [id_list(document_ids)],
    )
    owners, rest = np.divmod(parsed(numbers), 2**33)
    return Contents(rest >> 1, owners, (rest & 1).astype(bool))


def prose_segments(store: Store) -> Ints:
    """Return the ids of all segments that have been read and are prose."""
    return parsed(store.value("select group_concat(segment_id) from segment_tokens where template is not null"))


def prose_having(store: Store, words: Sequence[str]) -> Iterator[tuple[Ints, Flags]]:
    """Yield the ids of all prose segments in chunks, with a matrix of which of these lemmas each may have."""
    columns = np.full(store.value("select coalesce(max(id), 0) + 1 from forms"), -1, np.int32)
    sql = "select f.id, j.key from forms f join json_each(?) j on j.value = f.lemma_id"
    for form_id, column in store.execute(sql, [id_list(ids_of(store, words))]):
        columns[form_id] = column
    rows = store.execute("select segment_id, form_ids from segment_tokens where template is not null")
    while chunk := rows.fetchmany(_ROWS_AT_ONCE):
        ids, blobs = zip(*chunk, strict=True)
        form_ids, offsets = unpack(blobs)
        found = columns.take(form_ids)
        positions = np.flatnonzero(found >= 0)
        has = np.zeros((len(ids), len(words)), bool)
        has[np.searchsorted(offsets[1:], positions, side="right"), found[positions]] = True
        has[np.diff(offsets) == 0] = True
        yield np.array(ids), has


def places(store: Store) -> tuple[Ints, Ints]:
    """Return the document's id and the segment's for each place at which a segment stands in a document."""
    numbers = store.value("select group_concat((document_id << 32) + segment_id) from document_segments")
    documents, segments = np.divmod(parsed(numbers), 2**32)
    return documents, segments


def ids_of(store: Store, words: Sequence[str]) -> Ints:
    """Return the id of each lemma, or 0 for one that the store has never seen."""
    return np.array(_looked_up(store, _LEMMA_IDS, words, 0), np.int64)


def register(store: Store, words: Iterable[str]) -> None:
    """Give an id to each lemma that has none."""
    # Sorted, because a batch's own order depends on what its worker saw before.
    distinct = sorted(set(words))
    new = [word for word, id_ in zip(distinct, _looked_up(store, _LEMMA_IDS, distinct, 0), strict=True) if not id_]
    store.execute("insert into lemmas (lemma) select value from json_each(?)", [json.dumps(new)])


def words_of(store: Store, ids: Ints) -> list[str]:
    """Return the lemma with each id. One that went with removed text is empty."""
    return list(_by_id(store, _LEMMAS, ids, np.array([""], object))[0])


def _looked_up(store: Store, sql: str, keys: Sequence[Any], default: Any) -> list[Any]:
    """Return the value for each key. The answers are kept, since most keys come up in chunk after chunk."""
    known = store.caches[sql]
    if len(known) > _MOST_KEPT_ROWS:
        known.clear()
    known.update(store.execute(sql, [json.dumps(list(filterfalse(known.__contains__, keys)))]))
    return list(map(known.get, keys, repeat(default)))


def _by_id(store: Store, sql: str, ids: Ints, defaults: NDArray[Any]) -> NDArray[Any]:
    """Return a row for each of the query's values, with an entry for each id. Arrays keep them, for a quicker look."""
    cache = store.caches[sql]
    if not cache or len(cache["known"]) <= ids.max(initial=0) or cache["count"] > _MOST_KEPT_ROWS:
        size = 2 * int(ids.max(initial=0)) + 1
        cache.update(known=np.zeros(size, bool), values=np.zeros((len(defaults), size), defaults.dtype), count=0)
    known, values = cache["known"], cache["values"]
    new = ids[~known[ids]]
    values[:, new] = defaults[:, None]
    if rows := store.execute(sql, [id_list(new)]).fetchall():
        found, *columns = zip(*rows, strict=True)
        values[:, list(found)], known[list(found)] = np.array(columns, defaults.dtype), True
        cache["count"] += len(found)
    wanted: NDArray[Any] = values[:, ids]
    return wanted


def delete_unused(store: Store) -> None:
    """Delete the forms and the lemmas that no text has. The user's phrases, with underscores, stay."""
    unused_forms = _unused(store, "forms", "select form_ids from segment_tokens")
    store.execute("delete from forms where id in (select value from json_each(?))", [unused_forms])
    store.execute(
        """delete from lemmas where id in (select value from json_each(?)) and not instr(lemma, '_')
        and id not in (select lemma_id from forms where lemma_id)""",
        [_unused(store, "lemmas", "select lemma_ids from document_counts")],
    )
    store.caches.clear()


def _unused(store: Store, table: str, lists_sql: str) -> str:
    """Return the ids of a table that are in none of the packed lists, as JSON."""
    is_used = np.zeros(store.value(f"select coalesce(max(id), 0) + 1 from {table}"), bool)
    rows = store.execute(lists_sql)
    while chunk := rows.fetchmany(_ROWS_AT_ONCE):
        is_used[unpack([row[0] for row in chunk])[0]] = True
    return id_list(np.flatnonzero(~is_used))


def add_tokens(store: Store, segment_ids: Sequence[int], tokens: Tokens, templates: Sequence[int | None]) -> None:
    """Store each segment's tokens, and its template if it is prose."""
    keys = list(map(_form_key, tokens.texts, tokens.lemmas))
    form_ids = np.array(_looked_up(store, _FORM_IDS, keys, 0), np.int32)
    # The commonest come first, and get the shortest ids.
    uses = np.bincount(tokens.numbers, minlength=len(keys)).tolist()
    new = sorted(np.flatnonzero(form_ids == 0).tolist(), key=lambda form: (-uses[form], keys[form]))
    lemmas = [tokens.lemmas[form] for form in new]
    register(store, filter(None, lemmas))
    rows = {
        keys[form]: lemma_id for form, lemma_id in zip(new, _looked_up(store, _LEMMA_IDS, lemmas, None), strict=True)
    }
    store.execute_many("insert into forms (form, lemma_id) values (?, ?)", rows.items())
    form_ids[new] = _looked_up(store, _FORM_IDS, [keys[form] for form in new], 0)
    blobs = pack(form_ids.take(tokens.numbers), tokens.offsets)
    store.insert_many("segment_tokens", zip(segment_ids, templates, blobs, strict=True))


def _form_key(text: str, lemma: str) -> str:
    """Return a form as it is stored. Most lemmas are their token's text in lower case, and are left out."""
    return text if lemma == text.lstrip().lower() else f"{text}\n{lemma}"


def _token_lists(store: Store, segment_ids: Iterable[int]) -> tuple[Ints, Ints, Ints]:
    """Return the ids of the distinct forms, the index among them of each token, and each segment's offset."""
    sql = "select coalesce((select form_ids from segment_tokens where segment_id = j.value), x'') from json_each(?) j"
    form_ids, offsets = unpack(store.column(sql, [id_list(segment_ids)]))
    return *compact(form_ids), offsets


def tokens_of(store: Store, segment_ids: Iterable[int]) -> Tokens:
    """Return the segments' tokens. One that has not been read has none."""
    form_ids, numbers, offsets = _token_lists(store, segment_ids)
    texts, lemmas = _by_id(store, _FORMS, form_ids, np.array(["", ""], object)).tolist()
    return Tokens(texts, lemmas, numbers, offsets)


def of_segments(store: Store, segment_ids: Iterable[int]) -> Lemmas:
    """Return what `tokens_of(...).as_lemmas()` does, in half of the time."""
    form_ids, numbers, offsets = _token_lists(store, segment_ids)
    lemma_ids, by_form = compact(np.append(0, _by_id(store, _FORMS_LEMMA_IDS, form_ids, np.array([0]))))
    lemmas = Lemmas(words_of(store, lemma_ids[1:]), (by_form[1:] - 1).take(numbers), offsets)
    return lemmas.keep(lemmas.tokens >= 0)


def add_counts(store: Store, document_ids: Sequence[int], counted: WordCounts) -> None:
    distinct = counted.distinct
    register(store, distinct.words)
    lemma_ids = pack(ids_of(store, distinct.words)[distinct.tokens], distinct.offsets)
    store.insert_many(
        "document_counts", zip(document_ids, lemma_ids, pack(counted.uses, distinct.offsets), strict=True)
    )


def counts(store: Store, document_ids: Sequence[int]) -> WordCounts:
    """Return the counts of each document's prose."""
    rows = store.execute(
        """select coalesce(lemma_ids, x''), coalesce(counts, x'') from json_each(?) j
        left join document_counts c on c.document_id = j.value order by j.key""",
        [id_list(document_ids)],
    ).fetchall()
    (lemma_ids, offsets), (uses, _) = (unpack([row[column] for row in rows]) for column in (0, 1))
    distinct_ids, tokens = compact(lemma_ids)
    return WordCounts(Lemmas(words_of(store, distinct_ids), tokens, offsets), uses)


def templates(store: Store, segment_ids: Iterable[int]) -> list[int]:
    sql = "select template from json_each(?) j cross join segment_tokens l on l.segment_id = j.value"
    return store.column(sql, [id_list(segment_ids)])


def add_templates(store: Store, document_ids: Sequence[int]) -> None:
    """Register the templates that these documents are the first to bring."""
    store.execute(
        """insert into templates select l.template, l.segment_id, a.position from json_each(?) j
        cross join admissions a on a.document_id = j.value cross join document_segments p on p.document_id = j.value
        cross join segment_tokens l on l.segment_id = p.segment_id where l.template is not null
        on conflict do update set segment_id = excluded.segment_id, position = excluded.position
        where excluded.position < position""",
        [id_list(document_ids)],
    )
