"""Joins the words that the reader has marked into phrases."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import expit

from policytopics.analysis.statements import outputs
from policytopics.analysis.statements.outputs import ROLE_KINDS, ROLES
from policytopics.analysis.statements.passages import ReaderPassages
from policytopics.corpus.arrays import Flags, Floats, Ints, offsets_of, ranges

# A phrase has a kind if it is this probable that it is data of that kind. Even odds are too low, since one wrong
# sentence among hundreds gives a policy a stance.
_LIKELY_DATA = 0.7
_KIND_ROLES = np.array([ROLES.index(role) for role, _ in ROLE_KINDS])
# A phrase of these alone, such as "your" or "the", is what is left of one that the reader doubted.
_EMPTY_WORDS = frozenset(
    ("", "a", "and", "as", "be", "for", "in", "it", "of", "or", "our", "the", "to", "with", "your")
)


@dataclass(frozen=True)
class Phrases:
    """Phrase `i` is the words from `starts[i]` up to `ends[i]`, and its role is `ROLES[roles[i]]`.

    `kinds` has a column for each of `ROLE_KINDS`, and `belongs` has the log-odds for each of `ACT_HEADS`.
    """

    starts: Ints
    ends: Ints
    roles: Ints
    kinds: Flags
    belongs: Floats

    @classmethod
    def of(cls, passages: ReaderPassages, of_words: Floats) -> Self:
        starts, ends, roles = _runs(passages, of_words)
        scores = run_means(of_words, starts, ends)
        kind_scores = np.where(roles[:, None] == _KIND_ROLES, scores[:, outputs.HAS_KIND], -np.inf)
        best = kind_scores.max(axis=1, keepdims=True)
        # Data has every likely kind, as "billing and shipping details" has two. Any other phrase has its likeliest.
        is_data = roles == ROLES.index(outputs.DATA)
        is_likely = expit(kind_scores) * expit(scores[:, outputs.HAS_ROLE].max(axis=1, keepdims=True)) > _LIKELY_DATA
        kinds = np.where(is_data[:, None], is_likely, (kind_scores == best) & np.isfinite(best))
        kinds[is_data & ~is_likely.any(axis=1), ROLE_KINDS.index((outputs.DATA, "other"))] = True
        return cls(starts, ends, roles, kinds, scores[:, outputs.BELONGS])


def run_means(rows: Floats, starts: Ints, ends: Ints) -> Floats:
    """Return the mean of each run of rows."""
    lengths = ends - starts
    shares = np.repeat(1 / lengths, lengths).astype(np.float32)
    weights = sparse.csr_matrix((shares, ranges(starts, lengths), offsets_of(lengths)), (len(starts), len(rows)))
    means: Floats = weights @ rows
    return means


def _runs(passages: ReaderPassages, of_words: Floats) -> tuple[Ints, Ints, Ints]:
    """Return where each phrase starts and ends, and its role. None reaches across two parts of a passage."""
    role_scores = of_words[:, outputs.HAS_ROLE]
    roles = np.where(role_scores.max(axis=1) > 0, role_scores.argmax(axis=1), -1)
    is_edge = of_words[:, outputs.BEGINS.start] > 0
    for column in (roles, passages.parts, passages.owners):
        is_edge |= np.diff(column, prepend=-2) != 0
    starts = np.flatnonzero(is_edge)
    ends = np.append(starts[1:], len(roles))[: len(starts)]
    full_words = offsets_of(~passages.tokens.lemma_flags(_EMPTY_WORDS.__contains__).take(passages.places))
    is_phrase = (roles[starts] >= 0) & (full_words[ends] > full_words[starts])
    return starts[is_phrase], ends[is_phrase], roles[starts[is_phrase]]
