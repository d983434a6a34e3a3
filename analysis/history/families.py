"""Template families: policies that are near-copies of each other, by MinHash (Broder 1997) in near-linear time."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from policytopics.corpus.arrays import Ints
from policytopics.corpus.runtime import batched
from policytopics.corpus.store import Store, eligible, lemmas

# The Jaccard similarity of two policies' sets of lemmas at which they are copies.
SIMILARITY = 0.75
_BANDS, _ROWS = 16, 6
_LEADERS_PER_BUCKET = 10


@dataclass(frozen=True)
class Family:
    """Every site's current policy is a near-copy of the first one's."""

    size: int
    sites: list[str]


def _signatures(store: Store, ids: list[int]) -> Ints:
    distinct, _ = lemmas.counts(store, ids)
    word_ids = lemmas.ids_of(store, distinct.words).astype(np.uint64)
    salts = np.random.default_rng(0).integers(1, 2**63, _BANDS * _ROWS, dtype=np.uint64)
    mixed = (word_ids[:, None] + salts) * np.uint64(0x9E3779B97F4A7C15)
    hashes = ((mixed ^ mixed >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9) >> np.uint64(32)).astype(np.uint32)
    return np.array([hashes[tokens].min(axis=0) for tokens in np.split(distinct.tokens, distinct.offsets[1:-1])])


def find_families(store: Store) -> list[Family]:
    """The largest first. A policy joins the leader that it most resembles, so likeness cannot drift."""
    shown = defaultdict(list)
    for policy in eligible.current_policies(store):
        shown[policy.document].append(policy.site)
    buckets: defaultdict[tuple[int, bytes], list[int]] = defaultdict(list)
    leaders: list[Ints] = []
    members: list[list[str]] = []
    for ids in batched(shown, 2000):
        for document, signature in zip(ids, _signatures(store, ids), strict=True):
            keys = list(enumerate(map(np.ndarray.tobytes, signature.reshape(_BANDS, _ROWS))))
            near = sorted({leader for key in keys for leader in buckets.get(key, ())})
            likeness = (
                (np.array([leaders[leader] for leader in near]) == signature).mean(axis=1) if near else np.zeros(1)
            )
            if likeness.max() >= SIMILARITY:
                members[near[likeness.argmax()]] += shown[document]
                continue
            for key in keys:
                if len(buckets[key]) < _LEADERS_PER_BUCKET:
                    buckets[key].append(len(leaders))
            leaders.append(signature)
            members.append(list(shown[document]))
    return sorted((Family(len(names), names) for names in members if len(names) > 1), key=lambda family: -family.size)
