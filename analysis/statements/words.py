"""Cuts sentences into the tokens that patterns and the model read.

The stored lemmas will not do here. A stance turns on what they leave out: punctuation, capitals and numbers.
"""

import re
import zlib
from array import array
from collections import deque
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
_MOST_PIECES = 200_000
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


class _Pieces(dict[str, int]):
    """Numbers each distinct run of characters between white space, and reads it when it is first asked for.

    The lemmas of piece `i` are `tokens[offsets[i]:offsets[i + 1]]`, each a number in `lemmas`.
    """

    def __init__(self) -> None:
        self.lemmas: dict[str, int] = {}
        self.tokens, self.offsets, self.capitalised = array("i"), array("q", [0]), array("b")

    def __missing__(self, piece: str) -> int:
        for token in _tokens(piece):
            lower_case = token.lower()
            self.tokens.append(self.lemmas.setdefault(_lemma(lower_case), len(self.lemmas)))
            self.capitalised.append(token != lower_case)
        self.offsets.append(len(self.tokens))
        self[piece] = number = len(self)
        return number


# Taken out while it is in use, so that no two threads share one, and one that was interrupted is not used again.
_IDLE_PIECES: deque[_Pieces] = deque(maxlen=1)


def words_of(texts: Sequence[str]) -> Words:
    try:
        pieces = _IDLE_PIECES.pop()
    except IndexError:
        pieces = _Pieces()
    split = list(map(str.split, texts))
    piece_offsets = offsets_of(list(map(len, split)))
    used = np.fromiter(map(pieces.__getitem__, chain.from_iterable(split)), np.int32, piece_offsets[-1])
    known_offsets = np.array(pieces.offsets)
    lengths = known_offsets[used + 1] - known_offsets[used]
    places = ranges(known_offsets[used], lengths)
    lemmas = Lemmas(list(pieces.lemmas), np.array(pieces.tokens)[places], offsets_of(lengths)[piece_offsets])
    words = Words(lemmas.compacted(), np.array(pieces.capitalised, bool)[places])
    if len(pieces) <= _MOST_PIECES:
        _IDLE_PIECES.append(pieces)
    return words


def lemmas_of(text: str) -> tuple[str, ...]:
    return tuple(_lemma(token.lower()) for piece in text.split() for token in _tokens(piece))


def _tokens(piece: str) -> list[str]:
    if _MAY_NEED_RESPELLING.search(piece):
        piece = piece.partition("](")[0]
        if "@" in piece[1:]:
            return [EMAIL]
        if _LINK.search(piece):
            return [URL]
        for spelling, plain in _RESPELLINGS.items():
            piece = spelling.sub(plain, piece)
    return _TOKEN.findall(piece)


@lru_cache(maxsize=50_000)
def _lemma(word: str) -> str:
    return word if word in _KEPT_WHOLE else ENGLISH.word_lemma(word)
