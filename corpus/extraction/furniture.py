"""Tells a page's furniture, such as menus, footers and consent dialogs, from its content."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import accumulate, islice

from lxml import etree

from policytopics.corpus.extraction.dom import Box, Outline
from policytopics.corpus.extraction.elements import Element, text_of
from policytopics.corpus.extraction.lines import word_count
from policytopics.corpus.wordlists import wordlist, words

_TAGS = words("corpus.extraction", "furniture", "tags")
_ROLES = words("corpus.extraction", "furniture", "roles")
_NOTICE_ROLES = words("corpus.extraction", "furniture", "notice_roles")
_SUSPECT_ROLES = _ROLES | _NOTICE_ROLES
_SENTENCE = re.compile(r"\.(?<=\w\w\.)(?!\w)|。")
# Whatever it is called, a box with this share of the page's sentences is the content.
_CONTENT_SHARE = 0.4
# A box reads as part of a policy if it has this many words in sentences, and these are this share of its words.
_SECTION_WORDS, _SECTION_SHARE = 20, 0.6
# A consent dialog says "cookie" at least once in this many words.
_WORDS_PER_COOKIE = 40


@cache
def _pattern(key: str) -> re.Pattern[str]:
    return re.compile(wordlist("corpus.extraction", "furniture")[key])


@lru_cache(maxsize=4096)
def _kinds_named(name: str) -> frozenset[str]:
    keys = ("names", "banner_names", "notice_names", "generated_names")
    return frozenset(key for key in keys if _pattern(key).search(name))


def _named(element: Element) -> frozenset[str]:
    """Return the patterns of furniture.toml that the element's id or class matches."""
    return _kinds_named(f"{element.get('id', '')} {element.get('class', '')}".lower())


def is_bare_menu(element: Element) -> bool:
    """Whether an element is furniture without a sentence in it. Such menus hold most of a page's elements."""
    if element.tag not in ("nav", "footer") and "names" not in _named(element):
        return False
    text = etree.tostring(element, method="text", encoding=str, with_tail=False)
    return element.tag != "body" and element.find(".//a") is not None and not _SENTENCE.search(text)


def without_furniture(page: Outline, prose: list[float]) -> list[bool]:
    """Whether each line is kept. `prose` has each line's number of words in sentences."""
    suspects = [box for box in page.boxes if _is_suspect(box.element) and box.end - box.start < len(page.lines)]
    widgets = list(filter(_Page(page, prose).is_widget, suspects))
    prose = [value * keep for value, keep in zip(prose, _outside(page, widgets), strict=True)]
    rest = _Page(page, prose)
    furniture = list(filter(rest.is_furniture, suspects))
    kept = _outside(page, widgets + furniture)
    if sum(value for value, keep in zip(prose, kept, strict=True) if keep) < sum(prose) / 2:
        # Most of the sentences would go, so the page misnames its sections.
        return _outside(page, widgets + [box for box in furniture if not rest.reads_as_policy(box)])
    return kept


def _outside(page: Outline, boxes: list[Box]) -> list[bool]:
    kept = [True] * len(page.lines)
    for box in boxes:
        kept[box.start : box.end] = [False] * (box.end - box.start)
    return kept


def _is_suspect(element: Element) -> bool:
    if element.tag in ("body", "html", "main"):
        return False
    is_declared = element.tag in _TAGS or element.get("role") in _SUSPECT_ROLES
    return is_declared or bool(_named(element)) or _is_dialog(element)


def _is_dialog(element: Element) -> bool:
    return bool(element.tag == "dialog" or "dialog" in element.get("role", "") or element.get("aria-modal") == "true")


def _has_consent_button(element: Element) -> bool:
    texts = map(text_of, islice(element.iter("button", "a"), 50))
    return any(len(text) < 30 and _pattern("banner_buttons").match(text.lower()) for text in texts)


@dataclass(frozen=True)
class _Page:
    outline: Outline
    prose: list[float]

    @cached_property
    def _prose_before(self) -> list[float]:
        return [0, *accumulate(self.prose)]

    def _prose_in(self, box: Box) -> float:
        return self._prose_before[box.end] - self._prose_before[box.start]

    def _text(self, box: Box) -> str:
        return " ".join(line.text for line in self.outline.lines[box.start : box.end]).lower()

    def is_widget(self, box: Box) -> bool:
        """Whether a box is a consent tool's dialog or list of cookies, which may well be longer than the policy."""
        if "generated_names" in _named(box.element):
            return True
        if not (_is_dialog(box.element) and _has_consent_button(box.element)):
            return False
        text = self._text(box)
        return text.count("cookie") * _WORDS_PER_COOKIE >= word_count(text)

    def reads_as_policy(self, box: Box) -> bool:
        if "banner_names" in _named(box.element) and _has_consent_button(box.element):
            return False
        text = self._text(box)
        is_prose = self._prose_in(box) >= max(_SECTION_WORDS, _SECTION_SHARE * word_count(text))
        return is_prose and box.element.tag != "footer"

    def is_furniture(self, box: Box) -> bool:
        element, inside, total = box.element, self._prose_in(box), self._prose_before[-1]
        named, role = _named(element), element.get("role")
        if "banner_names" in named and _has_consent_button(element):
            return inside < _CONTENT_SHARE * total or (inside < 150 and inside < total)
        if total and inside >= _CONTENT_SHARE * total:
            return False
        if element.tag in ("header", "aside", "footer") and [*element.iterancestors("article", "main", "section")]:
            # Here they belong to a section: its title, or a summary in the margin.
            return not inside and min(self.outline.linked[box.start : box.end]) > 0.7
        if role in ("menu", "menubar"):
            # Accordions claim these roles too.
            return not self.reads_as_policy(box)
        if element.tag in _TAGS or role in _ROLES:
            return True
        if "names" in named:
            # A name is weak evidence: "menu" also names accordions.
            return inside < 60 * (1 + 2 * ("footer" in f"{element.get('id')} {element.get('class')}".lower()))
        # A policy may itself raise an alert, such as "We may sell your sensitive data".
        is_notice = role in _NOTICE_ROLES or "notice_names" in named
        return is_notice and inside < 60 and not _pattern("subject").search(self._text(box))
