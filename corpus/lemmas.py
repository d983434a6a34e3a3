"""A batch of lemmatized texts as flat arrays: what the models and classifiers read."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from policytopics.corpus.arrays import Flags, Floats, Ints, offsets_of, ranges

# Marks that stand among the lemmas. No token can be spelt like one.
END_OF_SENTENCE = "<.>"
END_OF_HEADING = "<h>"


@dataclass(frozen=True)
class Lemmas:
    """Text `i` is `tokens[offsets[i]:offsets[i + 1]]`, each token an index into `words`.

    A batch carries its own words, so a worker can read it without the store. A segment is its heading,
    `END_OF_HEADING`, and then its sentences, each closed by `END_OF_SENTENCE`.
    """

    words: list[str]
    tokens: Ints
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[str]]:
        for start, end in zip(self.offsets[:-1], self.offsets[1:], strict=True):
            yield [self.words[token] for token in self.tokens[start:end].tolist()]

    @cached_property
    def rows(self) -> Ints:
        """The text that each token belongs to."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def log_lengths(self) -> Floats:
        return np.log1p(np.diff(self.offsets), dtype=np.float32)

    def where(self, word: str) -> Flags:
        if word not in self.words:
            return np.zeros(len(self.tokens), dtype=bool)
        found: Flags = self.tokens == self.words.index(word)
        return found

    def take(self, rows: Ints) -> "Lemmas":
        lengths = np.diff(self.offsets)[rows]
        return Lemmas(self.words, self.tokens[ranges(self.offsets[rows], lengths)], offsets_of(lengths))

    def keep(self, mask: Flags) -> "Lemmas":
        """The same texts with only some of their tokens."""
        return Lemmas(self.words, self.tokens[mask], offsets_of(mask)[self.offsets])

    def _in_heading(self) -> Flags:
        last = np.full(len(self), -1)
        marks = np.flatnonzero(self.where(END_OF_HEADING))
        last[self.rows[marks]] = marks
        inside: Flags = np.arange(len(self.tokens)) <= last[self.rows]
        return inside

    def headings(self) -> "Lemmas":
        return self.keep(self._in_heading())

    def bodies(self) -> "Lemmas":
        return self.keep(~self._in_heading())

    def sentences(self) -> tuple["Lemmas", Ints]:
        """The sentences of the bodies, and the text that each comes from."""
        bodies = self.bodies()
        ends = np.flatnonzero(bodies.where(END_OF_SENTENCE))
        return Lemmas(self.words, bodies.tokens, np.concatenate(([0], ends + 1))), bodies.rows[ends]

    def count_by_document(self, owners: Ints, prose: Flags, documents: int) -> tuple["Lemmas", Ints]:
        """The distinct lemmas of each document's prose segments, and how often each occurs."""
        width = max(1, len(self.words))
        keys = (owners.astype(np.int64)[self.rows] * width + self.tokens)[prose[self.rows]]
        keys, counts = np.unique(keys, return_counts=True)
        offsets = np.searchsorted(keys, np.arange(documents + 1) * width)
        return Lemmas(self.words, keys % width, offsets), counts
