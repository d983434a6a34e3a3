"""Chooses a few passages that show what a topic or a theme is about."""

from collections.abc import Container, Iterable, Iterator
from itertools import islice, product

from policytopics.corpus.arrays import Ints
from policytopics.corpus.language import Language
from policytopics.corpus.store import Match, Store, search

_CANDIDATES = 200
_READABLE_WORDS = range(25, 120)
# At least this share of a passage's words stand in statements of at least this many words.
_STATEMENT_SHARE, _STATEMENT_WORDS = 0.6, 7
# The greatest Jaccard similarity of two passages' words: at first, and if too few passages differ so much.
_LIKENESS_LIMITS = (0.4, 0.8)


def quotations(
    store: Store, language: Language, segments: Ints, count: int, sites: Container[str] | None = None
) -> list[Match]:
    """Of the segments, which come with the most typical first: some that read well, differ, and are of several sites.

    Text that a site still shows is preferred, and so is a length of a few sentences. `sites` limits whose it may be.
    """
    chosen: list[Match] = []
    for most_alike, current in product(_LIKENESS_LIMITS, (True, False)):
        found = search.matches(store, segments.tolist(), search.Filters(current=current))
        candidates = islice((match for match in found if sites is None or match.site in sites), _CANDIDATES)
        for match in _readable_first(candidates):
            differs = all(
                match.site != other.site and _likeness(match.text, other.text) <= most_alike for other in chosen
            )
            if differs and _reads_as_statements(language, match.text):
                chosen.append(match)
            if len(chosen) == count:
                return chosen
    return chosen


def _readable_first(matches: Iterable[Match]) -> Iterator[Match]:
    """Unlike sorting, it reads no more of them than are asked for."""
    others = []
    for match in matches:
        if len(match.text.split()) in _READABLE_WORDS:
            yield match
        else:
            others.append(match)
    yield from others


def _reads_as_statements(language: Language, text: str) -> bool:
    """A table of contents has short lines, questions, titles without a full stop, or the items of a list."""
    lines = (line for line in text.splitlines() if line[:1].isupper())
    sentences = (sentence.rstrip("\"'”’») ") for line in lines for sentence in language.sentences(line))
    lengths = (len(sentence.split()) for sentence in sentences if sentence.endswith("."))
    in_statements = sum(length for length in lengths if length >= _STATEMENT_WORDS)
    return in_statements >= _STATEMENT_SHARE * len(text.split()) and not text[:1].islower()


def _likeness(first: str, second: str) -> float:
    words, others = set(first.lower().split()), set(second.lower().split())
    return len(words & others) / len(words | others)
