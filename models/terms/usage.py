"""Which words and pairs are in use, and by how many sites: what decides the terms.

Each candidate keeps a 64-bit mask with a bit set for each site that uses it. The number of bits is a lower bound
on the number of sites, masks merge in any order, and a site that comes back with a new version sets no new bit.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from policytopics.corpus.arrays import Flags, Ints
from policytopics.corpus.lemmas import Lemmas
from policytopics.models.terms.vocabulary import can_be_terms, pair_starts, without_stop_words

MAX_WORDS = 20_000
MAX_PAIRS = 30_000
# A fresh choice of terms leaves this much of each cap to later updates.
_FRESH_SHARE = 0.7
_CANDIDATES = 300_000
_SECOND = 2**32 - 1


def min_sites(sites: int) -> int:
    """How many sites must use a term. It rises with the corpus, in which a brand's name spreads too."""
    return min(sites, 2) if sites < 20 else max(3, min(20, round(math.sqrt(sites) / 5)))


@dataclass(frozen=True)
class TermUsage:
    """A key is a lemma id shifted left by 32 bits, plus the second lemma's id for a pair. Keys are sorted."""

    keys: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    sites: Ints = field(default_factory=lambda: np.zeros(0, np.uint64))
    counts: Ints = field(default_factory=lambda: np.zeros(0, np.int64))

    @classmethod
    def of(cls, lemmas: Lemmas, lemma_ids: Ints, site_ids: Ints) -> "TermUsage":
        """`lemma_ids` has an id for each of the batch's words, and `site_ids` one for each of its texts."""
        lemmas = without_stop_words(lemmas)
        usable = can_be_terms(lemmas.words)[lemmas.tokens]
        ids, bits = lemma_ids[lemmas.tokens], (site_ids % 64)[lemmas.rows]
        starts = pair_starts(lemmas, usable)
        # With the site's bit number in the lowest six bits, a plain sort does the grouping.
        words = ids[usable] << 32 | bits[usable]
        pairs = ids[starts] << 32 | ids[starts + 1] << 6 | bits[starts]
        packed = np.sort(np.concatenate((words, pairs)))
        keys = packed >> 32 << 32 | (packed & _SECOND) >> 6
        return cls._grouped(keys, np.uint64(1) << (packed & 63).astype(np.uint64), np.ones(len(keys), np.int64))

    @classmethod
    def _grouped(cls, keys: Ints, sites: Ints, counts: Ints) -> "TermUsage":
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        return cls(keys[firsts], np.bitwise_or.reduceat(sites, firsts), np.add.reduceat(counts, firsts))

    def __add__(self, other: "TermUsage") -> "TermUsage":
        keys = np.concatenate((self.keys, other.keys))
        order = np.argsort(keys, kind="stable")
        sites, counts = np.concatenate((self.sites, other.sites)), np.concatenate((self.counts, other.counts))
        merged = self._grouped(keys[order], sites[order], counts[order])
        return merged._pruned() if len(merged.keys) > 2 * _CANDIDATES else merged

    def _pruned(self) -> "TermUsage":
        """Memory stays bounded by forgetting the candidates with the fewest sites, pairs before words."""
        worth = (np.bitwise_count(self.sites) + self._is_word() * 1.0) * 1000 + np.minimum(self.counts, 999)
        kept = np.sort(np.argsort(-worth, kind="stable")[:_CANDIDATES])
        return TermUsage(self.keys[kept], self.sites[kept], self.counts[kept])

    def _is_word(self) -> Flags:
        is_word: Flags = self.keys & _SECOND == 0
        return is_word

    def uses(self, keys: Ints) -> Ints:
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.counts[places], 0)

    def entering(self, present: Ints, sites: int) -> Ints:
        """The keys that become terms beside those `present`, the most used first."""
        wide = np.bitwise_count(self.sites) >= min_sites(sites)
        is_term, chosen = np.isin(self.keys, present), []
        for kind, cap in ((self._is_word(), MAX_WORDS), (~self._is_word(), MAX_PAIRS)):
            taken, fresh = int((is_term & kind).sum()), int(_FRESH_SHARE * cap)
            # What the fresh choice passed over must not use up the room that is kept for new terms.
            floor = self.counts[is_term & kind].min() if taken >= fresh else 0
            open_ = np.flatnonzero(wide & kind & ~is_term & (self.counts > floor))
            room = max(0, cap - taken) if taken >= fresh else fresh - taken
            chosen.append(self.keys[open_[np.argsort(-self.counts[open_], kind="stable")[:room]]])
        return np.concatenate(chosen)


def lemma_ids(keys: Ints) -> tuple[Ints, Ints]:
    """The first lemma of each key, and the second, or 0 for a word."""
    return keys >> 32, keys & _SECOND
