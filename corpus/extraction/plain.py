"""Reads plain text into lines: undoes hard wrapping, and finds bullets and the rows of tables."""

import re
from collections.abc import Iterator
from itertools import groupby

from policytopics.corpus.characters import tidy
from policytopics.corpus.extraction.lines import CELL_BREAK, Line, ends_clause, ends_sentence
from policytopics.corpus.extraction.lists import BULLET_SIGN, is_numbered, marked
from policytopics.corpus.extraction.tables import SourceCell, table_lines

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_WRAP_WIDTHS = range(38, 200)
_JOINING_WORDS = (" a", " an", " and", " by", " for", " in", " of", " or", " our", " the", " to", " with", " your")


def _blocks(text: str) -> list[list[str]]:
    return [[text for line in block.splitlines() if (text := tidy(line))] for block in _PARAGRAPH_BREAK.split(text)]


def is_hard_wrapped(text: str) -> bool:
    return _wrap_width(_blocks(text[:20_000])) is not None


def plain_lines(text: str, *, typeset: bool = False) -> list[Line]:
    """`typeset` is for proportional type, where full lines differ in their number of characters."""
    blocks = _blocks(text)
    width = _wrap_width(blocks)
    if width and typeset:
        width = int(0.8 * width)
    return with_rows([line for block in blocks for line in unwrap(block, width, spaced=len(blocks) > 2)])


def with_rows(texts: list[str]) -> list[Line]:
    """The lines of these texts, where each run of those with bars between their cells is a table."""
    return list(_with_rows(texts))


def _with_rows(texts: list[str]) -> Iterator[Line]:
    for has_bars, group in groupby(texts, key=lambda text: CELL_BREAK in text):
        if has_bars:
            rows = [[cell.strip() for cell in text.split("|")] for text in group]
            yield from table_lines([[SourceCell([Line(cell)] if cell else []) for cell in row] for row in rows])
        else:
            yield from map(marked, group)


def unwrap(lines: list[str], width: int | None = None, *, spaced: bool = False) -> list[str]:
    """Join the lines that continue the one before. `spaced` says that empty lines part the paragraphs."""
    joined: list[list[str]] = []
    for line in lines:
        if joined and _continues(joined[-1], line, width, spaced):
            joined[-1].append(line)
        else:
            joined.append([line])
    return [" ".join(parts) for parts in joined]


def _continues(before: list[str], line: str, width: int | None, spaced: bool) -> bool:
    last = before[-1]
    if BULLET_SIGN.fullmatch(last):
        return True
    if BULLET_SIGN.match(line) or CELL_BREAK in line or CELL_BREAK in last:
        return False
    if width and len(last) + 1 + len(line.partition(" ")[0]) > width:
        # The next word did not fit, so the break is the wrapper's.
        return not (is_numbered(line) and ends_clause(last)) and (spaced or not last.endswith(":"))
    if is_numbered(line):
        return False
    if line[0] in ",.;)":
        return True
    if ends_sentence(last) or last.endswith((":", ";", "; and", "; or")):
        return False
    if line[0].islower():
        # Lists often come without bullets or capitals; their items are short.
        short = len(before) == 1 and len(last) <= 60 and len(line) <= 80
        return not short or last.endswith((",", *_JOINING_WORDS)) or (last[0].isupper() and ends_sentence(line))
    return len(last) > 60 and last.endswith((",", *_JOINING_WORDS))


def _wrap_width(blocks: list[list[str]]) -> int | None:
    """The column at which the text was wrapped: many lines come close to it and break mid-sentence, few pass it."""
    lengths = sorted(len(line) for block in blocks for line in block if " " in line)
    if len(lengths) < 2:
        return None
    width = lengths[-1 - len(lengths) // 200]
    if width not in _WRAP_WIDTHS:
        return None
    broken = sum(len(line) > 0.8 * width and not ends_clause(line) for block in blocks for line in block[:-1])
    return width if broken >= 0.2 * len(lengths) else None
