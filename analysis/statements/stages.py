"""The stages that find each distinct segment's statements, and then each document's stances and flows."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from policytopics.analysis.statements.catalogue import Practice
from policytopics.analysis.statements.finder import PracticeFinder
from policytopics.analysis.statements.flows import flow_of, packed_flows, unpacked_flows
from policytopics.analysis.statements.practices import PracticeStatement, practice_statements, telltale
from policytopics.analysis.statements.stances import Stance, stances_of
from policytopics.analysis.statements.statements import Statement
from policytopics.analysis.statements.values import OPENING_SEGMENTS, operators
from policytopics.corpus.arrays import Ints, offsets_of, ranges
from policytopics.corpus.document import Segment
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.runtime import Workers
from policytopics.corpus.stages import DocumentStage, SegmentStage
from policytopics.corpus.store import Store, documents, lemmas, practices, results
from policytopics.corpus.tokens import Tokens

_OWN_PRACTICES = "own practices"
_encode = json.JSONEncoder(separators=(",", ":")).encode


def unpacked_statements(packed: str) -> list[Statement]:
    """Return a segment's stored statements."""
    return [Statement(*fields) for fields in json.loads(packed)]


def unpacked_practices(packed: str) -> list[PracticeStatement]:
    return practice_statements(unpacked_statements(packed))


def unpacked_stance(row: practices.StanceRow) -> Stance:
    practice, stance, values, evidence = row
    shown = [(position, PracticeStatement(practice, *fields)) for position, *fields in json.loads(evidence)]
    return Stance(practice, stance, json.loads(values), shown)


def _packed_stance(found: Stance) -> practices.StanceRow:
    """The view `v_practices` reads a position, a start and an end from places 0, 2 and 3 of the evidence."""
    evidence = [(position, *_without_defaults(statement)[1:]) for position, statement in found.shown]
    return found.practice, found.stance, _encode(found.values) if found.values else "[]", _encode(evidence)


def _without_defaults(statement: Statement | PracticeStatement) -> Sequence[object]:
    """Leave out the empty optional fields at the end. Most are empty, and the store holds millions."""
    length, required = len(statement), len(statement) - len(statement._field_defaults)
    while length > required and not statement[length - 1]:
        length -= 1
    return statement[:length]


@dataclass(frozen=True)
class SegmentStatements(SegmentStage):
    """A segment's statements as JSON. The view `v_statements` reads their fields by place."""

    finder: PracticeFinder

    name = "statements"
    activity = "Reading statements"
    chunk_size = 3000

    @property
    def version(self) -> str:
        return self.finder.version

    def read(self, store: Store, ids: Sequence[int]) -> tuple[list[Segment], Tokens]:
        return documents.segments(store, ids), lemmas.tokens_of(store, ids)

    def compute(self, chunk: tuple[list[Segment], Tokens]) -> list[str]:
        return [_encode(list(map(_without_defaults, found))) for found in self.finder.statements(ENGLISH.read(*chunk))]

    def of_document(self, store: Store, document: int) -> list[list[Statement]]:
        """Return the statements of each of a document's segments."""
        return list(map(unpacked_statements, self.results(store, documents.segment_ids(store, document))))

    def of_practice(self, store: Store, practice: str) -> Iterator[tuple[int, PracticeStatement]]:
        """Yield every stored statement on one practice, with its segment's id."""
        for segment, packed in results.containing(store, self.name, telltale(practice)):
            yield from ((segment, found) for found in unpacked_practices(packed) if found.practice == practice)


class _Policies(NamedTuple):
    """Policy `i` has the segments from `offsets[i]` up to the next offset. Only its first few have `openings`."""

    offsets: Ints
    packed_statements: list[str]
    openings: Tokens


class _Summary(NamedTuple):
    stances: list[practices.StanceRow]
    flows: bytes


@dataclass(frozen=True)
class DocumentPractices(DocumentStage):
    """Each document's stance on each practice. Where it is silent there is no row.

    A document's own result is its distinct flows.
    """

    finder: PracticeFinder

    name = "practices"
    activity = "Summing up practices"
    tables = ("practices",)

    @property
    def version(self) -> str:
        return self.finder.version

    def run(self, store: Store, workers: Workers) -> None:
        store.set_state(_OWN_PRACTICES, _encode([astuple(practice) for practice in self.finder.own]))
        super().run(store, workers)

    @staticmethod
    def last_finder(store: Store) -> PracticeFinder | None:
        """Return the finder that the stage last ran with, whose own practices the user may have edited since."""
        if (stored := store.state(_OWN_PRACTICES)) is None:
            return None
        own = (
            Practice(id_, definition, tuple(patterns), tuple(map(tuple, examples)))
            for id_, definition, patterns, examples in json.loads(stored)
        )
        return PracticeFinder(tuple(own))

    def missing(self, store: Store) -> Sequence[int]:
        return results.missing_documents(store, self.name, ())

    def flows(self, store: Store, ids: Sequence[int]) -> tuple[Ints, Ints]:
        """Return the stored flows of some documents, and for each flow its document's index in `ids`."""
        return unpacked_flows(self.stored(store, ids))

    def read(self, store: Store, ids: Sequence[int]) -> _Policies:
        contents = lemmas.contents(store, ids)
        offsets = np.searchsorted(contents.owners, np.arange(len(ids) + 1))
        openings = contents.segment_ids[ranges(offsets[:-1], np.minimum(np.diff(offsets), OPENING_SEGMENTS))]
        statements = SegmentStatements(self.finder).results(store, contents.segment_ids.tolist())
        return _Policies(offsets, statements, lemmas.tokens_of(store, openings))

    def compute(self, chunk: _Policies) -> list[_Summary]:
        # A site's versions share most of their segments.
        by_segment = list(map(cache(_practices_and_flows), chunk.packed_statements))
        own_names = operators(chunk.openings, offsets_of(np.minimum(np.diff(chunk.offsets), OPENING_SEGMENTS)))
        summaries = []
        for (start, end), names in zip(pairwise(chunk.offsets), own_names, strict=True):
            stances = stances_of([statements for statements, _ in by_segment[start:end]], names)
            flows = packed_flows(flow for _, own in by_segment[start:end] for flow in own)
            summaries.append(_Summary(list(map(_packed_stance, stances)), flows))
        return summaries

    def save(self, store: Store, ids: Sequence[int], computed: list[_Summary]) -> None:
        practices.add(store, ((id_, *row) for id_, own in zip(ids, computed, strict=True) for row in own.stances))
        results.add(store, self.name, ids, (own.flows for own in computed))


def _practices_and_flows(packed: str) -> tuple[list[PracticeStatement], list[int]]:
    statements = unpacked_statements(packed)
    return practice_statements(statements), list(map(flow_of, statements))
