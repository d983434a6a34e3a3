"""Coherence and diversity, on counts that are small enough to check by hand."""

import pytest
from scipy import sparse

from policytopics.models.generations import quality
from policytopics.models.terms import Vocabulary


def test_coherence_and_diversity():
    terms, counts = Vocabulary(("a", "b", "c", "a b")), sparse.csr_matrix([[1, 1, 0, 1], [0, 0, 1, 0]])
    assert quality.coherence([["a", "b", "a b"]], terms, counts) == pytest.approx(1)
    assert quality.coherence([["a", "c"]], terms, counts) == -1
    assert quality.diversity([["a", "b"], ["a", "c"]]) == 0.75
