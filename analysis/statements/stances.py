"""Sums up a policy's statements: its stance on each practice, the values, and the sentences that show them."""

from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from policytopics.analysis.statements.catalogue import MIXED, YES
from policytopics.analysis.statements.finder import PracticeFinder
from policytopics.analysis.statements.practices import PracticeStatement, practice_statements
from policytopics.analysis.statements.statements import Statement
from policytopics.analysis.statements.values import operators
from policytopics.corpus.document import Segment
from policytopics.corpus.language import Sentences, block_at
from policytopics.corpus.phrasing import last_words

WORDING_ONLY = (
    "This reports what the wording says. It does not show what a site does, or whether it complies with a law."
)
# A stance has up to this many sentences. One that adds no side and no value is shown only if it has these log-odds.
_SENTENCES, _SURE_MARGIN = 3, 2.0
_INTRODUCTION_CHARACTERS, _SHORT_ANSWER_CHARACTERS = 160, 60


@dataclass(frozen=True)
class Evidence:
    """A sentence that affirms or denies a practice.

    :ivar text: The sentence.
    :ivar heading, position: Its segment's heading and number.
    :ivar stance: Its own stance, `yes` or `no`.
    :ivar has_exception: Whether it is a denial such as "not without your consent".
    :ivar values: The periods, ages or companies that it names.
    :ivar applies_to: What a retention period is for, in the policy's words.
    :ivar introduction: What the sentence depends on: the question that it answers, the sentence that it refers to, the
        names of its row and its column, or the last words of what introduces its list, such as "We never collect:".
    """

    text: str
    heading: str
    position: int
    stance: str
    has_exception: bool
    values: list[str]
    applies_to: str | None
    introduction: str | None = None

    def introduced(self) -> str:
        """Return the sentence after its introduction, if it has one."""
        return f"{self.introduction} {self.text}" if self.introduction else self.text


@dataclass(frozen=True)
class StatedPractice:
    """What one policy says of one practice.

    :ivar practice: Its id.
    :ivar stance: `yes`, `no`, `mixed` or `silent`.
    :ivar values: The periods, ages or companies, for a practice that has any.
    :ivar evidence: The sentences that show it, the surest first.
    """

    practice: str
    stance: str
    values: list[str]
    evidence: list[Evidence]


class Stance(NamedTuple):
    """A `StatedPractice` without any text. `shown` pairs each statement with its segment's position."""

    practice: str
    stance: str
    values: list[str]
    shown: list[tuple[int, PracticeStatement]]

    def quoted(self, segment_at: Callable[[int], Segment]) -> StatedPractice:
        """Return the stance with its sentences.

        One that a policy repeats is quoted once, unless it gives other values.
        """
        evidence: list[Evidence] = []
        for position, statement in self.shown:
            new = _evidence(statement, segment_at(position), position)
            if not any(_repeats(new, earlier) for earlier in evidence):
                evidence.append(new)
        return StatedPractice(self.practice, self.stance, self.values, evidence)


def _repeats(new: Evidence, earlier: Evidence) -> bool:
    is_same_sentence = (new.text, new.stance) == (earlier.text, earlier.stance)
    return is_same_sentence and (not new.values or (new.values, new.applies_to) == (earlier.values, earlier.applies_to))


def _evidence(statement: PracticeStatement, segment: Segment, position: int) -> Evidence:
    return Evidence(
        text=segment.text[statement.start : statement.end],
        heading=segment.heading,
        position=position,
        stance=statement.stance,
        has_exception=statement.has_exception,
        values=list(statement.values),
        applies_to=statement.applies_to,
        introduction=introduction_of(statement, segment),
    )


def introduction_of(statement: Statement | PracticeStatement, segment: Segment) -> str | None:
    """Return the last words of what a statement's sentence depends on, if anything."""
    block = block_at(segment, statement.start)
    lines = [*(block.introductions if block else ()), segment.text[statement.lead : statement.start]]
    # A long row is read in parts. Any but its first means little without the names of its row and its column.
    if block and block.cell and segment.text[statement.start - 1 : statement.start] not in ("", "\n"):
        names = (name for name in (block.cell.row_name, block.cell.column_name) if name)
        lines[:0] = (f"{name}:" for name in names if not segment.text.startswith(name, statement.lead))
    if statement.start == 0 and segment.heading.endswith("?") and statement.end <= _SHORT_ANSWER_CHARACTERS:
        lines = [" ".join(lines).strip() or segment.heading]
    return last_words(" ".join(" ".join(lines).split()), _INTRODUCTION_CHARACTERS) or None


def stated_practices(
    finder: PracticeFinder, sentences: Sentences, statements: Sequence[Sequence[Statement]] | None = None
) -> list[StatedPractice]:
    """Return the practices on which one policy's sentences are not silent, in the catalogue's order.

    A caller that has each segment's `statements` already may pass them.
    """
    [own_names] = operators(sentences.tokens, np.array([0, len(sentences.segments)]))
    by_segment = finder.statements(sentences) if statements is None else statements
    found = stances_of(list(map(practice_statements, by_segment)), own_names)
    by_id = {stance.practice: stance.quoted(sentences.segments.__getitem__) for stance in found}
    return [by_id[practice.id] for practice in finder.practices if practice.id in by_id]


def stances_of(statements: Sequence[Sequence[PracticeStatement]], own_names: Set[str]) -> list[Stance]:
    """Return a policy's stances, from its segments' statements.

    `own_names` are its operator's, which is no third party.
    """
    by_practice = defaultdict(list)
    for position, of_segment in enumerate(statements):
        for statement in of_segment:
            if not own_names.isdisjoint(statement.values):
                statement = statement._replace(values=[name for name in statement.values if name not in own_names])
                if not statement.values:
                    continue
            by_practice[statement.practice].append((position, statement))
    return [_stance(practice, placed) for practice, placed in by_practice.items()]


def _stance(practice: str, placed: list[tuple[int, PracticeStatement]]) -> Stance:
    """Sum up one practice.

    The evidence is the surest sentence for each stance and each value, and then the surest of the rest. A sentence that
    both affirms and denies is a poor example of either, so it comes last.
    """
    if any(statement.stance == YES for _, statement in placed):
        placed = [pair for pair in placed if not pair[1].gives_way]
    values = list(dict.fromkeys(value for _, statement in placed for value in statement.values))
    needed: list[tuple[int, PracticeStatement]] = []
    spare: list[tuple[int, PracticeStatement]] = []
    stances: set[str] = set()
    shown_values: set[tuple[str, str | None]] = set()
    sides = defaultdict(set)
    for position, statement in placed:
        sides[position, statement.start].add(statement.stance)
    for pair in sorted(placed, key=lambda one: (not one[1].values, len(sides[one[0], one[1].start]), -one[1].margin)):
        statement = pair[1]
        its_values = {(value, statement.applies_to) for value in statement.values}
        is_news = statement.stance not in stances or not its_values <= shown_values
        if is_news:
            needed.append(pair)
        elif statement.margin >= _SURE_MARGIN:
            spare.append(pair)
        stances.add(statement.stance)
        shown_values |= its_values
    shown = needed + spare[: max(0, _SENTENCES - len(needed))]
    return Stance(practice, MIXED if len(stances) > 1 else min(stances), values, shown)
