"""What a word pattern sees of some English text: its words, its numbers and the punctuation that bears on meaning."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Self

import numpy as np

from policytopics.corpus.arrays import Ints, compact, offsets_of, ranges
from policytopics.corpus.language.language import ENGLISH
from policytopics.corpus.lemmas import END_OF_HEADING, END_OF_SENTENCE, NUMBER, URL, Lemmas
from policytopics.corpus.tokens import Tokens
from policytopics.corpus.wordlists import wordlist

_PART = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
_LINK = re.compile(r"/|^www\.")


@dataclass(frozen=True)
class Words:
    """Some runs of tokens as their `lemmas`.

    A lemma stands in `lemmas.words` once for each of its `spellings`, which are in lower case. `places` has the token
    that each word comes from.
    """

    lemmas: Lemmas
    spellings: list[str]
    places: Ints

    @classmethod
    def of(cls, tokens: Tokens, first: Ints, last: Ints) -> Self:
        """Read the runs from each of `first` up to `last`, such as sentences."""
        known: dict[tuple[str, str], int] = {}
        places = ranges(first, last - first)
        used, forms = compact(tokens.numbers.take(places))
        by_form = [_words_of_form(tokens.texts[form], tokens.lemmas[form]) for form in used.tolist()]
        numbers = np.array([known.setdefault(word, len(known)) for words in by_form for word in words], np.int32)
        lemmas = Lemmas([lemma for lemma, _ in known], numbers, offsets_of(list(map(len, by_form))))
        by_token = lemmas.take(forms)
        by_run = Lemmas(lemmas.words, by_token.tokens, by_token.offsets[offsets_of(last - first)])
        return cls(by_run, [spelling for _, spelling in known], places.take(by_token.rows))

    @classmethod
    def as_given(cls, texts: Lemmas) -> Self:
        """Take words that are reduced already. Each is its own spelling."""
        return cls(texts, texts.words, np.arange(len(texts.tokens)))

    def between(self, start: int, end: int) -> list[str]:
        """Return the lemmas from one position up to another."""
        return [self.lemmas.words[token] for token in self.lemmas.tokens[start:end].tolist()]


def words_in(texts: Sequence[str]) -> Lemmas:
    """Return what patterns see of some short texts, such as names."""
    tokens = ENGLISH.tokenize(texts)
    return Words.of(tokens, tokens.offsets[:-1], tokens.offsets[1:]).lemmas


@cache
def pattern_words(word: str) -> tuple[str, ...]:
    """Return what patterns see of one written word, which may be several: "don't" is "do" and "not"."""
    if word.isalpha():
        # The pipeline would say the same, far more slowly.
        return tuple(lemma for lemma, _ in _words_of_form(word, ENGLISH.word_lemma(word.lower())))
    [words] = words_in([word])
    return tuple(words)


@lru_cache(maxsize=100_000)
def _words_of_form(text: str, lemma: str) -> tuple[tuple[str, str], ...]:
    """Return each of a token's words as its lemma and its spelling."""
    written, rules = text.strip().lower(), wordlist("corpus.language", ENGLISH.code)
    if lemma in ("", END_OF_SENTENCE, END_OF_HEADING):
        return tuple((sign, sign) for sign, spellings in rules["signs"].items() if written and written in spellings)
    if lemma == NUMBER or (lemma == URL and not _LINK.search(written)):
        # Patterns read a number's digits, and a company's name in "Example.com".
        return tuple((part, part) for part in _PART.findall(written))
    if " " in written:
        lemma = next((run for run, compound in ENGLISH.rules.compounds.items() if compound == lemma), lemma)
    instead = rules["pattern_words"]
    return tuple((part, written) for part in instead.get(written, instead.get(lemma, lemma)).replace(".", " ").split())
