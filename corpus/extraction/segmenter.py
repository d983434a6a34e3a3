"""Groups lines into headed, paragraph-sized segments.

Short paragraphs of one section are merged and long ones are cut between sentences, so that lengths resemble
OPP-115's, on which the category model is trained. A list of short items stays with the sentence that introduces it, and
a long item counts as a paragraph. Only words and punctuation decide that, since bullets and cells are lost in a copy.
"""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

from policytopics.corpus import limits
from policytopics.corpus.blocks import Block
from policytopics.corpus.document import Segment
from policytopics.corpus.extraction.lines import (
    CELL_BREAK,
    COLONS,
    HEADING,
    ITEM,
    ITEM_ENDS,
    LABEL_WORDS,
    PARAGRAPH,
    ROW,
    Line,
    ends_clause,
    ends_sentence,
    is_label,
    is_title,
    word_count,
)
from policytopics.corpus.extraction.lists import body, is_numbered, is_sentence, with_blocks, with_items
from policytopics.corpus.extraction.plain import with_sentences_whole
from policytopics.corpus.extraction.text_tables import with_unrolled_tables
from policytopics.corpus.language import ENGLISH

_SHORT = 35
_MERGED = 120
_LONG = 200
_LONG_LIST = 300
_HEADING_LINES = 3
_MENU_LINES = 4
_QUESTION_WORDS = 20
_AFTER_SEMICOLON = re.compile("(?<=;) ")
_MAY_END_SENTENCE = re.compile(r"[.!?。！？।][”\")]? (?=\D)")
# Any abbreviation with a capital has fewer than seven letters. "vs" and "iv" are among the few without one.
_NO_ABBREVIATION = re.compile(r"(?!vs$|co$|[ivx]+$)(?:[a-zß-ÿ]{2,}|[^\W\d_]{7,})\)?")
_UNFINISHED = (*COLONS, *ITEM_ENDS, ", and", ", or")


def segment(lines: list[Line]) -> tuple[Segment, ...]:
    """Return the segments of a document's lines."""
    lines = with_sentences_whole(with_unrolled_tables(lines))
    lines = [piece for line in lines for piece in (_cut(line) if len(line.text) > _LONG else (line,))]
    lines = with_blocks(_with_headings(with_items(lines)))
    segments: list[Segment] = []
    heading: list[Line] = []
    for is_heading, group in groupby(lines, key=lambda line: line.kind is HEADING):
        run = list(group)
        if is_heading:
            heading = run[-_HEADING_LINES:]
            if len(run) > _HEADING_LINES:
                segments += (joined("", part) for part in _pack(run[:-_HEADING_LINES], _LONG_LIST))
        else:
            title = "\n".join(line.text for line in heading)
            segments += (joined(title, part) for part in _merge(_passages(run)))
            heading = []
    if heading:
        segments.append(joined("", heading))
    return tuple(segments)


def joined(heading: str, lines: list[Line]) -> Segment:
    """Return the segment that has these lines and their blocks."""
    if len(lines) == 1:
        return Segment.of(heading, lines[0].text, lines[0].blocks)
    blocks, offset = [], 0
    for line in lines:
        for block in line.blocks:
            blocks.append(Block(block.start + offset, block.end + offset, block.introductions, block.cell))
        offset += len(line.text) + 1
    return Segment.of(heading, "\n".join([line.text for line in lines]), blocks)


def _with_headings(lines: list[Line]) -> list[Line]:
    """Mark the headings that no markup declares: short lines that stand before sentences, lists or tables."""
    found: list[Line] = []
    labels = 0
    for line in lines:
        if line.kind is HEADING and word_count(line.text) > 2 * LABEL_WORDS:
            line = Line(line.text)
        if line.kind is PARAGRAPH and line.text[-1] != "." and _may_be_heading(line.text):
            labels += 1
        elif labels:
            start = len(found) - labels
            for index in _headings_among(found[start:], found[start - 1] if start else None, line):
                found[start + index] = Line(found[start + index].text, HEADING)
            labels = 0
        found.append(line)
    return found


def _may_be_heading(text: str) -> bool:
    if text[-1] == "?":
        return word_count(text) <= _QUESTION_WORDS
    if ends_clause(text):
        return text.endswith(COLONS) and word_count(text) <= LABEL_WORDS and is_title(text)
    return word_count(text) <= LABEL_WORDS and not text.endswith(ITEM_ENDS)


