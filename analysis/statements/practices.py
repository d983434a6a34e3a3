"""Which practices a statement affirms or denies. These are queries over its act and its kinds, and read no words."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from policytopics.analysis.statements.catalogue import NO, YES, bundled_ids
from policytopics.analysis.statements.outputs import COLLECTS, EXCEPTIONS, KEEPS, NARROWING, SELLS, SHARES
from policytopics.analysis.statements.statements import Statement

RETENTION = "retention"
# This stands before the id of a user's own practice in a statement, where it might otherwise be taken for an act.
OWN_MARK = "*"
# What an act says of a kind of data. To deny a sale is not to deny sharing.
DATA_ACTS = {
    (COLLECTS, YES): COLLECTS,
    (COLLECTS, NO): COLLECTS,
    (KEEPS, YES): COLLECTS,
    (KEEPS, NO): COLLECTS,
    (SHARES, YES): SHARES,
    (SHARES, NO): SHARES,
    (SELLS, YES): SHARES,
}


class PracticeStatement(NamedTuple):
    """What a `Statement` says of one practice. `applies_to` is what a retention period is for.

    A denial `gives_way` if it is only of keeping the data, which does not contradict a statement that it is collected.
    """

    practice: str
    stance: str
    start: int
    end: int
    margin: float
    lead: int
    has_exception: bool = False
    values: Sequence[str] = ()
    applies_to: str | None = None
    gives_way: bool = False


def practice_statements(statements: Iterable[Statement]) -> list[PracticeStatement]:
    """Return what a segment's statements say of the practices, each thing once for each sentence."""
    found: dict[object, PracticeStatement] = {}
    for statement in statements:
        stance, has_exception = statement.stance, False
        if stance == NO:
            limits = {kind for kind, _ in statement.limits}
            # A denial for some people, one product or one purpose is not the policy's.
            if statement.purposes or limits & NARROWING:
                continue
            has_exception = bool(limits & EXCEPTIONS)
        for practice, values, subject in _practices(statement):
            # The reader knows some practices that are not bundled, since it is too often wrong on them.
            if practice not in bundled_ids() and not statement.act.startswith(OWN_MARK):
                continue
            key, gives_way = (practice, stance, statement.start, subject), (statement.act, stance) == (KEEPS, NO)
            if earlier := found.get(key):
                values, gives_way = list(dict.fromkeys((*earlier.values, *values))), gives_way and earlier.gives_way
            found[key] = PracticeStatement(practice, *statement[1:6], has_exception, values, subject, gives_way)
    return list(found.values())


def _practices(statement: Statement) -> Iterator[tuple[str, Sequence[str], str | None]]:
    """Yield each practice that a statement is about, with its values and what they are for."""
    act, affirms = statement.act, statement.stance == YES
    if act not in (COLLECTS, SHARES, SELLS, KEEPS):
        yield act.removeprefix(OWN_MARK), statement.values, None
        return
    kinds = statement.data_kinds()
    if data_act := DATA_ACTS.get((act, statement.stance)):
        yield from ((f"{data_act}:{kind}", (), None) for kind in kinds)
    if act == SELLS and set(kinds) != {"anonymous"}:
        yield SELLS, (), None
    if affirms and statement.period:
        yield RETENTION, statement.values, _kept(statement) if statement.values else None


def _kept(statement: Statement) -> str | None:
    """Return the data that a period is for, and also its purposes if the data is named only in general."""
    data, purposes = (", ".join(dict.fromkeys(text for _, text in own)) for own in (statement.data, statement.purposes))
    if data and purposes and all(kind == "general" for kind, _ in statement.data):
        return f"{data} ({purposes})"
    return data or purposes or None


def telltale(practice: str) -> str:
    """Return a text that the JSON of every statement on a practice has."""
    act, _, kind = practice.partition(":")
    if kind and act in (COLLECTS, SHARES):
        return kind
    return KEEPS if practice == RETENTION else practice
