"""Fits the weights by multiple-instance logistic regression, and chooses each question's thresholds."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from policytopics.analysis.statements.catalogue import NO, YES
from policytopics.analysis.statements.model import AFFIRMS, DENIES
from policytopics.corpus.arrays import Floats, compact
from training.practices.instances import Case, Instances

SIDES = {YES: AFFIRMS, NO: DENIES}
STRENGTH = 1.2
_LEAST_WEIGHT = 0.025
# Lower thresholds would raise the F1 of the rare `shares:` practices, with evidence that is more often wrong.
_CANDIDATES = np.arange(-1, 3.01, 0.25)
# What a threshold must gain, in policies, for each squared unit that it strays from even odds.
_STRAY_COST = 0.3


def fit_weights(data: Instances, cases: Sequence[Case]) -> Floats:
    """A row for every hash. The first round shares a bag's label among its mentions, and the second gives it to one."""
    table = np.zeros((data.features.shape[1], 2), np.float32)
    for stance, side in SIDES.items():
        table[:, side] = _fit_side(data, cases, stance, None)
        table[:, side] = _fit_side(data, cases, stance, data.features @ table[:, side])
    return table * (np.abs(table).max(axis=1, keepdims=True) >= _LEAST_WEIGHT)


def _fit_side(data: Instances, cases: Sequence[Case], stance: str, scores: Floats | None) -> Floats:
    positive, negative = np.zeros((2, data.features.shape[0]))
    for case in cases:
        # A mention that was passed over in a policy that has the practice is still no denial.
        negative[case.silent] = case.silent_weight if stance == YES else case.weight
        for rows in (rows for its_stance, rows in case.bags if its_stance != stance):
            negative[rows] = case.weight
        for rows in (rows for its_stance, rows in case.bags if its_stance == stance):
            negative[rows] = 0
            if scores is None:
                positive[rows] = np.maximum(positive[rows], case.weight / len(rows))
            else:
                positive[rows[scores[rows].argmax()]] = case.weight
    weights = (positive + negative) * (data.has_negation | (stance == YES))
    features = data.features[weights > 0]
    slots, features.indices = compact(features.indices)
    features.resize(features.shape[0], len(slots))
    regression = LogisticRegression(
        C=STRENGTH, solver="liblinear", dual=True, fit_intercept=False, tol=0.3, random_state=0
    )
    regression.fit(features, positive[weights > 0] > 0, sample_weight=weights[weights > 0])
    column = np.zeros(data.features.shape[1], np.float32)
    column[slots] = regression.coef_[0]
    return column


def best_scores(case: Case, scores: Floats, values: Sequence[tuple[str, ...]]) -> dict[str, float]:
    """The best score in a policy for each stance or, for a question of values, for each value."""
    if not case.labels.question.endswith("/values"):
        return {stance: float(scores[case.rows, side].max(initial=-np.inf)) for stance, side in SIDES.items()}
    best: dict[str, float] = defaultdict(lambda: -np.inf)
    for row in case.rows:
        for value in values[row]:
            best[value] = max(best[value], float(scores[row, AFFIRMS]))
    return best


def choose_threshold(judged: Sequence[tuple[float, bool]], beta: float, highest: float) -> float:
    """The best by F-beta. `judged` pairs a score, from a model that did not see its policy, with the truth."""
    scores, truths = np.array(judged, float).reshape(-1, 2).T
    candidates = _CANDIDATES[highest >= _CANDIDATES]
    said = scores >= candidates[:, None]
    squared = beta**2
    f_scores = (1 + squared) * (said @ truths) / np.maximum(1, squared * truths.sum() + said.sum(axis=1))
    stray = _STRAY_COST * candidates**2 / (2 * truths.sum() + 10)
    return float(candidates[(f_scores - stray).argmax()])
