"""Follows themes through every version of every policy: their passages, and which sites took them up when."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Self

import numpy as np

from policytopics.analysis.themes.emerging import Theme
from policytopics.analysis.themes.windows import Window
from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.language import Language
from policytopics.corpus.runtime import batched
from policytopics.corpus.store import Store, Version, lemmas
from policytopics.corpus.streams import SEGMENTS_PER_CHUNK, segment_terms
from policytopics.models.terms import Vocabulary, term_words

# Sums of the same votes may differ by rounding.
_NEARLY_1 = 0.999


def theme_passages(store: Store, language: Language, themes: Sequence[Theme]) -> list[Ints]:
    """Return each theme's prose segments that have it, those with the most votes first."""
    if not themes:
        return []
    voters = Vocabulary(tuple(dict.fromkeys(term for theme in themes for term in theme.votes)))
    votes = np.array([[theme.votes.get(term, 0) for theme in themes] for term in voters.names])
    segments = _candidates(store, language, voters, votes)
    chunks = (voters.count(segment_terms(store, language, ids)) for ids in batched(segments, SEGMENTS_PER_CHUNK))
    totals = np.vstack([votes[:0], *(counts.sign() @ votes for counts in chunks)])
    return [segments[np.argsort(-column, kind="stable")[: np.count_nonzero(column >= 1)]] for column in totals.T]


def _candidates(store: Store, language: Language, voters: Vocabulary, votes: Floats) -> Ints:
    """The prose segments whose words could add up to a theme, which is much quicker to tell than whether they do."""
    if language.pipeline:
        return lemmas.prose_segments(store)
    parts = [term_words(term) for term in voters.names]
    words = list(dict.fromkeys(word for own in parts for word in own))
    columns = [[words.index(word) for word in own] for own in parts]
    found = [np.zeros(0, np.int64)]
    for ids, has_word in lemmas.prose_having(store, words):
        may_have_term = np.column_stack([has_word[:, own].all(axis=1) for own in columns])
        found.append(ids[(may_have_term @ votes).max(axis=1) > _NEARLY_1])
    return np.concatenate(found)


@dataclass(frozen=True)
class Adoption:
    """Who took up a theme.

    `versions` has each site's first with the theme, of the sites that lacked it before. Those that added it come first,
    by date. Those that `joined` had it in their first stored policy, so nobody knows when they added it. `earlier`
    sites had it before.
    """

    versions: list[Version]
    joined: list[str]
    earlier: list[str]

    @classmethod
    def of(cls, window: Window, having: Set[int]) -> Self:
        """Work out a theme's adoption. `having` are the documents with the theme."""
        earlier = {
            site for site, shown in window.before.items() if any(version.document in having for version in shown)
        }
        added: list[Version] = []
        joined: list[Version] = []
        for site, shown in window.since.items():
            first = next((version for version in shown if version.document in having), None)
            if first and site not in earlier:
                (joined if first is shown[0] and site not in window.before else added).append(first)
        added, joined = (sorted(own, key=lambda version: version.first_seen or "") for own in (added, joined))
        return cls(added + joined, [version.site for version in joined], sorted(earlier))

    @property
    def first_added(self) -> str | None:
        """When a site was first seen to add the theme."""
        return self.versions[0].first_seen if len(self.versions) > len(self.joined) else None
