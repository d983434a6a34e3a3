"""Finds the periods, ages and companies in some words, by their form."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from policytopics.analysis.statements import outputs
from policytopics.analysis.statements.durations import DURATIONS, INDEFINITELY
from policytopics.analysis.statements.passages import OWN, ReaderPassages
from policytopics.analysis.statements.phrases import Phrases
from policytopics.corpus.arrays import Floats, Ints, offsets_of, owners_of, ranges
from policytopics.corpus.language import NUMBER_WORDS, Matcher, Words, parse_pattern, spelt_number, words_in
from policytopics.corpus.tokens import Tokens
from policytopics.corpus.wordlists import wordlist

_DIGITS = re.compile(r"\d{1,4}|\d,\d{3}|\d\d?\.\d")
_BEFORE_UNIT = frozenset(("calendar", "business", "work", "full", "consecutive", "additional", "more", "fiscal", ")"))
_AFTER_AGE = (["old"], ["of", "age"], ["or", "old"], ["and", "old"], ["or", "young"])
_ENDLESS = (
    "indefinit*|forever|perpetuity|perpetually|unlimited",
    "=permanently|permanent",
    "no|without [any|a] time limit",
)
_FOR_GOOD = ("=permanently|permanent delete|deletion|erase|remove|destroy", "delete|erase|remove [_] =permanently")
_LONGEST_NUMBER = 12
_OPENING_TOKENS = 64
OPENING_SEGMENTS = 3
_KNOWN_COMPANY = 1.5
_AGES = range(12, 22)


class Value(NamedTuple):
    """The words from `start` to `end` give these `values`. Only a range, such as "3 to 7 years", gives two."""

    start: int
    end: int
    values: tuple[str, ...]


def phrase_values(passages: ReaderPassages, phrases: Phrases) -> list[Sequence[str]]:
    """Return the values of each phrase: a period's durations, an age, or the companies in a party's name.

    A value counts if any of its words is in the phrase, since the reader may leave out "30" or "days".
    """
    found: list[Sequence[str]] = [()] * len(phrases.starts)
    for role, finder in _FINDERS.items():
        chosen = np.flatnonzero(phrases.roles == outputs.ROLES.index(role))
        starts, ends = phrases.starts[chosen], phrases.ends[chosen]
        words, positions = _words_of(passages, passages.owners[starts])
        for value in finder(words, passages.tokens):
            index = np.searchsorted(ends, positions[value.start], side="right")
            if index < len(chosen) and starts[index] <= positions[value.end - 1]:
                found[chosen[index]] = (*found[chosen[index]], *value.values)
    return found


def receiving_companies(passages: ReaderPassages, of_words: Floats) -> dict[int, dict[str, float]]:
    """Return, by passage, the known companies that its sentence names as getting data, each with its log-odds.

    The reader sees only that a word is a name. That it is a known company's adds to the odds that it is a party.
    """
    may_begin = passages.tokens.lemma_flags(_companies_by_first_word().__contains__).take(passages.places)
    odds = of_words[:, outputs.HAS_ROLE.start + outputs.ROLES.index(outputs.PARTIES)] + _KNOWN_COMPANY
    is_likely = (odds > 0) & (passages.parts == OWN)
    words, positions = _words_of(passages, passages.owners[may_begin & is_likely])
    found: dict[int, dict[str, float]] = defaultdict(dict)
    for value in companies(words, passages.tokens):
        if is_likely[first := positions[value.start]]:
            found[int(passages.owners[first])][value.values[0]] = float(odds[first])
    return found


def _words_of(passages: ReaderPassages, chosen: Ints) -> tuple[Words, Ints]:
    """Return the words of some passages, and the position that each came from."""
    having = np.unique(chosen)
    lengths = np.diff(passages.offsets)[having]
    return passages.words(ranges(passages.offsets[having], lengths), owners_of(offsets_of(lengths)), len(having))


def periods(words: Words, tokens: Tokens) -> Iterator[Value]:
    """Yield the periods as ISO 8601 durations, in the policy's own unit."""
    lemmas = words.lemmas
    for unit in np.flatnonzero(lemmas.flags(DURATIONS.__contains__)).tolist():
        first = max(unit - _LONGEST_NUMBER, int(lemmas.offsets[lemmas.rows[unit]]))
        after = words.between(unit + 1, unit + 3)
        if any(after[: len(age)] == age for age in _AFTER_AGE):
            continue
        *before, name = words.between(first, unit + 1)
        while before and before[-1] in _BEFORE_UNIT:
            before.pop()
        if numbers := _take_range(before):
            durations = tuple(DURATIONS[name].format(f"{number:g}") for number in numbers)
            yield Value(first + len(before), unit + 1, durations)


def _periods_or_none(words: Words, tokens: Tokens) -> Iterator[Value]:
    """Yield the periods, and `INDEFINITELY` for the words that say so."""
    yield from periods(words, tokens)
    matcher = Matcher(words)
    starts, ends = matcher.find(map(parse_pattern, _ENDLESS))
    is_deletion = matcher.are_within(starts, map(parse_pattern, _FOR_GOOD))
    yield from (
        Value(start, end, (INDEFINITELY,)) for start, end in zip(starts[~is_deletion], ends[~is_deletion], strict=True)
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


def ages(words: Words, tokens: Tokens) -> Iterator[Value]:
    spellings = {str(age): age for age in _AGES} | {word: age for word, age in NUMBER_WORDS.items() if age in _AGES}
    for start in np.flatnonzero(words.lemmas.flags(spellings.__contains__)).tolist():
        written = words.between(start, start + 2)
        age = 21 if written == ["twenty", "one"] else spellings[written[0]]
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


def companies(texts: Words, tokens: Tokens) -> Iterator[Value]:
    """Yield the known names that are written with a capital, or begin with a digit."""
    known, lemmas, reached = _companies_by_first_word(), texts.lemmas, 0
    has_capital = tokens.has_capital.take(texts.places)
    may_begin = lemmas.flags(known.__contains__) & (has_capital | lemmas.flags(str.isdecimal))
    for start in np.flatnonzero(may_begin).tolist():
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
    named: list[set[str]] = [set() for _ in first]
    for found in companies(words, tokens):
        named[words.lemmas.rows[found.start]].update(found.values)
    return named


_FINDERS: dict[str, Callable[[Words, Tokens], Iterator[Value]]] = {
    outputs.PERIOD: _periods_or_none,
    outputs.AGE: ages,
    outputs.PARTIES: companies,
}
