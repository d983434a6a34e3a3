"""Finds the further pages of a policy that spans several."""

import re
from urllib.parse import urlsplit

from policytopics.corpus.characters import fold
from policytopics.corpus.extraction import SUBJECT, Element
from policytopics.crawler.discovery.anchors import is_in_footer, page_links
from policytopics.crawler.patterns import pattern

_NEXT_HINT = re.compile(
    r"<(?:a|link) (?:[^>]{0,300}?rel=.?next|[^>]{0,500}+>\s*+(?:<[^>]{0,200}+>\s*+){0,2}"
    r"(?i:next|contin|weiter|n.{1,6}chste|(?:page )?suiv|sigui|avanti|succ|pr.{1,8}xima|segui|volg|(?:\w+ )?\d\d?\s*<))"
)


def may_have_next(html: str) -> bool:
    """A quick look, which spares most policies a second parse."""
    return _NEXT_HINT.search(html) is not None


def next_link(root: Element, url: str, first_url: str, number: int) -> str | None:
    """The link to page `number` of a policy that began at `first_url`."""
    stem = re.sub(r"(?:[-_/]?(?:page|part)?[-_/]?1)?(?:\.\w{3,4})?/?$", "", first_url.partition("?")[0])
    for link in page_links(root, url, None):
        numbered = re.fullmatch(rf"(?:(?:page|part|seite|pagina) )?{number}", link.text)
        onward = numbered or "next" in link.element.get("rel", "").split() or pattern("next").match(link.text)
        if onward and link.url.startswith(stem) and link.url != url and urlsplit(stem).path.strip("/"):
            return link.url
    return None


def part_links(root: Element, url: str) -> list[str]:
    """The pages below `url`, in order: the sections of a policy that has a page for each."""
    stem = re.sub(r"(?:/index)?(?:\.\w{3,4})?/?$", "", url.partition("?")[0]) + "/"
    if not SUBJECT.search(fold(urlsplit(stem).path)):
        return []
    below = (
        link.url
        for link in page_links(root, url, None)
        if link.url.startswith(stem) and link.url != url and not is_in_footer(link)
    )
    # Translations and earlier versions stand below a policy too.
    return [
        link
        for link in dict.fromkeys(below)
        if not re.search(r"/[a-z]{2}(?:[-_]\w\w)?/?$|\d{4}|archiv|previous", link[len(stem) - 1 :])
    ]
