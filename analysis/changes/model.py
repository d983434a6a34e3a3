"""How much an edit matters, by a linear model of labelled edits that is advised by one of lawyers' marks."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from policytopics.analysis.changes.features import (
    QUANTITY,
    Features,
    edit_features,
    term_features,
    words_and_pairs,
)
from policytopics.analysis.changes.pairs import VersionPair
from policytopics.analysis.changes.words import Words
from policytopics.corpus.arrays import Floats
from policytopics.models.generations import load_arrays

DATA = Path(__file__).parent / "data"
LAWYERS_MARKS = ("important", "risk", "sensitive")


@dataclass(frozen=True)
class SentenceImportanceModel:
    """A model of lawyers' marks on sentences.

    `weights` has a row for each of the `terms`, and a column for each of the `LAWYERS_MARKS` (APPSI-139).
    """

    terms: tuple[str, ...]
    weights: Floats

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {term: row for row, term in enumerate(self.terms)}

    def features(self, name: str, words: Words) -> Features:
        """How far the words speak for each mark."""
        terms = term_features("", words_and_pairs(words))
        known = [term for term in terms if term in self._rows]
        scores = np.array([terms[term] for term in known]) @ self.weights[[self._rows[term] for term in known]]
        return {f"{QUANTITY}{name} {mark}": score for mark, score in zip(LAWYERS_MARKS, scores.tolist(), strict=True)}


def all_features(lawyers: SentenceImportanceModel, pair: VersionPair, index: int) -> Features:
    edit = pair.edits[index]
    marks = lawyers.features("sentence", edit.sentence.words) | lawyers.features("changed", edit.came + edit.went)
    return edit_features(pair, index) | marks


@dataclass(frozen=True)
class EditModel:
    """A model of how much an edit matters.

    It gives about 0 for a rewording, and about 1 for an edit that makes a change major by itself.
    """

    names: tuple[str, ...]
    weights: Floats
    intercept: float

    @cached_property
    def _by_name(self) -> dict[str, float]:
        return dict(zip(self.names, self.weights.tolist(), strict=True))

    def score(self, features: Features) -> float:
        weights = self._by_name
        return self.intercept + sum(value * weights[name] for name, value in features.items() if name in weights)


@cache
def bundled_models() -> tuple[SentenceImportanceModel, EditModel]:
    remedy = "install policytopics again"
    return load_arrays(DATA / "lawyers.npz", SentenceImportanceModel, remedy), load_arrays(
        DATA / "edits.npz", EditModel, remedy
    )
