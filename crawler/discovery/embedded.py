"""Finds what a page shows or offers in place of a text of its own: frames, files, redirects and languages."""

import re
from urllib.parse import parse_qs, urlsplit

from policytopics.corpus.characters import fold
from policytopics.corpus.extraction import Element, phrases
from policytopics.crawler.discovery.anchors import base_address, is_in_content, page_links
from policytopics.crawler.discovery.wording import is_special
from policytopics.crawler.patterns import pattern
from policytopics.crawler.urls import absolute, same_owner

_SCRIPT_REDIRECT = re.compile(
    r"""<script[^>]{0,200}>\s*(?:\w+\.){0,2}location(?:\.href)?(?:\s*=\s*|\.(?:replace|assign)\(\s*)["']([^"']{1,500})["']\s*[;)<]"""
)
_GOOGLE_DOCUMENT = re.compile(r"(https?://docs\.google\.com(?::\d+)?/document)(?:/u/\d+)?/d/(?!e/)([\w-]+)(?!.*/pub)")
_GOOGLE_FILE = re.compile(r"(https?://drive\.google\.com(?::\d+)?)/(?:file/d/|open\?id=)([\w-]+)")


def readable_address(url: str) -> str:
    """Return the address of the document that a viewer shows, since a viewer is all script. Any other is given back."""
    if match := _GOOGLE_DOCUMENT.match(url):
        return f"{match[1]}/d/{match[2]}/export?format=html"
    if match := _GOOGLE_FILE.match(url):
        return f"{match[1]}/uc?export=download&id={match[2]}"
    parts = urlsplit(url)
    if "view" in f"{parts.netloc}{parts.path}".lower():
        values = (value for name in ("file", "url", "src") for value in parse_qs(parts.query).get(name, ()))
        files = (absolute(url, value) for value in values if pattern("document_file").search(value.lower()))
        return next(filter(None, files), url)
    return url


def frames(root: Element, url: str, *, only_likely: bool = False) -> list[str]:
    """Return what the page's frames show.

    `only_likely` leaves out others' frames that give no sign of being a policy.
    """
    base = base_address(root, url)
    found: list[str] = []
    for element in root.iter("frame", "iframe", "embed", "object"):
        source = element.get("data-src") or element.get("src") or element.get("data")
        target = absolute(base, source) if source else None
        if target is None or pattern("no_text").search(target.lower()) or not is_in_content(element):
            continue
        label = fold(f"{target} {element.get('title', '')}")
        is_likely = phrases("subject").search(label) or "polic" in label or pattern("document_file").search(target)
        if is_likely:
            found.insert(0, target)
        elif same_owner(target, url) or not only_likely:
            found.append(target)
    return found


def linked_files(root: Element, url: str) -> list[str]:
    """Return the PDFs and other documents that the page's own text links to, those on the subject first."""
    files = [link for link in page_links(root, url) if pattern("document_file").search(link.url.lower())]
    files = [link for link in files if is_in_content(link.element) and not is_special(link.text)]
    files.sort(key=lambda link: not phrases("subject").search(f"{link.text} {link.url.lower()}"))
    return [link.url for link in files]


def script_redirect(html: str, url: str) -> str | None:
    """Return where a script leads that does nothing else first."""
    match = _SCRIPT_REDIRECT.search(html)
    return absolute(url, match[1]) if match else None


def language_choice(root: Element, url: str) -> str | None:
    """Return the way on from a page that asks for a language or a country: to English, or else to the first."""
    links = [link for link in page_links(root, url) if same_owner(link.url, url) and link.url != url]
    english = (link for link in links if pattern("english").match(link.text) or _is_english(link.element, link.url))
    others = (link for link in links if link.element.get("hreflang") or _is_language_path(link.url))
    chosen = next(english, None) or next(others, None)
    return chosen.url if chosen else None


def _is_language_path(url: str) -> bool:
    return pattern("language_path").match(urlsplit(url).path.lower()) is not None


def _is_english(element: Element, url: str) -> bool:
    return bool(
        element.get("hreflang", "").startswith("en") or (_is_language_path(url) and "/en" in urlsplit(url).path)
    )
