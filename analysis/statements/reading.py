"""`Reading`: a batch of segments as sentences and tokens, with the signal words marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, Self

import numpy as np

from policytopics.analysis.statements.patterns import Matcher
from policytopics.analysis.statements.sentences import PlacedSentence, sentences_of
from policytopics.analysis.statements.words import CELL_MARK, Words, lemmas_of, words_of
from policytopics.corpus.arrays import Flags, Ints, offsets_of
from policytopics.corpus.document import Segment
from policytopics.corpus.wordlists import wordlist


class Signals(NamedTuple):
    """The `kinds` of the signal words, in order. `before[i]` counts those that stand before token `i`."""

    kinds: Ints
    before: Ints


@cache
def signal_kinds() -> dict[str, int]:
    """A number for each kind of data/signals.toml, from 1. Those of `[scope]` come first."""
    tables = wordlist("analysis.statements", "signals")
    return {kind: number for number, kind in enumerate(tables["scope"] | tables["other"], 1)}


@cache
def _kind_by_lemma() -> dict[str, int]:
    tables = wordlist("analysis.statements", "signals")
    listed = (tables["scope"] | tables["other"]).items()
    return {lemma: signal_kinds()[kind] for kind, words in listed for lemma in (*words.split(), *lemmas_of(words))}


def has_signal(text: str, kind: str) -> bool:
    return signal_kinds()[kind] in map(_kind_by_lemma().get, lemmas_of(text))


@dataclass(frozen=True)
class Reading:
    """`words` has a text for each sentence, then one for each segment's heading, and last an empty one.

    So the index -1, which a sentence has where it has no introduction, stands for a text without words.
    """

    segments: Sequence[Segment]
    sentences: list[PlacedSentence]
    words: Words

    @classmethod
    def of(cls, segments: Sequence[Segment]) -> Self:
        sentences = sentences_of(segments)
        texts = [*(one.text for one in sentences), *(one.heading for one in segments), ""]
        return cls(segments, sentences, words_of(texts))

    @cached_property
    def matcher(self) -> Matcher:
        """It sees the sentences alone. A heading is a name, and states nothing."""
        lemmas = self.words.lemmas
        return Matcher(lemmas.take(np.arange(len(self.sentences))))

    def bounds(self, texts: Ints) -> tuple[Ints, Ints]:
        """The first token of each text, and the one after its last."""
        offsets = self.words.lemmas.offsets
        return offsets[:-1][texts], offsets[1:][texts]

    @cached_property
    def headings(self) -> Ints:
        """For each sentence, the text that is its heading. The next three are alike."""
        return len(self.sentences) + np.array([one.segment for one in self.sentences], np.int64)

    @cached_property
    def introductions(self) -> Ints:
        return np.array([one.introduction for one in self.sentences], np.int64)

    @cached_property
    def previous(self) -> Ints:
        return np.array([one.previous for one in self.sentences], np.int64)

    @cached_property
    def following(self) -> Ints:
        has_following = np.append(self.previous[1:] >= 0, False)[: len(self.sentences)]
        return np.where(has_following, np.arange(len(self.sentences)) + 1, -1)

    @cached_property
    def cells_before(self) -> Ints:
        """Entry `i` counts the breaks between cells before token `i`."""
        return offsets_of(self.words.lemmas.where(CELL_MARK))

    @cached_property
    def kinds(self) -> Ints:
        """Each token's kind of signal, or 0."""
        lemmas, known = self.words.lemmas, _kind_by_lemma()
        return np.array([known.get(word, 0) for word in lemmas.words], np.uint32)[lemmas.tokens]

    @cached_property
    def signals(self) -> Signals:
        return self._signals(self.kinds > 0)

    @cached_property
    def scope_signals(self) -> Signals:
        return self._signals(
            (self.kinds > 0) & (self.kinds <= len(wordlist("analysis.statements", "signals")["scope"]))
        )

    def has(self, kind: str, starts: Ints, ends: Ints) -> Flags:
        """Whether each run of tokens has a signal of this kind."""
        before = offsets_of(self.kinds == signal_kinds()[kind])
        found: Flags = before[ends] > before[starts]
        return found

    def _signals(self, is_signal: Flags) -> Signals:
        """Several of one kind in a row, as in "sell, rent or trade", count once."""
        places = np.flatnonzero(is_signal)
        kinds, texts = self.kinds[places], self.words.lemmas.rows[places]
        is_repeat = (np.diff(kinds, prepend=0) == 0) & (np.diff(texts, prepend=-1) == 0)
        counted = is_signal.copy()
        counted[places[is_repeat]] = False
        # One more at the end, so that the array is never empty.
        return Signals(np.append(kinds[~is_repeat], np.uint32(0)), offsets_of(counted))
