import numpy as np
import pytest
from scipy import sparse
from scipy.stats import binomtest

from policytopics.analysis.themes.rises import Contrast, Passages
from policytopics.models.terms import Vocabulary

OLD, NEW, LENGTH = 50, 10, 100


def passages(families, having):
    """One passage for each family. The first `having` of them have the term."""
    terms = sparse.csr_matrix(np.arange(len(families))[:, None] < having, dtype=np.float32)
    return Passages(families, families, OLD + NEW, terms, np.full(len(families), LENGTH))


@pytest.mark.parametrize(("had", "adopters"), [(0, 5), (2, 5), (20, 8), (20, 1), (3, 0)])
def test_the_chance_of_a_rise_is_exact_for_few_families(had, adopters):
    before, new = passages(np.arange(OLD), had), passages(np.arange(OLD, OLD + NEW), adopters)
    sizes = before.sizes(np.ones(OLD, bool)), new.sizes(np.ones(NEW, bool))
    rises = Contrast(Vocabulary(("drone",)), before, new, *sizes).rises(before.terms, new.terms)

    old_text, new_text = (OLD - had / 2) * LENGTH, (NEW - adopters / 2) * LENGTH
    expected = binomtest(adopters, had + adopters, new_text / (old_text + new_text), alternative="greater")
    assert rises.chances[0] == pytest.approx(expected.pvalue, rel=0.01)
