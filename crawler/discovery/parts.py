"""Finds the further pages of a policy that spans several."""

import re
from collections import defaultdict
from functools import cache
from urllib.parse import unquote, urlsplit

from policytopics.corpus.characters import fold
from policytopics.corpus.extraction import Element, phrases, text_of
from policytopics.crawler.discovery.anchors import Link, is_in_content, page_links
from policytopics.crawler.discovery.links import is_legal
from policytopics.crawler.discovery.wording import names_only_policy
from policytopics.crawler.patterns import pattern
from policytopics.crawler.urls import host_of

_LEAST_PARTS = 2
_NUMBERED = re.compile(r"^(?:\w+ )?\d\d?\b")


def next_link(root: Element, url: str, first_url: str, number: int) -> str | None:
    """Return the link to page `number` of a policy that began at `first_url`."""
    stem = re.sub(r"(?:[-_/]?(?:page|part)?[-_/]?1)?(?:\.\w{3,4})?/?$", "", first_url.partition("?")[0])
    if not urlsplit(stem).path.strip("/"):
        return None
    for link in page_links(root, url, _next_hint()):
        numbered = re.fullmatch(rf"(?:(?:page|part|seite|pagina) )?{number}", link.text)
        named = phrases("next").fullmatch(link.text.strip(" .>»›→"))
        is_onward = numbered or named or "next" in link.element.get("rel", "").split()
        if is_onward and link.url.startswith(stem) and link.url != url:
            return link.url
    return None


@cache
def _next_hint() -> re.Pattern[str]:
    return re.compile(rf"^\W*(?:{phrases('next').pattern}|(?:\w+ )?\d\d? )|next$")


def part_links(root: Element, url: str) -> list[str]:
    """Return the sections of a policy that has a page for each, in order.

    They are a list of links that are named like sections, wherever on the site they lead. Failing that, they are the
    pages whose addresses go on from the policy's own.
    """
    links = [link for link in page_links(root, url) if _may_be_part(link, url)]
    listed = _listed_sections(links)
    parts = list(dict.fromkeys(link.url for link in listed or links if listed or _continues(link, url)))
    return parts if len(parts) >= _LEAST_PARTS else []


def _may_be_part(link: Link, url: str) -> bool:
    is_elsewhere = link.url.rstrip("/") != url.rstrip("/") and urlsplit(link.url).path.strip("/")
    return bool(is_elsewhere) and host_of(link.url) == host_of(url) and is_in_content(link.element)


def _listed_sections(links: list[Link]) -> list[Link]:
    lists: defaultdict[tuple[str, ...], list[Link]] = defaultdict(list)
    for link in filter(_stands_alone, links):
        lists[_list_of(link)].append(link)
    for listed in lists.values():
        sections = sum(map(_names_section, listed))
        if sections >= max(_LEAST_PARTS, len(listed) / 3) and not any(is_legal(link.text) for link in listed):
            return [link for link in listed if not pattern("document_file").search(link.url.lower())]
    return []


def _list_of(link: Link) -> tuple[str, ...]:
    """Return a key that links share if they stand equally deep in one list or, outside any, in like elements."""
    ancestors = list(link.element.iterancestors())
    within = next((ancestor for ancestor in ancestors if ancestor.tag in ("ul", "ol")), None)
    place = "" if within is None else within.getroottree().getpath(within)
    return (place, *(ancestor.tag for ancestor in ancestors))


def _stands_alone(link: Link) -> bool:
    """Whether a link is not within a sentence."""
    parent, before = link.element.getparent(), link.element.getprevious()
    lead = parent.text if before is None else before.tail
    return not any(map(str.isalpha, lead or "")) and bool(text_of(link.element))


def _names_section(link: Link) -> bool:
    """Whether a link names a section, as "Cookies" may. "Cookie policy" is a document of its own."""
    is_document = re.search(r"(?:polic\w+|notice|statement|settings|preferences)$", link.text)
    return not is_document and bool(phrases("sections").search(link.text) or _NUMBERED.match(link.text))


def _continues(link: Link, url: str) -> bool:
    """Whether the address is below the policy's, beside it with a longer name, or the same with another query."""
    stem = re.sub(r"(?:/index)?(?:\.\w{3,4})?/?$", "", url.partition("?")[0])
    rest = link.url.removeprefix(stem).lower()
    if rest == link.url.lower() or not phrases("subject").search(fold(unquote(urlsplit(stem).path))):
        return False
    if pattern("not_a_part").search(rest) or names_only_policy(link.text):
        return False
    return rest.startswith("/") or (rest[:1] in "-_?." and _stands_alone(link))
