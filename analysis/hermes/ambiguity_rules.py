"""Finds ambiguous phrases in context, by the rules in data/ambiguities.toml."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from policytopics.corpus.extraction import plain_words
from policytopics.corpus.wordlists import wordlist

_LOOK_BACK = 60


@dataclass(frozen=True)
class Rule:
    pattern: str
    phrase: re.Pattern[str]
    why: str
    weight: float = 1
    unless_before: re.Pattern[str] | None = None
    discovered: bool = False


@dataclass(frozen=True)
class Hit:
    rule: Rule
    start: int
    end: int


@dataclass(frozen=True)
class Rules:
    rules: tuple[Rule, ...]
    by_word: Mapping[str, tuple[int, ...]]

    def extended(self, words: Sequence[str], rule: Rule) -> "Rules":
        added = {word: (*self.by_word.get(word, ()), len(self.rules)) for word in words}
        return Rules((*self.rules, rule), {**self.by_word, **added})

    def find(self, text: str) -> list[Hit]:
        """Hits in the order of the text. None overlap."""
        # "İ" is the one letter that grows in lower case, which would shift the offsets.
        lower = " " + text.replace("İ", "I").lower()
        hits: list[Hit] = []
        for index in sorted(
            {index for word in self.by_word.keys() & plain_words(lower) for index in self.by_word[word]}
        ):
            rule = self.rules[index]
            for match in rule.phrase.finditer(lower):
                # A match begins with the character before the phrase, which the added space makes up for.
                start, end = match.start(), match.end() - 1
                if rule.unless_before and rule.unless_before.search(lower, max(0, start - _LOOK_BACK), start + 1):
                    continue
                if not any(hit.start < end and start < hit.end for hit in hits):
                    hits.append(Hit(rule, start, end))
        return sorted(hits, key=lambda hit: hit.start)


def _whole_words(phrase: str) -> re.Pattern[str]:
    # A search skips quickly to a set of characters, and tries a word boundary at every position.
    return re.compile(rf"[^a-z0-9](?:{phrase})\b")


@cache
def listed_rules() -> Rules:
    rules = Rules((), {})
    for entry in wordlist("analysis.hermes", "ambiguities")["rules"]:
        unless = re.compile(entry["unless_before"]) if "unless_before" in entry else None
        phrase = _whole_words(entry["phrase"])
        rules = rules.extended(
            entry["words"].split(), Rule(entry["pattern"], phrase, entry["why"], entry.get("weight", 1), unless)
        )
    return rules


def seed_words() -> dict[str, str]:
    """The paper's 30 words, each with its pattern."""
    seeds = wordlist("analysis.hermes", "ambiguities")["seeds"]
    return {word: pattern for pattern, words in seeds.items() for word in words.split()}


def with_discovered(relations: Mapping[str, str]) -> Rules:
    """The listed rules, and one for each discovered word. `relations` gives the seed word that each is near."""
    rules, patterns = listed_rules(), seed_words()
    for word, seed in relations.items():
        why = f'Policies use it as they use "{seed}", and raters often marked it as vague.'
        rules = rules.extended([word], Rule(patterns[seed], _whole_words(re.escape(word)), why, 0.5, discovered=True))
    return rules
