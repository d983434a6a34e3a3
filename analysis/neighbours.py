"""The most similar policies in the reduced space."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.corpus.lemmas import Floats
from policytopics.models.generation import PolicyVectors
from policytopics.models.weights import unit

COUNT = 10
# Policies this close to one another are copies of one template.
COPY_SIMILARITY = 0.95
_CANDIDATES = 2000
_NAMED_COPIES = 20


@dataclass(frozen=True)
class Neighbour:
    """`count` is the number of sites in the row: this one, and copies of its template, the first of which are named."""

    site: str
    similarity: float
    count: int
    copies: list[str]


def nearest(
    vector: Floats, policies: PolicyVectors, sites: Mapping[int, Sequence[str]], leave_out: Collection[str] = ()
) -> list[Neighbour]:
    """`sites` names those that show each document."""
    similarities = policies.vectors @ unit(vector).astype(np.float32)
    order = np.argsort(-similarities, kind="stable")[:_CANDIDATES]
    names = {
        row: [site for site in sites.get(document, ()) if site not in leave_out]
        for row, document in zip(order.tolist(), policies.documents[order].tolist(), strict=True)
    }
    left = np.array([row for row, found in names.items() if found and similarities[row] > 0], dtype=np.int64)
    neighbours: list[Neighbour] = []
    while len(left) and len(neighbours) < COUNT:
        copies = policies.vectors[left] @ policies.vectors[left[0]] >= COPY_SIMILARITY
        copies[0] = True
        site, *others = (name for row in left[copies].tolist() for name in names[row])
        similarity = round(min(1, float(similarities[left[0]])), 3)
        neighbours.append(Neighbour(site, similarity, 1 + len(others), others[:_NAMED_COPIES]))
        left = left[~copies]
    return neighbours
