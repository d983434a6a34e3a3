"""Groups lines into headed, paragraph-sized segments.

Short paragraphs of one section are merged and long ones are cut between sentences, so that lengths resemble
OPP-115's, on which the category model is trained. A list stays with the sentence that introduces it.
"""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import groupby

from policytopics.corpus.document import Segment
from policytopics.corpus.extraction.lines import Kind, Line, ends_clause, ends_sentence, word_count
from policytopics.corpus.extraction.plain import is_numbered
from policytopics.corpus.language import ENGLISH

_SHORT = 35
_MERGED = 120
_LONG = 200
_LONG_LIST = 300
_HEADING_WORDS = 14
_HEADING_LINES = 3
_MENU_LINES = 4
_AFTER_SEMICOLON = re.compile("(?<=;) ")


def segment(lines: list[Line]) -> tuple[Segment, ...]:
    segments: list[Segment] = []
    heading: list[str] = []
    for is_heading, run in groupby(_find_headings(lines), key=lambda line: line.kind is Kind.HEADING):
        if is_heading:
            texts = [line.text for line in run]
            heading = texts[-_HEADING_LINES:]
            segments += (Segment("", text) for text in _pack(texts[:-_HEADING_LINES], _LONG_LIST))
        else:
            segments += (Segment("\n".join(heading), text) for text in _merge(_passages(list(run))))
            heading = []
    if heading:
        segments.append(Segment("", "\n".join(heading)))
    return tuple(segments)


def _is_label(line: Line) -> bool:
    """A short line that is no sentence: a heading, a menu entry or an item without a bullet."""
    return line.kind is Kind.PARAGRAPH and word_count(line.text) <= _HEADING_WORDS and not ends_clause(line.text)


def _is_title(text: str) -> bool:
    long_words = [word for word in text.split() if len(word) > 3]
    return len(long_words) > 1 and all(not word[0].islower() for word in long_words)


def _find_headings(lines: list[Line]) -> Iterator[Line]:
    """Mark the headings that no markup declares: short lines that stand before sentences."""
    listing = False
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        text, words = line.text, word_count(line.text)
        if line.kind is Kind.HEADING and words > 2 * _HEADING_WORDS:
            line = Line(text)
        elif (
            line.kind is Kind.PARAGRAPH
            and words <= _HEADING_WORDS + 6 * text.endswith("?")
            and following is not None
            and following.kind is not Kind.HEADING
            and not text[0].islower()
            and any(map(str.isalpha, text))
            and not _is_label(following)
        ):
            titled = text.endswith("?") or _is_title(text)
            if (titled and not text.endswith((".", ",", ";"))) or (_is_label(line) and not listing):
                line = Line(text, Kind.HEADING)
        listing = line.kind is not Kind.HEADING and (text.endswith(":") or (listing and _is_label(line)))
        yield line


def _passages(lines: list[Line]) -> Iterator[tuple[str, bool]]:
    """Paragraphs with their lists, each with whether it is a menu."""
    groups: list[list[Line]] = []
    for line in lines:
        if groups and _belongs(groups[-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    for group in groups:
        menu = len(group) >= _MENU_LINES and not any(ends_clause(line.text) for line in group)
        pieces = [piece for line in group for piece in _cut(line.text)]
        for text in pieces if len(pieces) == 1 else _pack(pieces, _LONG_LIST if group[1:] else 0):
            yield text, menu


def _belongs(group: list[Line], line: Line) -> bool:
    first, last = group[0], group[-1]
    if line.kind is Kind.ITEM or last.text.endswith((":", ";", "; and", "; or", ", and", ", or")):
        return True
    if first.text.endswith(":") and last.kind is not Kind.ITEM:
        short = word_count(line.text) < _SHORT
        return short and (is_numbered(line.text) or not ends_sentence(last.text) or not ends_clause(line.text))
    return _is_label(first) and _is_label(line)


def _cut(text: str) -> list[str]:
    """A long paragraph in pieces of similar length, cut between sentences where it has any."""
    total = word_count(text)
    if total <= _LONG:
        return [text]
    # The text's language is not known yet. A stored document must not change when one is defined, either.
    parts = [part for sentence in ENGLISH.sentences(text) for part in _shortened(sentence)]
    pieces = math.ceil(total / _MERGED)
    return list(_pack(parts, total // pieces + 15, " "))


def _shortened(sentence: str) -> Iterator[str]:
    """A sentence that is too long for a segment is cut at its semicolons and, failing that, between words."""
    for clause in _AFTER_SEMICOLON.split(sentence) if word_count(sentence) > _LONG else [sentence]:
        words = clause.split(" ")
        yield from (" ".join(words[start : start + _LONG_LIST]) for start in range(0, len(words), _LONG_LIST))


def _pack(texts: Iterable[str], limit: int, separator: str = "\n") -> Iterator[str]:
    held: list[str] = []
    words = 0
    for text in texts:
        count = word_count(text)
        if held and words + count > limit and not (len(held) == 1 and held[0].endswith(":")):
            yield separator.join(held)
            held, words = [], 0
        held.append(text)
        words += count
    if held:
        yield separator.join(held)


def _merge(passages: Iterable[tuple[str, bool]]) -> Iterator[str]:
    held, held_words, held_menu = "", 0, False
    for text, menu in passages:
        words = word_count(text) + text.count("\n")
        short = held_words < _SHORT or words < _SHORT // 2
        if held and short and menu == held_menu and held_words + words <= _MERGED:
            held, held_words = f"{held}\n{text}", held_words + words
            continue
        if held:
            yield held
        held, held_words, held_menu = text, words, menu
    if held:
        yield held
