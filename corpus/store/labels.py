"""The labels and the measures of documents."""

import json
from collections.abc import Iterable, Mapping, Sequence

from policytopics.corpus.store.connection import Store, id_list
from policytopics.corpus.store.memo import memoized


def add(store: Store, rows: Iterable[tuple[int, int, str, float]]) -> None:
    """Store labels. Each row is a document, a segment's position in it, a category and its probability."""
    store.insert_many("labels", rows)


def add_measures(store: Store, rows: Iterable[tuple[int, float | None, float | None]]) -> None:
    """Store measures. Each row is a document, its reading grade and its vagueness."""
    store.insert_many("measures", rows)


@memoized
def documents_by_category(store: Store) -> Mapping[str, Sequence[int]]:
    rows = store.execute(
        """select category, json_group_array(document_id) from (select distinct document_id, category from labels)
        group by 1"""
    )
    return {category: json.loads(ids) for category, ids in rows}


def surest_position(store: Store, document_id: int, category: str) -> int:
    """Return the position of the document's segment that has the category most surely."""
    sql = "select position from labels where document_id = ? and category = ? order by probability desc limit 1"
    return int(store.value(sql, [document_id, category]))


def category_counts(store: Store, segment_ids: Iterable[int]) -> dict[str, int]:
    """How many of these segments have each category in some document, the commonest first."""
    rows = store.execute(
        """select l.category, count(distinct p.segment_id) from json_each(?) j
        cross join document_segments p on p.segment_id = j.value cross join labels l using (document_id, position)
        group by 1 order by 2 desc, 1""",
        [id_list(segment_ids)],
    )
    return dict(rows)


@memoized
def measures(store: Store) -> Mapping[int, tuple[int, float | None, float | None]]:
    """The words, reading grade and vagueness of each measured document."""
    rows = store.execute(
        "select d.id, d.words, m.reading_grade, m.vagueness from measures m join documents d on d.id = m.document_id"
    )
    return {row[0]: row[1:] for row in rows}
