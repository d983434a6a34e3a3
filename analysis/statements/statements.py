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
from policytopics.analysis.statements.period_subjects import PeriodSubjects
from policytopics.analysis.statements.questions import find_mentions, questions_of
from policytopics.analysis.statements.reading import Reading
from policytopics.corpus.document import digest
from policytopics.corpus.language import ENGLISH, SHORT_ROW, Sentences

# Raise this when the code would find other statements. An edit to the files in `data` is noticed by itself.
_CODE_VERSION = 3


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
    """Finds the bundled practices and a user's `own`."""

    own: tuple[Practice, ...] = ()

    @classmethod
    def of_file(cls, path: Path) -> Self:
        """Return a finder with the practices of a user's file, if it exists. Any fault in it is refused here."""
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

    def statements(self, sentences: Sentences) -> list[list[Statement]]:
        """Return the statements in each of the sentences' segments."""
        reading, questions = Reading.of(sentences), questions_of(self.practices)
        found = find_mentions(reading, questions)
        mentions = found.mentions
        scores = one_sided(self.model.scores(reading, mentions), may_deny(reading, mentions))
        margins = scores - self.model.thresholds_of(questions)[found.asked]
        # A value is stated or not, and is never denied.
        margins[np.array([question.of_values for question in questions])[found.asked], DENIES] = -np.inf
        rows, sides = np.nonzero(margins >= 0)
        places, quoted = reading.words.places, sentences.with_whole_rows(SHORT_ROW)
        quoted = quoted.take(quoted.containing(places[mentions.starts[rows]]))
        in_units = places[: reading.words.lemmas.offsets[len(reading.units)]]
        has_exception = reading.has("exception", *np.searchsorted(in_units, [quoted.first, quoted.last]))
        subjects = PeriodSubjects(reading)
        columns = (rows, sides, quoted.owners, *quoted.spans, has_exception, margins[rows, sides])
        merged: list[dict[object, Statement]] = [{} for _ in sentences.segments]
        for row, side, owner, start, end, excepts, margin in zip(*map(np.ndarray.tolist, columns), strict=True):
            practice, values, subject = questions[found.asked[row]].practice.id, found.values[row], None
            if values and practice == "retention":
                subject = subjects.subject(mentions.starts[row])
            stance = (YES, NO)[side]
            new = Statement(practice, stance, start, end, round(margin, 2), excepts and stance == NO, values, subject)
            own, key = merged[owner], (practice, stance, start, subject)
            own[key] = _joined(own[key], new) if key in own else new
        return [list(own.values()) for own in merged]


@cache
def _bundled_version() -> bytes:
    files = sorted(path for path in DATA.iterdir() if path.suffix in (".toml", ".npz"))
    return digest(
        f"{_CODE_VERSION} {ENGLISH.version}.{ENGLISH.revision}".encode(), *(path.read_bytes() for path in files)
    )


def _joined(first: Statement, second: Statement) -> Statement:
    """Return one statement for two mentions in a sentence."""
    values = tuple(dict.fromkeys((*first.values, *second.values)))
    return first._replace(margin=max(first.margin, second.margin), values=values)
