"""Finds the phrases that rise and fade, without being told what to look for.

Each site's policy at the end is compared with its own at the start, so a changing panel moves nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from policytopics.analysis.statistics import rounded, share_interval
from policytopics.analysis.trends.panel import Panel
from policytopics.analysis.trends.phrase_finder import PhraseFinder
from policytopics.analysis.trends.phrases import documents_with_phrase
from policytopics.corpus.arrays import Flags, Ints
from policytopics.corpus.language import Language
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.store import Store, labels

COUNT, _SPARE = 25, 5
_LEAST_KEPT_MOVE = 0.75
_MAX_SITES = 1000
_MIN_MOVES = 3
_CANDIDATES = 600
# Three lemmas make one key. They are numbered among those of the sampled policies, whatever the size of the store.
_BITS = 21


@dataclass(frozen=True)
class PhraseTrend:
    """A phrase that has risen or faded.

    :ivar phrase: It in lower case.
    :ivar start, end: The two periods that are compared.
    :ivar sites: The number of sites that count throughout.
    :ivar share_before, share_after: The share of those that have it, in each of the two periods.
    :ivar written: It as the policies write it.
    :ivar low_before, high_before, low_after, high_after: The shares' 95% intervals.
    """

    phrase: str
    start: str
    end: str
    sites: int
    share_before: float
    share_after: float
    written: str
    low_before: float
    high_before: float
    low_after: float
    high_after: float

    @classmethod
    def of(cls, written: str, start: str, end: str, sites: int, before: int, after: int) -> Self:
        """Make a trend. `before` and `after` count the sites that have it."""
        share_before, share_after = rounded(before / sites), rounded(after / sites)
        intervals = (rounded(share) for count in (before, after) for share in share_interval(count, sites))
        return cls(written.lower(), start, end, sites, share_before, share_after, written, *intervals)


def _phrases(language: Language, policies: Lemmas) -> Iterator[Ints]:
    """The sorted keys of each policy's runs of one to three lemmas that begin and end with a term."""
    # For each token: whether it may stand in a phrase, and whether it may stand at either end.
    may_be_inside = policies.flags(lambda word: word[0] != "<")
    may_be_edge = policies.flags(language.can_be_term) & may_be_inside
    for start, end in pairwise(policies.offsets):
        words = policies.tokens[start:end].astype(np.int64) + 1
        inside, edge = may_be_inside[start:end], may_be_edge[start:end]
        pairs = (words[:-1] << _BITS) | words[1:]
        triples = (pairs[:-1] << _BITS) | words[2:]
        keys = (words[edge], pairs[edge[:-1] & edge[1:]], triples[edge[:-2] & inside[1:-1] & edge[2:]])
        yield np.unique(np.concatenate(keys))


def moving_phrases(store: Store, language: Language, panel: Panel) -> tuple[list[PhraseTrend], list[PhraseTrend]]:
    """The rising and the fading phrases, from the first period to the last. Every site of the panel counts in both."""
    if len(panel.periods) < 2:
        return [], []
    start, end = panel.periods[0], panel.periods[-1]
    first, last, prepared = panel.in_force(start), panel.in_force(end), labels.measures(store).keys()
    pairs = list(zip(first.documents.tolist(), last.documents.tolist(), strict=True))
    pairs = [pair for pair in pairs if set(pair) <= prepared]
    if not pairs:
        return [], []

    def counted(candidates: dict[str, float]) -> list[PhraseTrend]:
        trends = []
        for written, move in candidates.items():
            before, after = np.isin(pairs, list(documents_with_phrase(store, written))).sum(axis=0).tolist()
            # The search index reads headings and menus too. The move must outlast that.
            if abs(after - before) >= _MIN_MOVES and (after - before) / len(pairs) / move >= _LEAST_KEPT_MOVE:
                trends.append(PhraseTrend.of(written, start.name, end.name, len(pairs), before, after))
        return trends[:COUNT]

    rising, fading = _candidates(store, language, pairs[:: len(pairs) // _MAX_SITES + 1])
    return counted(rising), counted(fading)


def _candidates(
    store: Store, language: Language, pairs: Sequence[tuple[int, int]]
) -> tuple[dict[str, float], dict[str, float]]:
    """Rising and fading phrases as they are written, each with the change in its share, by the lemmas of the prose."""
    ids = sorted({id_ for pair in pairs for id_ in pair})
    texts = PhraseFinder(store, language, ids)
    policies = texts.policies()
    phrases = dict(zip(ids, _phrases(language, policies), strict=True))
    # Sites that share one policy made one decision.
    decisions = list(dict.fromkeys(pairs))
    old_keys = np.concatenate([phrases[old] for old, _ in decisions])
    new_keys = np.concatenate([phrases[new] for _, new in decisions])
    keys, places = np.unique(np.concatenate((old_keys, new_keys)), return_inverse=True)
    before = np.bincount(places[: len(old_keys)], minlength=len(keys))
    after = np.bincount(places[len(old_keys) :], minlength=len(keys))
    # Policies grow, and every phrase with them. Only what goes beyond that is a move.
    growth = max(1, after.sum()) / max(1, before.sum())
    expected = len(decisions) * (1 - (1 - before / len(decisions)) ** growth)
    scores = (after - expected) / np.sqrt(after + before + 10)

    def strongest(sign: int) -> dict[str, float]:
        candidates = np.argsort(-sign * scores, kind="stable")[:_CANDIDATES]
        moves = sign * (after - before)[candidates]
        best = keys[candidates[moves >= _MIN_MOVES]]
        has = {id_: np.isin(best, found, assume_unique=True) for id_, found in phrases.items()}
        # A row for each site and a column for each of the best phrases.
        had, have = np.array([has[old] for old, _ in pairs]), np.array([has[new] for _, new in pairs])
        names = [_name(policies.words, key) for key in best.tolist()]
        phrase_moves: dict[str, tuple[str, float]] = {}
        for i in _distinct(language, names, had != have):
            if found := texts.whole_phrase(names[i].split()):
                written, having = found
                share_before, share_after = np.isin(pairs, having).mean(axis=0).tolist()
                if sign * (share_after - share_before) > 0:
                    phrase_moves.setdefault(written.lower(), (written, share_after - share_before))
            if len(phrase_moves) == COUNT + _SPARE:
                break
        return dict(phrase_moves.values())

    return strongest(1), strongest(-1)


def _name(words: Sequence[str], key: int) -> str:
    numbers = [(key >> shift) % 2**_BITS for shift in (2 * _BITS, _BITS, 0)]
    return " ".join(words[number - 1] for number in numbers if number)


def _distinct(language: Language, names: Sequence[str], moved: Flags) -> list[int]:
    """Choose one phrase for each event: of those that share a word and moved on the same sites, the fullest."""
    # The Jaccard similarity of each two phrases' sets of sites.
    both = moved.T.astype(float) @ moved
    either = np.add.outer(moved.sum(axis=0), moved.sum(axis=0)) - both
    overlaps = (both / np.maximum(1, either)).tolist()
    chosen: list[int] = []
    for index, name in enumerate(names):
        words = name.split()
        for place, other in enumerate(chosen):
            overlap = overlaps[index][other]
            if overlap >= (0.8 if set(words).isdisjoint(names[other].split()) else 0.5):
                is_fuller = f" {names[other]} " in f" {name} " and all(map(language.can_be_term, words))
                if overlap >= 0.75 and is_fuller:
                    chosen[place] = index
                break
        else:
            chosen.append(index)
    return chosen
