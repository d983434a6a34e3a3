"""The practice model: one logistic regression for whether a mention affirms its practice, and one for denial."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from policytopics.analysis.statements.features import HASH_BITS, Mentions, feature_matrices
from policytopics.analysis.statements.questions import Question
from policytopics.analysis.statements.reading import Reading
from policytopics.corpus.arrays import Flags, Floats, Ints
from policytopics.models.generations import load_arrays

DATA = Path(__file__).parent / "data"
AFFIRMS, DENIES = 0, 1
# The weights know nothing of a user's practice, so its patterns are trusted unless the wording speaks against them.
OWN_THRESHOLDS = (-3.0, -0.5)
_LEAST_DENIAL = -1.5


@dataclass(frozen=True)
class PracticeModel:
    """The model of mentions.

    `weights` has a row for each of the hashed features in `slots`, and `thresholds` for each of the `questions`.

    Both have the columns `AFFIRMS` and `DENIES`.
    """

    slots: Ints
    weights: Floats
    questions: tuple[str, ...]
    thresholds: Floats

    @cached_property
    def table(self) -> Floats:
        """The weights with a row for every hash."""
        table = np.zeros((2**HASH_BITS, 2), np.float32)
        table[self.slots] = self.weights
        return table

    def scores(self, reading: Reading, mentions: Mentions) -> Floats:
        """Log-odds, with a row for each mention."""
        scores = np.zeros((len(mentions.starts), 2), np.float32)
        for features in feature_matrices(reading, mentions):
            scores += features @ self.table
        return scores

    def thresholds_of(self, questions: Sequence[Question]) -> Floats:
        known = dict(zip(self.questions, self.thresholds.tolist(), strict=True))
        return np.array([known.get(question.id, OWN_THRESHOLDS) for question in questions], np.float32)


@cache
def bundled_model() -> PracticeModel:
    return load_arrays(DATA / "practices.npz", PracticeModel, "install policytopics again")


def may_deny(reading: Reading, mentions: Mentions) -> Flags:
    """Return whether each mention's sentence or row, or what leads up to it, has a negation."""
    in_lead = reading.has("negation", *reading.lead_bounds(mentions.starts))
    return reading.has("negation", *reading.bounds(reading.words.lemmas.rows[mentions.starts])) | in_lead


def one_sided(scores: Floats, has_negation: Flags) -> Floats:
    """The scores with minus infinity on the side that a mention cannot take. It takes one side at most."""
    leans_to_denial = has_negation & (scores[:, DENIES] > np.maximum(scores[:, AFFIRMS], _LEAST_DENIAL))
    return np.where(np.column_stack([~leans_to_denial, leans_to_denial]), scores, -np.inf)
