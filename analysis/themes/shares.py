"""How much of each document each topic takes up."""

import numpy as np

from policytopics.corpus.arrays import Flags, Floats, Ints
from policytopics.corpus.lemmas import Lemmas
from policytopics.models.generations import FittedModels


def topic_weights(models: FittedModels, bodies: Lemmas, prose: Flags, model: str = "nmf") -> Floats:
    weights: Floats = models.model(model).transform(models.weighted(model, models.terms.count(bodies))) * prose[:, None]
    return weights


def topic_shares(weights: Floats, owners: Ints, policies: int) -> Floats:
    totals = np.column_stack([np.bincount(owners, column, policies) for column in weights.T])
    shares: Floats = totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-12)
    return shares
