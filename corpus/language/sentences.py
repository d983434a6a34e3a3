"""`Sentence`, and the batch of them that every analysis reads."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, Self

import numpy as np

from policytopics.corpus.arrays import Flags, Ints, offsets_of
from policytopics.corpus.blocks import Block
from policytopics.corpus.document import Segment
from policytopics.corpus.tokens import Form, Tokens

# A table's row of up to this many characters is quoted and compared as a whole.
SHORT_ROW = 400


class Sentence(NamedTuple):
    """A sentence with all that is needed to read it.

    Its `text` stands at `start` in the `segment`th segment of its batch. Its `block` is the item or the cell that it
    begins in, which has the introductions of the lists around it and the names of its row and its column. `previous`
    is the sentence before it in its segment, or an empty string.
    """

    segment: int
    start: int
    text: str
    tokens: list[Form]
    heading: str
    block: Block | None
    previous: str


@dataclass(frozen=True)
class Sentences:
    """The sentences of some segments. Sentence `i` is the `tokens` from `first[i]` up to `last[i]`."""

    segments: Sequence[Segment]
    tokens: Tokens
    first: Ints
    last: Ints

    @classmethod
    def of(cls, segments: Sequence[Segment], tokens: Tokens, *, with_headings: bool = False) -> Self:
        """Find the sentences of the segments' bodies and, if asked, of their headings."""
        marks = np.flatnonzero(tokens.is_mark)
        has_words = np.diff(offsets_of(tokens.is_word)[marks], prepend=0) > 0
        is_wanted = has_words & (tokens.in_body[marks] | with_headings)
        after_marks = np.concatenate(([0], marks + 1))[:-1]
        # Two spaces in a row make a token that is only white space.
        visible = np.flatnonzero(tokens.text_flags(str.strip))
        first = visible[np.searchsorted(visible, after_marks[is_wanted])]
        return cls(segments, tokens, first, marks[is_wanted])

    def __len__(self) -> int:
        return len(self.first)

    def __iter__(self) -> Iterator[Sentence]:
        forms = list(zip(self.tokens.texts, self.tokens.lemmas, strict=True))
        columns = (self.owners, self.spans[0], self.first, self.last, self.previous)
        rows = zip(*(column.tolist() for column in columns), self.texts, self.blocks, strict=True)
        for owner, start, first, last, previous, text, block in rows:
            tokens = [forms[number] for number in self.tokens.numbers[first:last].tolist()]
            before = self.texts[previous] if previous >= 0 else ""
            yield Sentence(owner, start, text, tokens, self.segments[owner].heading, block, before)

    def take(self, indices: Ints) -> Self:
        """Return some of the sentences."""
        return replace(self, first=self.first[indices], last=self.last[indices])

    @cached_property
    def owners(self) -> Ints:
        """The segment of each sentence."""
        return self.tokens.rows[self.first]

    @cached_property
    def in_body(self) -> Flags:
        return self.tokens.in_body[self.first]

    @cached_property
    def previous(self) -> Ints:
        """The sentence before each one in its segment, or -1."""
        return np.where(np.diff(self.owners, prepend=-1) == 0, np.arange(len(self)) - 1, -1)

    @cached_property
    def spans(self) -> tuple[Ints, Ints]:
        """Where each sentence starts and ends in its segment's text, or in its heading."""
        return self.tokens.character_spans(self.first, self.last)

    @cached_property
    def texts(self) -> list[str]:
        columns = (self.owners, self.in_body, *self.spans)
        return [
            (self.segments[owner].text if in_body else self.segments[owner].heading)[start:end].rstrip()
            for owner, in_body, start, end in zip(*(column.tolist() for column in columns), strict=True)
        ]

    @cached_property
    def blocks(self) -> list[Block | None]:
        """The item or the cell in which each sentence begins."""
        starts = np.where(self.in_body, self.spans[0], -1)
        places = zip(self.owners.tolist(), starts.tolist(), strict=True)
        return [block_at(self.segments[owner], start) for owner, start in places]

    def containing(self, places: Ints) -> Ints:
        """Return the sentence that each of these tokens stands in, or else the last one before it."""
        return np.searchsorted(self.first, places, side="right") - 1

    def ending(self, lines: Iterable[tuple[int, str]], groups: Ints) -> Ints:
        """Return the sentence that ends each line, such as a list's introduction, or else -1.

        `groups` has a number for each sentence, and each line comes with the group in which it is looked for.
        """
        known = {key: index for index, key in enumerate(zip(groups.tolist(), self.texts, strict=True))}
        found = []
        for group, line in lines:
            endings = ((group, line[start:]) for start in range(len(line)) if not line[start - 1 : start].isalnum())
            found.append(next((known[key] for key in endings if key in known), -1))
        return np.array(found, np.int64)

    def with_whole_rows(self, longest: float = np.inf) -> Self:
        """Return the same text with each table's row as one sentence, unless it has more characters than `longest`."""
        rows = [
            (owner, start, end)
            for owner, segment in enumerate(self.segments)
            for start, end in _row_spans(segment)
            if end - start <= longest
        ]
        if not rows:
            return self
        owners, starts, ends = np.array(rows).T
        row_first, row_last = self.tokens.places_at(owners, starts), self.tokens.places_at(owners, ends)
        # The marks that follow a row's last token are no part of it.
        unmarked = np.flatnonzero(~self.tokens.is_mark)
        row_last = unmarked[np.searchsorted(unmarked, row_last) - 1] + 1
        row = np.searchsorted(row_first, self.first, side="right") - 1
        in_row = (row >= 0) & (self.first < row_last[row])
        first, kept = np.unique(np.where(in_row, row_first[row], self.first), return_index=True)
        return replace(self, first=first, last=np.where(in_row, row_last[row], self.last)[kept])


def block_at(segment: Segment, offset: int) -> Block | None:
    """Return the item or the cell that has the character at this offset."""
    index = bisect_right(segment.blocks, offset, key=attrgetter("start")) - 1 if segment.blocks else -1
    return segment.blocks[index] if index >= 0 and offset < segment.blocks[index].end else None


def _row_spans(segment: Segment) -> list[list[int]]:
    spans: list[list[int]] = []
    for block in segment.blocks:
        if block.cell and spans and "\n" not in segment.text[spans[-1][1] : block.start]:
            spans[-1][1] = block.end
        elif block.cell:
            spans.append([block.start, block.end])
    return spans
