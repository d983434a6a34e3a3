"""Cuts sentences into the tokens that patterns and the model read.

The stored lemmas will not do here. A stance turns on what they leave out: punctuation, capitals and numbers.
"""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from policytopics.corpus.arrays import Flags, Ints, offsets_of, ranges
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.lemmas import EMAIL, URL, Lemmas

CELL_MARK = "|"
_TOKEN = re.compile(r"""[^\W\d_]+|\d+(?:[.,]\d+)*|[,;:()|?"✓✗]|(?<=\w\w|.[)"])\.$""")
_LINK = re.compile(r"://|^www\.|\w\.\w+/")
_RESPELLINGS = {
    re.compile("[“”„]"): '"',
    re.compile("[✔☑✅]"): "✓",
    re.compile("[✘✕✖❌]"): "✗",
    re.compile(r"(?i)\b(?:cannot|can['’]t)"): "can not",
    re.compile(r"(?i)\bwon['’]t"): "will not",
    re.compile(r"(?i)n['’]t\b"): " not",
    re.compile(r"(?i)['’]s\b"): "",
    re.compile(r"(?i)(?<=\be)[-‑](?=mail)"): "",
    re.compile(r"(?i)\ba\.i\."): "AI",
}
# These mean something else than their lemmas do.
_KEPT_WHOLE = frozenset(("contacts", "profiling"))
_MAY_NEED_RESPELLING = re.compile(r"(?i)[^\w,.;:()]|cannot|a\.i\.")


@dataclass(frozen=True)
class Words:
    """Some texts as their `lemmas`, with punctuation among them. `capitalised` has a flag for each token."""

    lemmas: Lemmas
    capitalised: Flags

    @cached_property
    def hashes(self) -> Ints:
        """For each token, a number that is the same for its lemma in every batch."""
        by_word = np.array([zlib.crc32(word.encode()) for word in self.lemmas.words], np.uint32)
        return by_word[self.lemmas.tokens]

    def between(self, start: int, end: int) -> list[str]:
        return [self.lemmas.words[token] for token in self.lemmas.tokens[start:end].tolist()]


def words_of(texts: Sequence[str]) -> Words:
    """Each distinct piece between white space is read once, and the texts are put together with NumPy."""
    split = [text.split() for text in texts]
    pieces = list(chain.from_iterable(split))
    numbers = {piece: number for number, piece in enumerate(dict.fromkeys(pieces))}
    read = list(map(_read_piece, numbers))
    distinct = Lemmas.of(lemmas for lemmas, _ in read)
    capitalised = np.fromiter(chain.from_iterable(flags for _, flags in read), bool)
    used = np.fromiter(map(numbers.__getitem__, pieces), np.int32, len(pieces))
    lengths = np.diff(distinct.offsets)[used]
    places = ranges(distinct.offsets[used], lengths)
    offsets = offsets_of(lengths)[offsets_of([len(one) for one in split])]
    return Words(Lemmas(distinct.words, distinct.tokens[places], offsets), capitalised[places])


def lemmas_of(text: str) -> tuple[str, ...]:
    return tuple(lemma for piece in text.split() for lemma in _read_piece(piece)[0])


@lru_cache(maxsize=100_000)
def _read_piece(piece: str) -> tuple[tuple[str, ...], tuple[bool, ...]]:
    """Its lemmas, and whether each was written with a capital."""
    if _MAY_NEED_RESPELLING.search(piece):
        piece = piece.partition("](")[0]
        if "@" in piece[1:]:
            return (EMAIL,), (False,)
        if _LINK.search(piece):
            return (URL,), (False,)
        for spelling, plain in _RESPELLINGS.items():
            piece = spelling.sub(plain, piece)
    tokens = _TOKEN.findall(piece)
    lower_case = [token.lower() for token in tokens]
    lemmas = (word if word in _KEPT_WHOLE else ENGLISH.word_lemma(word) for word in lower_case)
    return tuple(lemmas), tuple(map(str.__ne__, tokens, lower_case))
