"""`VersionPair`: two versions of a policy, the edits that alter its meaning, and what they are claimed to mean."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from policytopics.analysis.changes.claims import Claim, Direction
from policytopics.analysis.changes.edits import SentenceEdit
from policytopics.analysis.changes.promise_claims import promise_claims
from policytopics.analysis.changes.sentences import ComparedSentence
from policytopics.analysis.changes.stance_claims import stance_claims
from policytopics.analysis.changes.subject_claims import subject_claims
from policytopics.analysis.changes.value_claims import value_claims
from policytopics.analysis.changes.versions import AnnotatedVersion
from policytopics.analysis.changes.words import Words
from policytopics.analysis.statements import PracticeFinder


def _letters(sentence: ComparedSentence | None) -> str:
    return "".join(filter(str.isalpha, sentence.text.lower())) if sentence else ""


@dataclass(frozen=True)
class VersionPair:
    old: AnnotatedVersion
    new: AnnotatedVersion
    all_edits: Sequence[SentenceEdit]
    finder: PracticeFinder

    @cached_property
    def edits(self) -> list[SentenceEdit]:
        """The edits that alter the meaning."""
        return [edit for edit in self.all_edits if edit.differences]

    @cached_property
    def reworded(self) -> int:
        """How many sentences got other words, whether or not they say something else."""
        harmless = (edit for edit in self.all_edits if edit.sentence.counts and not edit.differences)
        return len(self.edits) + sum(_letters(edit.old) != _letters(edit.new) for edit in harmless)

    def sides(self, edit: SentenceEdit) -> tuple[AnnotatedVersion, AnnotatedVersion]:
        """The version that has the edit's `sentence`, and the other."""
        return (self.new, self.old) if edit.new else (self.old, self.new)

    @cached_property
    def claims(self) -> list[Claim]:
        new, old = Direction(self.new, self.old, self.edits, True), Direction(self.old, self.new, self.edits, False)
        specific = [*stance_claims(new, old, self.finder), *value_claims(new, old)]
        return [*specific, *promise_claims(old, specific), *subject_claims(new, old)]

    @cached_property
    def claims_of(self) -> list[list[Claim]]:
        """The claims that each edit shows."""
        by_edit: list[list[Claim]] = [[] for _ in self.edits]
        for claim in self.claims:
            for index in claim.edits:
                by_edit[index].append(claim)
        return by_edit

    def claim_weight(self, index: int) -> float:
        return max((claim.weight for claim in self.claims_of[index]), default=0)

    @cached_property
    def repeats(self) -> Counter[tuple[Words, Words]]:
        """How often the same old words became the same new ones."""
        return Counter((difference.old, difference.new) for edit in self.edits for difference in edit.differences)
