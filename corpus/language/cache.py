"""The cache in front of a language's lookup pipeline.

A piece is a run of characters between white space. The lookup pipeline says the same of a piece wherever it stands,
so each distinct piece goes through spaCy once, and texts are put together from the remembered results with NumPy.
"""

import threading
import zlib
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

import numpy as np

from policytopics.corpus.arrays import Ints, offsets_of
from policytopics.corpus.language.rules import rules_of
from policytopics.corpus.lemmas import END_OF_HEADING, END_OF_SENTENCE, Lemmas

# Control characters never survive extraction, so they can stand for the marks.
LINE_BREAK, HEADING_BREAK = "\x01", "\x02"
_MOST_PIECES = 200_000
_PIECES_PER_DOC = 2000


class Assembled(NamedTuple):
    """Texts as their lemmas, and as the numbers of their pieces, laid end to end."""

    lemmas: Lemmas
    pieces: Ints
    piece_offsets: Ints


class _Numbering(dict[str, int]):
    """Gives each string the next number when it is first asked for, and keeps the strings in that order."""

    def __init__(self) -> None:
        self.strings: list[str] = []

    def add(self, string: str) -> int:
        self[string] = number = len(self.strings)
        self.strings.append(string)
        return number

    __missing__ = add


class PieceCache:
    """The lemmas of piece `i` are `_tokens[_offsets[i]:_offsets[i + 1]]`, each an index into `_words`."""

    def __init__(self, code: str) -> None:
        from policytopics.corpus.language import components, pipeline

        self._nlp = pipeline.lookup_pipeline(code)
        self._dictionary = frozenset(components.lookup_table(code).values()) | rules_of(code).stop_words
        self.pieces, self._words = _Numbering(), _Numbering()
        self._tokens, self._offsets, self._everyday = array("i"), array("q", [0]), array("I")
        for piece, mark in ((LINE_BREAK, END_OF_SENTENCE), (HEADING_BREAK, END_OF_HEADING)):
            self.pieces.add(piece)
            self._remember(piece, [mark])

    def assemble(self, texts: Sequence[str]) -> Assembled:
        """Each text's lemmas, with a mark at the end of each sentence, of each line and of the text."""
        split = [f"{text}\n".replace("\n", f" {LINE_BREAK} ").split() for text in texts]
        piece_offsets = offsets_of([len(pieces) for pieces in split])
        pieces = np.fromiter(map(self.pieces.__getitem__, chain.from_iterable(split)), np.int32, piece_offsets[-1])
        self._read_new_pieces()
        by_piece = Lemmas(self._words.strings, np.array(self._tokens), np.array(self._offsets)).take(pieces)
        lemmas = Lemmas(by_piece.words, by_piece.tokens, by_piece.offsets[piece_offsets])
        return Assembled(lemmas.compacted(), pieces, piece_offsets)

    def end_sentences(self, pieces: Sequence[str]) -> list[bool]:
        """Whether a sentence ends with each of the pieces."""
        numbers = [self.pieces[piece] for piece in pieces]
        self._read_new_pieces()
        mark = self._words[END_OF_SENTENCE]
        return [mark in self._tokens[self._offsets[number] : self._offsets[number + 1]] for number in numbers]

    def everyday_hashes(self, pieces: Ints) -> Ints:
        """A hash for each piece that is an everyday lower-case word, and 0 for a name, a number or an address."""
        return np.array(self._everyday)[pieces]

    def _read_new_pieces(self) -> None:
        while new := self.pieces.strings[len(self._everyday) : len(self._everyday) + _PIECES_PER_DOC]:
            for piece, lemmas in zip(new, self._through_pipeline(new), strict=True):
                self._remember(piece, lemmas)

    def _through_pipeline(self, pieces: Sequence[str]) -> Iterator[list[str]]:
        # The sentencizer ends a sentence only where another starts, so one more word follows the last piece.
        doc = self._nlp(" ".join([*pieces, "end"]))
        lemmas: list[str] = []
        for token in doc:
            lemmas += token.lemma_.split()
            if token.whitespace_:
                yield [*lemmas, END_OF_SENTENCE] if token.nbor().is_sent_start else lemmas
                lemmas = []

    def _remember(self, piece: str, lemmas: Sequence[str]) -> None:
        self._tokens.extend(map(self._words.__getitem__, lemmas))
        self._offsets.append(len(self._tokens))
        is_everyday = lemmas and piece.islower() and lemmas[0] in self._dictionary
        self._everyday.append(zlib.crc32(lemmas[0].encode()) if is_everyday else 0)


_CACHES: dict[str, PieceCache] = {}
_LOCK = threading.Lock()


@contextmanager
def piece_cache(code: str) -> Iterator[PieceCache]:
    """The language's cache, for one thread at a time. One that is interrupted while it grows is not kept."""
    with _LOCK:
        cache = _CACHES.pop(code, None) or PieceCache(code)
        yield cache
        # spaCy's own store of strings grows with the cache, so both start afresh together.
        if len(cache.pieces) <= _MOST_PIECES:
            _CACHES[code] = cache
