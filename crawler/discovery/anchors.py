"""Reads a page's links, each with its address and its text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from policytopics.corpus.characters import fold
from policytopics.corpus.extraction import Element, text_of
from policytopics.crawler.urls import absolute


@dataclass(frozen=True)
class Link:
    url: str
    text: str
    element: Element


def page_links(root: Element, url: str, hint: re.Pattern[str] | None) -> Iterator[Link]:
    declared = root.find("head/base[@href]")
    base = (absolute(url, declared.get("href")) if declared is not None else None) or url
    for element in root.iter("a", "area", "link", "iframe"):
        href, rel = element.get("href") or element.get("src"), element.get("rel", "")
        if not href or href.startswith("#") or (element.tag == "link" and rel not in ("privacy-policy", "next")):
            continue
        text = (text_of(element) if len(element) else element.text or "").strip() or _label(element)
        if (hint is None or hint.search(f"{text} {href} {rel}".lower())) and (target := absolute(base, href)):
            yield Link(target, " ".join(fold(text).split()), element)


def _label(element: Element) -> str:
    labels = (part.get(name) for part in element.iter() for name in ("aria-label", "title", "alt"))
    return next(filter(None, labels), "")


def is_in_footer(link: Link) -> bool:
    return any(
        "foot" in f"{a.tag} {a.get('id', '')} {a.get('class', '')}".lower() for a in link.element.iterancestors()
    )
