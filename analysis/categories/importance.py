"""How much a passage matters, by its categories."""

from collections.abc import Sequence

import numpy as np

from policytopics.corpus.arrays import Floats
from policytopics.corpus.wordlists import wordlist


def passage_importance(categories: Sequence[str], probabilities: Floats) -> Floats:
    """How much each passage matters: the importance of its categories, weighted by their probabilities."""
    table = wordlist("analysis.categories", "importance")
    weights = np.array([table.get(name, table["default"]) for name in categories])
    # A passage that is in no category counts for little.
    rest = np.maximum(0, 1 - probabilities.sum(axis=1))
    matters: Floats = (probabilities @ weights + 0.4 * rest) / (probabilities.sum(axis=1) + rest)
    return matters
