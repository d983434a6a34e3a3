"""Teaches the model a user's own practices, from their example sentences."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from policytopics.analysis.statements.catalogue import NEITHER, NO, YES, Practice
from policytopics.analysis.statements.features import feature_matrix
from policytopics.analysis.statements.model import DENIES, OWN_THRESHOLDS, PracticeModel, bundled_model, may_deny
from policytopics.analysis.statements.questions import Found, Question, find_mentions
from policytopics.analysis.statements.reading import Reading
from policytopics.corpus.arrays import Flags, Floats, Ints
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import passage
from policytopics.corpus.language import ENGLISH

# An example is to lie this far on its side of the threshold.
_MARGIN = 3.0
_RIDGE = 0.05


@lru_cache(maxsize=2)
def taught_model(own: tuple[Practice, ...]) -> PracticeModel:
    """The bundled model, with weights added for each practice so that its examples come out as they are labelled."""
    model = bundled_model()
    taught = [practice for practice in own if practice.examples]
    if not taught:
        return model
    table = model.table + sum(_corrections(model, practice) for practice in taught)
    slots = np.flatnonzero(table.any(axis=1))
    return replace(model, slots=slots, weights=table[slots])


def _corrections(model: PracticeModel, practice: Practice) -> Floats:
    """Ridge regression, from the practice's own features to what the bundled weights leave wanting."""
    from sklearn.linear_model import Ridge

    reading, found, _, holds = _read_examples(practice)
    if not len(holds):
        return np.zeros_like(model.table)
    margins = model.scores(reading, found.mentions) - OWN_THRESHOLDS
    wanted = np.where(holds, np.maximum(margins, _MARGIN), np.minimum(margins, -_MARGIN))
    ridge = Ridge(alpha=_RIDGE, fit_intercept=False, solver="cholesky")
    weights: Floats = ridge.fit(feature_matrix(reading, found.mentions, only_own=True), wanted - margins).coef_.T
    return weights.astype(np.float32)


@lru_cache(maxsize=200)
def _read_examples(practice: Practice) -> tuple[Reading, Found, Ints, Flags]:
    """Find the mentions in the examples, each with its example's number and whether it is to affirm and to deny."""
    reading = Reading.of(ENGLISH.read([passage(text) for text, _ in practice.examples]))
    found = find_mentions(reading, [Question(practice)])
    examples = reading.units.owners[found.units]
    stances = np.array([stance for _, stance in practice.examples], str)[examples]
    holds: Flags = stances[:, None] == [YES, NO]
    holds[:, DENIES] &= may_deny(reading, found.mentions)
    return reading, found, examples, holds


def check_examples(practice: Practice, source: Path) -> None:
    """Refuse an example that could never come out as it is labelled."""
    for number, (text, stance) in enumerate(practice.examples):
        _, _, examples, holds = _read_examples(practice)
        if stance != NEITHER and not holds[examples == number].any():
            cause = 'has no negation, such as "not"' if number in examples else "matches none of its patterns"
            raise InputError(f"{source}: the `{stance}` example {text!r} of `{practice.id}` {cause}")
