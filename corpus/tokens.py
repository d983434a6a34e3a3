"""A batch of tokenized segments as flat arrays: what is stored of a segment, and what every analysis reads."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, count
from operator import not_
from typing import Self

import numpy as np

from policytopics.corpus.arrays import Flags, Ints, compact, offsets_of, owners_of, ranges
from policytopics.corpus.lemmas import END_OF_HEADING, END_OF_SENTENCE, Lemmas

# A token's text and its lemma. The text begins with a space if any white space stands before the token.
Form = tuple[str, str]
# Marks have no text. `BREAK` ends a run without a word, such as a bullet or the bar between two cells.
MARKS = SENTENCE_END, HEADING_END, BREAK = ("", END_OF_SENTENCE), ("", END_OF_HEADING), ("", "")
_WORD, _SIGN = len(MARKS), len(MARKS) + 1
_DASHES = ("-", "‑", "–", "—")


@dataclass(frozen=True)
class Tokens:
    """Segment `i` is `numbers[offsets[i]:offsets[i + 1]]`, each number an index into `texts` and `lemmas`.

    A segment is its heading, `HEADING_END`, and then its sentences, each closed by `SENTENCE_END`. No character is
    left out, so the lengths of the texts give each token's offset. Punctuation has an empty lemma. A token with
    several lemmas, such as "and/or", is followed by one without a text for each further lemma.
    """

    texts: list[str]
    lemmas: list[str]
    numbers: Ints
    offsets: Ints

    @classmethod
    def of(cls, segments: Iterable[Sequence[Form]]) -> Self:
        """Build a batch from a list of forms for each segment."""
        known: dict[Form, int] = {}
        numbers, lengths = [], []
        for forms in segments:
            numbers += [known.setdefault(form, len(known)) for form in forms]
            lengths.append(len(forms))
        texts, lemmas = [text for text, _ in known], [lemma for _, lemma in known]
        return cls(texts, lemmas, np.array(numbers, np.int32), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __add__(self, other: Self) -> Self:
        numbers = np.concatenate([self.numbers, other.numbers + len(self.texts)])
        offsets = np.concatenate([self.offsets, other.offsets[1:] + self.offsets[-1]])
        return type(self)(self.texts + other.texts, self.lemmas + other.lemmas, numbers, offsets)

    def take(self, rows: Ints) -> Self:
        """Return some of the segments, in the given order."""
        lengths = np.diff(self.offsets)[rows]
        places = ranges(self.offsets[rows], lengths)
        return replace(self, numbers=self.numbers.take(places), offsets=offsets_of(lengths))

    def keep(self, mask: Flags) -> Self:
        """Return the same segments with only some of their tokens."""
        return replace(self, numbers=self.numbers.compress(mask), offsets=offsets_of(mask)[self.offsets])

    def compacted(self) -> Self:
        """Return the same segments, without the forms that none of them uses."""
        used, numbers = compact(self.numbers)
        indices = used.tolist()
        return type(self)([self.texts[i] for i in indices], [self.lemmas[i] for i in indices], numbers, self.offsets)

    def text_flags(self, test: Callable[[str], object]) -> Flags:
        """Return whether each token's text passes the test."""
        return np.fromiter(map(test, self.texts), bool, len(self.texts)).take(self.numbers)

    def lemma_flags(self, test: Callable[[str], object]) -> Flags:
        """Return whether each token's lemma passes the test."""
        return np.fromiter(map(test, self.lemmas), bool, len(self.lemmas)).take(self.numbers)

    def as_lemmas(self) -> Lemmas:
        """Return the lemmas alone, with the marks that end the heading and the sentences."""
        known = {"": 0}
        by_form = np.array([known.setdefault(lemma, len(known)) for lemma in self.lemmas], np.int32)
        lemmas = Lemmas(list(known), by_form.take(self.numbers), self.offsets)
        return lemmas.keep(lemmas.tokens > 0).compacted()

    @cached_property
    def rows(self) -> Ints:
        """The segment that each token belongs to."""
        return owners_of(self.offsets)

    @cached_property
    def _kinds(self) -> Ints:
        """Each token's index in `MARKS`, or else `_WORD` or `_SIGN`."""
        by_form = np.where(np.fromiter(map(bool, self.lemmas), bool, len(self.lemmas)), _WORD, _SIGN).astype(np.int8)
        for form in compress(count(), map(not_, self.texts)):
            if (mark := ("", self.lemmas[form])) in MARKS:
                by_form[form] = MARKS.index(mark)
        return by_form.take(self.numbers)

    @cached_property
    def is_mark(self) -> Flags:
        return self._kinds < len(MARKS)

    @cached_property
    def is_word(self) -> Flags:
        is_word: Flags = self._kinds == _WORD
        return is_word

    @cached_property
    def has_capital(self) -> Flags:
        return self.text_flags(lambda text: text != text.lower())

    @cached_property
    def ends_sentence(self) -> Flags:
        ends: Flags = self._kinds == MARKS.index(SENTENCE_END)
        return ends

    @cached_property
    def heading_ends(self) -> Ints:
        """The place of each segment's `HEADING_END`."""
        return np.flatnonzero(self._kinds == MARKS.index(HEADING_END))

    @cached_property
    def in_body(self) -> Flags:
        edges = np.column_stack([self.offsets[:-1], self.heading_ends + 1]).ravel()
        return np.repeat(np.tile([False, True], len(self)), np.diff(edges, append=len(self.numbers)))

    @cached_property
    def _characters_before(self) -> Ints:
        return offsets_of(np.fromiter(map(len, self.texts), np.int32, len(self.texts)).take(self.numbers))

    def character_spans(self, first: Ints, last: Ints) -> tuple[Ints, Ints]:
        """Return the offsets, in its heading or its body, of each run of tokens from `first` up to `last`."""
        rows = self.rows[first]
        origins = np.where(first > self.heading_ends[rows], self.heading_ends[rows], self.offsets[rows])
        # The first token has a space too, which the text lacks.
        zeros = self._characters_before[origins] + 1
        has_space = np.array([self.texts[number][:1] == " " for number in self.numbers[first].tolist()], bool)
        return self._characters_before[first] + has_space - zeros, self._characters_before[last] - zeros

    def places_at(self, rows: Ints, characters: Ints) -> Ints:
        """Return the first token that ends after each of these offsets in a segment's body, or else its last mark."""
        wanted = self._characters_before[self.heading_ends[rows]] + 1 + characters
        places = np.searchsorted(self._characters_before[1:], wanted, side="right")
        return np.minimum(places, self.offsets[rows + 1] - 1)

    def ended_before(self, places: Ints) -> Self:
        """Return the segments with sentences also ending before these places, and with no sentence that lacks words."""
        places, added = np.unique(places), len(self.texts)
        numbers = np.insert(self.numbers, places, added)
        offsets = self.offsets + np.searchsorted(places, self.offsets)
        tokens = type(self)([*self.texts, "", ""], [*self.lemmas, SENTENCE_END[1], BREAK[1]], numbers, offsets)
        marks = np.flatnonzero(tokens.is_mark)
        is_end = tokens.ends_sentence[marks]
        lacks_words = np.diff(offsets_of(tokens.is_word)[marks], prepend=0) == 0
        numbers[marks[is_end & lacks_words]] = added + 1
        kept = np.ones(len(numbers), bool)
        kept[marks[is_end & (np.diff(marks, prepend=-1) == 1)]] = False
        return tokens.keep(kept)

    def merged(self, compounds: Mapping[str, str]) -> Self:
        """Return the segments with one token for each pair of lemmas that is a compound, as "opt out" is."""
        firsts = np.flatnonzero(self.lemma_flags({pair.split()[0] for pair in compounds}.__contains__))
        # A segment ends with a mark, so a word or a dash always has a token after it.
        seconds = (
            firsts
            + 1
            + np.array([self.texts[form].strip() in _DASHES for form in self.numbers[firsts + 1].tolist()], bool)
        )
        texts, lemmas, numbers = list(self.texts), list(self.lemmas), self.numbers.copy()
        kept = np.ones(len(numbers), bool)
        for first, second in zip(firsts.tolist(), seconds.tolist(), strict=True):
            parts = self.numbers[first : second + 1].tolist()
            if kept[first] and (compound := compounds.get(f"{lemmas[parts[0]]} {lemmas[parts[-1]]}")):
                numbers[first], kept[first + 1 : second + 1] = len(texts), False
                texts.append("".join(texts[part] for part in parts))
                lemmas.append(compound)
        return type(self)(texts, lemmas, numbers, self.offsets).keep(kept)
