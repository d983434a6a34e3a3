"""`ReaderPassages`: each sentence with the context that is needed to understand it, as the reader is given them."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from policytopics.corpus.arrays import Flags, Ints, offsets_of, owners_of, ranges
from policytopics.corpus.blocks import Block
from policytopics.corpus.document import Segment
from policytopics.corpus.language import ENGLISH, Sentences, Words
from policytopics.corpus.tokens import Tokens

# The parts of a passage, in the order in which they stand. A column's name stands before its cell.
HEADING, INTRODUCTION, PREVIOUS, COLUMN, OWN = PARTS = range(5)
# A longer row is more often a page's layout than a record, and is read sentence by sentence.
_LONGEST_ROW = 1000
# How many tokens of each kind of context are kept from its start, and how many from its end.
_KEPT_TOKENS = {HEADING: (0, 14), INTRODUCTION: (24, 16), PREVIOUS: (20, 12), COLUMN: (14, 6)}
# A sentence is read after the one before it if it is short, or if it refers back near its start or in few tokens.
_REFERRING_WORDS = frozenset(("it", "they", "them", "this", "these", "those", "such", "so", "either", "one"))
_SHORT_TOKENS, _OPENING_TOKENS, _REFERRING_TOKENS = 10, 3, 26


class _Runs(NamedTuple):
    """Runs of tokens. Each is a part of a passage, and stands where the token `anchors[i]` of its sentence does."""

    passages: Ints
    anchors: Ints
    parts: Ints
    first: Ints
    last: Ints


@dataclass(frozen=True)
class ReaderPassages:
    """Passage `i` is read for the sentence or table's row `units[i]`.

    Its words are `places[offsets[i]:offsets[i + 1]]`, each the place of one of the `tokens`, with its part in `parts`.
    """

    units: Sentences
    tokens: Tokens
    places: Ints
    parts: Ints
    offsets: Ints

    @classmethod
    def of(cls, sentences: Sentences) -> Self:
        units = sentences.with_whole_rows(_LONGEST_ROW)
        tokens, named = _named_context(sentences, units)
        context = map(_shortened, (_headings(units), _previous(units), named))
        runs = _Runs(*map(np.concatenate, zip(*context, _own_runs(units, named), strict=True)))
        order = np.lexsort((runs.parts, runs.anchors))
        lengths = (runs.last - runs.first)[order]
        places = ranges(runs.first[order], lengths)
        is_visible = tokens.text_flags(lambda text: text.strip(" *")).take(places)
        owners = np.repeat(runs.passages[order], lengths).compress(is_visible)
        parts = np.repeat(runs.parts[order].astype(np.int8), lengths).compress(is_visible)
        return cls(units, tokens, places.compress(is_visible), parts, np.searchsorted(owners, range(len(units) + 1)))

    def __len__(self) -> int:
        return len(self.units)

    def take(self, indices: Ints) -> Self:
        """Return some of the passages."""
        lengths = np.diff(self.offsets)[indices]
        words = ranges(self.offsets[indices], lengths)
        places, parts = self.places.take(words), self.parts.take(words)
        return type(self)(self.units.take(indices), self.tokens, places, parts, offsets_of(lengths))

    @cached_property
    def owners(self) -> Ints:
        """The passage that each word is in."""
        return owners_of(self.offsets)

    @cached_property
    def forms(self) -> Ints:
        """Each word's index into the texts and lemmas of `tokens`."""
        return self.tokens.numbers.take(self.places)

    def texts(self, starts: Ints, ends: Ints) -> list[str]:
        """Return each run of words as the policy writes it."""
        words = list(map(self.tokens.texts.__getitem__, self.forms.take(ranges(starts, ends - starts)).tolist()))
        return ["".join(words[first:last]).strip() for first, last in pairwise(offsets_of(ends - starts).tolist())]

    def words(self, positions: Ints, texts: Ints, count: int) -> tuple[Words, Ints]:
        """Return what patterns see of some words, which make up `count` `texts`, and where each came from."""
        places = self.places.take(positions)
        words = Words.of(self.tokens, places, places + 1)
        return replace(words, lemmas=words.lemmas.joined(texts, count)), positions.take(words.lemmas.rows)

    def previous_starts(self) -> Ints:
        """Return where in its segment each passage starts, with the sentence that it is read after, if any."""
        first = self.units.first.copy()
        is_previous = self.parts == PREVIOUS
        np.minimum.at(first, self.owners[is_previous], self.places[is_previous])
        return self.units.tokens.character_spans(first, self.units.last)[0]


