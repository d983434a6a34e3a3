"""Chooses a few passages that show what a topic or a theme is about."""

from collections.abc import Container, Iterable, Iterator
from itertools import compress, islice, product, tee

import numpy as np

from policytopics.corpus.arrays import Flags, Ints, offsets_of
from policytopics.corpus.language import Language, Sentences
from policytopics.corpus.runtime import batched
from policytopics.corpus.stages import stored_sentences
from policytopics.corpus.store import Match, Store, search

_CANDIDATES, _READ_AT_ONCE = 200, 30
_READABLE_WORDS = range(25, 120)
# At least this share of a passage's words stand in statements of at least this many words.
_STATEMENT_SHARE, _STATEMENT_WORDS = 0.6, 7
# The greatest Jaccard similarity of two passages' words: at first, and if too few passages differ so much.
_LIKENESS_LIMITS = (0.4, 0.8)


def quotations(
    store: Store, language: Language, segments: Ints, count: int, sites: Container[str] | None = None
) -> list[Match]:
    """Choose some of the segments, which come with the most typical first, that read well and are of several sites.

    Text that a site still shows is preferred, and so is a length of a few sentences. `sites` limits whose it may be.
    """
    chosen: list[Match] = []
    searches = list(product(_LIKENESS_LIMITS, (True, False)))
    for (most_alike, current), ids in zip(
        searches, tee(_in_statements(store, language, segments), len(searches)), strict=True
    ):
        found = search.matches(store, ids, search.Filters(current=current))
        candidates = islice((match for match in found if sites is None or match.site in sites), _CANDIDATES)
        for match in _readable_first(candidates):
            differs = all(
                match.site != other.site and _likeness(match.text, other.text) <= most_alike for other in chosen
            )
            if differs:
                chosen.append(match)
            if len(chosen) == count:
                return chosen
    return chosen


def _readable_first(matches: Iterable[Match]) -> Iterator[Match]:
    """Yield those of a readable length first. Unlike sorting, it reads no more of them than are asked for."""
    others = []
    for match in matches:
        if len(match.text.split()) in _READABLE_WORDS:
            yield match
        else:
            others.append(match)
    yield from others


def _in_statements(store: Store, language: Language, segments: Ints) -> Iterator[int]:
    for ids in batched(segments.tolist(), _READ_AT_ONCE):
        yield from compress(ids, are_statements(stored_sentences(store, language, ids)))


def are_statements(sentences: Sentences) -> Flags:
    """Return whether each segment is mostly statements. A table of contents has short lines, questions or items."""
    words_before, count = offsets_of(sentences.tokens.is_word), len(sentences.segments)
    lengths = words_before[sentences.last] - words_before[sentences.first]
    is_statement = [
        block is None and text[0].isupper() and text.rstrip("\"'”’») ").endswith(".")
        for text, block in zip(sentences.texts, sentences.blocks, strict=True)
    ]
    stated = np.bincount(sentences.owners, lengths * is_statement * (lengths >= _STATEMENT_WORDS), count)
    begins_whole = [not segment.text[:1].islower() for segment in sentences.segments]
    found: Flags = (stated >= _STATEMENT_SHARE * np.bincount(sentences.owners, lengths, count)) & begins_whole
    return found


def _likeness(first: str, second: str) -> float:
    words, others = set(first.lower().split()), set(second.lower().split())
    return len(words & others) / len(words | others)
