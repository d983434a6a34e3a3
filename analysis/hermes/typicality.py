"""How typical a policy's wording is, whatever its length."""

from collections.abc import Sequence

import numpy as np

from policytopics.analysis.measures import MeasureSums
from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.language import Language
from policytopics.corpus.lemmas import GAP, Lemmas
from policytopics.corpus.runtime import batched
from policytopics.corpus.store import Store, lemmas
from policytopics.corpus.streams import segment_terms
from policytopics.models.generations import FittedModels

WARNING_PERCENTILE = 5
_FAMILIAR_DIRECTIONS = 60
_POLICIES_PER_CHUNK = 500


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


def stored_typicality(store: Store, models: FittedModels, language: Language, documents: Sequence[int]) -> list[float]:
    """Of many stored policies. It reads none of their text."""
    found: list[float] = []
    for ids in batched(documents, _POLICIES_PER_CHUNK):
        prose = lemmas.contents(store, ids).only_prose()
        distinct, rows = np.unique(prose.segment_ids, return_inverse=True)
        typical, _ = segment_scores(models, segment_terms(store, language, distinct.tolist()))
        words = MeasureSums(language).matrix(store, distinct)[:, 0]
        found += policy_typicality(typical[rows], prose.owners, words[rows], len(ids)).tolist()
    return found
