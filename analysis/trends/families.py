"""Template families: policies that are near-copies of each other, by MinHash (Broder 1997) in near-linear time."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.corpus.arrays import Ints
from policytopics.corpus.language import Language
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.stages import DocumentStage
from policytopics.corpus.store import Store, eligible, families, lemmas, observations

# The Jaccard similarity of two policies' sets of lemmas at which they are copies.
SIMILARITY = 0.75
# Raise this when the signatures change, so that stored ones are made again.
_VERSION = 2
_BANDS, _ROWS = 16, 6
_LEADERS_PER_BUCKET = 10
_HASH = np.dtype("<u4")


@dataclass(frozen=True)
class Family:
    """Sites whose current policies are near-copies of the first one's.

    :ivar size: Their number.
    :ivar sites: Their names.
    """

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
        return f"{_VERSION}-{_BANDS * _ROWS}-{self.language.topic_version}"

    def read(self, store: Store, ids: Sequence[int]) -> Lemmas:
        return lemmas.counts(store, ids).distinct

    def compute(self, chunk: Lemmas) -> list[bytes]:
        hashes = _hashes(chunk.words)
        by_document = np.split(chunk.tokens, chunk.offsets[1:-1])
        return [hashes[tokens].min(axis=0, initial=np.iinfo(_HASH).max).tobytes() for tokens in by_document]


def _hashes(words: Sequence[str]) -> Ints:
    """A row for each word and a column for each hash function. The mixing is that of SplitMix64."""
    salts = np.random.default_rng(0).integers(1, 2**63, _BANDS * _ROWS, dtype=np.uint64)
    checksums = np.array([zlib.crc32(word.encode()) for word in words], dtype=np.uint64)
    mixed = (checksums[:, None] + salts) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    high_bits: Ints = (mixed >> np.uint64(32)).astype(_HASH)
    return high_bits


def family_numbers(store: Store, language: Language, document_ids: Sequence[int]) -> list[int]:
    """A number for each document, which near-copies share.

    A document joins the leader that it most resembles, so likeness cannot drift.
    """
    signatures, stage = np.zeros((len(document_ids), _BANDS * _ROWS), _HASH), FamilySignatures(language)
    for start in range(0, len(document_ids), stage.chunk_size):
        packed = stage.results(store, document_ids[start : start + stage.chunk_size])
        signatures[start : start + len(packed)] = np.frombuffer(b"".join(packed), _HASH).reshape(len(packed), -1)
    bands, leaders = _shared_bands(signatures), np.arange(len(signatures))
    buckets: defaultdict[int, list[int]] = defaultdict(list)
    for row in np.flatnonzero(bands.any(axis=1)).tolist():
        own = [buckets[band] for band in bands[row].tolist() if band]
        # Only a leader that agrees on a whole band is looked at.
        if near := sorted(set().union(*own)):
            agreements = (signatures[near] == signatures[row]).sum(axis=1)
            if agreements.max() >= SIMILARITY * _BANDS * _ROWS:
                leaders[row] = near[agreements.argmax()]
                continue
        for bucket in own:
            if len(bucket) < _LEADERS_PER_BUCKET:
                bucket.append(row)
    numbers: list[int] = np.unique(leaders, return_inverse=True)[1].tolist()
    return numbers


def _shared_bands(signatures: Ints) -> Ints:
    """Number each signature's bands. Signatures that agree on a band get one number, and one that is alone gets 0."""
    bands = np.zeros((len(signatures), _BANDS), np.int32)
    for band, hashes in enumerate(np.hsplit(signatures, _BANDS)):
        keys = np.ascontiguousarray(hashes).view(f"S{_ROWS * _HASH.itemsize}")[:, 0]
        _, numbers, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        bands[:, band] = (numbers * _BANDS + band + 1) * (sizes[numbers] > 1)
    return bands


def find_families(store: Store, language: Language) -> list[Family]:
    """The families of the current policies, the largest first. They are stored by `update`, or else found now."""
    groups = families.stored(store, _stored_version(store, language))
    if groups is None:
        groups = _near_copies(store, language)
    return sorted((Family(len(sites), sites) for sites in groups if len(sites) > 1), key=lambda family: -family.size)


def store_families(store: Store, language: Language) -> None:
    version = _stored_version(store, language)
    if families.stored(store, version) is None:
        families.replace(store, _near_copies(store, language), version)


def _stored_version(store: Store, language: Language) -> str:
    return f"{FamilySignatures(language).version} {observations.fingerprint(store)}"


def _near_copies(store: Store, language: Language) -> list[list[str]]:
    shown = eligible.sites_by_document(store)
    members: defaultdict[int, list[str]] = defaultdict(list)
    for sites, number in zip(shown.values(), family_numbers(store, language, list(shown)), strict=True):
        members[number] += sites
    return sorted((sites for sites in members.values() if len(sites) > 1), key=len, reverse=True)
