"""Puts changes in order, and finds the sites that made the same one, as a company's sites do."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from policytopics.analysis.changes.records import Change, Edit
from policytopics.corpus.store.search_query import words_of

_COMPARED_EDITS = 10
_LEADING_EDITS = 3
# Sites are not all seen on one day, and some histories have one version a quarter.
_SAME_TIME = timedelta(days=100)


@dataclass
class _Row:
    """The `first` change, the `keys` of its edits, and the indices of all that are the same, itself included."""

    first: Change
    keys: list[set[int]]
    members: list[int]


def rank_changes(found: Iterable[Change], edits: int | None) -> list[Change]:
    """Sort changes, the weightiest first and of equals the latest.

    Each keeps its first `edits`, and names its `other_sites`.
    """
    changes = [replace(change, edits=change.edits[:edits], other_sites=[], same_as=None) for change in found]
    changes.sort(key=lambda change: (change.date, change.site))
    for row in _rows(changes):
        first, *later = row.members
        changes[first] = replace(changes[first], other_sites=sorted({changes[index].site for index in later}))
        for index in later:
            changes[index] = replace(changes[index], same_as=changes[first].site)
    changes.sort(key=lambda change: change.date, reverse=True)
    changes.sort(key=lambda change: -change.score)
    return changes


def _rows(changes: list[Change]) -> list[_Row]:
    """Group equal changes, which come in order of time.

    A row is led by its earliest, so that later ones never alter which that is.
    """
    rows: list[_Row] = []
    rows_by_key: dict[int, list[_Row]] = defaultdict(list)
    for index, change in enumerate(changes):
        if not change.material:
            continue
        own = _Row(change, [_keys(edit, change.site) for edit in change.edits[:_COMPARED_EDITS]], [index])
        candidates = sorted((row for key in own.keys[0] for row in rows_by_key[key]), key=lambda row: -row.members[0])
        if same := next((row for row in candidates if _is_same(own, row)), None):
            same.members.append(index)
        else:
            rows.append(own)
            for key in set().union(*own.keys):
                rows_by_key[key].append(own)
    return rows


def _keys(edit: Edit, site: str) -> set[int]:
    """Hash an edit as it is, and without the site's name. A company's sites may each use their own, or not."""
    runs = [(kind, words_of(text)) for kind, text in edit.marks]
    return {
        hash(tuple((kind, *(word for word in words if word not in name)) for kind, words in runs))
        for name in (set(), set(words_of(site)))
    }


def _is_same(own: _Row, row: _Row) -> bool:
    delay = datetime.fromisoformat(own.first.date) - datetime.fromisoformat(row.first.date)
    is_alike = own.first.level == row.first.level and _covers(own, row) and _covers(row, own)
    return is_alike and delay <= _SAME_TIME and own.first.site != row.first.site


def _covers(row: _Row, other: _Row) -> bool:
    """Whether the other's leading edits are among the row's."""
    return all(any(keys & own for own in row.keys) for keys in other.keys[:_LEADING_EDITS])
