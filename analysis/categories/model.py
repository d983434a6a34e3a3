"""The category model: calibrated labels for segments, and each category's vocabulary.

Labelling has two linear steps. The first scores a segment by its own words, its opening words and its heading,
and is cached. The second turns those scores, its neighbours' and its place in the policy into probabilities.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

from policytopics.corpus.arrays import Flags, Floats, Ints, owners_of
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.lemmas import Lemmas
from policytopics.models.generations import load_arrays
from policytopics.models.terms import Matrix, Vocabulary, unit_rows, with_data

DATA = Path(__file__).parent / "data"
_OPENING_WORDS = 12
_MINOR_PART = 0.4


def sublinear_tfidf(counts: Matrix, idf: Floats) -> Matrix:
    return unit_rows(with_data(counts, (1 + np.log(counts.data)) * idf[counts.indices]))


def segment_features(segments: Lemmas, terms: Vocabulary, idf: Floats) -> list[Matrix]:
    """The body's terms, those of its opening, which often says what it is about, and those of its heading."""
    bodies = segments.bodies()
    places = np.arange(len(bodies.tokens)) - bodies.offsets[bodies.rows]
    openings = bodies.keep(places < _OPENING_WORDS)
    body, opening, heading = (
        sublinear_tfidf(terms.count(part), idf) for part in (bodies, openings, segments.headings())
    )
    return [body, opening * _MINOR_PART, heading * _MINOR_PART]


@dataclass(frozen=True)
class Context:
    """The second step's features, for whole documents. `owners` gives each segment's document."""

    scores: Floats
    owners: Ints

    @cached_property
    def _shared(self) -> tuple[Floats, Floats, Floats, Floats]:
        """Return each segment's scores, the previous and the next segment's, and what all categories see."""
        clipped, log_lengths = np.clip(self.scores[:, :-1], 0, 1), self.scores[:, -1]
        is_first = np.diff(self.owners, prepend=-1) != 0
        is_last = np.diff(self.owners, append=-1) != 0
        before = np.roll(clipped, 1, axis=0) * ~is_first[:, None]
        after = np.roll(clipped, -1, axis=0) * ~is_last[:, None]
        document = np.cumsum(is_first) - 1
        place = np.arange(len(document)) - np.flatnonzero(is_first)[document]
        # From 0 at a document's first segment to 1 at its last.
        position = place / np.maximum(1, np.bincount(document) - 1)[document]
        common = np.column_stack([clipped, log_lengths, position, np.exp(-10 * position), is_first, is_last])
        return clipped, before, after, common

    def features(self, category: int) -> Floats:
        clipped, before, after, common = self._shared
        rival = np.delete(clipped, category, axis=1).max(axis=1, initial=0)
        own = [12 * self.scores[:, category], 3 * rival, 2 * before[:, category], 2 * after[:, category]]
        return np.column_stack([*own, common, np.ones(len(rival))])


@dataclass(frozen=True)
class CategoryModel:
    """A model that labels segments.

    `weights` has a row for each term in each of the three parts, and a column for each category.

    `vocabularies` are L1 logistic regression's weights over `vocabulary_terms`, and `profiles` what guides a topic
    toward the category. `accuracy` is the cross-validated micro and macro F1.
    """

    version: str
    categories: tuple[str, ...]
    term_names: tuple[str, ...]
    idf: Floats
    weights: Floats
    intercepts: Floats
    context_weights: Floats
    thresholds: Floats
    vocabulary_terms: tuple[str, ...]
    vocabularies: Floats
    profiles: Floats
    accuracy: Floats

    @cached_property
    def terms(self) -> Vocabulary:
        return Vocabulary(self.term_names)

    def scores(self, segments: Lemmas) -> Floats:
        """Context-free scores, a column for each category, and the segment's log length in the last."""
        parts = zip(segment_features(segments, self.terms, self.idf), np.split(self.weights, 3), strict=True)
        scores = sum((features @ weights for features, weights in parts), self.intercepts)
        return np.column_stack([scores, segments.log_lengths()]).astype(np.float32)

    def probabilities(self, scores: Floats, owners: Ints) -> Floats:
        context = Context(scores, owners)
        logits = np.column_stack([context.features(index) @ row for index, row in enumerate(self.context_weights)])
        chances: Floats = 1 / (1 + np.exp(-np.clip(logits, -30, 30)))
        return chances

    def holds(self, probabilities: Floats) -> Flags:
        return probabilities >= self.thresholds

    def evidence(self, segments: Lemmas, categories: Ints, count: int = 5) -> list[list[str]]:
        """Return, for each segment, the terms that speak most for the category given for it."""
        features = sparse.hstack(segment_features(segments, self.terms, self.idf), format="csr")
        # For each entry of the matrix: its segment, its term, and what it adds to that segment's score.
        rows = owners_of(features.indptr)
        terms = features.indices % len(self.terms)
        pulls = features.data * self.weights[features.indices, categories[rows]] * self._telling[terms]
        # This sums a term's pulls in the body, the opening and the heading.
        by_term = sparse.csr_matrix((pulls, (rows, terms)), shape=(len(segments), len(self.terms)))
        found = []
        for start, end in pairwise(by_term.indptr.tolist()):
            strongest = start + np.argsort(-by_term.data[start:end])[:count]
            in_favour = strongest[by_term.data[strongest] > 0]
            found.append([self.term_names[column] for column in by_term.indices[in_favour].tolist()])
        return found

    @cached_property
    def _telling(self) -> Flags:
        """Which terms mean something to a reader: they have no marks, and are more than stop words."""
        stop_words = ENGLISH.rules.stop_words
        return np.array(["<" not in term and not stop_words.issuperset(term.split()) for term in self.term_names])

    def vocabulary(self, count: int = 10) -> dict[str, list[str]]:
        terms = Vocabulary(self.vocabulary_terms)
        return {name: terms.top(row, count) for name, row in zip(self.categories, self.vocabularies, strict=True)}

    def guides(self) -> dict[str, dict[str, float]]:
        return {
            name: {self.vocabulary_terms[column]: float(row[column]) for column in np.flatnonzero(row)}
            for name, row in zip(self.categories, self.profiles, strict=True)
        }


@cache
def bundled_categories() -> CategoryModel:
    return load_arrays(DATA / "categories.npz", CategoryModel)
