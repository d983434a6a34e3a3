"""The kinds of data, purposes, recipients and themes in data/subjects.toml."""

from functools import cache
from typing import NamedTuple

from policytopics.analysis.history.changes.words import PACKAGE, listed_words
from policytopics.analysis.practices import Practice
from policytopics.corpus.wordlists import wordlist

DATA, PURPOSE, RECIPIENT, THEME = "data", "purpose", "recipient", "theme"


class Subject(NamedTuple):
    kind: str
    name: str
    weight: float
    patterns: tuple[str, ...]

    def as_practice(self) -> Practice:
        """In the form whose mentions can be looked for."""
        return Practice(self.name, self.name, self.patterns, ())


@cache
def cues(kind: str) -> frozenset[str]:
    return listed_words(wordlist(PACKAGE, "subjects")["cues"][kind])


@cache
def bundled_subjects() -> tuple[Subject, ...]:
    return tuple(
        Subject(kind, name, weight, tuple(patterns))
        for kind in (DATA, PURPOSE, RECIPIENT, THEME)
        for name, (weight, *patterns) in wordlist(PACKAGE, "subjects")[kind].items()
    )
