"""Template families: policies that are near-copies of each other, by MinHash (Broder 1997) in near-linear time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.corpus.arrays import Ints
from policytopics.corpus.language import Language
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.stages import DocumentStage
from policytopics.corpus.store import Store, eligible, lemmas

# The Jaccard similarity of two policies' sets of lemmas at which they are copies.
SIMILARITY = 0.75
_BANDS, _ROWS = 16, 6
_LEADERS_PER_BUCKET = 10
_HASH = np.dtype("<u4")


@dataclass(frozen=True)
class Family:
    """Every site's current policy is a near-copy of the first one's."""

    size: int
    sites: list[str]


@dataclass(frozen=True)
class FamilySignatures(DocumentStage):
    """Each document's MinHash signature: for each of many hash functions, the lowest hash among its distinct lemmas."""

    language: Language

    name = "family_signatures"
    activity = "Finding template signatures"
    chunk_size = 2000

    @property
    def version(self) -> str:
        return f"{_BANDS * _ROWS}-{self.language.topic_version}"

    def read(self, store: Store, ids: Sequence[int]) -> tuple[Lemmas, Ints]:
        distinct = lemmas.counts(store, ids).distinct
        return distinct, lemmas.ids_of(store, distinct.words)

    def compute(self, chunk: tuple[Lemmas, Ints]) -> list[bytes]:
        distinct, word_ids = chunk
        hashes = _hashes(word_ids)
        by_document = np.split(distinct.tokens, distinct.offsets[1:-1])
        return [hashes[tokens].min(axis=0, initial=np.iinfo(_HASH).max).tobytes() for tokens in by_document]


def _hashes(word_ids: Ints) -> Ints:
    """A row for each word and a column for each hash function. The mixing is that of SplitMix64."""
    salts = np.random.default_rng(0).integers(1, 2**63, _BANDS * _ROWS, dtype=np.uint64)
    mixed = (word_ids.astype(np.uint64)[:, None] + salts) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    high_bits: Ints = (mixed >> np.uint64(32)).astype(_HASH)
    return high_bits


def family_numbers(store: Store, language: Language, document_ids: Sequence[int]) -> list[int]:
    """A number for each document, which near-copies share.

    A document joins the leader that it most resembles, so likeness cannot drift.
    """
    buckets: defaultdict[tuple[int, bytes], list[int]] = defaultdict(list)
    leaders: list[Ints] = []
    numbers = []
    for packed in FamilySignatures(language).results(store, document_ids):
        signature = np.frombuffer(packed, _HASH)
        # Only a leader that agrees on a whole band is looked at.
        bands = [(number, band.tobytes()) for number, band in enumerate(signature.reshape(_BANDS, _ROWS))]
        near = sorted({leader for band in bands for leader in buckets.get(band, ())})
        if near:
            likeness = (np.array([leaders[leader] for leader in near]) == signature).mean(axis=1)
            if likeness.max() >= SIMILARITY:
                numbers.append(near[likeness.argmax()])
                continue
        for band in bands:
            if len(buckets[band]) < _LEADERS_PER_BUCKET:
                buckets[band].append(len(leaders))
        numbers.append(len(leaders))
        leaders.append(signature)
    return numbers


def find_families(store: Store, language: Language) -> list[Family]:
    """The families of the current policies, the largest first."""
    shown = eligible.sites_by_document(store)
    members: defaultdict[int, list[str]] = defaultdict(list)
    for sites, number in zip(shown.values(), family_numbers(store, language, list(shown)), strict=True):
        members[number] += sites
    families = (Family(len(names), names) for names in members.values() if len(names) > 1)
    return sorted(families, key=lambda family: -family.size)
