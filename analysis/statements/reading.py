"""`Reading`: a batch of sentences as the words that the practice model reads, with the signal words marked."""

import zlib
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import NamedTuple, Self

import numpy as np

from policytopics.corpus.arrays import Flags, Ints, offsets_of, owners_of
from policytopics.corpus.blocks import Block
from policytopics.corpus.document import Segment
from policytopics.corpus.language import ENGLISH, Matcher, Sentences, Words, pattern_words
from policytopics.corpus.tokens import Tokens
from policytopics.corpus.wordlists import wordlist


class Signals(NamedTuple):
    """The `kinds` of the signal words, in order. `before[i]` counts those that stand before token `i`."""

    kinds: Ints
    before: Ints


@cache
def signal_kinds() -> dict[str, int]:
    """Return a number for each kind of data/signals.toml, from 1. Those of `[scope]` come first."""
    tables = wordlist("analysis.statements", "signals")
    return {kind: number for number, kind in enumerate(tables["scope"] | tables["other"], 1)}


@cache
def _kind_by_lemma() -> dict[str, int]:
    tables = wordlist("analysis.statements", "signals")
    listed = ((kind, word) for kind, words in (tables["scope"] | tables["other"]).items() for word in words.split())
    return {lemma: signal_kinds()[kind] for kind, word in listed for lemma in (word, *pattern_words(word))}


def _lead(block: Block | None) -> tuple[str, ...]:
    """Return the lines that lead up to a block: the introductions of its lists, and its column's name."""
    if block is None:
        return ()
    return (*block.introductions, block.cell.column_name) if block.cell else block.introductions


def _last_sentences(sentences: Sentences, lines: list[tuple[int, str]]) -> tuple[Tokens, Ints, Ints]:
    """Return the tokens of the sentence that ends each line. A line comes with the segment in which it is needed.

    Most stand in that segment. Those from a heading or an earlier segment are read, and added to the tokens.
    """
    own = sentences.take(np.flatnonzero(np.isin(sentences.owners, [owner for owner, _ in lines])))
    found = own.ending(lines, own.owners)
    carried = np.flatnonzero(found < 0)
    read = ENGLISH.read([Segment("", lines[index][1]) for index in carried.tolist()])
    # Of a line's sentences, the last is written last. A line without words stays at -1, which is an empty run.
    found[carried[read.owners]] = len(own) + np.arange(len(read))
    shift = len(sentences.tokens.numbers)
    first, last = (
        np.concatenate([*ends, [0]]) for ends in ((own.first, read.first + shift), (own.last, read.last + shift))
    )
    return sentences.tokens + read.tokens, first[found], last[found]


@dataclass(frozen=True)
class Reading:
    """The model reads `units`, which are the `sentences` with each table's row as one.

    `words` has a text for each unit, then one for each segment's heading, then one for each segment's leads, and last
    an empty one, for which the index -1 stands. `leads` has the text that leads up to each sentence.
    """

    sentences: Sentences
    units: Sentences
    words: Words
    capitalised: Flags
    leads: Ints

    @classmethod
    def of(cls, sentences: Sentences) -> Self:
        units = sentences.with_whole_rows()
        leads: dict[tuple[int, tuple[str, ...]], int] = {}
        placed = zip(sentences.owners.tolist(), map(_lead, sentences.blocks), strict=True)
        lead_numbers = np.array([leads.setdefault(key, len(leads)) if key[1] else -1 for key in placed], np.int64)
        lines = [(owner, line) for owner, lead in leads for line in lead]
        tokens, line_first, line_last = _last_sentences(sentences, lines)
        first = np.concatenate([units.first, sentences.tokens.offsets[:-1], line_first])
        last = np.concatenate([units.last, sentences.tokens.heading_ends, line_last])
        own_texts = len(units) + len(sentences.segments)
        owners = owners_of(offsets_of([1] * own_texts + [len(lead) for _, lead in leads]))
        words = Words.of(tokens, first, last)
        words = replace(words, lemmas=words.lemmas.joined(owners, own_texts + len(leads) + 1))
        capitalised = words.capitalised(tokens)
        return cls(sentences, units, words, capitalised, np.where(lead_numbers < 0, -1, own_texts + lead_numbers))

    @cached_property
    def matcher(self) -> Matcher:
        """The matcher, which sees the units alone. A heading is a name, and states nothing."""
        return Matcher(replace(self.words, lemmas=self.words.lemmas.take(np.arange(len(self.units)))))

    @cached_property
    def hashes(self) -> Ints:
        """For each word, a number that is the same for its lemma in every batch."""
        lemmas = self.words.lemmas
        return np.array([zlib.crc32(word.encode()) for word in lemmas.words], np.uint32).take(lemmas.tokens)

    def bounds(self, texts: Ints) -> tuple[Ints, Ints]:
        """Return the first word of each text, and the one after its last."""
        offsets = self.words.lemmas.offsets
        return offsets[:-1][texts], offsets[1:][texts]

    def sentences_at(self, positions: Ints) -> Ints:
        """Return the sentence that has each of these words of the units."""
        return self.sentences.containing(self.words.places[positions])

    def lead_bounds(self, positions: Ints) -> tuple[Ints, Ints]:
        """Return the bounds of what leads up to each of these words of the units."""
        return self.bounds(self.leads[self.sentences_at(positions)])

    @cached_property
    def headings(self) -> Ints:
        """The text that is each unit's heading."""
        return len(self.units) + self.units.owners

    @cached_property
    def following(self) -> Ints:
        """The unit after each one in its segment, or -1."""
        return np.where(np.diff(self.units.owners, append=-1) == 0, np.arange(len(self.units)) + 1, -1)

    @cached_property
    def kinds(self) -> Ints:
        """Each token's kind of signal, or 0."""
        lemmas, known = self.words.lemmas, _kind_by_lemma()
        return np.array([known.get(word, 0) for word in lemmas.words], np.uint32).take(lemmas.tokens)

    @cached_property
    def signals(self) -> Signals:
        return self._signals(self.kinds > 0)

    @cached_property
    def scope_signals(self) -> Signals:
        return self._signals(
            (self.kinds > 0) & (self.kinds <= len(wordlist("analysis.statements", "signals")["scope"]))
        )

    def has(self, kind: str, starts: Ints, ends: Ints) -> Flags:
        """Return whether each run of words has a signal of this kind."""
        before = offsets_of(self.kinds == signal_kinds()[kind])
        found: Flags = before[ends] > before[starts]
        return found

    def _signals(self, is_signal: Flags) -> Signals:
        """Collect the signal words. Several of one kind in a row, as in "sell, rent or trade", count once."""
        places = np.flatnonzero(is_signal)
        kinds, texts = self.kinds[places], self.words.lemmas.rows[places]
        is_repeat = (np.diff(kinds, prepend=0) == 0) & (np.diff(texts, prepend=-1) == 0)
        counted = is_signal.copy()
        counted[places[is_repeat]] = False
        # One more at the end, so that the array is never empty.
        return Signals(np.append(kinds[~is_repeat], np.uint32(0)), offsets_of(counted))
