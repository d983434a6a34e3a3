"""The stages that find each distinct segment's statements, and then each document's stances."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from functools import cache
from typing import NamedTuple

from policytopics.analysis.statements.catalogue import Practice
from policytopics.analysis.statements.stances import Stance, stances_of
from policytopics.analysis.statements.statements import PracticeFinder, Statement
from policytopics.analysis.statements.values import OPENING_SEGMENTS, operators
from policytopics.corpus.document import Segment
from policytopics.corpus.runtime import Workers
from policytopics.corpus.stages import DocumentStage, SegmentStage
from policytopics.corpus.store import Store, documents, practices, results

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
    """Most statements have none of the optional fields, and the store holds millions."""
    return statement if statement.values or statement.has_exception else statement[: -len(Statement._field_defaults)]


@dataclass(frozen=True)
class SegmentStatements(SegmentStage):
    """The sentences of a segment that affirm or deny a practice, as JSON."""

    finder: PracticeFinder

    name = "statements"
    activity = "Finding practices"
    chunk_size = 3000

    @property
    def version(self) -> str:
        return self.finder.version

    def compute(self, chunk: list[Segment]) -> list[str]:
        return [_encode(list(map(_without_defaults, found))) for found in self.finder.statements(chunk)]

    def of_practice(self, store: Store, practice: str) -> Iterator[tuple[int, Statement]]:
        """Every stored statement of one practice, with its segment's id."""
        for segment, packed in results.containing(store, self.name, _encode(practice)):
            yield from ((segment, one) for one in unpacked_statements(packed) if one.practice == practice)


class _Policy(NamedTuple):
    opening: list[Segment]
    packed_statements: list[str]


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

    def read(self, store: Store, ids: Sequence[int]) -> list[_Policy]:
        statements = SegmentStatements(self.finder)
        by_document = (documents.segment_ids(store, id_) for id_ in ids)
        return [
            _Policy(documents.segments(store, own[:OPENING_SEGMENTS]), statements.results(store, own))
            for own in by_document
        ]

    def compute(self, chunk: list[_Policy]) -> list[list[practices.StanceRow]]:
        # A site's versions share most of their segments.
        unpacked = cache(unpacked_statements)
        own_names = operators([policy.opening for policy in chunk])
        return [
            list(map(_packed_stance, stances_of(list(map(unpacked, policy.packed_statements)), names)))
            for policy, names in zip(chunk, own_names, strict=True)
        ]

    def save(self, store: Store, ids: Sequence[int], computed: list[list[practices.StanceRow]]) -> None:
        practices.add(store, ((id_, *row) for id_, rows in zip(ids, computed, strict=True) for row in rows))
