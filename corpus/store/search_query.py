"""Turns what a user types into an FTS5 query. Only quotes, `OR` and a leading minus are syntax."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self

from policytopics.corpus.characters import tidy
from policytopics.corpus.errors import InputError

OR = "OR"
_TOKEN = re.compile(r'(?:(?<!\S)([-−–]))?(?:["“„”]([^"“”]*)["“”]|(\S+))')
_WORD = re.compile(r"[^\W_]+")


def words_of(text: str) -> list[str]:
    """Return the words as the index cuts them, in lower case and in one Unicode form."""
    return [word.lower() for word in _WORD.findall(tidy(text))]


def fts_phrase(words: Iterable[str]) -> str:
    return f'"{" ".join(words)}"'


@dataclass(frozen=True)
class SearchQuery:
    """Two FTS5 expressions, either of which may be empty: what a passage must have, and what it must not."""

    wanted: str
    unwanted: str

    @property
    def whole(self) -> str:
        """Both in one expression, which needs something wanted."""
        return f"({self.wanted}) NOT ({self.unwanted})" if self.unwanted else self.wanted

    @classmethod
    def parse(cls, text: str, expression_for: Callable[[list[str]], str]) -> Self:
        """Parse a query such as `a b OR c -d`, which asks for a, and for b or c, and not for d.

        `expression_for` is given the words of each term, and returns the FTS5 phrases for it with OR between them.
        """
        choices: list[list[str]] = []
        unwanted: list[str] = []
        follows_or, may_take_or = False, False
        for minus, quoted, word in _TOKEN.findall(text):
            words = words_of(quoted or word)
            phrase = expression_for(words) if words else None
            if word == OR and not minus:
                if not may_take_or:
                    raise _misplaced_or(text)
                follows_or, may_take_or = True, False
            elif phrase and minus:
                if follows_or:
                    raise _misplaced_or(text)
                unwanted.append(phrase)
                may_take_or = False
            elif phrase and word != "AND":
                choices.append([*choices.pop(), phrase] if follows_or else [phrase])
                follows_or, may_take_or = False, True
        if follows_or:
            raise _misplaced_or(text)
        if text.strip() and not (choices or unwanted):
            raise InputError(f"{text!r} has no word to search for")
        return cls(" AND ".join(f"({' OR '.join(phrases)})" for phrases in choices), " OR ".join(unwanted))


def _misplaced_or(text: str) -> InputError:
    return InputError(f"OR must stand between two words or phrases that are wanted, as in 'sell OR rent'; not {text!r}")
