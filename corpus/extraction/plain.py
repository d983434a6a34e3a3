"""Reads plain text into lines, and undoes hard wrapping."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from policytopics.corpus.characters import tidy
from policytopics.corpus.extraction.lines import CELL_BREAK, COLONS, Kind, Line, ends_clause, ends_sentence
from policytopics.corpus.extraction.lists import BULLET_SIGN, is_numbered, marked
from policytopics.corpus.extraction.text_tables import lines_with_tables
from policytopics.corpus.wordlists import words

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_WRAP_WIDTHS = range(38, 200)
_JOINING_WORDS = words("corpus.extraction", "structure", "joining_words")


def plain_lines(text: str) -> list[Line]:
    return lines_with_tables(text, partial(_paragraphs, width=_wrap_width(text), spaced=text.count("\n\n") > 1))


def _paragraphs(text: str, width: int | None, spaced: bool) -> list[Line]:
    lines: list[Line] = []
    for block in _PARAGRAPH_BREAK.split(text):
        if unwrapped := unwrap(block.splitlines(), width, spaced=spaced):
            lines += [unwrapped[0]._replace(follows_gap=True), *unwrapped[1:]]
    return lines


def is_hard_wrapped(text: str) -> bool:
    return _wrap_width(text[:20_000]) is not None


def unwrap(rows: list[str], width: int | None = None, *, spaced: bool = False) -> list[Line]:
    """Join the rows that continue the one before. `spaced` says that empty lines part the paragraphs."""
    joined: list[tuple[list[str], int]] = []
    for row in rows:
        if not (text := tidy(row)):
            continue
        if joined and _continues(joined[-1][0], text, width, spaced):
            joined[-1][0].append(text)
        else:
            joined.append(([text], len(row) - len(row.lstrip())))
    return [marked(" ".join(parts), indent) for parts, indent in joined]


def _continues(before: list[str], line: str, width: int | None, spaced: bool) -> bool:
    last = before[-1]
    if len(last) == 1 and BULLET_SIGN.fullmatch(last):
        return True
    if width and len(last) + 1 + len(line.partition(" ")[0]) > width and not BULLET_SIGN.match(line):
        # The next word did not fit, so the break is the wrapper's.
        return not (is_numbered(line) and ends_clause(last)) and (spaced or not last.endswith(":"))
    if not line[0].islower() and line[0] not in ",.;)":
        is_open = len(last) > 60 and _ends_open(last)
    elif ends_sentence(last) or last.endswith((*COLONS, ";", "; and", "; or")):
        is_open = not line[0].islower()
    else:
        # Lists often come without bullets or capitals. Their items are short, or begin in lower case too.
        is_item = len(before) == 1 and (last[0].islower() or (len(last) <= 60 and len(line) <= 80))
        is_open = (
            not is_item or not line[0].islower() or _ends_open(last) or (last[0].isupper() and ends_sentence(line))
        )
    return is_open and not BULLET_SIGN.match(line) and not is_numbered(line)


def _ends_open(text: str) -> bool:
    return text.endswith(",") or text.rpartition(" ")[2] in _JOINING_WORDS


def with_sentences_whole(lines: list[Line]) -> Iterator[Line]:
    """Join the paragraphs that break off in mid-sentence, as those of a page made from a PDF do."""
    held: list[Line] = []
    for line in lines:
        if held and not (line.text[0].islower() and _goes_on(held, line)):
            yield _as_one(held)
            held = []
        held.append(line)
    if held:
        yield _as_one(held)


def _as_one(parts: list[Line]) -> Line:
    return parts[0]._replace(text=" ".join(part.text for part in parts)) if len(parts) > 1 else parts[0]


def _goes_on(before: list[Line], line: Line) -> bool:
    """Whether a line in lower case is the rest of a sentence. After another in lower case, it is the next item."""
    first, last = before[0], before[-1].text
    if first.kind is not Kind.PARAGRAPH or line.kind is not Kind.PARAGRAPH or first.text[0].islower():
        return False
    is_open = _ends_open(last) or (len(last) > 40 and last[-1].isalnum() and CELL_BREAK not in last)
    return is_open and not is_numbered(line.text) and not last.endswith(("; and", "; or"))


def _wrap_width(text: str) -> int | None:
    """The column at which the text was wrapped: many lines come close to it and break mid-sentence, few pass it."""
    rows = list(map(str.strip, text.split("\n")))
    lengths = sorted([len(row) for row in rows if " " in row])
    if len(lengths) < 2 or (width := lengths[-1 - len(lengths) // 200]) not in _WRAP_WIDTHS:
        return None
    broken = sum(len(row) > 0.8 * width and bool(after) and not ends_clause(row) for row, after in pairwise(rows))
    return width if broken >= 0.2 * len(lengths) else None
