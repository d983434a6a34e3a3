"""Finds the items of lists and the lines that introduce them, in the lines of any format."""

import re
from dataclasses import replace
from functools import lru_cache

from policytopics.corpus.blocks import Block
from policytopics.corpus.extraction.lines import (
    BULLET,
    COLONS,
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
from policytopics.corpus.wordlists import wordlist, words

BULLET_SIGN = re.compile(r"[•●▪■◦○·‣►➢➤\uf0b7\uf0a7\uf0d8] ?|[-*+–o] ")
_NUMBER = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-zA-Z]|[ivx]{1,4})[.)] ")
_SUBJECTS, _VERBS, _RELATIVES, _HEADING_OPENERS = (
    words("corpus.extraction", "structure", key) for key in ("subjects", "verbs", "relatives", "heading_openers")
)
# A few words that name what the rest of the line is about: "Account data: We keep ...".
_RUN_IN_LABEL = re.compile(r"(?:[^\s.:]+ ){0,6}[^\s.:]+(?:[.:]| [-–—]) (?=\S)")
_OPEN_ENDS = (*ITEM_ENDS, ",", ", and", ", or")
_POINTER = wordlist("corpus.extraction", "structure")["pointer"]
_DEEPEST, _SHORT_LEAD, _LONGEST_LEAD = 8, 200, 2000
_NO_LINE = Line("")


def is_numbered(text: str) -> bool:
    return _NUMBER.match(text) is not None


def marked(text: str, level: int = 0) -> Line:
    """Return the line of a text: an item with the usual bullet if it has any bullet, and else a paragraph."""
    if (sign := BULLET_SIGN.match(text)) and sign.end() < len(text):
        return Line(BULLET + text[sign.end() :].lstrip(), ITEM, level, sign.group().strip())
    return Line(text, PARAGRAPH, level)


def with_items(lines: list[Line]) -> list[Line]:
    """Mark the paragraphs that are items: numbered ones, and those after a colon that have lost their bullets."""
    found: list[Line] = []
    # The line that ends in a colon, and the items without bullets that have followed it.
    listing: list[Line] = []
    # The kinds of marker since the last line that was no item.
    styles: set[str] = set()
    previous = _NO_LINE
    for line, following in zip(lines, [*lines[1:], _NO_LINE], strict=False):
        if line.kind is PARAGRAPH:
            if number := _NUMBER.match(line.text):
                if _is_numbered_item(line.text, previous, following, styles):
                    line = line._replace(kind=ITEM, marker=number.group().strip())
                    styles.add(_style(line.marker))
            elif listing and _is_bare_item(line, listing, following):
                line = line._replace(kind=ITEM)
        if line.kind is ITEM and not line.marker:
            listing.append(line)
        else:
            listing = [line] if line.text.endswith(COLONS) and line.kind is not ROW else []
        if styles and line.kind is not ITEM:
            styles = set()
        found.append(line)
        previous = line
    return found


def _is_numbered_item(text: str, previous: Line, following: Line, open_styles: set[str]) -> bool:
    """Whether a numbered line is in a list. Sections and their headings are numbered too."""
    if previous.text.endswith((*COLONS, *_OPEN_ENDS)):
        return True
    number = text.partition(" ")[0]
    has_next = is_numbered(following.text) and _style(following.text.partition(" ")[0]) == _style(number)
    if _style(number) in open_styles:
        return has_next or not _is_next_heading(text, previous.text)
    return has_next and number.strip("(.)").lower() in ("1", "a", "i")


def _is_bare_item(line: Line, listing: list[Line], following: Line) -> bool:
    """Whether a line without a bullet goes on a list. `listing` has the list's introduction and its items so far."""
    text, previous = line.text, listing[-1]
    first = listing[1].text if len(listing) > 1 else ""
    if line.level != listing[0].level or previous.level != listing[0].level:
        return line.level > listing[0].level
    if len(listing) > 2 and line.follows_gap and not previous.follows_gap:
        return False
    if text[0].islower() or previous.text.endswith(_OPEN_ENDS):
        return not ends_sentence(previous.text) or ends_sentence(first)
    has_label = _RUN_IN_LABEL.match(text) and (not first or _RUN_IN_LABEL.match(first))
    if following.marker or following.kind is ROW or (text.endswith(COLONS) and not has_label):
        return False
    if not first:
        return bool(has_label) or text.endswith(_OPEN_ENDS) or not is_sentence(text)
    if first[0].islower() and ends_sentence(text):
        return False
    if ends_sentence(previous.text) and not ends_sentence(first):
        return False
    if is_label(text.removesuffix("?")):
        return (is_label(following.text) and not ends_sentence(first)) or not _is_next_heading(text, previous.text)
    # Only the last item of a list has a full stop that the others lack, and it is not much longer than they are.
    is_outsized = ends_sentence(text) and not ends_sentence(first) and len(text) > 60 + 2 * len(previous.text)
    return not is_outsized and (bool(has_label) or not is_sentence(text))


