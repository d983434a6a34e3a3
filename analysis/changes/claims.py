"""What the finders of findings share: the two versions with their edits, and the `Claim` that each of them makes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from policytopics.analysis.changes.edits import SentenceEdit
from policytopics.analysis.changes.sentences import ComparedSentence
from policytopics.analysis.changes.versions import AnnotatedVersion
from policytopics.analysis.changes.words import PACKAGE
from policytopics.corpus.wordlists import wordlist

FINDINGS: dict[str, Any] = wordlist(PACKAGE, "findings")
WEIGHTS: dict[str, float] = FINDINGS["weights"]


class Claim(NamedTuple):
    """A finding before its evidence is chosen. Each of the `edits`, given by its index, shows it.

    `before` is the earlier statement that it reverses, where that is in another edit. `subject` names what came or
    went, if that is no practice.
    """

    kind: str
    summary: str
    practice: str | None
    weight: float
    edits: Sequence[int]
    before: ComparedSentence | None = None
    subject: str | None = None


@dataclass(frozen=True)
class Direction:
    """The edits as they are seen from one version: what it has, and the `other` lacks."""

    own: AnnotatedVersion
    other: AnnotatedVersion
    edits: Sequence[SentenceEdit]
    is_new: bool

    def sides(self, index: int) -> tuple[ComparedSentence | None, ComparedSentence | None]:
        """Return an edit's own sentence, and the other version's."""
        edit = self.edits[index]
        return (edit.new, edit.old) if self.is_new else (edit.old, edit.new)

    @cached_property
    def _indices(self) -> dict[ComparedSentence | None, int]:
        return {self.sides(index)[0]: index for index in range(len(self.edits))}

    def edited(self, sentences: Iterable[ComparedSentence]) -> list[tuple[int, ComparedSentence]]:
        """Return those of the own sentences that are in an edit, each after that edit's index."""
        return [(self._indices[sentence], sentence) for sentence in sentences if sentence in self._indices]

    def counterparts(self, index: int) -> Sequence[ComparedSentence]:
        """The other version's sentences that an edit's own sentence may be a rewording of."""
        edit, partner = self.edits[index], self.sides(index)[1]
        if partner is None:
            return edit.near
        return [partner, *edit.near] if self.is_new else [partner]
