"""How vague a sentence is, by a linear model of people's ratings (Lebanoff and Liu 2018)."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy import sparse

from policytopics.corpus.arrays import Floats
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.lemmas import END_OF_SENTENCE, Lemmas
from policytopics.models.generations import load_arrays
from policytopics.models.terms import Matrix, Vocabulary, with_data

_WEIGHTS = Path(__file__).parent / "data" / "vagueness.npz"
CLEAR, VAGUE = 1.0, 5.0


def sentence_features(sentences: Lemmas, terms: Vocabulary) -> Matrix:
    """Which words and pairs occur, damped by the sentence's length, and that length."""
    sentences = sentences.keep(~sentences.where(END_OF_SENTENCE))
    counts, lengths = terms.count(sentences), sentences.log_lengths()
    damping = np.repeat(np.exp(-0.25 * lengths), np.diff(counts.indptr))
    return sparse.hstack([with_data(counts, np.sqrt(counts.data) * damping), lengths[:, None]], format="csr")


@dataclass(frozen=True)
class VaguenessModel:
    version: str
    term_names: tuple[str, ...]
    weights: Floats
    intercept: float
    # How many raters marked each word as vague by itself, for each use of it.
    marks: Floats

    @cached_property
    def terms(self) -> Vocabulary:
        return Vocabulary(self.term_names)

    def scores(self, sentences: Lemmas) -> Floats:
        scores: Floats = np.clip(sentence_features(sentences, self.terms) @ self.weights + self.intercept, CLEAR, VAGUE)
        return scores

    def marks_per_use(self, word: str) -> float:
        return float(self.marks[self.terms.columns[word]]) if word in self.terms.columns else 0


@cache
def bundled_vagueness() -> VaguenessModel:
    return load_arrays(_WEIGHTS, VaguenessModel)


def vagueness(sentence: str) -> float:
    """Score a sentence from 1, clear, to 5, vague, as people rated the sentences of privacy policies.

    :param sentence: One English sentence.

    Example::

        print(vagueness("We may sometimes share certain information."))
    """
    lemmas = ENGLISH.lemmatize([sentence])
    return round(float(bundled_vagueness().scores(lemmas)[0]), 4) if len(lemmas.tokens) else CLEAR
