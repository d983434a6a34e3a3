"""Finds ambiguous phrases in context, by the rules in data/ambiguities.toml."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from policytopics.corpus.language import Matcher, Pattern, Sentences, Words, parse_pattern
from policytopics.corpus.wordlists import wordlist


@dataclass(frozen=True)
class Rule:
    """data/ambiguities.toml explains each field."""

    pattern: str
    why: str
    phrases: Sequence[str]
    within: Sequence[str] = ()
    unless_within: Sequence[str] = ()
    even_within: Sequence[str] = ()
    weight: float = 1
    discovered: bool = False


class Hit(NamedTuple):
    """A phrase in a `sentence` of the batch, from `start` to `end` in the text of the `segment`."""

    rule: Rule
    sentence: int
    segment: int
    start: int
    end: int


def find_hits(rules: Sequence[Rule], sentences: Sentences) -> list[Hit]:
    """Return the rules' phrases in the order of the text. None overlap."""
    words = Words.of(sentences.tokens, sentences.first, sentences.last)
    matcher, taken = Matcher(words), bytearray(len(words.places))
    found = []
    for number, rule in enumerate(rules):
        starts, ends = np.concatenate([matcher.find([pattern]) for pattern in _parsed(rule.phrases)], axis=1)
        holds = ~matcher.are_within(starts, _parsed(rule.unless_within))
        holds |= matcher.are_within(starts, _parsed(rule.even_within))
        if rule.within:
            holds &= matcher.are_within(starts, _parsed(rule.within))
        for start, end in zip(starts[holds].tolist(), ends[holds].tolist(), strict=True):
            if taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                found.append((start, end, number))
    starts, ends, numbers = np.array(sorted(found), np.int64).reshape(-1, 3).T
    indices = words.lemmas.rows[starts]
    spans = sentences.tokens.character_spans(words.places[starts], words.places[ends - 1] + 1)
    columns = (numbers, indices, sentences.owners[indices], *spans)
    return [Hit(rules[number], *place) for number, *place in zip(*map(np.ndarray.tolist, columns), strict=True)]


def _parsed(patterns: Iterable[str]) -> Iterable[Pattern]:
    return map(parse_pattern, patterns)


@cache
def listed_rules() -> tuple[Rule, ...]:
    return tuple(Rule(**entry) for entry in wordlist("analysis.hermes", "ambiguities")["rules"])


def listed_words() -> set[str]:
    """Return the words that the listed phrases are made of."""
    steps = (step for rule in listed_rules() for pattern in _parsed(rule.phrases) for step in pattern)
    return {word.removeprefix("=") for step in steps for word in step.words}


def seed_words() -> dict[str, str]:
    """Return the paper's 30 words, each with its pattern."""
    seeds = wordlist("analysis.hermes", "ambiguities")["seeds"]
    return {word: pattern for pattern, words in seeds.items() for word in words.split()}


def with_discovered(relations: Mapping[str, str]) -> list[Rule]:
    """Return the listed rules, and one for each discovered word. `relations` gives the seed word that each is near."""
    rules, patterns = list(listed_rules()), seed_words()
    for word, seed in relations.items():
        why = f'Policies use it as they use "{seed}", and raters often marked it as vague.'
        rules.append(Rule(patterns[seed], why, [f"={word}" if word.isalnum() else word], weight=0.5, discovered=True))
    return rules