def _headings_among(labels: list[Line], before: Line | None, after: Line) -> list[int]:
    """Return which of a run of short lines are headings. A long run is a menu or a list, and only its ends may be."""
    is_after_text = before is None or before.kind is not PARAGRAPH or ends_sentence(before.text)
    if is_after_text and len(labels) <= _HEADING_LINES and after.kind is not HEADING:
        # What says something itself may only have lost its full stop, and as a heading it would not be read.
        are_said = [is_sentence(label.text) or ": " in label.text or "@" in label.text for label in labels[:-1]]
        indices = [len(labels) - 1] if any(are_said) else list(range(len(labels)))
    else:
        indices = [0] if is_after_text and (is_numbered(labels[0].text) or labels[0].text.endswith("?")) else []
        indices += [] if after.kind is HEADING else [len(labels) - 1]
    texts = {index: labels[index].text for index in indices}
    return [index for index, text in texts.items() if not text[0].islower() and any(map(str.isalpha, text))]


def _passages(lines: list[Line]) -> Iterator[tuple[list[Line], int, bool]]:
    """Yield the paragraphs with their lists, each with its number of words and whether it is a menu."""
    groups: list[list[Line]] = []
    is_list = are_labels = is_unfinished = False
    for line in lines:
        if is_list:
            belongs = is_unfinished or _length(line) < _SHORT or body(line)[0].islower()
        else:
            belongs = is_unfinished or (are_labels and is_label(line.text))
        if belongs:
            groups[-1].append(line)
        else:
            groups.append([line])
            is_list, are_labels = line.text.endswith(COLONS), is_label(line.text)
        is_unfinished = line.text.endswith(_UNFINISHED)
    for group in groups:
        is_menu = len(group) >= _MENU_LINES and not any(ends_clause(line.text) for line in group)
        if (words := sum(map(_length, group))) <= _LONG_LIST:
            yield group, words, is_menu
        else:
            yield from ((part, sum(map(_length, part)), is_menu) for part in _pack(group, _LONG_LIST))


def _length(line: Line) -> int:
    """Return a line's number of words, without its bullet and its bars."""
    return word_count(line.text) - (line.text.count(CELL_BREAK) if line.kind is ROW else bool(line.marker))


def _cut(line: Line) -> list[Line]:
    """Cut a long paragraph or item into pieces of similar length, between sentences where it has any."""
    if (total := word_count(line.text)) <= _LONG or line.kind is ROW:
        return [line]
    parts = [Line(part) for sentence in at_sure_ends(line.text) for part in _shortened(sentence)]
    limit = total // math.ceil(total / _MERGED) + 15
    first, *rest = (" ".join(part.text for part in piece) for piece in _pack(parts, limit))
    return [line._replace(text=first), *(Line(text, level=line.level + (line.kind is ITEM)) for text in rest)]


def at_sure_ends(text: str) -> list[str]:
    """Cut a text only where a sentence surely ends: before a capital, after a word that is no abbreviation.

    That is enough to divide a paragraph, and spares an import the loading of spaCy and the reading of every word.
    """
    cuts = []
    for stop in _MAY_END_SENTENCE.finditer(text):
        word = text[max(0, stop.start() - limits.TOKEN_CHARACTERS) : stop.start()].rpartition(" ")[2]
        is_whole_word = _NO_ABBREVIATION.fullmatch(word) and word.lower() not in ENGLISH.rules.abbreviations
        if not stop[0][0].isascii() or (is_whole_word and not text[stop.end()].islower()):
            cuts.append(stop.end())
    return [text[start:end].rstrip() for start, end in pairwise([0, *cuts, len(text)])]


def _shortened(sentence: str) -> Iterator[str]:
    """Cut a sentence that is too long for a segment at its semicolons and, failing that, between words."""
    for clause in _AFTER_SEMICOLON.split(sentence) if word_count(sentence) > _LONG else [sentence]:
        words = clause.split(" ")
        yield from (" ".join(words[start : start + _LONG_LIST]) for start in range(0, len(words), _LONG_LIST))


def _pack(lines: Iterable[Line], limit: int) -> Iterator[list[Line]]:
    """Yield runs of lines with at most `limit` words. An introduction is not left alone, and neither is a bullet."""
    held: list[Line] = []
    words = 0
    for line in lines:
        count = _length(line)
        if held and words + count > limit and not (len(held) == 1 and (words == 1 or held[0].text.endswith(COLONS))):
            yield held
            held, words = [], 0
        held.append(line)
        words += count
    if held:
        yield held


def _merge(passages: Iterable[tuple[list[Line], int, bool]]) -> Iterator[list[Line]]:
    """Join short passages to their neighbours, but not a menu to prose."""
    held: list[Line] = []
    held_words, held_is_menu = 0, False
    for lines, words, is_menu in passages:
        is_short = held_words < _SHORT or words < _SHORT // 2
        if held and is_short and is_menu == held_is_menu and held_words + words <= _MERGED:
            held += lines
            held_words += words
            continue
        if held:
            yield held
        held, held_words, held_is_menu = lines, words, is_menu
    if held:
        yield held
