"""Tells whether a link's text, or an address, names a privacy policy. All texts are folded."""

import re
from functools import cache

from policytopics.corpus.characters import HAN_AND_KANA, THAI
from policytopics.corpus.extraction import entries, phrases

# A letter of a script that has spaces. Devanagari's vowel signs are no letters to `re`.
_LETTER = rf"(?:[^\W\d_{HAN_AND_KANA}{THAI}]|[\u0900-\u097f])"
_WORD = re.compile(rf"{_LETTER}{{2,}}|[{HAN_AND_KANA}]{{2,3}}|[{THAI}]{{3,6}}")
_MOST_OTHER_WORDS = 2


@cache
def _document_word() -> re.Pattern[str]:
    return re.compile(rf"{_LETTER}{{0,30}}?(?:{phrases('document').pattern}){_LETTER}*")


@cache
def _fillers() -> frozenset[str]:
    return frozenset(entries("fillers"))


def other_words(text: str) -> list[str]:
    """Return the words that the name of a privacy policy does not account for."""
    rest = _document_word().sub(" ", phrases("subject").sub(" ", text))
    return [word for word in _WORD.findall(rest) if word not in _fillers()]


def is_special(text: str) -> bool:
    """Whether it is about a notice for some readers only, or about settings."""
    return phrases("special").search(text) is not None


def names_general_policy(text: str) -> bool:
    return (
        bool(phrases("subject").search(text)) and len(other_words(text)) <= _MOST_OTHER_WORDS and not is_special(text)
    )


def names_only_policy(text: str) -> bool:
    """Whether a text names the policy alone, unlike "privacy policy, part 2" and "privacy and security"."""
    return names_general_policy(text) and not other_words(text) and not re.search(r"\b\d\b", text)


def path_names_policy(path: str) -> bool:
    """Whether some part of an address names the policy and little else."""
    parts = (re.sub(r"\.\w{3,4}$", "", part) for part in re.split("[/?&=]", path))
    return any(phrases("subject").search(part) and len(other_words(part)) <= _MOST_OTHER_WORDS for part in parts)
