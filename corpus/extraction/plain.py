"""Reads plain text into lines, and undoes hard wrapping."""

import re
from functools import partial
from itertools import pairwise

from policytopics.corpus.characters import tidy
from policytopics.corpus.extraction.lines import (
    CELL_BREAK,
    COLONS,
    ITEM,
    ITEM_ENDS,
    PARAGRAPH,
    Line,
    ends_clause,
    ends_sentence,
    is_label,
)
from policytopics.corpus.extraction.lists import BULLET_SIGN, is_numbered, marked, may_be_item
from policytopics.corpus.extraction.text_tables import lines_with_tables
from policytopics.corpus.wordlists import words

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n")
_LIST_AFTER_GAP = re.compile(r":[^\S\n]*\n\n.+\n.")
# A policy may type a few bullets as text, and a browser copies those.
_BULLETS_PER_COPIED_LIST = 5
_ITEM_CHARACTERS = 60
_WRAP_WIDTHS = range(38, 200)
_JOINING_WORDS = words("corpus.extraction", "structure", "joining_words")


def plain_lines(text: str) -> list[Line]:
    """Return the lines of plain text, with its tables' rows."""
    width, spaced = _wrap_width(text), text.count("\n\n") > 1
    if spaced and not width and _is_browser_copy(text):
        return lines_with_tables(text, _copied_paragraphs)
    return lines_with_tables(text, partial(_paragraphs, width=width, spaced=spaced))


def _paragraphs(text: str, width: int | None, spaced: bool) -> list[Line]:
    lines: list[Line] = []
    for block in _PARAGRAPH_BREAK.split(text):
        if unwrapped := unwrap(block.splitlines(), width, spaced=spaced):
            lines += [unwrapped[0]._replace(follows_gap=True), *unwrapped[1:]]
    return lines


def _is_browser_copy(text: str) -> bool:
    """Whether lists stand as a browser copies them: without bullets, after an empty line, and with none inside."""
    bullets = sum(BULLET_SIGN.match(row.lstrip()) is not None for row in text.split("\n"))
    return bullets < _BULLETS_PER_COPIED_LIST * len(_LIST_AFTER_GAP.findall(text))


def _copied_paragraphs(text: str) -> list[Line]:
    """Return the lines of a browser's copy, which has an empty line after a paragraph and none after an item."""
    lines: list[Line] = []
    for block in _PARAGRAPH_BREAK.split(text):
        rows = block.splitlines()
        # Items in lower case would be taken for the pieces of one wrapped sentence.
        is_list = block.lstrip()[:1].islower()
        run = [line for row in rows for line in unwrap([row])] if is_list else unwrap(rows, spaced=True)
        for index, line in enumerate(run):
            # A heading has no empty line after it either, so short lines are left to `with_items`.
            is_item = len(run) > 2 and line is not run[-1] and not is_label(line.text.removesuffix("?"))
            if is_item and not is_numbered(line.text) and may_be_item(line.text):
                line = line._replace(kind=ITEM)
            lines.append(line._replace(follows_gap=index == 0))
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
            joined.append(([text], len(row) - len(row.lstrip()) if row[0].isspace() else 0))
    return [marked(" ".join(parts), indent) for parts, indent in joined]


def _continues(before: list[str], line: str, width: int | None, spaced: bool) -> bool:
    last = before[-1]
    if not width and len(last) > 1 and line[0].isupper() and (len(last) <= _ITEM_CHARACTERS or last[-1] == "."):
        return False
    if len(last) == 1 and BULLET_SIGN.fullmatch(last):
        return True
    if width and len(last) + 1 + len(line.partition(" ")[0]) > width and not BULLET_SIGN.match(line):
        # The next word did not fit, so the break is the wrapper's.
        return not (is_numbered(line) and ends_clause(last)) and (spaced or not last.endswith(":"))
    if not line[0].islower() and line[0] not in ",.;)":
        is_open = len(last) > _ITEM_CHARACTERS and _ends_open(last) and not last.endswith(ITEM_ENDS)
    elif ends_sentence(last) or last.endswith((*COLONS, *ITEM_ENDS)):
        is_open = not line[0].islower()
    else:
        # Lists often come without bullets or capitals. Their items are short, or begin in lower case too.
        is_item = len(before) == 1 and (last[0].islower() or (len(last) <= _ITEM_CHARACTERS and len(line) <= 80))
        is_open = (
            not is_item or not line[0].islower() or _ends_open(last) or (last[0].isupper() and ends_sentence(line))
        )
    return is_open and not BULLET_SIGN.match(line) and not is_numbered(line)


def _ends_open(text: str) -> bool:
    return text.endswith(",") or text.rpartition(" ")[2] in _JOINING_WORDS


def with_sentences_whole(lines: list[Line]) -> list[Line]:
    """Join the paragraphs that break off in mid-sentence, as those of a page made from a PDF do."""
    groups: list[list[Line]] = []
    for line in lines:
        if line.text[0].islower() and groups and _goes_on(groups[-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return [
        group[0] if len(group) == 1 else group[0]._replace(text=" ".join(part.text for part in group))
        for group in groups
    ]


def _goes_on(before: list[Line], line: Line) -> bool:
    """Whether a line in lower case is the rest of a sentence. After another in lower case, it is the next item."""
    first, last = before[0], before[-1].text
    if first.kind is not PARAGRAPH or line.kind is not PARAGRAPH or first.text[0].islower():
        return False
    is_open = _ends_open(last) or (len(last) > 40 and last[-1].isalnum() and CELL_BREAK not in last)
    return is_open and not is_numbered(line.text) and not last.endswith(ITEM_ENDS)


def _wrap_width(text: str) -> int | None:
    """Return the column of wrapping, if any: many lines come close to it and break mid-sentence, and few pass it."""
    rows = list(map(str.strip, text.split("\n")))
    lengths = sorted([len(row) for row in rows if " " in row])
    if len(lengths) < 2 or (width := lengths[-1 - len(lengths) // 200]) not in _WRAP_WIDTHS:
        return None
    broken = sum(len(row) > 0.8 * width and bool(after) and not ends_clause(row) for row, after in pairwise(rows))
    return width if broken >= 0.2 * len(lengths) else None
