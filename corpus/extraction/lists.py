"""Finds the items of lists and the lines that introduce them, in the lines of any format."""

import re
from dataclasses import replace

from policytopics.corpus.document import Block
from policytopics.corpus.extraction.lines import (
    BULLET,
    COLONS,
    LABEL_WORDS,
    Kind,
    Line,
    ends_clause,
    ends_sentence,
    is_label,
    is_title,
    word_count,
)
from policytopics.corpus.wordlists import words

BULLET_SIGN = re.compile(r"[•●▪■◦○·‣►➢➤\uf0b7\uf0a7\uf0d8] ?|[-*+–o] ")
_NUMBER = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]{1,4})[.)] ")
_SUBJECTS, _VERBS, _RELATIVES, _POINTERS, _HEADING_OPENERS = (
    words("corpus.extraction", "structure", key)
    for key in ("subjects", "verbs", "relatives", "pointers", "heading_openers")
)
# A few words that name what the rest of the line is about: "Account data: We keep ...".
_RUN_IN_LABEL = re.compile(r"(?:[^\s.:]+ ){0,6}[^\s.:]+(?:[.:]| [-–—]) (?=\S)")
_OPEN_ENDS = (";", ",", "; and", "; or", ", and", ", or", "; and/or")
_DEEPEST = 8
_NO_LINE = Line("")


def is_numbered(text: str) -> bool:
    return _NUMBER.match(text) is not None


def marked(text: str, level: int = 0) -> Line:
    """The line of a text: an item with the usual bullet if it has any bullet, and else a paragraph."""
    if (sign := BULLET_SIGN.match(text)) and sign.end() < len(text):
        return Line(BULLET + text[sign.end() :].lstrip(), Kind.ITEM, level, sign.group().strip())
    return Line(text, Kind.PARAGRAPH, level)


def with_items(lines: list[Line]) -> list[Line]:
    """Mark the paragraphs that are items: numbered ones, and those after a colon that have lost their bullets."""
    found: list[Line] = []
    bare: list[Line] = []
    previous = _NO_LINE
    for line, following in zip(lines, [*lines[1:], _NO_LINE], strict=False):
        is_bare = False
        if line.kind is Kind.PARAGRAPH:
            if number := _NUMBER.match(line.text):
                if _is_numbered_item(line.text, previous, following):
                    line = line._replace(kind=Kind.ITEM, marker=number.group().strip())
            elif bare or previous.text.endswith(COLONS):
                is_bare = _is_bare_item(line, previous, bare, following)
        if is_bare:
            line = line._replace(kind=Kind.ITEM)
            bare.append(line)
        elif bare:
            bare = []
        found.append(line)
        previous = line
    return found


def _is_numbered_item(text: str, previous: Line, following: Line) -> bool:
    """Whether a numbered line is in a list. Sections and their headings are numbered too."""
    style = _style(text.partition(" ")[0])
    if is_numbered(following.text) and _style(following.text.partition(" ")[0]) == style:
        return previous.kind is not Kind.HEADING or not ends_sentence(text) or previous.text.endswith(COLONS)
    if previous.text.endswith((*COLONS, *_OPEN_ENDS)):
        return True
    return previous.kind is Kind.ITEM and _style(previous.marker) == style and not _is_next_heading(text, previous.text)


def _is_bare_item(line: Line, previous: Line, items: list[Line], following: Line) -> bool:
    """Whether a line without a bullet goes on a list, after the `items` of that kind that the list has so far."""
    text, first = line.text, items[0].text if items else ""
    is_set_apart = len(items) > 1 and line.follows_gap and not previous.follows_gap
    if previous.kind is Kind.ROW or line.level < (items[0] if items else previous).level or is_set_apart:
        return False
    if line.level > previous.level:
        return True
    if text[0].islower() or previous.text.endswith(_OPEN_ENDS):
        return not ends_sentence(previous.text) or ends_sentence(first)
    has_label = _RUN_IN_LABEL.match(text) and (not first or _RUN_IN_LABEL.match(first))
    if following.marker or following.kind is Kind.ROW or (text.endswith(COLONS) and not has_label):
        return False
    if not first:
        return bool(has_label) or text.endswith(_OPEN_ENDS) or not _is_sentence(text)
    if first[0].islower() and ends_sentence(text):
        return False
    if ends_sentence(previous.text) and not ends_sentence(first):
        return False
    if is_label(text.removesuffix("?")):
        return (is_label(following.text) and not ends_sentence(first)) or not _is_next_heading(text, previous.text)
    # Only the last item of a list has a full stop that the others lack, and it is not much longer than they are.
    is_outsized = ends_sentence(text) and not ends_sentence(first) and len(text) > 60 + 2 * len(previous.text)
    return not is_outsized and (bool(has_label) or not _is_sentence(text))


