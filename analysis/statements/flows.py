"""A flow is a statement's act, stance and kinds as the bits of one number, so that a corpus is counted without text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np

from policytopics.analysis.statements.outputs import ACT_HEADS, ACTS, DATA, KINDS, PARTIES, PURPOSES
from policytopics.analysis.statements.statements import Statement
from policytopics.corpus.arrays import Ints

ACT, STANCE = "act", "stance"
_NAMES = {ACT: ACTS, STANCE: ("yes", "no"), DATA: KINDS[DATA], PARTIES: KINDS[PARTIES], PURPOSES: KINDS[PURPOSES]}
_places = count()
# The bit of each act, each stance, and each kind of data, party and purpose.
BITS = {field: {name: 1 << next(_places) for name in names} for field, names in _NAMES.items()}
_HEAD_BITS = {(act, stance): BITS[ACT][act] | BITS[STANCE][stance] for act, stance in ACT_HEADS}

# The table of flows has a row for each kind of data, and a column for each act, recipient and purpose.
ANY_DATA = "any"
ROW_TITLES = {ANY_DATA: "Any data", **KINDS[DATA]}
COLUMN_TITLES = {
    ACT: dict(zip(ACTS, ("Collected or used", "Shared", "Sold", "Kept"), strict=True)),
    PARTIES: KINDS[PARTIES],
    PURPOSES: KINDS[PURPOSES],
}
_ROW_BITS = {data: BITS[STANCE]["yes"] | BITS[DATA].get(data, 0) for data in ROW_TITLES}
_COLUMN_BITS = {(field, kind): BITS[field][kind] for field, kinds in COLUMN_TITLES.items() for kind in kinds}


class FlowCell(NamedTuple):
    """The statements that affirm something of a kind of `data`, and have a `kind` of act, party or purpose."""

    data: str
    field: str
    kind: str


# A segment's position in its policy, and a statement in it.
Placed = tuple[int, Statement]


def flow_of(statement: Statement) -> int:
    """Return a statement's flow, which is 0 for a practice that is no act."""
    flow = _HEAD_BITS.get((statement.act, statement.stance), 0)
    for kind in statement.data_kinds():
        flow |= BITS[DATA][kind]
    for field, phrases in ((PARTIES, statement.parties), (PURPOSES, statement.purposes)):
        for kind, _ in phrases:
            flow |= BITS[field][kind]
    return flow


def packed_flows(flows: Iterable[int]) -> bytes:
    return np.array(sorted(set(flows) - {0}), "<i8").tobytes()


def unpacked_flows(packed: list[bytes | None]) -> tuple[Ints, Ints]:
    """Return the flows of some policies, and for each flow its policy's index. One that is not yet read has None."""
    flows = np.frombuffer(b"".join(filter(None, packed)), "<i8")
    return flows, np.repeat(np.arange(len(packed)), [len(own or b"") // flows.itemsize for own in packed])


def statements_by_cell(statements: Sequence[Sequence[Statement]]) -> dict[FlowCell, list[Placed]]:
    """Sort the statements of one policy's segments into the table."""
    found = defaultdict(list)
    for position, own in enumerate(statements):
        for statement in own:
            placed = position, statement
            for cell in _cells(flow_of(statement)):
                found[cell].append(placed)
    return dict(found)


@lru_cache(maxsize=50_000)
def _cells(flow: int) -> list[FlowCell]:
    rows = [data for data, bits in _ROW_BITS.items() if flow & bits == bits]
    columns = [column for column, bit in _COLUMN_BITS.items() if flow & bit]
    return [FlowCell(data, *column) for data in rows for column in columns]


def owners_by_cell(flows: Ints, owners: Ints) -> dict[FlowCell, Ints]:
    """Return the policies that have a statement in each cell of the table, unless none has."""
    found = {}
    for data, bits in _ROW_BITS.items():
        in_row = flows & bits == bits
        policies, firsts = np.unique(owners[in_row], return_index=True)
        joined = np.bitwise_or.reduceat(flows[in_row], firsts)
        for column, bit in _COLUMN_BITS.items():
            if len(having := policies[joined & bit > 0]):
                found[FlowCell(data, *column)] = having
    return found
