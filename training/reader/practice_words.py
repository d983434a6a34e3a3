"""Learns the words that mark each practice, by which a silent policy's closest passage is found."""

from collections import defaultdict

import numpy as np

from policytopics.analysis.statements import PracticeFinder, bundled_catalogue, practice_statements
from policytopics.analysis.statements.closest import lemmas_in
from policytopics.corpus.language import ENGLISH, Sentences
from policytopics.corpus.runtime import batched

_WORDS, _CHUNK = 15, 5000
# One segment in this many is read.
_STEP = 3


def practice_words(pool: Sentences) -> dict[str, dict[str, float]]:
    """Weigh each lemma by its share of a practice's sentences, times the squared log of its excess there."""
    lemmas = sorted({lemma for lemma in pool.tokens.lemmas if lemma.isalpha()})
    numbers = {lemma: number for number, lemma in enumerate(lemmas)}
    counts: dict[str | None, np.ndarray] = defaultdict(lambda: np.zeros(len(lemmas)))
    sizes: dict[str | None, int] = defaultdict(int)
    for segments in batched(pool.segments[::_STEP], _CHUNK):
        sentences = ENGLISH.read(segments)
        places = zip(sentences.owners.tolist(), sentences.spans[0].tolist(), strict=True)
        row_at = {place: row for row, place in enumerate(places)}
        rows: dict[str | None, set[int]] = defaultdict(set, {None: set(row_at.values())})
        for segment, statements in enumerate(PracticeFinder().statements(sentences)):
            for stated in practice_statements(statements):
                if (segment, stated.start) in row_at:
                    rows[stated.practice].add(row_at[segment, stated.start])
        bags = lemmas_in(sentences, numbers)
        for practice, own in rows.items():
            counts[practice] += bags[sorted(own)].sum(axis=0).A1
            sizes[practice] += len(own)

    found = {}
    for practice in bundled_catalogue():
        share = counts[practice.id] / max(1, sizes[practice.id])
        weights = share * np.log(np.maximum(1, share * sizes[None] / (counts[None] + 1))) ** 2
        found[practice.id] = {lemmas[best]: round(weights[best], 2) for best in np.argsort(-weights)[:_WORDS]}
    return found
