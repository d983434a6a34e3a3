"""Word patterns such as `train|improve ... model`, and where they match. docs/practices.md explains their form."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from policytopics.corpus.arrays import Flags, Ints, offsets_of, ranges
from policytopics.corpus.language.words import Words, pattern_words

GAP_WORDS = 10
_WAYS_PER_START = 4
_GAP = re.compile(r"\.\.\.|…")
_ALTERNATIVE = re.compile(r"\s*\|\s*")
_WORD = r"(?:[^\W_]+\*?|\*[^\W_]+|[_,;:.])"
_CHOICE = re.compile(rf"=?{_WORD}(?:\|{_WORD})*")
_ANY_WORD, _AS_SPELT = "_", "="


@dataclass(frozen=True)
class PatternStep:
    """One word of a pattern. It is any of the `words`, and up to `skips` others may stand before it."""

    words: frozenset[str]
    skips: int = 0
    is_optional: bool = False


Pattern = tuple[PatternStep, ...]


class Spans(NamedTuple):
    """Runs of words, each within one text."""

    starts: Ints
    ends: Ints


@cache
def parse_pattern(pattern: str) -> Pattern:
    """Return a pattern's steps, or raise a `ValueError` that says what is wrong."""
    steps: list[PatternStep] = []
    for part in _GAP.split(_ALTERNATIVE.sub("|", pattern)):
        own = [step for choice in part.split() for step in _steps(choice)]
        if not own or own[0].is_optional:
            raise ValueError("it needs a word at its start, at its end and between two gaps")
        steps += [PatternStep(own[0].words, GAP_WORDS if steps else 0), *own[1:]]
    return tuple(steps)


def _steps(choice: str) -> Iterator[PatternStep]:
    """Yield the steps for what stands between two spaces. A word such as "opt-out" or "don't" makes several."""
    if choice in ("AND", "OR", "NOT"):
        raise ValueError(f"{choice} is no operator; use ... for a gap, | between two words, or a pattern for each case")
    is_optional = choice[0] + choice[-1] == "[]"
    inner = choice[1:-1] if is_optional else choice
    written = inner.removeprefix(_AS_SPELT).lower().split("|")
    plain = [word for word in written if word.isalnum()]
    if _CHOICE.fullmatch(inner) and inner[0] == _AS_SPELT:
        spellings = (_AS_SPELT + word if word in plain else word for word in written)
        yield PatternStep(frozenset(spellings), is_optional=is_optional)
    elif _CHOICE.fullmatch(inner) and all(len(pattern_words(word)) == 1 for word in plain):
        yield PatternStep(frozenset(written).union(*map(pattern_words, plain)), is_optional=is_optional)
    elif re.fullmatch(r"[^\W_]+(?:[-'’/.]\w+)*", choice):
        yield from (PatternStep(frozenset([word])) for word in pattern_words(choice))
    elif re.fullmatch(r"\w[\w|'’*-]*[\w*]", choice) and "|" in choice:
        raise ValueError(f"each alternative in {choice!r} must be one plain word; give a longer one its own pattern")
    else:
        raise ValueError(f"{choice!r} is not a word; a pattern is made of words, and is no regular expression")


