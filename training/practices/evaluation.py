"""Scores the model by policy, on policies that it was not fitted on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from policytopics.analysis.statements.catalogue import NO, YES
from policytopics.analysis.statements.model import one_sided
from policytopics.corpus.arrays import Floats
from training.practices.fitting import best_scores, choose_threshold, fit_weights
from training.practices.instances import Case, Instances, value_key
from training.practices.labels import APP350, CCPA, GDPR, OPP115, SINGLE_SENTENCES
from training.practices.policies import TEXT

FOLDS = 4
Thresholds = dict[tuple[str, str], float]


class Judgement(NamedTuple):
    """One stance, or one value, in one policy. A value's `stance` is `yes`."""

    case: Case
    stance: str
    answer: str
    score: float
    is_true: bool


def judgements(data: Instances, cases: Sequence[Case], scores: Floats) -> Iterator[Judgement]:
    sided = one_sided(scores, data.has_negation)
    for case in (case for case in cases if case.labels.data_set not in SINGLE_SENTENCES):
        best = {value_key(answer): score for answer, score in best_scores(case, sided, data.values).items()}
        truth = set(map(value_key, case.labels.truth))
        for answer in sorted(best.keys() | truth):
            yield Judgement(case, NO if answer == NO else YES, answer, best.get(answer, -np.inf), answer in truth)


def thresholds_from(judged: Sequence[Judgement]) -> Thresholds:
    by_question = defaultdict(list)
    for one in judged:
        by_question[one.case.labels.question, one.stance].append((one.score, one.is_true))
    return {key: choose_threshold(pairs, _beta(*key), _highest(*key)) for key, pairs in by_question.items()}


def _beta(question: str, stance: str) -> float:
    """A wrong stance is worse than none, so precision counts for more, except where public sets are scored by F1."""
    is_public = question in (*GDPR, *CCPA, *OPP115) or question.partition(":")[2] in APP350
    return 1 if stance == YES and is_public else 0.6


def _highest(question: str, stance: str) -> float:
    """A long policy has many chances to pass a high threshold, but one plain "We sell data" would fall short of it."""
    return 0.5 if stance == YES and not question.endswith("/values") else np.inf


def cross_validated(data: Instances) -> list[list[Judgement]]:
    """For each fold of the policies that are not set aside, their judgements by a model fitted on the other folds."""
    cases = [case for case in data.cases if not case.labels.is_set_aside]
    policies = sorted({_site(case) for case in cases if not case.labels.policy.startswith(TEXT)})
    fold_of = {policy: number % FOLDS for number, policy in enumerate(policies)}

    def judge(fold: int) -> list[Judgement]:
        table = fit_weights(data, [case for case in cases if fold_of.get(_site(case)) != fold])
        held_out = [case for case in cases if fold_of.get(_site(case)) == fold]
        return list(judgements(data, held_out, data.features @ table))

    with ThreadPoolExecutor(2) as threads:
        return list(threads.map(judge, range(FOLDS)))


def _site(case: Case) -> str:
    return case.labels.policy.partition("@")[0]


def decided(judged: Sequence[Judgement], thresholds: Thresholds) -> list[tuple[Judgement, bool]]:
    return [(one, one.score >= thresholds.get((one.case.labels.question, one.stance), 0)) for one in judged]


def decided_by_folds(folds: Sequence[list[Judgement]]) -> list[tuple[Judgement, bool]]:
    """Each fold is decided by thresholds from the other folds."""
    others = ([one for other in folds if other is not fold for one in other] for fold in folds)
    return [pair for fold, rest in zip(folds, others, strict=True) for pair in decided(fold, thresholds_from(rest))]


def counts(decisions: Sequence[tuple[Judgement, bool]]) -> dict[tuple[str, str, str], list[int]]:
    """By data set, question and stance: how many were rightly said, how many were said, and how many are true."""
    counted: dict[tuple[str, str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    for one, is_said in decisions:
        row = counted[one.case.labels.data_set, one.case.labels.question, one.stance]
        for column, holds in enumerate((is_said and one.is_true, is_said, one.is_true)):
            row[column] += holds
    return dict(counted)
