"""Scores labels against annotations, with bootstrap intervals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.analysis.categories.training import FOLDS, Examples, fit_categories
from policytopics.corpus.arrays import Flags, Floats, Ints
from policytopics.corpus.runtime import Progress

_RESAMPLES = 1000


@dataclass(frozen=True)
class CategoryScore:
    """One category's part of an `Evaluation`.

    :ivar category: Its name.
    :ivar positives: The number of segments that truly have it.
    :ivar precision, recall, f1: The model's scores for it.
    """

    category: str
    positives: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Evaluation:
    """How well a category model labels segments that it did not learn from.

    :ivar micro_f1: F1 over all labels together.
    :ivar macro_f1: The mean of the categories' F1.
    :ivar micro_interval, macro_interval: The bounds of 95% of those scores when whole policies are resampled.
    :ivar segments: The number of segments that were scored.
    :ivar categories: The scores of each category.
    :ivar co_occurrence: Entry `[a][b]` is the share of the segments in category `a` that are in `b` too.
    """

    micro_f1: float
    macro_f1: float
    micro_interval: list[float]
    macro_interval: list[float]
    segments: int
    categories: list[CategoryScore]
    co_occurrence: list[list[float]]


def _f1(counts: Floats) -> Floats:
    """Compute F1 from hits, predictions and positives along the first axis."""
    scores: Floats = 2 * counts[0] / np.maximum(counts[1] + counts[2], 1)
    return scores


def score(categories: Sequence[str], truth: Flags, predicted: Flags, groups: Ints) -> Evaluation:
    """Score predicted labels. `truth` and `predicted` have a row for each segment and a column for each category."""
    # The hits, the predictions and the positives, for each group and category.
    by_group = np.zeros((3, groups.max() + 1, len(categories)))
    for counts, flags in zip(by_group, (truth & predicted, predicted, truth), strict=True):
        np.add.at(counts, groups, flags)
    totals, resampled = by_group.sum(axis=1), _resampled(by_group)
    hits, predictions, positives = totals
    precision, recall = hits / np.maximum(predictions, 1), hits / np.maximum(positives, 1)
    figures = np.column_stack([precision, recall, _f1(totals)]).round(4).tolist()
    together = truth.T.astype(float) @ truth
    return Evaluation(
        micro_f1=round(float(_f1(totals.sum(axis=1))), 4),
        macro_f1=round(float(_f1(totals).mean()), 4),
        micro_interval=np.percentile(_f1(resampled.sum(axis=2)), [2.5, 97.5]).round(4).tolist(),
        macro_interval=np.percentile(_f1(resampled).mean(axis=1), [2.5, 97.5]).round(4).tolist(),
        segments=len(truth),
        categories=[
            CategoryScore(name, int(n), *row) for name, n, row in zip(categories, positives, figures, strict=True)
        ],
        co_occurrence=(together / np.maximum(positives, 1)[:, None]).round(3).tolist(),
    )


def _resampled(by_group: Floats) -> Floats:
    """Return the totals of groups that are drawn with replacement.

    The result has a draw where the argument has a group.
    """
    generator, groups = np.random.default_rng(0), by_group.shape[1]
    totals = []
    for _ in range(_RESAMPLES):
        times_drawn = np.bincount(generator.integers(groups, size=groups), minlength=groups)
        totals.append(times_drawn @ by_group)
    return np.stack(totals, axis=1, dtype=float)


def held_out_labels(examples: Examples) -> tuple[Floats, Flags]:
    """Return each segment's probabilities and labels from a model that saw nothing of its policy."""
    probabilities, predicted = np.zeros(examples.shares.shape), np.zeros(examples.shares.shape, dtype=bool)
    with Progress("Cross-validating", FOLDS) as progress:
        for test in (examples.groups % FOLDS == fold for fold in range(FOLDS)):
            model, unseen = fit_categories(examples.where(~test)), examples.where(test)
            probabilities[test] = model.probabilities(model.scores(unseen.segments), unseen.owners)
            predicted[test] = model.holds(probabilities[test])
            progress.advance()
    return probabilities, predicted


def cross_validate(examples: Examples) -> Evaluation:
    """Score a model in five folds by policy. Terms, weights and thresholds are all fitted inside the training folds."""
    return score(examples.categories, examples.labels, held_out_labels(examples)[1], examples.groups)
