"""Finds what may be a practice's value: a period, an age or a company. The model then judges each in its place."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from policytopics.analysis.statements.durations import DURATIONS
from policytopics.analysis.statements.reading import Reading
from policytopics.corpus.arrays import Flags, Ints
from policytopics.corpus.language import NUMBER_WORDS, Words, parse_pattern, spelt_number, words_in
from policytopics.corpus.tokens import Tokens
from policytopics.corpus.wordlists import wordlist

_DIGITS = re.compile(r"\d{1,4}|\d,\d{3}|\d\d?\.\d")
_BEFORE_UNIT = frozenset(("calendar", "business", "work", "full", "consecutive", "additional", "more", "fiscal", ")"))
_AFTER_AGE = (["old"], ["of", "age"], ["or", "old"], ["and", "old"], ["or", "young"])
_LONGEST_NUMBER = 12
_OPENING_TOKENS = 64
OPENING_SEGMENTS = 3
_AGES = range(12, 22)


class Value(NamedTuple):
    """The tokens from `start` to `end` give these `values`. Only a range, such as "3 to 7 years", gives two."""

    start: int
    end: int
    values: tuple[str, ...]


def periods(reading: Reading) -> Iterator[Value]:
    """Yield the periods as ISO 8601 durations, in the policy's own unit."""
    lemmas = reading.words.lemmas
    for unit in reading.matcher.find([parse_pattern("|".join(DURATIONS))]).starts.tolist():
        first = max(unit - _LONGEST_NUMBER, int(lemmas.offsets[lemmas.rows[unit]]))
        after = reading.words.between(unit + 1, unit + 3)
        if any(after[: len(words)] == words for words in _AFTER_AGE):
            continue
        *before, name = reading.words.between(first, unit + 1)
        while before and before[-1] in _BEFORE_UNIT:
            before.pop()
        numbers = _take_range(before)
        if numbers and name in DURATIONS:
            yield Value(
                first + len(before), unit + 1, tuple(DURATIONS[name].format(f"{number:g}") for number in numbers)
            )


def _take_range(words: list[str]) -> list[float]:
    """Remove a number or a range from the end of the words, and return it."""
    if words[-1:] == ["a"]:
        words.pop()
        return [] if {"half", "once", "twice", "time", "hour", "day"} & set(words[-1:]) else [1]
    last = _take_number(words)
    if not last:
        return []
    # The hyphen of "3-7 years" is no token.
    rest = words[:-1] if words[-1:] in (["to"], ["or"], ["and"]) else words[:]
    rest = rest[:-1] if rest[-1:] == [")"] else rest
    first = _take_number(rest)
    if first and first < last:
        words[:] = rest
        return [first, last]
    return [last]


def _take_number(words: list[str]) -> float:
    """Remove "30", "thirty" or "thirty (30" from the end of the words, and return it, or 0."""
    in_digits = float(words.pop().replace(",", "")) if words and _DIGITS.fullmatch(words[-1]) else 0
    if in_digits and not (len(words) > 1 and words[-1] == "(" and words[-2] in NUMBER_WORDS):
        return in_digits
    if in_digits:
        words.pop()
    spelt: list[str] = []
    while words and (words[-1] in NUMBER_WORDS or words[-1] == "hundred" or words[-2:] == ["hundred", "and"]):
        spelt.insert(0, words.pop())
    return in_digits or spelt_number(spelt)


def ages(reading: Reading) -> Iterator[Value]:
    spellings = {str(age): age for age in _AGES} | {word: age for word, age in NUMBER_WORDS.items() if age in _AGES}
    for start in reading.matcher.find([parse_pattern("|".join(spellings))]).starts.tolist():
        words = reading.words.between(start, start + 2)
        age = 21 if words == ["twenty", "one"] else spellings[words[0]]
        yield Value(start, start + 1, (str(age),))


@cache
def _companies_by_first_word() -> dict[str, list[tuple[list[str], str]]]:
    """Return each name's lemmas with its company, the longest name first."""
    files = (wordlist("analysis.statements", file) for file in ("web_companies", "companies"))
    written = {name: company for file in files for company, others in file.items() for name in (company, *others)}
    names = dict(zip(map(tuple, words_in(list(written))), written.values(), strict=True))
    by_first_word = defaultdict(list)
    for lemmas in sorted(filter(None, names), key=len, reverse=True):
        by_first_word[lemmas[0]].append((list(lemmas), names[lemmas]))
    return dict(by_first_word)


def companies(reading: Reading) -> Iterator[Value]:
    """Yield the named companies, but none after "we do not use". The model trusts a name too much to see that."""
    _, signals_before = reading.scope_signals
    rows = reading.words.lemmas.rows
    # Two tokens are in one clause if they share a sentence and no signal of scope stands between them.
    denied = {
        (rows[end - 1], signals_before[end]) for end in reading.matcher.find([parse_pattern("not|never use")]).ends
    }
    for found in _companies_in(reading.words, reading.capitalised, len(reading.units)):
        if (rows[found.start], signals_before[found.start]) not in denied:
            yield found


def _companies_in(texts: Words, capitalised: Flags, count: int) -> Iterator[Value]:
    """Yield the known names in the first `count` texts that are written with a capital, or begin with a digit."""
    known, lemmas, reached = _companies_by_first_word(), texts.lemmas, 0
    may_begin = lemmas.flags(known.__contains__) & (capitalised | lemmas.flags(str.isdecimal))
    for start in np.flatnonzero(may_begin[: lemmas.offsets[count]]).tolist():
        text_end = int(lemmas.offsets[lemmas.rows[start] + 1])
        words = texts.between(start, min(start + _LONGEST_NUMBER, text_end))
        for name, company in known[words[0]] if start >= reached else []:
            if words[: len(name)] == name:
                reached = start + len(name)
                yield Value(start, reached, (company,))
                break


def operators(tokens: Tokens, offsets: Ints) -> list[set[str]]:
    """Return the companies that each policy names in its first words, which are its operator and no third party.

    Policy `i` has the segments from `offsets[i]` up to `offsets[i + 1]`.
    """
    first, last = tokens.offsets[offsets[:-1]], tokens.offsets[np.minimum(offsets[1:], offsets[:-1] + OPENING_SEGMENTS)]
    words = Words.of(tokens, first, np.minimum(last, first + _OPENING_TOKENS))
    capitalised = words.capitalised(tokens)
    named: list[set[str]] = [set() for _ in first]
    for found in _companies_in(words, capitalised, len(first)):
        named[words.lemmas.rows[found.start]].update(found.values)
    return named


FINDERS: dict[str, Callable[[Reading], Iterator[Value]]] = {
    "retention": periods,
    "minimum-age": ages,
    "names-parties": companies,
}
