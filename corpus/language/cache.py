"""The cache in front of a language's lookup pipeline.

A piece is a run of characters between spaces. The lookup pipeline says the same of a piece wherever it stands, so
each distinct piece goes through spaCy once, and segments are put together from the remembered tokens with NumPy.
"""

import threading
from array import array
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from policytopics.corpus.arrays import offsets_of, ranges
from policytopics.corpus.document import Segment
from policytopics.corpus.tokens import HEADING_END, SENTENCE_END, Form, Tokens

# No text has a piece that is a space, so that one can stand for the end of a heading.
_LINE_BREAK, _HEADING_BREAK = "\n", " "
_MOST_PIECES = 300_000
_PIECES_PER_DOC = 2000


class _Pieces(dict[str, int]):
    """Gives each piece the next number when it is first asked for, and lists those that are `unread`."""

    def __init__(self) -> None:
        self.unread: list[str] = []

    def __missing__(self, piece: str) -> int:
        self[piece] = number = len(self)
        self.unread.append(piece)
        return number


class _PieceCache:
    """The tokens of piece `i` are `numbers[offsets[i]:offsets[i + 1]]`, each an index into `texts` and `lemmas`."""

    def __init__(self, code: str) -> None:
        from policytopics.corpus.language.pipeline import lookup_pipeline

        self.nlp = lookup_pipeline(code)
        self.pieces, self.forms = _Pieces(), dict[Form, int]()
        self.texts, self.lemmas = list[str](), list[str]()
        self.numbers, self.offsets = array("i"), array("q", [0])
        for piece, mark in ((_LINE_BREAK, SENTENCE_END), (_HEADING_BREAK, HEADING_END)):
            self.pieces[piece] = len(self.pieces)
            self._remember([mark])

    def assemble(self, segments: Sequence[Segment]) -> Tokens:
        split = [[*_split(segment.heading), _HEADING_BREAK, *_split(segment.text), _LINE_BREAK] for segment in segments]
        piece_offsets = offsets_of(list(map(len, split)))
        pieces = np.fromiter(map(self.pieces.__getitem__, chain.from_iterable(split)), np.int32, piece_offsets[-1])
        self._read_new_pieces()
        # An array cannot grow while it is viewed. So no view gets a name, which a profiler such as Dask's would keep.
        starts = np.frombuffer(self.offsets, np.int64).take(pieces)
        lengths = np.frombuffer(self.offsets, np.int64).take(pieces + 1) - starts
        numbers = np.frombuffer(self.numbers, np.int32).take(ranges(starts, lengths))
        return Tokens(self.texts, self.lemmas, numbers, offsets_of(lengths)[piece_offsets]).compacted()

    def _read_new_pieces(self) -> None:
        from policytopics.corpus.language.pipeline import forms_by_piece

        unread, self.pieces.unread = self.pieces.unread, []
        for start in range(0, len(unread), _PIECES_PER_DOC):
            # The sentencizer ends a sentence only where another starts, so one more word follows the last piece.
            text = " ".join([*unread[start : start + _PIECES_PER_DOC], "end"])
            for forms in forms_by_piece(text, self.nlp(text))[:-1]:
                self._remember(forms)

    def _remember(self, forms: Iterable[Form]) -> None:
        for form in forms:
            number = self.forms.setdefault(form, len(self.forms))
            if number == len(self.texts):
                self.texts.append(form[0])
                self.lemmas.append(form[1])
            self.numbers.append(number)
        self.offsets.append(len(self.numbers))


def _split(text: str) -> list[str]:
    return text.replace("\n", f" {_LINE_BREAK} ").split(" ") if text else []


_CACHES: dict[str, _PieceCache] = {}
_LOCK = threading.Lock()


def cached_tokens(code: str, segments: Sequence[Segment]) -> Tokens:
    """Return what the language's lookup pipeline makes of the segments, with a sentence's end at each line's."""
    with _LOCK:
        # A cache that is interrupted while it grows is not put back.
        cache = _CACHES.pop(code, None) or _PieceCache(code)
        tokens = cache.assemble(segments)
        # spaCy's own store of strings grows with the cache, so both start afresh together.
        if len(cache.pieces) <= _MOST_PIECES:
            _CACHES[code] = cache
        return tokens
