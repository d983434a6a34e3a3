"""Parses HTML within the limits, and walks it into lines that remember their elements."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from lxml import etree

from policytopics.corpus import limits
from policytopics.corpus.characters import tidy
from policytopics.corpus.errors import TooLargeError
from policytopics.corpus.extraction.appearance import as_seen, show_fallbacks
from policytopics.corpus.extraction.elements import Element
from policytopics.corpus.extraction.lines import BULLET, Kind, Line, ends_clause, word_count
from policytopics.corpus.extraction.plain import mark, unwrap


def _tags(names: str) -> frozenset[str]:
    return frozenset(names.split())


_UNREAD = _tags("script style noscript svg math iframe object canvas audio video select textarea title template")
_ICONS = _tags("img input")
_HEADINGS = _tags("h1 h2 h3 h4 h5 h6 summary")
_SEPARATORS = {"br": "\n", "td": " | ", "th": " | "}
_BOLD = _tags("b strong")
_UNMARKED = _tags(
    "abbr acronym bdi bdo big cite code data dfn em font i ins kbd mark nobr o:p q samp small span sub sup "
    "time tt u var wbr"
)
_WITHIN_LINE = _BOLD | {"a", *_SEPARATORS}
_STATEFUL = _BOLD | _HEADINGS | _tags("a li pre")
_UNPARSED = re.compile(r"<(?:(!--|script(?=[\s>])|style(?=[\s>])|svg(?=[\s>]))|/(?:body|html|BODY|HTML)\s*>)")
_ENDINGS = {"!--": re.compile("-->")} | {tag: re.compile(rf"</(?i:{tag})\s*>") for tag in ("script", "style", "svg")}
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
    """Without comments, scripts, styles and drawings, which are most of a page and cost less to cut than to parse.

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
    """A drawing in a table's cell may be a tick, so its label and its class stay."""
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
    """`skip` is asked about each block element with children, and saves the walk through those that it names."""
    walker = _Walker()
    walker.walk(root, skip)
    return walker.outline


class _Walker:
    def __init__(self) -> None:
        self.outline = Outline()
        self.pieces: list[str] = []
        self.link_characters = self.bold_characters = 0
        self.links = self.bold = self.headings = self.preformatted = 0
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
                    self.outline.boxes.append(Box(element, start, len(lines)))
                text = element.tail
            else:
                starts.append(len(lines))
                if tag in _WITHIN_LINE:
                    if tag in _SEPARATORS:
                        pieces.append(_SEPARATORS[tag])
                elif len(element) and skip(element):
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
            self.headings += step
        elif tag == "pre":
            self.preformatted += step

    def _flush(self) -> None:
        whole = "".join(self.pieces)
        self.pieces.clear()
        if "\n" in whole:
            texts = unwrap([text for row in whole.split("\n") if (text := tidy(row).strip("| "))])
        else:
            texts = [text] if (text := tidy(whole).strip("| ")) else []
        if texts:
            characters = sum(map(len, texts))
            bold, linked = self.bold_characters >= 0.9 * characters, min(1.0, self.link_characters / characters)
            for text in texts:
                self.outline.lines.append(self._line(text, bold))
                self.outline.linked.append(linked)
        self.link_characters = self.bold_characters = 0

    def _line(self, text: str, bold: bool) -> Line:
        bullet_due, self.bullet_due = self.bullet_due, False
        if self.headings or (bold and word_count(text) <= 14 and (text.endswith("?") or not ends_clause(text))):
            return Line(text, Kind.HEADING)
        line = mark(text)
        return Line(BULLET + text, Kind.ITEM) if bullet_due and line.kind is not Kind.ITEM else line
