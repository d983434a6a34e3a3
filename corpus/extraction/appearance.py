"""Rewrites a page's tree so that its bare text says what a reader sees."""

import re

from lxml import etree

from policytopics.corpus.extraction.elements import Element, remove, text_of
from policytopics.corpus.wordlists import wordlist

_SCREEN_READER_NAMES = re.compile(wordlist("corpus.extraction", "furniture")["screen_reader_names"])
_STRUCK_STYLE = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through")
_STYLED = etree.XPath("//body//@style[contains(., 'line-through')]/parent::*[not(self::body)]")
_CLASSED_SPANS = etree.XPath("//span[@class]")
_TICK_ICON = re.compile(wordlist("corpus.extraction", "marks")["tick_icons"])
_CROSS_ICON = re.compile(wordlist("corpus.extraction", "marks")["cross_icons"])
_HINT_WORDS = 15
# More than it takes to ask for JavaScript.
_FALLBACK_CHARACTERS = 600


def show_fallbacks(root: Element) -> None:
    """A `noscript` that has much of the page's text is read, and so is a shadow root that the markup declares."""
    for element in root.iter("noscript", "template"):
        if element.tag == "template":
            is_shown = element.get("shadowrootmode") is not None
        else:
            characters = len(text_of(element))
            is_shown = characters >= _FALLBACK_CHARACTERS and characters >= len(text_of(root)) / 3
        if is_shown:
            element.tag = "div"


def as_seen(root: Element) -> None:
    """Remove struck text and hints for screen readers, and give a cell that has only an icon that icon's text."""
    etree.strip_elements(root, "del", "s", "strike", with_tail=False)
    for element in _STYLED(root):
        if _STRUCK_STYLE.search(element.get("style")):
            remove(element)
    for span in _CLASSED_SPANS(root):
        if _SCREEN_READER_NAMES.search(span.get("class").lower()) and _is_hint(span):
            remove(span)
    for cell in root.iter("td", "th"):
        if len(cell) and not any(map(str.strip, cell.itertext())) and cell.find(".//a") is None:
            cell.text = " ".join(filter(None, map(_icon_text, cell.iterdescendants())))


def _icon_text(element: Element) -> str:
    if element.tag == "input":
        return "" if element.get("type") != "checkbox" else "✗" if element.get("checked") is None else "✓"
    if label := element.get("alt") or element.get("aria-label") or element.get("title"):
        return str(label)
    name = f"{element.get('class', '')} {element.get('src', '').rpartition('/')[2][:100]}".lower()
    return "✓" if _TICK_ICON.search(name) else "✗" if _CROSS_ICON.search(name) else ""


def _is_hint(span: Element) -> bool:
    """Text for screen readers is a hint, such as "opens in a new tab", unless it is all that a cell says."""
    text, cell = text_of(span), next(span.iterancestors("td", "th"), None)
    return len(text.split()) <= _HINT_WORDS and (cell is None or text_of(cell) != text)
