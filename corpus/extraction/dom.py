"""Parses HTML within the limits, and walks it into lines that remember their elements."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile
from operator import mul
from typing import NamedTuple

from lxml import etree

from policytopics.corpus import limits
from policytopics.corpus.characters import tidy
from policytopics.corpus.errors import TooLargeError
from policytopics.corpus.extraction.appearance import as_seen, show_fallbacks
from policytopics.corpus.extraction.elements import Element
from policytopics.corpus.extraction.lines import BULLET, HEADING, ITEM, Line, is_label
from policytopics.corpus.extraction.lists import marked
from policytopics.corpus.extraction.plain import unwrap
from policytopics.corpus.extraction.tables import SourceCell, is_data_table, table_lines


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_UNREAD = _tags("script style noscript svg math iframe object canvas audio video select textarea title template")
_ICONS = _tags("img input")
_HEADINGS = {"h1": 1, "h2": 2, "h3": 3, "h4": 4, "h5": 5, "h6": 6, "summary": 7}
_BOLD_RANK = 8
_LONGEST_SPAN = 50
_BOLD = _tags("b strong")
_UNMARKED = _tags(
    "abbr acronym bdi bdo big cite code data dfn em font i ins kbd mark nobr o:p q samp small span sub sup "
    "time tt u var wbr"
)
_WITHIN_LINE = _BOLD | {"a", "br"}
_STATEFUL = _BOLD | _tags("a li ul ol pre") | set(_HEADINGS)
_UNPARSED = re.compile(r"<(?:(!--|script(?=[\s>])|style(?=[\s>])|svg(?=[\s>]))|/(?:body|html|BODY|HTML)\s*>)")
_ENDINGS = {"!--": re.compile("-->")} | {tag: re.compile(rf"</(?i:{tag})\s*>") for tag in ("script", "style", "svg")}
_ROWS = etree.XPath("tr | */tr")
_SELF_CLOSING = re.compile(r"[^>]{0,2000}+(?<=/)>")
_SVG_LABEL = re.compile(r"""aria-label=["']([^"'<>]{1,80})|<title[^<>]{0,80}>([^"<>]{1,80})<""")
_SVG_CLASS = re.compile(r"""[^<>]{0,300}?class=["']([^"'<>]{1,200})""")


def parse(html: str) -> Element:
    if len(html) > limits.HTML_TAGS and html.count("<") > limits.HTML_TAGS:
        limits.check(html.count("<") - html.count("</"), limits.HTML_TAGS, "HTML tags")
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(_lightened(html).encode(errors="replace"), parser)
    # libxml2 drops the rest of the page at its depth limit, and says so only in its log.
    if any("depth" in entry.message for entry in parser.error_log.filter_from_fatals()):
        raise TooLargeError(f"too large: the limit is {limits.HTML_DEPTH:,} levels of nested HTML")
    return etree.Element("html") if root is None else root


def _lightened(html: str) -> str:
    """Cut out comments, scripts, styles and drawings, which are most of a page and cost less to cut than to parse.

    The closing tags of the page go too: browsers read on after them, and libxml2 would stop.
    """
    kept, start, position, unclosed = [], 0, 0, set()
    while match := _UNPARSED.search(html, position):
        begin, kind = match.start(), match[1]
        in_a_tag = html.rfind("<", position, begin) > html.rfind(">", position, begin)
        position = match.end()
        if in_a_tag or kind in unclosed or (kind == "svg" and _SELF_CLOSING.match(html, position)):
            continue
        if kind:
            if (ending := _ENDINGS[kind].search(html, position - 2)) is None:
                unclosed.add(kind)
                continue
            position = ending.end()
        kept.append(html[start:begin])
        if kind == "svg" and html.rfind("<td", max(0, begin - 500), begin) >= 0:
            kept.append(_as_image(html[begin : min(position, begin + 1000)]))
        start = position
    return "".join([*kept, html[start:]])


def _as_image(svg: str) -> str:
    """Return an image with a drawing's label and class, since a drawing in a table's cell may be a tick."""
    label, names = _SVG_LABEL.search(svg), _SVG_CLASS.match(svg, len("<svg"))
    return f'<img alt="{label[1] or label[2] if label else ""}" class="{names[1] if names else ""}">'


class Box(NamedTuple):
    """A block element and the range of lines inside it."""

    element: Element
    start: int
    end: int


@dataclass
class Outline:
    """A page's lines in order, the share of each that is link text, and its boxes, innermost first."""

    lines: list[Line] = field(default_factory=list)
    linked: list[float] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)


def outline(root: Element, skip: Callable[[Element], bool] = lambda element: False) -> Outline:
    """Read a tree into lines. `skip` names the block elements with children that need no walk."""
    walker = _Walker()
    walker.walk(root, skip)
    return walker.outline


