"""The cache in front of a language's lookup pipeline.

A chunk is a run of characters between white space. The lookup pipeline says the same of a chunk wherever it stands,
so each distinct chunk goes through spaCy once, and texts are put together from the remembered results with NumPy.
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
_MOST_CHUNKS = 200_000
_CHUNKS_PER_DOC = 2000


class Assembled(NamedTuple):
    """Texts as their lemmas, and as the numbers of their chunks, laid end to end."""

    lemmas: Lemmas
    chunks: Ints
    chunk_offsets: Ints


class _Numbering(dict[str, int]):
    """Gives each string the next number when it is first asked for, and keeps the strings in that order."""

    def __init__(self) -> None:
        self.strings: list[str] = []

    def __missing__(self, string: str) -> int:
        self[string] = number = len(self.strings)
        self.strings.append(string)
        return number


class ChunkCache:
    """The lemmas of chunk `i` are `_tokens[_offsets[i]:_offsets[i + 1]]`, each an index into `_words`."""

    def __init__(self, code: str) -> None:
        from policytopics.corpus.language import components, pipeline

        self._nlp = pipeline.lookup_pipeline(code)
        self._dictionary = frozenset(components.lookup_table(code).values()) | rules_of(code).stop_words
        self.chunks, self._words = _Numbering(), _Numbering()
        self._tokens, self._offsets, self._everyday = array("i"), array("q", [0]), array("I")
        for chunk, mark in ((LINE_BREAK, END_OF_SENTENCE), (HEADING_BREAK, END_OF_HEADING)):
            self.chunks[chunk]
            self._remember(chunk, [mark])

    def assemble(self, texts: Sequence[str]) -> Assembled:
        """Each text's lemmas, with a mark at the end of each sentence, of each line and of the text."""
        split = [f"{text}\n".replace("\n", f" {LINE_BREAK} ").split() for text in texts]
        chunk_offsets = offsets_of([len(chunks) for chunks in split])
        chunks = np.fromiter(map(self.chunks.__getitem__, chain.from_iterable(split)), np.int32, chunk_offsets[-1])
        self._read_new_chunks()
        by_chunk = Lemmas(self._words.strings, np.array(self._tokens), np.array(self._offsets)).take(chunks)
        lemmas = Lemmas(by_chunk.words, by_chunk.tokens, by_chunk.offsets[chunk_offsets])
        return Assembled(lemmas.compacted(), chunks, chunk_offsets)

    def end_sentences(self, chunks: Sequence[str]) -> list[bool]:
        """Whether a sentence ends with each of the chunks."""
        numbers = [self.chunks[chunk] for chunk in chunks]
        self._read_new_chunks()
        mark = self._words[END_OF_SENTENCE]
        return [mark in self._tokens[self._offsets[number] : self._offsets[number + 1]] for number in numbers]

    def everyday_hashes(self, chunks: Ints) -> Ints:
        """A hash for each chunk that is an everyday lower-case word, and 0 for a name, a number or an address."""
        return np.array(self._everyday)[chunks]

    def _read_new_chunks(self) -> None:
        while new := self.chunks.strings[len(self._everyday) : len(self._everyday) + _CHUNKS_PER_DOC]:
            for chunk, lemmas in zip(new, self._through_pipeline(new), strict=True):
                self._remember(chunk, lemmas)

    def _through_pipeline(self, chunks: Sequence[str]) -> Iterator[list[str]]:
        # The sentencizer ends a sentence only where another starts, so one more word follows the last chunk.
        doc = self._nlp(" ".join([*chunks, "end"]))
        lemmas: list[str] = []
        for token in doc:
            lemmas += token.lemma_.split()
            if token.whitespace_:
                yield [*lemmas, END_OF_SENTENCE] if token.nbor().is_sent_start else lemmas
                lemmas = []

    def _remember(self, chunk: str, lemmas: Sequence[str]) -> None:
        self._tokens.extend(map(self._words.__getitem__, lemmas))
        self._offsets.append(len(self._tokens))
        is_everyday = lemmas and chunk.islower() and lemmas[0] in self._dictionary
        self._everyday.append(zlib.crc32(lemmas[0].encode()) if is_everyday else 0)


_CACHES: dict[str, ChunkCache] = {}
_LOCK = threading.Lock()


@contextmanager
def chunk_cache(code: str) -> Iterator[ChunkCache]:
    """The language's cache, for one thread at a time. One that is interrupted while it grows is not kept."""
    with _LOCK:
        cache = _CACHES.pop(code, None) or ChunkCache(code)
        yield cache
        # spaCy's own store of strings grows with the cache, so both start afresh together.
        if len(cache.chunks) <= _MOST_CHUNKS:
            _CACHES[code] = cache
