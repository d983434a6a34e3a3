"""Drops sentences that share a policy's page and are not part of it."""

import re
from itertools import pairwise

from policytopics.corpus.extraction.lines import Kind, Line
from policytopics.corpus.wordlists import wordlist, words

_TITLE = re.compile(wordlist("corpus.extraction", "furniture")["titles"])
_POLICY_CHARACTERS = 4000
_TERMS_CHARACTERS = 2000


def without_copies(lines: list[Line]) -> list[Line]:
    """A page that holds its text twice, once for phones, gives it once. Ordinary repeats are kept."""
    distinct = list(dict.fromkeys(lines))
    return distinct if _size(distinct) < 0.6 * _size(lines) else lines


def without_terms(lines: list[Line]) -> list[Line]:
    """Where a page holds a full policy and the terms of service under titles of their own, the policy."""
    short = ((index, line) for index, line in enumerate(lines) if len(line.text) < 80 and line.kind is not Kind.ITEM)
    titles = [index for index, line in short if _TITLE.match(line.text.lower())]
    parts = [lines[start:end] for start, end in pairwise([0, *titles, len(lines)])]
    if sum(_size(part) >= _TERMS_CHARACTERS for part in parts) < 2:
        return lines
    leanings = [_leaning(part) for part in parts]
    if not any(_size(part) >= _POLICY_CHARACTERS and lean > 3 for part, lean in zip(parts, leanings, strict=True)):
        return lines
    kept = (part for part, lean in zip(parts, leanings, strict=True) if lean > 0.5 or _size(part) < _TERMS_CHARACTERS)
    return [line for part in kept for line in part]


def _size(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines)


def _leaning(lines: list[Line]) -> float:
    """Words of a policy per word of a contract."""
    text = " ".join(line.text for line in lines).lower().encode()
    policy, terms = (
        sum(text.count(word.encode()) for word in words("corpus.extraction", "furniture", key))
        for key in ("policy_words", "terms_words")
    )
    return (policy + 3) / (terms + 3)
