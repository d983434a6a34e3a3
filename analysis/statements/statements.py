"""`PracticeFinder` reads segments, and gives each sentence that affirms or denies a practice as a `Statement`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from policytopics.analysis.statements.catalogue import NO, YES, Practice, bundled_catalogue, read_catalogue
from policytopics.analysis.statements.examples import check_examples, taught_model
from policytopics.analysis.statements.model import DATA, DENIES, PracticeModel, may_deny, one_sided
from policytopics.analysis.statements.questions import find_mentions, questions_of
from policytopics.analysis.statements.quotes import period_subject, quoted_span, token_offset
from policytopics.analysis.statements.reading import Reading, has_signal
from policytopics.analysis.statements.sentences import PlacedSentence
from policytopics.corpus.document import Segment, digest
from policytopics.corpus.language import ENGLISH

# Raise this when the code would find other statements. An edit to the files in `data` is noticed by itself.
_CODE_VERSION = 1


class Statement(NamedTuple):
    """The text from `start` to `end` in a segment says `yes` or `no`. `margin` is its score above the threshold."""

    practice: str
    stance: str
    start: int
    end: int
    margin: float
    has_exception: bool = False
    values: Sequence[str] = ()
    applies_to: str | None = None


@dataclass(frozen=True)
class PracticeFinder:
    """It finds the bundled practices and a user's `own`."""

    own: tuple[Practice, ...] = ()

    @classmethod
    def of_file(cls, path: Path) -> Self:
        """With the practices of a user's file, if it exists. All that can be wrong with it is refused here."""
        own = read_catalogue(path)
        for practice in own:
            check_examples(practice, path)
        return cls(own)

    @property
    def practices(self) -> tuple[Practice, ...]:
        return bundled_catalogue() + self.own

    @property
    def version(self) -> str:
        return digest(_bundled_version(), repr(self.own).encode()).hex()[:12]

    @property
    def model(self) -> PracticeModel:
        return taught_model(self.own)

    def statements(self, segments: Sequence[Segment]) -> list[list[Statement]]:
        """Those of each segment."""
        reading, questions = Reading.of(segments), questions_of(self.practices)
        found = find_mentions(reading, questions)
        mentions = found.mentions
        scores = one_sided(self.model.scores(reading, mentions), may_deny(reading, mentions))
        margins = scores - self.model.thresholds_of(questions)[found.asked]
        # A value is stated or not, and is never denied.
        margins[np.array([question.of_values for question in questions])[found.asked], DENIES] = -np.inf
        rows, sides = np.nonzero(margins >= 0)
        tokens = mentions.starts - reading.bounds(found.sentences)[0]
        columns = (rows, sides, found.asked[rows], found.sentences[rows], tokens[rows], margins[rows, sides])
        merged: list[dict[object, Statement]] = [{} for _ in segments]
        for row, side, asked, index, token, margin in zip(*(column.tolist() for column in columns), strict=True):
            sentence = reading.sentences[index]
            new = Statement(
                questions[asked].practice.id, (YES, NO)[side], *quoted_span(sentence, token), round(margin, 2)
            )
            if side == DENIES or found.values[row]:
                new = _detailed(new, found.values[row], segments[sentence.segment], sentence, token)
            own, key = merged[sentence.segment], (new.practice, new.stance, new.start, new.applies_to)
            own[key] = _joined(own[key], new) if key in own else new
        return [list(own.values()) for own in merged]


@cache
def _bundled_version() -> bytes:
    files = sorted(path for path in DATA.iterdir() if path.suffix in (".toml", ".npz"))
    return digest(f"{_CODE_VERSION} {ENGLISH.version}".encode(), *(path.read_bytes() for path in files))


def _detailed(
    statement: Statement, values: Sequence[str], segment: Segment, sentence: PlacedSentence, token: int
) -> Statement:
    """With a denial's exception, or with the values and the data that a period is for."""
    if statement.stance == NO:
        return statement._replace(has_exception=has_signal(segment.text[statement.start : statement.end], "exception"))
    if statement.practice != "retention":
        return statement._replace(values=values)
    subject = period_subject(
        segment, statement.start, sentence.start + token_offset(sentence.text, token), statement.end
    )
    return statement._replace(values=values, applies_to=subject)


def _joined(first: Statement, second: Statement) -> Statement:
    """One statement for two mentions in a sentence."""
    values = tuple(dict.fromkeys((*first.values, *second.values)))
    return first._replace(margin=max(first.margin, second.margin), values=values)
