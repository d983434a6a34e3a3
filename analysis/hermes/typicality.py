"""How typical a policy's wording is, whatever its length."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from policytopics.analysis.measures import MeasureSums
from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.language import Language
from policytopics.corpus.lemmas import GAP, Lemmas
from policytopics.corpus.stages import DistinctProse, DocumentStage
from policytopics.corpus.store import Store
from policytopics.models.generations import FittedModels, Generation

WARNING_PERCENTILE = 5
_FAMILIAR_DIRECTIONS = 60
# Raise this when the scores change, so that stored ones are made again.
_VERSION = 1


def segment_scores(models: FittedModels, terms: Lemmas) -> tuple[Floats, Floats]:
    """How typical each segment is of policies, and how familiar. Both are less for each unknown word.

    The first is its cosine with the segments' first direction. The second is its cosine with the space of the leading
    directions: a passage on security is far from the first, and familiar all the same.
    """
    counts = models.terms.words.count(terms)
    projected = models.word_sums.log_entropy(counts) @ models.segment_lsi.directions[:, :_FAMILIAR_DIRECTIONS]
    words = np.bincount(terms.rows, ~terms.where(GAP), len(terms))
    known_words = np.asarray(counts.sum(axis=1))[:, 0]
    discount = np.sqrt(known_words / np.maximum(words, 1))
    return projected[:, 0] * discount, np.linalg.norm(projected, axis=1) * discount


def policy_typicality(by_segment: Floats, owners: Ints, words: Floats, policies: int) -> Floats:
    """The mean over each policy's segments, by their `words` of prose. Unlike the paper's sum, it does not grow."""
    weighted_sums = np.bincount(owners, by_segment * words, policies)
    lengths = np.bincount(owners, words, policies)
    means: Floats = weighted_sums / np.maximum(lengths, 1)
    return means


@dataclass(frozen=True)
class Typicality(DocumentStage):
    """Each document's score, which `percentiles_of` ranks. All are made again when the corpus is measured anew."""

    measured_in: int
    language: Language
    models: FittedModels

    name = "typicality"
    activity = "Scoring typicality"
    chunk_size = 1000

    @classmethod
    def of(cls, generation: Generation, language: Language) -> Self:
        return cls(generation.measured_in, language, generation.models.subset("terms", "segment_sums", "segment_lsi"))

    @property
    def version(self) -> str:
        return f"{_VERSION}-{self.measured_in}"

    def read(self, store: Store, ids: Sequence[int]) -> tuple[DistinctProse, Floats]:
        """The prose, and the words of each of its distinct segments."""
        prose = DistinctProse.of(store, self.language, ids)
        return prose, MeasureSums(self.language).matrix(store, prose.segment_ids)[:, 0]

    def compute(self, chunk: tuple[DistinctProse, Floats]) -> list[float]:
        prose, words = chunk
        typical, _ = segment_scores(self.models, self.language.terms(prose.lemmas))
        return list(policy_typicality(typical[prose.rows], prose.owners, words[prose.rows], prose.documents))
