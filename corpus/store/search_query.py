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
_INNER_PUNCTUATION = re.compile(r"\w\W*[.:;!?|•\n]\W*\w")
# It is given a term's words, and returns them in each inflection.
Inflector = Callable[[list[str]], list[list[str]]]


def words_of(text: str) -> list[str]:
    """Return the words as the index cuts them, in lower case and in one Unicode form."""
    return [word.lower() for word in _WORD.findall(tidy(text))]


def fts_phrase(words: Iterable[str]) -> str:
    return f'"{" ".join(words)}"'


@dataclass(frozen=True)
class SearchTerm:
    """A word or a phrase. `phrases` has its words in each inflection that is looked for.

    `may_span_sentences` says that it was typed with punctuation between its words, as a quoted passage is.
    """

    phrases: list[list[str]]
    may_span_sentences: bool

    @classmethod
    def parse(cls, text: str, inflect: Inflector) -> Self:
        if not (words := words_of(text)):
            raise InputError(f"{text!r} has no word to search for")
        return cls(inflect(words), _INNER_PUNCTUATION.search(text) is not None)

    @property
    def needs_sentences(self) -> bool:
        """Whether the index, which knows no sentences, may find it where it is not."""
        return len(self.phrases[0]) > 1 and not self.may_span_sentences


def fts_expression(terms: Iterable[SearchTerm]) -> str:
    """Return the expression that finds any of the terms."""
    return " OR ".join(fts_phrase(phrase) for term in terms for phrase in term.phrases)


@dataclass(frozen=True)
class SearchQuery:
    """A passage must have a term of each of the `choices`, and none of the `excluded`. Either may be empty."""

    choices: list[list[SearchTerm]]
    excluded: list[SearchTerm]

    @property
    def wanted(self) -> str:
        """The expression for the choices."""
        return " AND ".join(f"({fts_expression(terms)})" for terms in self.choices)

    @property
    def whole(self) -> str:
        """The expression for the choices, less the excluded terms that the index finds exactly."""
        unwanted = fts_expression(term for term in self.excluded if not term.needs_sentences)
        return f"({self.wanted}) NOT ({unwanted})" if unwanted else self.wanted

    @classmethod
    def parse(cls, text: str, inflect: Inflector) -> Self:
        """Parse a query such as `a b OR c -d`, which asks for a, and for b or c, and not for d."""
        choices: list[list[SearchTerm]] = []
        excluded: list[SearchTerm] = []
        follows_or, may_take_or = False, False
        for minus, quoted, word in _TOKEN.findall(text):
            term = SearchTerm.parse(quoted or word, inflect) if words_of(quoted or word) else None
            if word == OR and not minus:
                if not may_take_or:
                    raise _misplaced_or(text)
                follows_or, may_take_or = True, False
            elif term and minus:
                if follows_or:
                    raise _misplaced_or(text)
                excluded.append(term)
                may_take_or = False
            elif term and word != "AND":
                choices.append([*choices.pop(), term] if follows_or else [term])
                follows_or, may_take_or = False, True
        if follows_or:
            raise _misplaced_or(text)
        if text.strip() and not (choices or excluded):
            raise InputError(f"{text!r} has no word to search for")
        return cls(choices, excluded)


def _misplaced_or(text: str) -> InputError:
    return InputError(f"OR must stand between two words or phrases that are wanted, as in 'sell OR rent'; not {text!r}")
