"""Finds the phrases that rise and fade, without being told what to look for.

Each site's policy at the end is compared with its own at the start, so a changing panel moves nothing.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.corpus.arrays import Ints
from policytopics.corpus.runtime import batched
from policytopics.corpus.store import Store, lemmas
from policytopics.models.terms import can_be_terms

COUNT = 25
_MAX_SITES = 1000
_MIN_MOVES = 3
_CANDIDATES = 600
# Three lemma ids make one key. Later ids belong to words that two million others came before.
_BITS = 21


@dataclass(frozen=True)
class PhraseTrend:
    """The shares are of the `sites` that count in both periods. `phrase` is in lemmas."""

    phrase: str
    start: str
    end: str
    sites: int
    share_before: float
    share_after: float


def _phrases(store: Store, document_ids: Sequence[int]) -> Iterator[Ints]:
    """The sorted keys of each document's runs of one to three lemmas that begin and end with a term."""
    for ids in batched(document_ids, 100):
        segments, owners, prose = lemmas.of_documents(store, ids)
        segments = segments.keep(prose[segments.rows])
        word_ids = lemmas.ids_of(store, segments.words)
        plain = np.array([word[0] != "<" for word in segments.words], dtype=bool) & (word_ids < 1 << _BITS)
        tables = (word_ids, can_be_terms(segments.words) & plain, plain)
        bounds = segments.offsets[np.searchsorted(owners, np.arange(1, len(ids)))]
        for part in np.split(segments.tokens, bounds):
            tokens, edge, inner = (table[part] for table in tables)
            pairs = tokens[:-1] << _BITS | tokens[1:]
            triples = pairs[:-1] << _BITS | tokens[2:]
            keys = (tokens[edge], pairs[edge[:-1] & edge[1:]], triples[edge[:-2] & inner[1:-1] & edge[2:]])
            yield np.unique(np.concatenate(keys))


def rising_and_fading(
    store: Store, pairs: Sequence[tuple[int, int]], start: str, end: str
) -> tuple[list[PhraseTrend], list[PhraseTrend]]:
    """The rising and the fading phrases, from each site's document at the start and at the end."""
    pairs = list(pairs[:: len(pairs) // _MAX_SITES + 1])
    ids = sorted({id_ for pair in pairs for id_ in pair})
    phrases = dict(zip(ids, _phrases(store, ids), strict=True))
    # Sites that share one policy made one decision.
    distinct = list(dict.fromkeys(pairs))
    sides = [np.concatenate([phrases[pair[side]] for pair in distinct] or [np.zeros(0, np.int64)]) for side in (0, 1)]
    keys, inverse = np.unique(np.concatenate(sides), return_inverse=True)
    before, after = (np.bincount(part, minlength=len(keys)) for part in np.split(inverse, [len(sides[0])]))
    # Policies grow, and every phrase with them. Only what goes beyond that is a move.
    growth = max(1, after.sum()) / max(1, before.sum())
    expected = len(distinct) * (1 - (1 - before / max(1, len(distinct))) ** growth)
    scores = (after - expected) / np.sqrt(after + before + 10)

    def strongest(sign: int) -> list[PhraseTrend]:
        order = np.argsort(-sign * scores, kind="stable")[:_CANDIDATES]
        best = keys[order[sign * (after - before)[order] >= _MIN_MOVES]]
        has = {id_: np.isin(best, found, assume_unique=True) for id_, found in phrases.items()}
        had, have = (
            np.array([has[pair[side]] for pair in pairs], dtype=bool).reshape(len(pairs), len(best)) for side in (0, 1)
        )
        names = [_name(store, key) for key in best.tolist()]
        return [
            PhraseTrend(
                names[i], start, end, len(pairs), round(float(had[:, i].mean()), 4), round(float(have[:, i].mean()), 4)
            )
            for i in _distinct(names, had != have)
        ]

    return strongest(1), strongest(-1)


def _name(store: Store, key: int) -> str:
    ids = [key >> shift & (1 << _BITS) - 1 for shift in (2 * _BITS, _BITS, 0)]
    return " ".join(lemmas.words_of(store, np.array([id_ for id_ in ids if id_])))


def _distinct(names: Sequence[str], moved: np.ndarray) -> list[int]:
    """One phrase for each event: of those that share a word and moved on the same sites, the fullest."""
    chosen: list[int] = []
    for index, name in enumerate(names):
        for place, other in enumerate(chosen):
            shared = (moved[:, index] & moved[:, other]).sum() / max(1, (moved[:, index] | moved[:, other]).sum())
            if shared >= (0.8 if set(name.split()).isdisjoint(names[other].split()) else 0.5):
                if (
                    shared >= 0.75
                    and f" {names[other]} " in f" {name} "
                    and name.count(" ") == sum(can_be_terms(name.split())) - 1
                ):
                    chosen[place] = index
                break
        else:
            chosen.append(index)
    return chosen[:COUNT]
