"""The stages that find each distinct segment's statements, and then each document's stances."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from policytopics.analysis.statements.catalogue import Practice
from policytopics.analysis.statements.stances import Stance, stances_of
from policytopics.analysis.statements.statements import PracticeFinder, Statement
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
    return [Statement(*fields) for fields in json.loads(packed)]


def unpacked_stance(row: practices.StanceRow) -> Stance:
    practice, stance, values, evidence = row
    shown = [(position, Statement(practice, *fields)) for position, *fields in json.loads(evidence)]
    return Stance(practice, stance, json.loads(values), shown)


def _packed_stance(found: Stance) -> practices.StanceRow:
    """The view `v_practices` reads a position, a start and an end from places 0, 2 and 3 of the evidence."""
    evidence = [(position, *_without_defaults(statement)[1:]) for position, statement in found.shown]
    return found.practice, found.stance, _encode(found.values) if found.values else "[]", _encode(evidence)


def _without_defaults(statement: Statement) -> Sequence[object]:
    """Leave out the optional fields where they are empty. Most are, and the store holds millions."""
    return statement if statement.values or statement.has_exception else statement[: -len(Statement._field_defaults)]


@dataclass(frozen=True)
class SegmentStatements(SegmentStage):
    """The sentences of a segment that affirm or deny a practice, as JSON."""

    finder: PracticeFinder

    name = "statements"
    activity = "Finding practices"
    chunk_size = 5000

    @property
    def version(self) -> str:
        return self.finder.version

    def read(self, store: Store, ids: Sequence[int]) -> tuple[list[Segment], Tokens]:
        return documents.segments(store, ids), lemmas.tokens_of(store, ids)

    def compute(self, chunk: tuple[list[Segment], Tokens]) -> list[str]:
        return [_encode(list(map(_without_defaults, found))) for found in self.finder.statements(ENGLISH.read(*chunk))]

    def of_practice(self, store: Store, practice: str) -> Iterator[tuple[int, Statement]]:
        """Yield every stored statement of one practice, with its segment's id."""
        for segment, packed in results.containing(store, self.name, _encode(practice)):
            yield from (
                (segment, statement) for statement in unpacked_statements(packed) if statement.practice == practice
            )


class _Policies(NamedTuple):
    """Policy `i` has the segments from `offsets[i]` up to the next offset. Only its first few have `openings`."""

    offsets: Ints
    packed_statements: list[str]
    openings: Tokens


@dataclass(frozen=True)
class DocumentPractices(DocumentStage):
    """Each document's stance on each practice. Where it is silent there is no row."""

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

    def read(self, store: Store, ids: Sequence[int]) -> _Policies:
        contents = lemmas.contents(store, ids)
        offsets = np.searchsorted(contents.owners, np.arange(len(ids) + 1))
        openings = contents.segment_ids[ranges(offsets[:-1], np.minimum(np.diff(offsets), OPENING_SEGMENTS))]
        statements = SegmentStatements(self.finder).results(store, contents.segment_ids.tolist())
        return _Policies(offsets, statements, lemmas.tokens_of(store, openings))

    def compute(self, chunk: _Policies) -> list[list[practices.StanceRow]]:
        # A site's versions share most of their segments.
        statements = list(map(cache(unpacked_statements), chunk.packed_statements))
        own_names = operators(chunk.openings, offsets_of(np.minimum(np.diff(chunk.offsets), OPENING_SEGMENTS)))
        return [
            list(map(_packed_stance, stances_of(statements[start:end], names)))
            for (start, end), names in zip(pairwise(chunk.offsets), own_names, strict=True)
        ]

    def save(self, store: Store, ids: Sequence[int], computed: list[list[practices.StanceRow]]) -> None:
        practices.add(store, ((id_, *row) for id_, rows in zip(ids, computed, strict=True) for row in rows))
