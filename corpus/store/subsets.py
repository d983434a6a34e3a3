"""`--where`: narrows what one connection sees to the sites whose own columns meet some conditions.

Temporary views take the place of the tables and views that have a row for each site or version. So every query that
lists or counts sites is narrowed without knowing it, and one that needs all sites names `main.sites`.
"""

import operator
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from policytopics.corpus.characters import visible
from policytopics.corpus.errors import InputError
from policytopics.corpus.numerals import doubtful_point, has_decimal_commas, number_in
from policytopics.corpus.runtime import log
from policytopics.corpus.store import columns
from policytopics.corpus.store.connection import Store, id_list

_CONDITION = re.compile(r"([^=!<>]+)(==|!=|<>|<=|>=|=|<|>)\s*(?![=<>\s])(.*)", re.DOTALL)
_SPELLINGS = {"==": "=", "<>": "!="}
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_DATE = re.compile(r"\d{4}(?:-\d\d(?:-\d\d.*)?)?")
_SHOWN_VALUES = 10


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    value: str

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := _CONDITION.fullmatch(text.strip())):
            raise InputError(
                f"--where takes COLUMN=VALUE, or the same with !=, <, >, <= or >=, as in 'rank<1000'; not {text!r}"
            )
        sign, value = _SPELLINGS.get(match[2], match[2]), match[3]
        if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
            value = value[1:-1]
        if sign in _ORDERS and number_in(value) is None and not _DATE.fullmatch(value):
            raise InputError(f"--where {text!r}: {sign} needs a number such as 2.5, or a date such as 2024-05-31")
        return cls(columns.column_name(match[1]), sign, value)

    def __str__(self) -> str:
        return f"{self.column}{self.sign}{self.value}"

    def holds(self, cell: str, decimal_comma: bool) -> bool | None:
        """Test a site's cell, which may be empty. The answer is None if the two have no order."""
        own, wanted = number_in(cell, decimal_comma=decimal_comma), number_in(self.value)
        if self.sign not in _ORDERS:
            is_same = _folded(cell) == _folded(self.value) or (own is not None and own == wanted)
            return is_same == (self.sign == "=")
        if own is not None and wanted is not None:
            return bool(_ORDERS[self.sign](own, wanted))
        if own is None and _DATE.fullmatch(cell) and _DATE.fullmatch(self.value):
            return bool(_ORDERS[self.sign](cell[: len(self.value)], self.value))
        return None


def parse_conditions(where: str | Iterable[str] | Mapping[str, object] | None) -> tuple[Condition, ...]:
    if isinstance(where, Mapping):
        return tuple(Condition(columns.column_name(name), "=", str(value)) for name, value in where.items())
    return tuple(map(Condition.parse, [where] if isinstance(where, str) else where or ()))


def _folded(text: str) -> str:
    return " ".join(visible(text.casefold()).split())


def narrow(store: Store, conditions: Sequence[Condition]) -> None:
    """Hide the sites that fail a condition. Several with `=` on one column are alternatives."""
    alternatives = defaultdict(list)
    for condition in conditions:
        alternatives[condition.column if condition.sign == "=" else condition].append(condition)
    ids = dict(store.execute("select name, id from sites"))
    chosen = set(ids)
    for some in alternatives.values():
        chosen &= set().union(*(_meeting(store, condition, ids) for condition in some))
    _show_only(store, [ids[site] for site in chosen])
    store.is_subset = True


def _meeting(store: Store, condition: Condition, sites: Iterable[str]) -> set[str]:
    cells = columns.values(store, columns.require(store, condition.column))
    counts = Counter(cells.values())
    decimal_comma = has_decimal_commas(counts)
    verdicts = {cell: condition.holds(cell, decimal_comma) for cell in (*counts, "")}
    if condition.sign in _ORDERS and (doubtful := doubtful_point(counts)):
        log.warning("%s takes the point in %r for a decimal one; write thousands without it", condition, doubtful)
    if odd := [cell for cell in counts if verdicts[cell] is None]:
        count = sum(counts[cell] for cell in odd)
        log.warning("%s leaves out the sites whose value cannot be compared, such as %r: %d", condition, odd[0], count)
    meeting = {site for site in sites if verdicts[cells.get(site, "")]}
    if not meeting:
        common = ", ".join(cell for cell, _ in counts.most_common(_SHOWN_VALUES))
        log.warning("no site has %s; the commonest values are: %s", condition, common)
    return meeting


def _show_only(store: Store, site_ids: Iterable[int]) -> None:
    store.execute("create temp table subset (id integer primary key, name text unique)")
    store.execute(
        "insert into subset select s.id, s.name from json_each(?) j cross join sites s on s.id = j.value",
        [id_list(site_ids)],
    )
    # The plus keeps SQLite from walking the subset where a query has a better index.
    tests = {"sites": "+id in (select id from subset)"}
    for table in ("versions", "observations", "outcomes", "families"):
        tests[table] = "+site_id in (select id from subset)"
    for view in store.column("select name from main.sqlite_master where type = 'view' and name glob 'v_*'"):
        tests[view] = "+site in (select name from subset)"
    for name, test in tests.items():
        store.execute(f"create temp view {name} as select * from main.{name} where {test}")