def _is_next_heading(text: str, item: str) -> bool:
    """Whether a line is so unlike the item before it that it heads the next section."""
    if not is_label(text.removesuffix("?")):
        return False
    is_question = text.endswith("?") or text.partition(" ")[0].lower() in _HEADING_OPENERS
    is_unlike = item[0].islower() or (is_title(text) and not item.istitle() and not is_title(item))
    is_unlike = is_unlike or (
        word_count(item) > 2 * word_count(text) + 2 and " " in text and not _RUN_IN_LABEL.match(text)
    )
    return ends_sentence(item) or is_unlike or (is_question and item.partition(" ")[0].lower() not in _HEADING_OPENERS)


def may_be_item(text: str) -> bool:
    """Whether a line reads like an item: it opens with a label, or is no sentence of its own."""
    return _RUN_IN_LABEL.match(text) is not None or not is_sentence(text)


def is_sentence(text: str) -> bool:
    """Whether a line has a subject and a verb of its own, so that it needs no introduction."""
    opening = text[:300].lower().replace("’", "'").partition(". ")[0]
    clauses = [clause.rstrip(".:").split() for clause in opening.split(", ")]
    if any(clause and clause[0] in _SUBJECTS for clause in clauses):
        return True
    return next((word for word in opening.rstrip(".:").split() if word in _VERBS or word in _RELATIVES), "") in _VERBS


@lru_cache(maxsize=256)
def _style(marker: str) -> str:
    """Return what the markers of one list have in common: "(0)" for "(3)", "a." for "c.", and a bullet for itself."""
    return re.sub(r"[a-z]+", "a", re.sub(r"[A-Z]", "A", re.sub(r"\d+", "0", marker)))


def with_blocks(lines: list[Line]) -> list[Line]:
    """Give each item its block, and the blocks of items and rows their introductions."""
    if not any(line.kind is ITEM or line.kind is ROW for line in lines):
        return lines
    found: list[Line] = []
    # The lines outside lists that would introduce an item here, and the items that it might be nested in.
    leads: list[Line] = []
    parents: list[Line] = []
    previous, is_open = _NO_LINE, False
    for line in lines:
        if line.kind is ROW:
            introductions = tuple(_lead_text(lead) for lead in (*leads, *parents) if _introduces(lead.text))
            if introductions:
                blocks = (replace(block, introductions=introductions + block.introductions) for block in line.blocks)
                line = line._replace(blocks=tuple(blocks))
        elif line.kind is ITEM or (parents and line.kind is PARAGRAPH and parents[0].level < line.level):
            parents = _parents(line, parents, previous)
            introductions = tuple(map(_lead_text, (*leads, *parents)))
            line = line._replace(blocks=(Block(len(line.text) - len(body(line)), len(line.text), introductions),))
            if line.kind is ITEM or line.text.endswith(COLONS):
                parents = [*parents[: _DEEPEST - 1], line]
        else:
            is_inner = is_open and _is_inner_label(line, leads, previous)
            leads = [leads[0], line] if is_inner else [line]
            is_open = is_inner or line.text.endswith(COLONS) or (_POINTER in line.text and _introduces(line.text))
            parents = []
        found.append(line)
        previous = line
    return found


def _parents(line: Line, open_items: list[Line], previous: Line) -> list[Line]:
    """Return the items that a line is nested in.

    A deeper level opens an inner list, and so does another kind of marker.
    """
    if line.kind is not ITEM:
        return [item for item in open_items if item.level < line.level and item.kind is ITEM]
    outer = [item for item in open_items if item.level <= line.level]
    place = line.level, _style(line.marker)
    siblings = [index for index, item in enumerate(outer) if (item.level, _style(item.marker)) == place]
    if not siblings:
        return outer
    # Where the nesting is lost, an item that ends in a colon introduces those that come after it.
    head = outer[siblings[0]]
    is_flat = head is previous or (len(siblings) > 1 and not is_sentence(body(line)))
    keeps_head = is_flat and head.text.endswith(COLONS) and not line.text.endswith(COLONS)
    return outer[: siblings[0] + keeps_head]


def _is_inner_label(line: Line, leads: list[Line], previous: Line) -> bool:
    """Whether a line such as "Contact details:" only names a part of the list that the first of `leads` introduces."""
    text = line.text
    if word_count(text) > LABEL_WORDS or ends_sentence(text):
        return False
    if is_sentence(text) or not {"we", "us"}.isdisjoint(text.lower().rstrip(":").split()):
        return False
    if previous is leads[0]:
        return True
    if len(leads) == 1:
        # After items that had no label, a line may as well begin the next list, which "never" must not reach.
        return False
    return not is_numbered(text) and (leads[1].level == line.level or (line.kind is PARAGRAPH and ends_clause(text)))


def _introduces(text: str) -> bool:
    """Whether a line announces a list, with a colon or as "We keep the following." does."""
    return text.endswith(COLONS) or _POINTER in text[-150:].rpartition(". ")[2]


def _lead_text(line: Line) -> str:
    """Return a line's text as an introduction.

    Of a long paragraph that announces nothing, only the last sentence is one.
    """
    text = body(line)[-_LONGEST_LEAD:]
    is_whole = len(text) <= _SHORT_LEAD or line.kind is ITEM or _introduces(text)
    return text if is_whole else text.rpartition(". ")[2]


def body(line: Line) -> str:
    """Return a line's text without its bullet or number."""
    return line.text.partition(" ")[2] if line.marker else line.text
