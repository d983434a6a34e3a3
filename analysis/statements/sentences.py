"""Cuts segments into sentences, and gives each the lines that a reader needs to understand it."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from policytopics.corpus.document import Segment
from policytopics.corpus.extraction import BULLET, CELL_BREAK, is_numbered
from policytopics.corpus.language import ENGLISH

# A break between a long line that has no full stop, and one that begins in lower case and is no table's row.
_WRAP = re.compile(r"\n(?=[a-z])(?<=[^|\n]{40}[\w,]\n)(?!.*\|)")


class PlacedSentence(NamedTuple):
    """`text` stands at `start` in the text of the `segment`-th segment. A table's row is one sentence.

    `introduction` is the index of the sentence that introduces its list, or of its table's first row. `previous` is
    that of the sentence before it in its segment. Each is -1 where there is none.
    """

    segment: int
    start: int
    text: str
    introduction: int
    previous: int


def sentences_of(segments: Sequence[Segment]) -> list[PlacedSentence]:
    sentences: list[PlacedSentence] = []
    lines_by_segment = [_lines(segment.text) for segment in segments]
    spans = iter(_spans_by_line([line for lines in lines_by_segment for line in lines]))
    for number, lines in enumerate(lines_by_segment):
        first, offset, introduction, header = len(sentences), 0, -1, -1
        for line in lines:
            previous = len(sentences) - 1 if len(sentences) > first else -1
            if previous >= 0:
                introduction = _introduction(line, sentences[previous], previous, introduction)
            is_row = CELL_BREAK in line
            lead = header if is_row and header >= 0 else introduction
            if is_row and header < 0:
                header = len(sentences)
            line_spans = next(spans)
            for start, end in [(0, len(line))] if is_row else line_spans:
                sentences.append(PlacedSentence(number, offset + start, line[start:end], lead, previous))
                previous = len(sentences) - 1
            offset += len(line) + 1
    return sentences


def _lines(text: str) -> list[str]:
    """Wrapped lines are joined, so that a "not" stays with its verb. After a colon they may be a list's items."""
    prose, colon, rest = text.partition(":\n")
    return (_WRAP.sub(" ", prose) + colon + rest).split("\n")


def _introduction(line: str, before: PlacedSentence, before_index: int, current: int) -> int:
    """The introduction of a line, given the sentence before it and that sentence's own."""
    if before.text.endswith(":"):
        # "We collect:" goes on introducing the items under a short label such as "Contact details:".
        is_label = current >= 0 and before.text.count(" ") < 4
        return current if is_label else before_index
    if line.startswith(BULLET) or is_numbered(line):
        return before_index if current < 0 and not before.text.startswith(BULLET) else current
    # Items may come without bullets, and then have no full stops either.
    return -1 if before.text.endswith(".") or before.text.startswith(BULLET) else current


def _spans_by_line(lines: list[str]) -> list[list[tuple[int, int]]]:
    """The sentences of each line. The splitter is far quicker on one long text than on many short ones."""
    spans: list[list[tuple[int, int]]] = [[] for _ in lines]
    line_starts = [0, *accumulate(len(line) + 1 for line in lines)]
    line = 0
    for start, end in ENGLISH.sentence_spans("\n".join(lines)):
        while start >= line_starts[line + 1]:
            line += 1
        spans[line].append((start - line_starts[line], end - line_starts[line]))
    return spans
