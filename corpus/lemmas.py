"""A batch of lemmatized texts as flat arrays: what the models and classifiers read."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from policytopics.corpus.arrays import Flags, Floats, Ints, compact, offsets_of, owners_of, ranges

# Marks that stand among the lemmas. No token can be spelt like one.
END_OF_SENTENCE = "<.>"
END_OF_HEADING = "<h>"
URL, EMAIL, NUMBER = "<url>", "<email>", "<number>"
# Stands in for whatever cannot be a term of a topic. No pair of words reaches across it.
GAP = "<gap>"


@dataclass(frozen=True)
class Lemmas:
    """Text `i` is `tokens[offsets[i]:offsets[i + 1]]`, each token an index into `words`.

    A batch carries its own words, so a worker can read it without the store. A segment is its heading,
    `END_OF_HEADING`, and then its sentences, each closed by `END_OF_SENTENCE`.
    """

    words: list[str]
    tokens: Ints
    offsets: Ints

    @classmethod
    def of(cls, texts: Iterable[Sequence[str]]) -> "Lemmas":
        """Build a batch from a list of lemmas for each text."""
        numbers: dict[str, int] = {}
        tokens, lengths = [], []
        for text in texts:
            tokens += [numbers.setdefault(word, len(numbers)) for word in text]
            lengths.append(len(text))
        return cls(list(numbers), np.array(tokens, dtype=np.int32), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __iter__(self) -> Iterator[list[str]]:
        for start, end in pairwise(self.offsets):
            yield [self.words[token] for token in self.tokens[start:end].tolist()]

    @cached_property
    def rows(self) -> Ints:
        """The text that each token belongs to."""
        return owners_of(self.offsets)

    def log_lengths(self) -> Floats:
        return np.log1p(np.diff(self.offsets), dtype=np.float32)

    def flags(self, test: Callable[[str], bool]) -> Flags:
        """Return whether each token's word passes the test."""
        by_word = np.fromiter(map(test, self.words), bool, len(self.words))
        return by_word.take(self.tokens)

    def where(self, word: str) -> Flags:
        return self.flags(word.__eq__)

    def starts_of(self, run: Sequence[str]) -> Ints:
        """The positions at which these words follow one another within a text."""
        if not set(run).issubset(self.words):
            return np.zeros(0, np.int64)
        starts = np.flatnonzero(self.tokens == self.words.index(run[0]))
        text_ends = self.offsets[np.searchsorted(self.offsets, starts, side="right")]
        starts = starts[starts + len(run) <= text_ends]
        for step, word in enumerate(run[1:], 1):
            starts = starts[self.tokens[starts + step] == self.words.index(word)]
        return starts

    def merged(self, runs: Mapping[str, str]) -> "Lemmas":
        """The same texts with each run of words, given with spaces, as one word. New words are numbered last."""
        words = list(dict.fromkeys([*self.words, *runs.values()]))
        tokens, kept = self.tokens.copy(), np.ones(len(self.tokens), dtype=bool)
        for run in sorted(runs, key=len, reverse=True):
            # A row for each occurrence. Of two that overlap, the longer run has been merged already.
            places = self.starts_of(run.split())[:, None] + np.arange(len(run.split()))
            places = places[(kept[places] & (tokens[places] == self.tokens[places])).all(axis=1)]
            tokens[places[:, 0]] = words.index(runs[run])
            kept[places[:, 1:]] = False
        return Lemmas(words, tokens, self.offsets).keep(kept)

    def take(self, rows: Ints) -> "Lemmas":
        """Return some of the texts, in the given order."""
        lengths = np.diff(self.offsets)[rows]
        positions = ranges(self.offsets[rows], lengths)
        return Lemmas(self.words, self.tokens.take(positions), offsets_of(lengths))

    def keep(self, mask: Flags) -> "Lemmas":
        """The same texts with only some of their tokens."""
        kept_before = offsets_of(mask)
        return Lemmas(self.words, self.tokens.compress(mask), kept_before[self.offsets])

    def joined(self, owners: Ints, documents: int) -> "Lemmas":
        """Return one text for each document.

        `owners` gives each text's document, in order, from 0 to `documents` - 1.
        """
        first_texts = np.searchsorted(owners, np.arange(documents + 1))
        return Lemmas(self.words, self.tokens, self.offsets[first_texts])

    def compacted(self) -> "Lemmas":
        """The same texts, without the words that none of them uses."""
        used, tokens = compact(self.tokens)
        return Lemmas([self.words[index] for index in used.tolist()], tokens, self.offsets)

    def _in_heading(self) -> Flags:
        marks = np.flatnonzero(self.where(END_OF_HEADING))
        texts = np.searchsorted(self.offsets, marks, side="right") - 1
        inside = np.zeros(len(self.tokens), bool)
        inside[ranges(self.offsets[texts], marks + 1 - self.offsets[texts])] = True
        return inside

    def headings(self) -> "Lemmas":
        return self.keep(self._in_heading())

    def bodies(self) -> "Lemmas":
        return self.keep(~self._in_heading())

    def sentences(self) -> tuple["Lemmas", Ints]:
        """The sentences of the bodies, and the text that each comes from."""
        bodies = self.bodies()
        ends = np.flatnonzero(bodies.where(END_OF_SENTENCE))
        offsets = np.concatenate(([0], ends + 1))
        return Lemmas(self.words, bodies.tokens, offsets), bodies.rows[ends]

    def count_by_document(self, owners: Ints, documents: int) -> "WordCounts":
        """Count the words of whole documents. `owners` gives each text's document, from 0 to `documents` - 1."""
        # A document and a word make one number, so that one sort groups the tokens by both.
        width = max(1, len(self.words))
        token_owners = np.repeat(owners.astype(np.int64), np.diff(self.offsets))
        keys, counts = np.unique(token_owners * width + self.tokens, return_counts=True)
        offsets = np.searchsorted(keys, np.arange(documents + 1) * width)
        return WordCounts(Lemmas(self.words, keys % width, offsets), counts)


class WordCounts(NamedTuple):
    """The distinct lemmas of some documents and, token for token, how often each occurs."""

    distinct: Lemmas
    uses: Ints


class SegmentSample(NamedTuple):
    """The terms of some segments' `bodies` and of their `headings`, and a number for each one's site."""

    bodies: Lemmas
    headings: Lemmas
    sites: Ints