class Matcher:
    """An index of some texts, in which many patterns are looked for."""

    def __init__(self, words: Words) -> None:
        self._texts = texts = words.lemmas
        self._numbers = defaultdict(list)
        for number, (lemma, spelling) in enumerate(zip(texts.words, words.spellings, strict=True)):
            self._numbers[lemma].append(number)
            self._numbers[_AS_SPELT + spelling].append(number)
        self._sorted_lemmas = sorted(set(texts.words))
        # The places of word `i` are `_places[_offsets[i]:_offsets[i + 1]]`.
        self._places = np.argsort(texts.tokens.astype(np.min_scalar_type(len(texts.words))), kind="stable")
        self._offsets = offsets_of(np.bincount(texts.tokens, minlength=len(texts.words)))
        self._choices: dict[frozenset[str], Ints] = {}

    def find(self, patterns: Iterable[Pattern]) -> Spans:
        """Return the matches of any of the patterns, in order, without those that lie within another.

        A gap is as short as it can be, and an optional word is taken if it can be.
        """
        found = [np.zeros((2, 0), np.int64)]
        for starts, ends in filter(None, map(self._matches, patterns)):
            is_preferred = np.diff(starts, prepend=-1) != 0
            found.append(np.array([starts[is_preferred], ends[is_preferred]]))
        starts, ends = np.concatenate(found, axis=1)
        order = np.lexsort((-ends, starts))
        starts, ends = starts[order], ends[order]
        reaches_further = ends > np.concatenate(([0], np.maximum.accumulate(ends)))[:-1]
        return Spans(starts[reaches_further], ends[reaches_further])

    def are_within(self, places: Ints, patterns: Iterable[Pattern]) -> Flags:
        """Return whether each of these words lies within any way of matching one of the patterns."""
        is_searched = np.zeros(len(self._texts), bool)
        is_searched[self._texts.rows[places]] = True
        found = filter(None, (self._matches(pattern, is_searched) for pattern in patterns)) if len(places) else ()
        starts, ends = np.sort(np.concatenate([np.zeros((2, 0), np.int64), *found], axis=1))
        # More matches have begun than have ended.
        return np.searchsorted(starts, places, side="right") > np.searchsorted(ends, places, side="right")

    def _matches(self, pattern: Pattern, is_searched: Flags | None = None) -> Spans | None:
        """Return every way of matching in all texts or some, with those of one start together, the preferred first."""
        choices = [self._choice(step.words) for step in pattern]
        if not all(len(words) or step.is_optional for step, words in zip(pattern, choices, strict=True)):
            return None
        first = choices[0]
        starts = self._places[ranges(self._offsets[first], self._offsets[first + 1] - self._offsets[first])]
        if is_searched is not None:
            starts = starts[is_searched[self._texts.rows[starts]]]
        ends, text_ends, begun = starts + 1, self._texts.offsets[self._texts.rows[starts] + 1], len(starts)
        for step, words in zip(pattern[1:], choices[1:], strict=True):
            if not len(starts):
                return None
            is_wanted = np.zeros(len(self._texts.words), bool)
            is_wanted[words] = True
            # A row for each match so far, and a column for each place where its next word may stand.
            places = ends[:, None] + np.arange(step.skips + 1)
            fits = is_wanted[self._texts.tokens.take(places, mode="clip")] & (places < text_ends[:, None])
            if step.is_optional:
                places, fits = np.column_stack([places, ends - 1]), np.column_stack([fits, np.ones(len(ends), bool)])
            rows, ends = np.nonzero(fits)[0], places[fits] + 1
            if len(rows) > _WAYS_PER_START * begun:
                # Two ways that have come to the same word go on as one, or each gap would multiply them.
                keys = starts[rows] * (len(self._texts.tokens) + 1) + ends
                distinct = np.sort(np.unique(keys, return_index=True)[1])
                rows, ends = rows[distinct], ends[distinct]
            starts, text_ends = starts[rows], text_ends[rows]
        return Spans(starts, ends)

    def _choice(self, words: frozenset[str]) -> Ints:
        """Return the numbers of the texts' words that one step of a pattern stands for."""
        if words not in self._choices:
            names = chain.from_iterable(map(self._expanded, words))
            numbers = set(chain.from_iterable(map(self._numbers.get, names, repeat(()))))
            self._choices[words] = np.fromiter(numbers, np.int64, len(numbers))
        return self._choices[words]

    def _expanded(self, word: str) -> list[str]:
        lemmas = self._sorted_lemmas
        if word.endswith("*"):
            return lemmas[bisect_left(lemmas, word[:-1]) : bisect_left(lemmas, f"{word[:-1]}\U0010ffff")]
        if word == _ANY_WORD or word.startswith("*"):
            return [lemma for lemma in lemmas if lemma.endswith(word[1:]) and lemma[0].isalpha()]
        return [word]
