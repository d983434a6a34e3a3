"""Selects a policy's text from its page.

Article extractors drop what looks like clutter, and policies look like clutter: sections named `cookie` or
`share`, collapsed accordions, tables of lists. So nothing is dropped for being hidden. Declared furniture goes,
and then the smallest element that holds the page's sentences is kept whole.
"""

import re
from functools import lru_cache
from itertools import accumulate, islice

from lxml import etree

from policytopics.corpus.extraction.dom import Box, Element, Outline, outline, text_of
from policytopics.corpus.extraction.lines import Kind, Line, ends_clause, word_count
from policytopics.corpus.extraction.trimming import without_copies, without_terms
from policytopics.corpus.wordlists import wordlist, words

_FURNITURE = wordlist("corpus.extraction", "furniture")
_TAGS = words("corpus.extraction", "furniture", "tags")
_ROLES = words("corpus.extraction", "furniture", "roles")
_NAMES, _BANNER_NAMES, _BANNER_BUTTONS = (
    re.compile(_FURNITURE[key]) for key in ("names", "banner_names", "banner_buttons")
)
_SENTENCE = re.compile(r"\.(?<=\w\w\.)(?!\w)|。")
# Whatever it is called, a box with this share of the page's sentences is the content.
_CONTENT_SHARE = 0.4
# The share of the sentences that may lie outside the selection, as teasers and small print do.
_STRAY_SHARE = 0.04


def select(root: Element) -> list[Line]:
    page = outline(root, _is_bare_menu)
    prose = [_prose(line, linked) for line, linked in zip(page.lines, page.linked, strict=True)]
    kept = _without_furniture(page, prose)
    prose = [value * keep for value, keep in zip(prose, kept, strict=True)]
    start, end = _content(page, prose, kept)
    return without_terms(without_copies([page.lines[index] for index in range(start, end) if kept[index]]))


def _name(element: Element) -> str:
    return f"{element.get('id', '')} {element.get('class', '')}".lower()


def _is_bare_menu(element: Element) -> bool:
    """Furniture without a sentence in it. Such menus hold most of a page's elements."""
    if element.tag not in ("nav", "footer") and not _has_furniture_name(_name(element)):
        return False
    text = etree.tostring(element, method="text", encoding=str, with_tail=False)
    return element.tag != "body" and element.find(".//a") is not None and not _SENTENCE.search(text)


def _prose(line: Line, linked: float) -> float:
    """How many of the line's words stand in sentences."""
    count = max(word_count(line.text), len(line.text) // 12)
    return count * (1 - linked) if linked < 0.7 and count >= (6 if ends_clause(line.text) else 14) else 0


def _without_furniture(page: Outline, prose: list[float]) -> list[bool]:
    before = [0, *accumulate(prose)]
    kept = [True] * len(page.lines)
    for box in filter(_may_be_furniture, page.boxes):
        if _is_furniture(box, page, before[box.end] - before[box.start], before[-1]):
            kept[box.start : box.end] = [False] * (box.end - box.start)
    return kept


def _may_be_furniture(box: Box) -> bool:
    element, name = box.element, _name(box.element)
    return element.tag in _TAGS or element.get("role") in _ROLES or _has_furniture_name(name) or _has_banner_name(name)


@lru_cache(maxsize=4096)
def _has_furniture_name(name: str) -> bool:
    return _NAMES.search(name) is not None


@lru_cache(maxsize=4096)
def _has_banner_name(name: str) -> bool:
    return _BANNER_NAMES.search(name) is not None


def _is_furniture(box: Box, page: Outline, inside: float, total: float) -> bool:
    element = box.element
    tag = element.tag
    if tag in ("body", "html", "main") or box.end - box.start == len(page.lines):
        return False
    name = _name(element)
    if _has_banner_name(name) and _is_banner(element):
        return inside < _CONTENT_SHARE * total or (inside < 150 and inside < total)
    if total and inside >= _CONTENT_SHARE * total:
        return False
    if tag in ("header", "aside", "footer") and [*element.iterancestors("article", "main", "section")]:
        # Here they belong to a section: its title, or a summary in the margin.
        return not inside and min(page.linked[box.start : box.end]) > 0.7
    if tag in _TAGS or element.get("role") in _ROLES:
        return True
    if _has_furniture_name(name):
        # A name is weak evidence: "menu" also names accordions.
        return inside < 60 * (1 + 2 * ("footer" in name))
    return False


def _is_banner(element: Element) -> bool:
    controls = islice(element.iter("button", "a"), 50)
    return any(len(text := text_of(control)) < 30 and _BANNER_BUTTONS.match(text.lower()) for control in controls)


def _content(page: Outline, prose: list[float], kept: list[bool]) -> tuple[int, int]:
    """The range of lines with the most sentences and the fewest bare links."""
    gains = (
        (value or -(1 + word_count(line.text)) * (linked - 0.1)) * keep
        for line, linked, value, keep in zip(page.lines, page.linked, prose, kept, strict=True)
    )
    gain, before = [0, *accumulate(gains)], [0, *accumulate(prose)]
    whole = [box for box in page.boxes if before[box.end] - before[box.start] >= (1 - _STRAY_SHARE) * before[-1]]
    if not whole or not before[-1]:
        return 0, len(page.lines)
    best = max(whole, key=lambda box: gain[box.end] - gain[box.start])
    start, end = best.start, best.end
    while start < end and not prose[start] and (page.linked[start] > 0.7 or not kept[start]):
        start += 1
    while start < end and not prose[end - 1] and not kept[end - 1]:
        end -= 1
    # The title often stands just outside the element that holds the text.
    for index in range(best.start - 1, max(best.start - 4, -1), -1):
        if start == best.start and page.lines[index].kind is Kind.HEADING and kept[index]:
            return index, end
    return start, end
