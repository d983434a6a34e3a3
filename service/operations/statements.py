"""`statements`: who gets which data and why, read from what `update` has stored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from policytopics.analysis.statements import (
    ANY_DATA,
    BITS,
    DocumentPractices,
    FlowCell,
    PracticeFinder,
    QuotedStatement,
    SegmentStatements,
    owners_by_cell,
    quoted_statements,
)
from policytopics.corpus.arrays import Ints
from policytopics.corpus.errors import InputError
from policytopics.corpus.store import Store, documents
from policytopics.operations.practices import asked_versions, current_versions, ready_finder
from policytopics.storage import Folder

_NOUNS = {"data": "kind of data", "parties": "kind of party", "purposes": "purpose"}


@dataclass(frozen=True)
class _OfSite:
    site: str


@dataclass(frozen=True)
class SiteStatement(QuotedStatement, _OfSite):
    """A statement in a site's current policy.

    :ivar site: The site's name.
    :ivar act, stance, data, parties, purposes, limits, period, values, text, heading, position, introduction: As in a
        `QuotedStatement`.
    """


@dataclass(frozen=True)
class FlowCount:
    """How many sites affirm something of a kind of data.

    :ivar data: That kind, or `any`.
    :ivar field: What is counted with it: `act`, `parties` or `purposes`.
    :ivar kind: The act, or the kind of party or purpose.
    :ivar sites: The sites whose current policy has both in one statement.
    :ivar of_sites: All sites whose current policy has been read.
    """

    data: str
    field: str
    kind: str
    sites: int
    of_sites: int


def site_statements(
    folder: Folder, store: Store, site: str | None, wanted: Mapping[str, str | None]
) -> Iterator[SiteStatement]:
    """Yield the statements of the current policies. `wanted` has the act, stance or kind that each field must have."""
    bits = sum(_bit(field, name) for field, name in wanted.items() if name is not None)
    finder, versions = ready_finder(folder, store), asked_versions(store, site)
    flows, owners = DocumentPractices(finder).flows(store, [version.document for version in versions])
    for index in np.unique(owners[flows & bits == bits]).tolist():
        for statement in stored_statements(store, finder, versions[index].document, bits):
            yield SiteStatement(versions[index].site, **vars(statement))


def stored_statements(store: Store, finder: PracticeFinder, document: int, bits: int = 0) -> Iterator[QuotedStatement]:
    statements = SegmentStatements(finder).of_document(store, document)
    return quoted_statements(documents.load(store, document).segments, statements, bits)


def _bit(field: str, name: str) -> int:
    known = BITS[field] | ({ANY_DATA: 0} if field == "data" else {})
    meant = "-".join(name.lower().replace("_", " ").replace("ization", "isation").split())
    if meant not in known:
        close = get_close_matches(meant, known, 1)
        hint = f"did you mean `{close[0]}`? " if close else ""
        raise InputError(f"there is no {_NOUNS.get(field, field)} {name!r}; {hint}choose from {', '.join(known)}")
    return known[meant]


def policies_by_cell(store: Store, finder: PracticeFinder, ids: Sequence[int]) -> dict[FlowCell, Ints]:
    """Return, for each cell of the table of flows, the indices of the documents that have a statement in it."""
    return owners_by_cell(*DocumentPractices(finder).flows(store, ids))


def flow_counts(folder: Folder, store: Store) -> list[FlowCount]:
    finder, ids = ready_finder(folder, store), [version.document for version in current_versions(store)]
    return [FlowCount(*cell, len(having), len(ids)) for cell, having in policies_by_cell(store, finder, ids).items()]
