"""Rewrites a page's tree so that its bare text says what a reader sees, and reads the marks of symbol fonts."""

import re

from lxml import etree

from policytopics.corpus import limits
from policytopics.corpus.extraction.elements import Element, remove, text_of
from policytopics.corpus.wordlists import wordlist

_SCREEN_READER_NAMES = re.compile(wordlist("corpus.extraction", "furniture")["screen_reader_names"])
_STRUCK_STYLE = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through")
_RAISED_STYLE = re.compile(r"vertical-align\s*:\s*super")
_STYLED = etree.XPath("//body//@style[contains(., 'line-through') or contains(., 'super')]/parent::*[not(self::body)]")
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,2000}>")
# Raised text that points to a note. A letter is one only in a link or in brackets, since "2e" and "1a" are ordinals.
_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}|[*†‡§]{1,3})(?: ?[,–-] ?\d{1,3})*[\])]?|[\[(]\w{1,4}[\])]")
_NOTE_LINKS = etree.XPath("//a[starts-with(@href, '#')][not(*)][string-length() < 7]")
_NOTE_LINK_TEXT = re.compile(r"\[\d{1,3}\]|[↑↩]\W?")
_CLASSED_SPANS = etree.XPath("//span[@class]")
_TICK_ICON = re.compile(wordlist("corpus.extraction", "marks")["tick_icons"])
_CROSS_ICON = re.compile(wordlist("corpus.extraction", "marks")["cross_icons"])
_SYMBOL_FONTS = wordlist("corpus.extraction", "marks")["symbols"]
# Word moves the codes of these fonts into Unicode's private area.
_PRIVATE_OFFSET = 0xF000
_HINT_WORDS = 15
# More than it takes to ask for JavaScript.
_FALLBACK_CHARACTERS = 600


def show_fallbacks(root: Element) -> None:
    """Uncover a `noscript` that has much of the page's text, and any shadow root that the markup declares."""
    for element in list(root.iter("noscript", "template")):
        if element.tag == "template":
            is_shown = element.get("shadowrootmode") is not None
        else:
            _parse_escaped(element)
            characters = len(text_of(element))
            is_shown = characters >= _FALLBACK_CHARACTERS and characters >= len(text_of(root)) / 3
        if is_shown:
            element.tag = "div"


def _parse_escaped(noscript: Element) -> None:
    """Parse a `noscript`'s markup, which a browser that runs scripts holds as text and escapes in a saved page."""
    if not len(noscript) and _TAG.search(text := noscript.text or ""):
        limits.check(text.count("<") - text.count("</"), limits.HTML_TAGS, "HTML tags")
        parser = etree.HTMLParser(remove_comments=True, remove_pis=True)
        noscript.text = None
        noscript.extend(etree.fromstring(f"<body><div>{text}", parser).iterfind("body/*"))
        etree.strip_elements(noscript, "script", "style", with_tail=False)


def as_seen(root: Element) -> None:
    """Remove struck text, marks of notes and hints for screen readers, and give a cell with only an icon its text."""
    etree.strip_elements(root, "del", "s", "strike", with_tail=False)
    for element in _STYLED(root):
        if _STRUCK_STYLE.search(element.get("style")):
            remove(element)
        elif element.tag == "span" and _RAISED_STYLE.search(element.get("style")):
            element.tag = "sup"
    for raised in list(root.iter("sup")):
        _lower(raised)
    for link in _NOTE_LINKS(root):
        if _NOTE_LINK_TEXT.fullmatch(link.text or ""):
            remove(link)
    for span in _CLASSED_SPANS(root):
        if _SCREEN_READER_NAMES.search(span.get("class").lower()) and _is_hint(span):
            remove(span)
    for cell in root.iter("td", "th"):
        if len(cell) and not any(map(str.strip, cell.itertext())) and cell.find(".//a") is None:
            cell.text = " ".join(filter(None, map(_icon_text, cell.iterdescendants())))


def _lower(raised: Element) -> None:
    """Keep raised text from running into the word before it, unless it is the ending of one, as in "1st"."""
    text = text_of(raised)
    is_linked = raised.find(".//a") is not None or raised.getparent().tag == "a"
    if _NOTE_MARK.fullmatch(text) or (is_linked and len(text) <= 3):
        # The mark goes, but not the space that it may hold.
        raised[:], raised.text = [], " " * (text != "".join(raised.itertext()))
    elif text in ("TM", "SM"):
        raised[:], raised.text = [], "™" if text == "TM" else "℠"
    elif text[:1].isalnum() and not (len(text) <= 3 and text.isalpha()):
        raised.text = f" {raised.text or ''}"


def _icon_text(element: Element) -> str:
    if element.tag == "input":
        return "" if element.get("type") != "checkbox" else "✗" if element.get("checked") is None else "✓"
    if label := element.get("alt") or element.get("aria-label") or element.get("title"):
        return str(label)
    name = f"{element.get('class', '')} {element.get('src', '').rpartition('/')[2][:100]}".lower()
    return "✓" if _TICK_ICON.search(name) else "✗" if _CROSS_ICON.search(name) else ""


def _is_hint(span: Element) -> bool:
    """Whether text for screen readers is a hint, such as "opens in a new tab", and not all that a cell says."""
    text, cell = text_of(span), next(span.iterancestors("td", "th"), None)
    return len(text.split()) <= _HINT_WORDS and (cell is None or text_of(cell) != text)


def symbol(font: str, code: int) -> str:
    """Return the tick, cross or bullet that a font shows for a code, or an empty string."""
    return str(_SYMBOL_FONTS.get(font.lower(), {}).get(f"{code % _PRIVATE_OFFSET:X}", ""))
