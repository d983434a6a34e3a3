"""Puts changes in order, and finds the sites that made the same one, as a company's sites do."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from policytopics.analysis.history.changes.records import Change, Edit

_COMPARED_EDITS = 10
_LEADING_EDITS = 3
# Sites are not all seen on one day, and some histories have one version a quarter.
_SAME_TIME = timedelta(days=100)
_WORD = re.compile(r"\w+")


@dataclass
class _Row:
    """The `first` change, the `keys` of its edits, and the indices of all that are the same, itself included."""

    first: Change
    keys: list[int]
    members: list[int]


def rank_changes(found: Iterable[Change], edits: int | None) -> list[Change]:
    """The weightiest first, and of equals the latest. Each keeps its first `edits`, and names its `other_sites`."""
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
    """Of changes in order of time. A row is led by its earliest, so that later ones never alter which that is."""
    rows: list[_Row] = []
    rows_by_key: dict[int, list[_Row]] = defaultdict(list)
    for index, change in enumerate(changes):
        if not change.material:
            continue
        own = _Row(change, [_key(edit, change.site) for edit in change.edits[:_COMPARED_EDITS]], [index])
        if same := next((row for row in reversed(rows_by_key[own.keys[0]]) if _is_same(own, row)), None):
            same.members.append(index)
        else:
            rows.append(own)
            for key in set(own.keys):
                rows_by_key[key].append(own)
    return rows


def _key(edit: Edit, site: str) -> int:
    """Equal for edits that differ only in the site's own name."""
    name = set(_WORD.findall(site.lower()))
    runs = ((kind, *(word for word in _WORD.findall(text.lower()) if word not in name)) for kind, text in edit.marks)
    return hash(tuple(runs))


def _is_same(own: _Row, row: _Row) -> bool:
    """Whether the leading edits of each are among the other's."""
    is_covered = all(set(one.keys[:_LEADING_EDITS]) <= set(other.keys) for one, other in ((own, row), (row, own)))
    delay = datetime.fromisoformat(own.first.date) - datetime.fromisoformat(row.first.date)
    return (
        is_covered and delay <= _SAME_TIME and own.first.level == row.first.level and own.first.site != row.first.site
    )
