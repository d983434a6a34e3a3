"""Word patterns such as `train|improve ... model`, and where they match. data/practices.toml explains them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from policytopics.analysis.statements.words import lemmas_of
from policytopics.corpus.arrays import Flags, Ints, offsets_of, ranges
from policytopics.corpus.lemmas import Lemmas

GAP_WORDS = 10
_GAP = re.compile(r"\.\.\.|…")
_CHOICE = re.compile(r"[^\W_]+\*?(?:\|[^\W_]+\*?)*")
_ALTERNATIVE = re.compile(r"\s*\|\s*")


@dataclass(frozen=True)
class _Step:
    """One word of a pattern: any of the `lemmas`, or any with one of the `beginnings`. `skips` words may precede it."""

    lemmas: frozenset[str]
    beginnings: tuple[str, ...]
    skips: int


Pattern = tuple[_Step, ...]


class Spans(NamedTuple):
    """Runs of tokens, each within one text."""

    starts: Ints
    ends: Ints


@cache
def parse(pattern: str) -> Pattern:
    """Raises `ValueError`, which says what is wrong."""
    steps = []
    for number, part in enumerate(_GAP.split(_ALTERNATIVE.sub("|", pattern))):
        choices = part.split()
        if not choices:
            raise ValueError("it needs a word at its start, at its end and between two gaps")
        first, *rest = (one for choice in choices for one in _single_words(choice))
        steps += [_step(first, GAP_WORDS if number else 0), *(_step(choice, 0) for choice in rest)]
    return tuple(steps)


def _single_words(choice: str) -> Sequence[str]:
    """A word such as "opt-out" or "don't" is several."""
    if choice in ("AND", "OR", "NOT"):
        raise ValueError(f"{choice} is no operator; use ... for a gap, | between two words, or a pattern for each case")
    if _CHOICE.fullmatch(choice) and all(len(lemmas_of(word)) == 1 for word in choice.split("|")):
        return [choice]
    if re.fullmatch(r"[^\W_]+(?:[-'’/.]\w+)*", choice):
        return lemmas_of(choice)
    if re.fullmatch(r"\w[\w|'’*-]*[\w*]", choice) and "|" in choice:
        raise ValueError(f"each alternative in {choice!r} must be one plain word; give a longer one its own pattern")
    raise ValueError(f"{choice!r} is not a word; a pattern has only words, |, * and ..., and is no regular expression")


def _step(choice: str, skips: int) -> _Step:
    words = choice.lower().split("|")
    whole = (word for word in words if not word.endswith("*"))
    lemmas = frozenset(lemma for word in whole for lemma in (word, *lemmas_of(word)))
    return _Step(lemmas, tuple(word[:-1] for word in words if word.endswith("*")), skips)


class Matcher:
    """An index of some texts, in which many patterns are looked for."""

    def __init__(self, texts: Lemmas) -> None:
        self._texts = texts
        self._numbers = {word: number for number, word in enumerate(texts.words)}
        self._sorted_words = sorted(texts.words)
        # The places of word `i` are `_places[_offsets[i]:_offsets[i + 1]]`.
        self._places = np.argsort(texts.tokens.astype(np.min_scalar_type(len(texts.words))), kind="stable")
        self._offsets = offsets_of(np.bincount(texts.tokens, minlength=len(texts.words)))

    def find(self, patterns: Iterable[Pattern]) -> Spans:
        """The matches of any of the patterns, in order, without those that lie within another."""
        found = [self._matches(pattern) for pattern in patterns]
        starts, ends = np.concatenate([np.zeros((2, 0), np.int64), *filter(None, found)], axis=1)
        order = np.lexsort((-ends, starts))
        starts, ends = starts[order], ends[order]
        furthest_before = np.concatenate(([0], np.maximum.accumulate(ends)))[:-1]
        reaches_further = ends > furthest_before
        return Spans(starts[reaches_further], ends[reaches_further])

    def _matches(self, pattern: Pattern) -> Spans | None:
        choices = [self._words(step) for step in pattern]
        if not all(choices):
            return None
        first = np.array(choices[0])
        starts = self._places[ranges(self._offsets[first], self._offsets[first + 1] - self._offsets[first])]
        ends, text_ends = starts + 1, self._texts.offsets[self._texts.rows[starts] + 1]
        for step, words in zip(pattern[1:], choices[1:], strict=True):
            # A row for each match so far, and a column for each place where its next word may stand.
            places = ends[:, None] + np.arange(step.skips + 1)
            fits = self._is_one_of(words, places) & (places < text_ends[:, None])
            goes_on = fits.any(axis=1)
            ends = (ends + fits.argmax(axis=1) + 1)[goes_on]
            starts, text_ends = starts[goes_on], text_ends[goes_on]
        return Spans(starts, ends)

    def _words(self, step: _Step) -> list[int]:
        words = set(step.lemmas)
        for beginning in step.beginnings:
            start, end = (bisect_left(self._sorted_words, bound) for bound in (beginning, f"{beginning}\U0010ffff"))
            words.update(self._sorted_words[start:end])
        return [self._numbers[word] for word in words if word in self._numbers]

    def _is_one_of(self, words: list[int], places: Ints) -> Flags:
        is_wanted = np.zeros(len(self._texts.words), bool)
        is_wanted[words] = True
        return is_wanted[self._texts.tokens.take(places, mode="clip")]
