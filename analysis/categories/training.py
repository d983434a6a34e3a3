"""Fits a category model with scikit-learn."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
from scipy import sparse

from policytopics.analysis.categories.model import CategoryModel, Context, segment_features
from policytopics.corpus.arrays import Flags, Floats, Ints
from policytopics.corpus.errors import InputError
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.lemmas import GAP, Lemmas
from policytopics.corpus.sources import LabelledSet
from policytopics.models.terms import Matrix, TermSums, Vocabulary

FOLDS = 5
MIN_SEGMENTS = 10
_PROFILE_TERMS = 1000


@dataclass(frozen=True)
class Examples:
    """Labelled segments in the order of their policies. `owners` numbers each one's policy."""

    categories: tuple[str, ...]
    segments: Lemmas
    shares: Floats
    owners: Ints

    @classmethod
    def of(cls, labelled: LabelledSet) -> Self:
        policies = labelled.policies
        segments = [segment for policy in policies for segment in policy.segments]
        if len(segments) < MIN_SEGMENTS:
            raise InputError(f"{len(segments)} labelled segments are too few; it takes at least {MIN_SEGMENTS}")
        shares = [[row.get(name, 0) for name in labelled.categories] for policy in policies for row in policy.shares]
        owners = np.repeat(np.arange(len(policies)), [len(policy.segments) for policy in policies])
        return cls(labelled.categories, ENGLISH.topic_lemmas(segments), np.array(shares, dtype=float), owners)

    @property
    def labels(self) -> Flags:
        return self.shares > 0.5

    @property
    def groups(self) -> Ints:
        """What is kept together in a fold: a policy or, where there are too few, a segment."""
        groups = np.unique(self.owners, return_inverse=True)[1]
        return groups if groups.max() + 1 >= FOLDS else np.arange(len(groups))

    def where(self, mask: Flags) -> Self:
        rows = np.flatnonzero(mask)
        return type(self)(self.categories, self.segments.take(rows), self.shares[rows], self.owners[rows])


def shared_terms(texts: Lemmas, groups: Ints, min_groups: int) -> Vocabulary:
    """The words and pairs that several groups use. A phrase from one policy says nothing about a category."""
    used: dict[int, set[str]] = {}
    for group, lemmas in zip(groups.tolist(), texts, strict=True):
        names = used.setdefault(group, set())
        names.update(word for word in lemmas if word != GAP)
        names.update(" ".join(pair) for pair in pairwise(lemmas) if GAP not in pair)
    counts = Counter(name for names in used.values() for name in names)
    return Vocabulary(tuple(sorted(name for name, count in counts.items() if count >= min_groups)))


def vocabulary_matrix(examples: Examples) -> tuple[Vocabulary, TermSums, Matrix]:
    """Liu et al.'s features: TF-IDF of words and pairs, without stop words."""
    bodies, groups = ENGLISH.terms(examples.segments), examples.groups
    terms = shared_terms(bodies, groups, 3 if groups.max() >= 30 else 2)
    if not len(terms):
        raise InputError("the labelled segments have no words in common; it takes more of them")
    counts = terms.count(bodies)
    sums = TermSums.of(counts)
    return terms, sums, sums.tfidf(counts)


def l1_model() -> Any:
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression(l1_ratio=1, solver="liblinear", C=0.5, class_weight="balanced", random_state=0)


def _vocabularies(examples: Examples) -> tuple[Vocabulary, Floats, Floats]:
    terms, _, matrix = vocabulary_matrix(examples)
    vocabularies = np.zeros((len(examples.categories), len(terms)), np.float32)
    # A guide is a longer and smoother vocabulary. Guided by the sparse one, a topic takes in its neighbours' words.
    profiles = _ridge(matrix, examples.shares, alpha=3)[0].T
    strongest = np.sort(profiles, axis=1)[:, -_PROFILE_TERMS:]
    profiles *= profiles > np.maximum(strongest[:, :1], 0)
    groups = examples.groups
    for index, holds in enumerate(examples.labels.T):
        if holds.all() or not holds.any():
            continue
        by_group = sparse.csr_matrix((holds * 1.0, (groups, np.arange(len(groups))))) @ matrix
        # A term must also mark this category in more than one policy.
        shared = np.asarray((by_group > 0).sum(axis=0))[0] >= min(2, len(set(groups[holds])))
        vocabularies[index] = np.maximum(l1_model().fit(matrix, holds).coef_[0], 0) * shared
    used = np.flatnonzero((vocabularies + profiles).any(axis=0))
    return Vocabulary(tuple(terms.names[column] for column in used)), vocabularies[:, used], profiles[:, used]


def _ridge(features: Matrix, shares: Floats, alpha: float = 1) -> tuple[Floats, Floats]:
    """Fit a regression on the annotators' shares. It learns from their disagreement, and beat logistic regression."""
    from sklearn.linear_model import Ridge

    model = Ridge(alpha=alpha, solver="sparse_cg", tol=1e-3).fit(features, shares)
    return np.atleast_2d(model.coef_).T.astype(np.float32), np.atleast_1d(model.intercept_).astype(np.float32)


def _calibration(features: Floats, holds: Flags) -> Floats:
    from sklearn.linear_model import LogisticRegression

    if holds.all() or not holds.any():
        return np.append(np.zeros(features.shape[1] - 1), 10 if holds.any() else -10)
    model = LogisticRegression(max_iter=500).fit(features[:, :-1], holds)
    return np.append(model.coef_[0], model.intercept_)


def _threshold(probabilities: Floats, holds: Flags) -> float:
    """Return the best threshold for calibrated probabilities, which is half the best F1 (Lipton et al. 2014)."""
    # Entry `i` is for calling the `i + 1` most probable segments positive.
    hits = np.cumsum(holds[np.argsort(-probabilities)])
    predictions, positives = np.arange(1, len(hits) + 1), hits[-1]
    half_f1 = hits / (predictions + positives)
    return max(0.25, float(half_f1.max()))


def fit_categories(examples: Examples, accuracy: Sequence[float] = ()) -> CategoryModel:
    bodies, groups = examples.segments.bodies(), examples.groups
    terms = shared_terms(bodies, groups, 2)
    idf = TermSums.of(terms.count(bodies)).idf
    features = sparse.hstack(segment_features(examples.segments, terms, idf), format="csr")
    # The second step must learn from scores as they are on unseen policies.
    held_out = np.zeros(examples.shares.shape)
    for test in (groups % FOLDS == fold for fold in range(FOLDS)):
        weights, intercepts = _ridge(features[~test], examples.shares[~test])
        held_out[test] = features[test] @ weights + intercepts
    context = Context(np.column_stack([held_out, examples.segments.log_lengths()]), examples.owners)
    context_weights, thresholds = [], []
    for index, holds in enumerate(examples.labels.T):
        rows = context.features(index)
        context_weights.append(_calibration(rows, holds))
        thresholds.append(_threshold(1 / (1 + np.exp(-rows @ context_weights[-1])), holds))
    weights, intercepts = _ridge(features, examples.shares)
    vocabulary_terms, vocabularies, profiles = _vocabularies(examples)
    version = hashlib.sha256(repr(examples.categories).encode() + weights.tobytes()).hexdigest()[:12]
    return CategoryModel(
        version=version,
        categories=examples.categories,
        term_names=terms.names,
        idf=idf,
        weights=weights,
        intercepts=intercepts,
        context_weights=np.array(context_weights),
        thresholds=np.array(thresholds),
        vocabulary_terms=vocabulary_terms.names,
        vocabularies=vocabularies,
        profiles=profiles,
        accuracy=np.array(accuracy, dtype=float),
    )
