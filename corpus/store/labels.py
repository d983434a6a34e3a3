"""Cached segment scores, and the labels and measures of documents."""

from collections.abc import Iterable, Iterator, Sequence

from policytopics.corpus.store.connection import Store, id_list


def add_scores(store: Store, rows: Iterable[tuple[int, bytes]]) -> None:
    with store.transaction():
        store.execute_many("insert into segment_scores values (?, ?)", rows)


def scores(store: Store, document_ids: Sequence[int]) -> list[tuple[int, bytes, int]]:
    """For every segment of the documents in order: its document's index, its scores, and whether it is prose."""
    return store.execute(
        """select j.key, c.scores, l.template is not null from json_each(?) j
        cross join document_segments p on p.document_id = j.value
        cross join segment_scores c on c.segment_id = p.segment_id
        cross join segment_lemmas l on l.segment_id = p.segment_id""",
        [id_list(document_ids)],
    ).fetchall()


def add(
    store: Store,
    labels: Iterable[tuple[int, int, str, float]],
    measures: Iterable[tuple[int, float | None, float | None]],
) -> None:
    store.execute_many("insert into labels values (?, ?, ?, ?)", labels)
    store.execute_many("insert into measures values (?, ?, ?)", measures)


def categories_by_document(store: Store) -> Iterator[tuple[int, str]]:
    return store.execute("select distinct document_id, category from labels")


def measures(store: Store) -> dict[int, tuple[int, float | None, float | None]]:
    """The words, reading grade and vagueness of each labelled document."""
    rows = store.execute(
        "select d.id, d.words, m.reading_grade, m.vagueness from measures m join documents d on d.id = m.document_id"
    )
    return {row[0]: row[1:] for row in rows}
