"""The most similar policies in the reduced space."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.corpus.arrays import Floats, highest
from policytopics.corpus.lemmas import WordCounts
from policytopics.models.generations import FittedModels, PolicyVectors
from policytopics.models.terms import Matrix, Vocabulary, unit, unit_rows, with_data

COUNT = 10
# Policies this close to one another are copies of one template.
COPY_SIMILARITY = 0.95
_CANDIDATES = 1000


@dataclass(frozen=True)
class Neighbour:
    """A similar policy, with its near-copies.

    :ivar site: Its site's name.
    :ivar similarity: How alike the wording is, from 0 to 1.
    :ivar count: The number of sites in this row, the named one included.
    :ivar copies: The names of the other sites.
    """

    site: str
    similarity: float
    count: int
    copies: list[str]


def wording_similarities(models: FittedModels, policy: WordCounts, others: WordCounts) -> Floats:
    """Cosines over all words, with log-entropy weights. A word that the corpus does not know weighs most."""
    words = Vocabulary(tuple(dict.fromkeys([*policy.distinct.words, *others.distinct.words])))
    entropy = dict(zip(models.terms.words.names, models.policy_sums.entropy.tolist(), strict=True))
    weights = np.array([entropy.get(word, 1.0) for word in words.names])

    def weighted(counted: WordCounts) -> Matrix:
        counts = words.from_counts(counted)
        return unit_rows(with_data(counts, np.log1p(counts.data) * weights[counts.indices]))

    return np.asarray((weighted(others) @ weighted(policy).T).toarray()[:, 0])


def nearest(
    vector: Floats,
    policies: PolicyVectors,
    sites: Mapping[int, Sequence[str]],
    leave_out: Collection[str] = (),
    refine: Callable[[list[int]], Floats] | None = None,
) -> list[Neighbour]:
    """Return the policies that are nearest to a vector. `sites` names those that show each document.

    The reduced space cannot tell a policy's source from other policies of its template. So where the corpus's
    counts are at hand, `refine` gives the candidates' cosines over all words, and a similarity is the mean of both.
    """
    similarities = policies.wide_vectors @ unit(vector).astype(np.float32)
    order = highest(similarities, _CANDIDATES)
    names = {
        row: [site for site in sites.get(document, ()) if site not in leave_out]
        for row, document in zip(order.tolist(), policies.documents[order].tolist(), strict=True)
    }
    left = np.array([row for row, found in names.items() if found and similarities[row] > 0], dtype=np.int64)
    if refine and len(left):
        similarities[left] = (similarities[left] + refine(policies.documents[left].tolist())) / 2
        left = left[np.argsort(-similarities[left], kind="stable")]
    neighbours: list[Neighbour] = []
    while len(left) and len(neighbours) < COUNT:
        copies = policies.vectors[left] @ policies.vectors[left[0]] >= COPY_SIMILARITY
        copies[0] = True
        site, *others = (name for row in left[copies].tolist() for name in names[row])
        similarity = round(min(1, float(similarities[left[0]])), 3)
        neighbours.append(Neighbour(site, similarity, 1 + len(others), others))
        left = left[~copies]
    return neighbours