def _headings(units: Sentences) -> _Runs:
    first, last = units.tokens.offsets[units.owners], units.tokens.heading_ends[units.owners]
    return _Runs(np.arange(len(units)), units.first, np.full(len(units), HEADING), first, last)


def _previous(units: Sentences) -> _Runs:
    """Return the sentence before each one that may depend on it. An item or a row never depends on the one above."""
    tokens, lengths = units.tokens, units.last - units.first
    referring = offsets_of(tokens.text_flags(lambda text: text.strip().lower() in _REFERRING_WORDS))
    reach = np.where(lengths <= _REFERRING_TOKENS, units.last, units.first + _OPENING_TOKENS)
    is_answer = tokens.text_flags(lambda text: text.strip() in ("?", ":"))[units.last[units.previous] - 1]
    depends = (lengths <= _SHORT_TOKENS) | (referring[reach] > referring[units.first]) | is_answer
    begins_block = units.spans[0] == [block.start if block else -1 for block in units.blocks]
    passages = np.flatnonzero(depends & ~begins_block & (units.previous >= 0))
    before = units.previous[passages]
    parts = np.full(len(passages), PREVIOUS)
    return _Runs(passages, units.first[passages], parts, units.first[before], units.last[before])


def _named_context(sentences: Sentences, units: Sentences) -> tuple[Tokens, _Runs]:
    """Return the introductions of lists and the names of rows and columns, and all tokens with theirs added."""
    in_blocks = np.flatnonzero(np.fromiter(map(bool, sentences.blocks), bool, len(sentences)))
    placed = sentences.take(in_blocks)
    passages = units.containing(placed.first)
    begins_unit = units.first[passages] == placed.first
    is_whole_row = np.bincount(passages, minlength=len(units))[passages] > 1
    lines: dict[tuple[str, bool], int] = {}
    rows: list[tuple[int, int, int, int]] = []
    column_before = None
    columns = (in_blocks, passages, placed.first, placed.owners, placed.spans[0], begins_unit, is_whole_row)
    for index, passage, anchor, owner, start, begins, is_whole in zip(*map(np.ndarray.tolist, columns), strict=True):
        block: Block = sentences.blocks[index]
        names = [(INTRODUCTION, line, True) for line in block.introductions] if begins else []
        if cell := block.cell:
            if cell.row_name and not is_whole:
                names.append((INTRODUCTION, cell.row_name, False))
            is_named = sentences.segments[owner].text.startswith(f"{cell.column_name}:", start)
            if cell.column_name and not is_named and (begins or cell.column != column_before):
                names.append((COLUMN, cell.column_name, False))
            column_before = cell.column
        rows += ((passage, anchor, part, lines.setdefault((line, ends), len(lines))) for part, line, ends in names)
    tokens, first, last = _read_lines(list(lines))
    owners, anchors, parts, numbers = np.array(rows, np.int64).reshape(-1, 4).T
    shift = len(sentences.tokens.numbers)
    return sentences.tokens + tokens, _Runs(owners, anchors, parts, first[numbers] + shift, last[numbers] + shift)


def _read_lines(lines: list[tuple[str, bool]]) -> tuple[Tokens, Ints, Ints]:
    """Return the tokens of some lines, and the run of each. Of a line marked true, that is its last sentence alone."""
    read = ENGLISH.read([Segment("", line) for line, _ in lines])
    first, last = read.tokens.offsets[:-1].copy(), read.tokens.offsets[1:]
    only_last: Flags = np.array([flag for _, flag in lines], bool)[read.owners]
    # Of a line's sentences, the last is written last.
    first[read.owners[only_last]] = read.first[only_last]
    return read.tokens, first, last


def _own_runs(units: Sentences, named: _Runs) -> _Runs:
    """Return the units' own tokens, cut wherever a column's name is to stand between them."""
    first = np.union1d(units.first, named.anchors)
    passages = units.containing(first)
    last = np.minimum(units.last[passages], np.append(first[1:], len(units.tokens.numbers)))
    return _Runs(passages, first, np.full(len(first), OWN), first, last)


def _shortened(runs: _Runs) -> _Runs:
    """Return each run of context as its start and its end, without the middle of a long one."""
    from_start, from_end = np.array([_KEPT_TOKENS.get(part, (0, 0)) for part in PARTS])[runs.parts].T
    gap_start = np.minimum(runs.first + from_start, runs.last)
    gap_end = np.maximum(runs.last - from_end, gap_start)
    first, last = np.column_stack([runs.first, gap_end]).ravel(), np.column_stack([gap_start, runs.last]).ravel()
    return _Runs(runs.passages.repeat(2), runs.anchors.repeat(2), runs.parts.repeat(2), first, last)
