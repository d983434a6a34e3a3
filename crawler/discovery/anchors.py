"""Reads a page's links, each with its address and its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from policytopics.corpus.characters import fold
from policytopics.corpus.extraction import Element, text_of
from policytopics.crawler.urls import absolute

_TEXT_CHARACTERS = 300


@dataclass(frozen=True)
class Link:
    """A link on a page. Its `text` is folded."""

    url: str
    text: str
    element: Element


def page_links(root: Element, url: str, hint: re.Pattern[str] | None = None) -> Iterator[Link]:
    """Yield a page's links. A `hint` spares the work on those that have it in neither their text nor their address."""
    base = base_address(root, url)
    for element in root.iter("a", "area", "link"):
        href, rel = element.get("href"), element.get("rel", "")
        if not href or href.startswith("#") or (element.tag == "link" and rel not in ("privacy-policy", "next")):
            continue
        text = (text_of(element) if len(element) else element.text or "").strip() or _label(element)
        text = fold(text[:_TEXT_CHARACTERS])
        if (hint is None or hint.search(f"{text} {fold(unquote(href))} {rel}")) and (target := absolute(base, href)):
            yield Link(target, " ".join(text.split()), element)


def base_address(root: Element, url: str) -> str:
    declared = root.find("head/base[@href]")
    return (absolute(url, declared.get("href")) if declared is not None else None) or url


def _label(element: Element) -> str:
    labels = (part.get(name) for part in element.iter() for name in ("aria-label", "title", "alt"))
    return next(filter(None, labels), "")


def is_in_footer(element: Element) -> bool:
    """Whether an element is in a footer. The page's own classes, such as `has-sticky-footer`, do not count."""
    ancestors = (ancestor for ancestor in element.iterancestors() if ancestor.tag not in ("body", "html"))
    return any("foot" in f"{a.tag} {a.get('id', '')} {a.get('class', '')}".lower() for a in ancestors)


def is_in_content(element: Element) -> bool:
    """Whether it is outside the site's menus. A policy's table of contents may be a `nav` too, in the main part."""
    tags = {ancestor.tag for ancestor in element.iterancestors()}
    is_menu = not tags.isdisjoint(("nav", "header")) and tags.isdisjoint(("main", "article"))
    return not is_menu and not is_in_footer(element)
