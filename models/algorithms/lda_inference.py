"""LDA's E-step (Hoffman et al. 2010) for a whole chunk at once.

Texts of similar length are padded into dense blocks, so that each iteration is two batched matrix products on
data that stays in the processor's cache.
"""

import numpy as np
from scipy import sparse

from policytopics.corpus.arrays import Floats
from policytopics.models.terms import Matrix

_BLOCK_ENTRIES = 8192
ITERATIONS = 12


def exp_digamma(x: Floats) -> Floats:
    """Return exp(ψ(x)) within 0.1% at a tenth of the cost: two steps of the recurrence, then the asymptotic series."""
    shifted = x + np.float32(1.5)
    result: Floats = (shifted + np.float32(1 / 24) / shifted) * np.exp(-1 / x - 1 / (x + 1))
    return result


def expectation(
    counts: Matrix, term_weights: Floats, alpha: float, gamma: Floats | None = None, iterations: int = ITERATIONS
) -> tuple[Floats, Floats, float]:
    """Return each text's topic parameters, each term's expected count in each topic, and the log likelihood.

    `term_weights` is exp(E[log β]) with a row for each term. `gamma` continues from an earlier call.
    """
    term_weights = np.ascontiguousarray(term_weights, dtype=np.float32)
    texts, topics = counts.shape[0], term_weights.shape[1]
    lengths = np.diff(counts.indptr)
    gamma = np.ones((texts, topics), np.float32) if gamma is None else gamma.copy()
    gamma[lengths == 0] = alpha
    proportions, ratios = np.zeros_like(gamma), np.zeros(counts.nnz, np.float32)
    order = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    likelihood, start = 0.0, 0
    while start < len(order):
        longest = lengths[order[start]]
        rows = order[start : start + max(1, _BLOCK_ENTRIES // longest)]
        start += len(rows)
        # These have the shape (texts, longest): which places are no padding, their entries in `counts`, and the counts.
        real = np.arange(longest) < lengths[rows, None]
        entries = np.where(real, counts.indptr[rows, None] + np.arange(longest), 0)
        block = (counts.data[entries] * real).astype(np.float32)
        # This has the shape (texts, longest, topics).
        weights = term_weights.take(counts.indices[entries], axis=0)
        local = gamma[rows]
        for _ in range(iterations):
            shares = exp_digamma(local)
            # Each term's probability in its text, up to a factor, and then each topic's claim on the text.
            norms = (weights @ shares[:, :, None])[:, :, 0] + np.float32(1e-25)
            ratio = block / norms
            claims = (ratio[:, None, :] @ weights)[:, 0, :]
            local = np.float32(alpha) + shares * claims
        gamma[rows], proportions[rows], ratios[entries[real]] = local, shares, ratio[real]
        likelihood += float((block * np.log(norms / shares.sum(axis=1, keepdims=True))).sum())
    spread = sparse.csr_matrix((ratios, counts.indices, counts.indptr), counts.shape).T @ proportions
    return gamma, spread * term_weights, likelihood