class _Walker:
    def __init__(self) -> None:
        self.outline = Outline()
        self.pieces: list[str] = []
        self.link_characters = self.bold_characters = 0
        self.links = self.bold = self.heading_rank = self.preformatted = self.lists = 0
        self.bullet_due = False

    def walk(self, root: Element, skip: Callable[[Element], bool]) -> None:
        lines, pieces = self.outline.lines, self.pieces
        starts: list[int] = []
        show_fallbacks(root)
        etree.strip_elements(root, *_UNREAD, with_tail=False)
        as_seen(root)
        etree.strip_elements(root, *_ICONS, with_tail=False)
        etree.strip_tags(root, *_UNMARKED)
        events = etree.iterwalk(root, events=("start", "end"))
        for event, element in events:
            tag = element.tag
            if pieces and tag not in _WITHIN_LINE:
                self._flush()
            if tag in _STATEFUL:
                self._count(tag, 1 if event == "start" else -1)
            if event == "end":
                if (start := starts.pop()) < len(lines):
                    self._close(element, start)
                text = element.tail
            else:
                starts.append(len(lines))
                if tag == "br":
                    pieces.append("\n")
                elif tag not in _WITHIN_LINE and len(element) and skip(element):
                    events.skip_subtree()
                    continue
                text = element.text
            if text and (pieces or not text.isspace()):
                self._add(text)

    def _add(self, text: str) -> None:
        self.pieces.append(text if self.preformatted else text.replace("\n", " "))
        if self.links or self.bold:
            length = len(" ".join(text.split()))
            self.link_characters += length * bool(self.links)
            self.bold_characters += length * bool(self.bold)

    def _count(self, tag: str, step: int) -> None:
        if tag == "a":
            self.links += step
        elif tag == "li":
            self.bullet_due = step > 0
        elif tag in _BOLD:
            self.bold += step
        elif tag in _HEADINGS:
            self.heading_rank = _HEADINGS[tag] if step > 0 else 0
        elif tag == "pre":
            self.preformatted += step
        else:
            self.lists += step

    def _flush(self) -> None:
        whole = "".join(self.pieces)
        self.pieces.clear()
        texts = [text for row in whole.split("\n") if (text := tidy(row).strip("| "))]
        if texts:
            characters = sum(map(len, texts))
            is_bold = self.bold_characters >= 0.9 * characters
            if len(texts) > 1:
                texts = [line.text for line in unwrap(texts)]
            for text in texts:
                self.outline.lines.append(self._line(text, is_bold))
                self.outline.linked.append(min(1.0, self.link_characters / characters))
        self.link_characters = self.bold_characters = 0

    def _line(self, text: str, is_bold: bool) -> Line:
        bullet_due, self.bullet_due = self.bullet_due, False
        # What stands in a list without a bullet is indented further than its items are.
        line = marked(text, 2 * self.lists - (bullet_due and self.lists > 0))
        if self.heading_rank or (is_bold and line.kind is not ITEM and is_label(text.removesuffix("?"))):
            return Line(text, HEADING, self.heading_rank or _BOLD_RANK)
        return marked(BULLET + text, line.level) if bullet_due and line.kind is not ITEM else line

    def _close(self, element: Element, start: int) -> None:
        """Note the box of an element whose lines are all read."""
        lines = self.outline.lines
        if element.tag == "table":
            self._join_rows(element, start)
        elif element.tag == "li" and start == len(lines) - 1:
            # Bold items are no headings, unless each has a list to itself, as word processors number sections.
            is_bold = lines[start].kind is HEADING and lines[start].level == _BOLD_RANK
            if is_bold and (element.getnext() is not None or element.getprevious() is not None):
                lines[start] = marked(BULLET + lines[start].text, max(0, 2 * self.lists - 1))
        self.outline.boxes.append(Box(element, start, len(lines)))

    def _join_rows(self, table: Element, start: int) -> None:
        """Replace the lines of a table's cells by a line for each row, unless the table only lays out the page."""
        lines, linked, boxes = self.outline.lines, self.outline.linked, self.outline.boxes
        if table.get("role") in ("presentation", "none") or table.find(".//table//table") is not None:
            return
        inner = list(takewhile(lambda box: box.start >= start, reversed(boxes)))
        held = {box.element: lines[box.start : box.end] for box in inner if box.element.tag in ("td", "th", "caption")}
        rows = [
            [_source_cell(cell, held.get(cell, [])) for cell in row.iterchildren("td", "th")] for row in _ROWS(table)
        ]
        caption = held.get(table.find("caption"), [])
        # Markup may leave lines outside the cells, and those must not be lost.
        is_whole = len(caption) + sum(len(cell.lines) for row in rows for cell in row) == len(lines) - start
        if is_whole and is_data_table(rows):
            lengths = [len(line.text) for line in lines[start:]]
            share = sum(map(mul, lengths, linked[start:])) / sum(lengths)
            lines[start:] = [*caption, *table_lines(rows)]
            linked[start:] = [share] * (len(lines) - start)
            del boxes[len(boxes) - len(inner) :]


def _source_cell(cell: Element, lines: list[Line]) -> SourceCell:
    def span(name: str) -> int:
        value = cell.get(name, "1")
        return max(1, min(int(value), _LONGEST_SPAN)) if value.isdecimal() and len(value) < 9 else 1

    is_header = cell.tag == "th" or cell.getparent().getparent().tag == "thead"
    return SourceCell(lines, span("colspan"), span("rowspan"), is_header)
