"""The kinds of data, purposes, recipients and themes in data/subjects.toml."""

from functools import cache
from typing import NamedTuple

from policytopics.analysis.changes.words import PACKAGE, listed_words
from policytopics.corpus.wordlists import wordlist

DATA, PURPOSE, RECIPIENT, THEME = "data", "purpose", "recipient", "theme"
_HINT = "~"


class Subject(NamedTuple):
    kind: str
    name: str
    weight: float
    patterns: tuple[str, ...]

    @property
    def sure_name(self) -> str:
        """The name for the mentions that are not only hints."""
        return f"{self.name}, surely"

    def patterns_by_name(self) -> dict[str, tuple[str, ...]]:
        """Return all of its patterns under its name, and those that are no hints under `sure_name`."""
        every = tuple(pattern.removeprefix(_HINT) for pattern in self.patterns)
        sure = tuple(pattern for pattern in self.patterns if not pattern.startswith(_HINT))
        return {self.name: every, self.sure_name: sure}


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