def _is_next_heading(text: str, item: str) -> bool:
    """Whether a line is so unlike the item before it that it heads the next section."""
    if not is_label(text.removesuffix("?")):
        return False
    is_question = text.endswith("?") or text.partition(" ")[0].lower() in _HEADING_OPENERS
    is_unlike = item[0].islower() or (is_title(text) and not item.istitle() and not is_title(item))
    is_unlike = is_unlike or (word_count(item) > LABEL_WORDS and not _RUN_IN_LABEL.match(text))
    return ends_sentence(item) or is_unlike or (is_question and item.partition(" ")[0].lower() not in _HEADING_OPENERS)


def _is_sentence(text: str) -> bool:
    """Whether a line has a subject and a verb of its own, so that it needs no introduction."""
    opening = text[:300].lower().replace("’", "'").partition(". ")[0]
    clauses = [clause.rstrip(".:").split() for clause in opening.split(", ")]
    if any(clause and clause[0] in _SUBJECTS for clause in clauses):
        return True
    return next((word for word in opening.rstrip(".:").split() if word in _VERBS or word in _RELATIVES), "") in _VERBS


def _style(marker: str) -> str:
    """What the markers of one list have in common: "(0)" for "(3)", "a." for "c.", and a bullet for itself."""
    return re.sub(r"[a-z]+", "a", re.sub(r"[A-Z]", "A", re.sub(r"\d+", "0", marker)))


def with_blocks(lines: list[Line]) -> list[Line]:
    """Give each item its block, and the blocks of items and rows their introductions."""
    found: list[Line] = []
    # The lines outside lists that would introduce an item here, and the items that it might be nested in.
    leads: list[Line] = []
    parents: list[Line] = []
    previous = _NO_LINE
    for line in lines:
        if line.kind is Kind.ROW:
            introductions = tuple(body(lead) for lead in (*leads, *parents) if _introduces(lead.text))
            if introductions:
                blocks = (replace(block, introductions=introductions + block.introductions) for block in line.blocks)
                line = line._replace(blocks=tuple(blocks))
        elif line.kind is Kind.ITEM or (parents and line.kind is Kind.PARAGRAPH and 0 < parents[0].level <= line.level):
            parents = _parents(line, parents, previous)
            introductions = tuple(map(body, (*leads, *parents)))
            line = line._replace(blocks=(Block(len(line.text) - len(body(line)), len(line.text), introductions),))
            if line.kind is Kind.ITEM or line.text.endswith(COLONS):
                parents = [*parents[: _DEEPEST - 1], line]
        else:
            leads = [leads[0], line] if leads and _is_inner_label(line, leads, previous) else [line]
            parents = []
        found.append(line)
        previous = line
    return found


def _parents(line: Line, open_items: list[Line], previous: Line) -> list[Line]:
    """The items that a line is nested in. A deeper level opens an inner list, and so does another kind of marker."""
    if line.kind is not Kind.ITEM:
        return [item for item in open_items if item.level <= line.level and item.kind is Kind.ITEM]
    outer = [item for item in open_items if item.level <= line.level]
    place = line.level, _style(line.marker)
    siblings = [index for index, item in enumerate(outer) if (item.level, _style(item.marker)) == place]
    if not siblings:
        return outer
    # Where the nesting is lost, an item that ends in a colon introduces those that come after it.
    head = outer[siblings[0]]
    is_flat = head is previous or (len(siblings) > 1 and not _is_sentence(body(line)))
    keeps_head = is_flat and head.text.endswith(COLONS) and not line.text.endswith(COLONS)
    return outer[: siblings[0] + keeps_head]


def _is_inner_label(line: Line, leads: list[Line], previous: Line) -> bool:
    """Whether a line such as "Contact details:" only names a part of the list that the first of `leads` introduces."""
    text = line.text
    if len(text) > 100 or word_count(text) > LABEL_WORDS or ends_sentence(text) or not _introduces(leads[0].text):
        return False
    if _is_sentence(text) or not {"we", "us"}.isdisjoint(text.lower().rstrip(":").split()):
        return False
    if previous is leads[0] or (line.kind is Kind.PARAGRAPH and ends_clause(text)):
        return True
    # After some items, a label without a colon may as well head the next section, unless they had one like it.
    return len(leads) > 1 and leads[1].level == line.level and not is_numbered(text)


def _introduces(text: str) -> bool:
    return text.endswith(COLONS) or not _POINTERS.isdisjoint(text.rpartition(". ")[2].rstrip(".").split())


def body(line: Line) -> str:
    """A line's text without its bullet or number."""
    return line.text.partition(" ")[2] if line.marker else line.text
