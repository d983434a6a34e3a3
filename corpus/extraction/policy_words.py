"""The phrases of data/policy_words.toml, as patterns that are matched against folded text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from policytopics.corpus.characters import fold
from policytopics.corpus.document import Document
from policytopics.corpus.wordlists import wordlist

_WHOLE_WORD_LETTERS = 4
_WILDCARDS = {"*": r"[^\W_]*", " ": r"[\s_-]?"}


def policy_languages() -> dict[str, Any]:
    """Return each language's table, by its code."""
    return wordlist("corpus.extraction", "policy_words")


def entries(key: str, languages: Iterable[str] | None = None) -> list[str]:
    """Return the folded phrases of one kind, in some languages or in all."""
    tables = policy_languages()
    listed = ",".join(tables.get(code, {}).get(key, "") for code in languages or tables)
    return list(dict.fromkeys(" ".join(fold(phrase).split()) for phrase in listed.split(",") if phrase.strip()))


@cache
def phrases(key: str) -> re.Pattern[str]:
    """Return a pattern for the phrases of one kind in all languages. Of several at one place it takes the longest."""
    return re.compile(_alternatives([_steps(phrase) for phrase in entries(key)]))


def subject_mentions(document: Document) -> int:
    """Count the mentions of privacy, which show what a text is about where the classifier cannot judge it."""
    return len(phrases("subject").findall(fold(document.text)))


def _steps(phrase: str) -> list[str]:
    """Return a pattern for each character."""
    steps = [_WILDCARDS.get(character) or re.escape(character) for character in phrase]
    if len(phrase) <= _WHOLE_WORD_LETTERS and phrase.isascii():
        return [steps[0], "(?<![a-z].)", *steps[1:], "(?![a-z])"]
    return steps


def _alternatives(sequences: Iterable[Sequence[str]]) -> str:
    """Return a pattern in which like beginnings share a branch. `re` would otherwise try hundreds at each character."""
    rests: defaultdict[str, list[Sequence[str]]] = defaultdict(list)
    for steps in sequences:
        rests[steps[0] if steps else ""].append(steps[1:])
    branches = [first + _alternatives(rest) for first, rest in rests.items() if first] + [""] * ("" in rests)
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
