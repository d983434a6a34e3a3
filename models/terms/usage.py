"""Which words and pairs are in use, and by how many sites: what decides the terms.

Each candidate keeps a 64-bit mask with a bit set for each site that uses it. The number of bits is a lower bound
on the number of sites, masks merge in any order, and a site that comes back with a new version sets no new bit.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from policytopics.corpus.arrays import Flags, Ints
from policytopics.corpus.lemmas import GAP, Lemmas
from policytopics.models.terms.vocabulary import pair_starts

MAX_WORDS = 20_000
MAX_PAIRS = 30_000
# A fresh choice of terms leaves this much of each cap to later updates.
_FRESH_SHARE = 0.7
_CANDIDATES = 300_000
# A candidate is one site's own, such as its brand, if that site has this share of its uses, and at least this many.
_OWN_SHARE, _OWN_USES = 0.75, 10
_SECOND = 2**32 - 1
# Enough to number the 64 bits of a mask.
_SITE_BITS = 6


def min_sites(sites: int) -> int:
    """Return how many sites must use a term. It rises with the corpus, in which a brand's name spreads too."""
    return min(sites, 2) if sites < 20 else max(3, min(20, round(math.sqrt(sites) / 5)))


@dataclass(frozen=True)
class TermUsage:
    """The sites and the number of uses of each candidate term, by its key.

    A key is a lemma id shifted left by 32 bits, plus the second lemma's id for a pair. Keys are sorted.
    `largest` is the most uses by one site in one chunk. A generation of format 1 has none.
    """

    keys: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    sites: Ints = field(default_factory=lambda: np.zeros(0, np.uint64))
    counts: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    largest: Ints = field(default_factory=lambda: np.zeros(0, np.int64))

    @classmethod
    def of(cls, terms: Lemmas, lemma_ids: Ints, site_ids: Ints) -> "TermUsage":
        """Count a batch's uses. `lemma_ids` has an id for each of its words, and `site_ids` one for each text."""
        usable = ~terms.where(GAP)
        token_ids = lemma_ids[terms.tokens]
        token_sites = (site_ids % 2**_SITE_BITS)[terms.rows]
        starts = pair_starts(terms, usable)
        # Each use becomes one number, with the first lemma, the second and the site from high bits to low.
        word_uses = (token_ids[usable] << 32) | token_sites[usable]
        pair_uses = (token_ids[starts] << 32) | (token_ids[starts + 1] << _SITE_BITS) | token_sites[starts]
        uses, counts = np.unique(np.concatenate((word_uses, pair_uses)), return_counts=True)
        firsts, seconds_and_sites = lemma_ids_of(uses)
        keys = (firsts << 32) | (seconds_and_sites >> _SITE_BITS)
        site_masks = np.uint64(1) << (uses & (2**_SITE_BITS - 1)).astype(np.uint64)
        return cls._grouped(keys, site_masks, counts, counts)

    @classmethod
    def _grouped(cls, keys: Ints, sites: Ints, counts: Ints, largest: Ints) -> "TermUsage":
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        totals, largest = np.add.reduceat(counts, firsts), np.maximum.reduceat(largest, firsts)
        return cls(keys[firsts], np.bitwise_or.reduceat(sites, firsts), totals, largest)

    def __add__(self, other: "TermUsage") -> "TermUsage":
        keys = np.concatenate((self.keys, other.keys))
        order = np.argsort(keys, kind="stable")
        sites, counts = np.concatenate((self.sites, other.sites)), np.concatenate((self.counts, other.counts))
        largest = np.concatenate([np.pad(own.largest, (0, len(own.keys) - len(own.largest))) for own in (self, other)])
        merged = self._grouped(keys[order], sites[order], counts[order], largest[order])
        return merged._pruned() if len(merged.keys) > 2 * _CANDIDATES else merged

    def _pruned(self) -> "TermUsage":
        """Forget the candidates with the fewest sites, pairs before words, so that memory stays bounded."""
        sites = np.bitwise_count(self.sites).astype(np.int64) + self._is_word()
        # Uses only decide between candidates with as many sites.
        worth = sites * 1000 + np.minimum(self.counts, 999)
        # All that tie at the limit go, since to choose among them by key would depend on the order of imports.
        kept = worth > np.sort(worth)[-_CANDIDATES - 1]
        return TermUsage(self.keys[kept], self.sites[kept], self.counts[kept], self.largest[kept])

    def _is_word(self) -> Flags:
        is_word: Flags = self.keys & _SECOND == 0
        return is_word

    def uses(self, keys: Ints) -> Ints:
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.counts[places], 0)

    def entering(self, present: Ints, sites: int, names_of: Callable[[Ints], Sequence[str]]) -> Ints:
        """Return the keys that become terms beside those `present`: words and then pairs, the most used first.

        `names_of` gives the keys' terms, which decide ties. A key whose name is empty cannot enter.
        """
        is_one_sites = (self.largest >= _OWN_USES) & (self.largest >= _OWN_SHARE * self.counts) & (sites > 2)
        widely_used = (np.bitwise_count(self.sites) >= min_sites(sites)) & ~is_one_sites
        is_term = np.isin(self.keys, present)
        chosen = []
        for is_kind, cap in ((self._is_word(), MAX_WORDS), (~self._is_word(), MAX_PAIRS)):
            taken, fresh_cap = int((is_term & is_kind).sum()), int(_FRESH_SHARE * cap)
            if taken < fresh_cap:
                room, fewest_uses = fresh_cap - taken, 0
            else:
                # What the fresh choice passed over must not use up the room that is kept for new terms.
                room, fewest_uses = max(0, cap - taken), self.counts[is_term & is_kind].min()
            candidates = np.flatnonzero(widely_used & is_kind & ~is_term & (self.counts > fewest_uses))
            ranks = zip((-self.counts[candidates]).tolist(), names_of(self.keys[candidates]), candidates, strict=True)
            most_used_first = [candidate for _, name, candidate in sorted(ranks) if name]
            chosen.append(self.keys[most_used_first[:room]])
        return np.concatenate(chosen)


def lemma_ids_of(keys: Ints) -> tuple[Ints, Ints]:
    """Return the first lemma of each key, and the second, or 0 for a word."""
    return keys >> 32, keys & _SECOND


def term_names(keys: Ints, words_of: Callable[[Ints], list[str]]) -> tuple[str, ...]:
    """Return the keys' terms. `words_of` gives the ids' lemmas, and a key with an empty one has an empty name."""
    firsts, seconds = lemma_ids_of(keys)
    ids = np.union1d(firsts, seconds[seconds > 0])
    word = dict(zip(ids.tolist(), words_of(ids), strict=True))
    pairs = zip(firsts.tolist(), seconds.tolist(), strict=True)
    parts = ([word[first], word[second]] if second else [word[first]] for first, second in pairs)
    return tuple(" ".join(words) if all(words) else "" for words in parts)
