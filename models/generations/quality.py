"""Coherence and diversity of topics."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from policytopics.models.terms import Matrix, Vocabulary


def coherence(topics: Sequence[Sequence[str]], terms: Vocabulary, counts: Matrix) -> float:
    """Return the mean NPMI of each topic's terms, by co-occurrence in the rows of `counts`.

    Pairs that share a word are skipped, since "third" and "third party" co-occur by construction.
    """
    names = sorted({name for topic in topics for name in topic})
    index = {name: position for position, name in enumerate(names)}
    present = (counts[:, [terms.columns[name] for name in names]] > 0).astype(np.float64)
    joint = (present.T @ present).toarray() / max(1, counts.shape[0])

    def npmi(first: int, second: int) -> float:
        both = joint[first, second]
        if both in (0, 1):
            return -1 if both == 0 else 1
        return float(np.log(both / (joint[first, first] * joint[second, second])) / -np.log(both))

    scores = [
        [npmi(index[a], index[b]) for a, b in combinations(topic, 2) if set(a.split()).isdisjoint(b.split())]
        for topic in topics
    ]
    means = [np.mean(pairs) for pairs in scores if pairs]
    return float(np.mean(means)) if means else 0.0


def diversity(topics: Sequence[Sequence[str]]) -> float:
    """Return the share of the topics' terms that are distinct."""
    names = [name for topic in topics for name in topic]
    return len(set(names)) / max(1, len(names))
