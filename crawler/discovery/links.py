"""Ranks a page's links by how likely each is to be the site's own privacy policy."""

from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from policytopics.corpus.characters import fold
from policytopics.corpus.document import Page
from policytopics.corpus.extraction import Element, decode, dom, phrases, text_of
from policytopics.corpus.wordlists import words
from policytopics.crawler.discovery.anchors import Link, is_in_footer, page_links
from policytopics.crawler.discovery.wording import is_special, other_words, path_names_policy
from policytopics.crawler.patterns import pattern
from policytopics.crawler.urls import owner, same_owner

_ENOUGH = 3


@dataclass(frozen=True)
class PolicyLink:
    """A likely link, with its `text` folded. One that `is_special` leads to, say, a notice for Californians."""

    url: str
    text: str
    is_special: bool


def find_policy_links(html: bytes, url: str) -> list[str]:
    """Find the links on a page that may lead to its site's privacy policy, the best first. Nothing is fetched.

    :param html: The page's bytes.
    :param url: The page's address, against which relative links are resolved.

    Example::

        print(find_policy_links(b'<a href="/privacy">Privacy Policy</a>', "https://shop.example/"))
    """
    return [link.url for link in policy_links(dom.parse(decode(Page(html))), url)]


def policy_links(root: Element, url: str) -> list[PolicyLink]:
    links = list(page_links(root, url, phrases("subject")))
    # Among equals the later link wins, since policies are linked from the foot of a page.
    scored = [(_score(link, url) + 0.2 * order / len(links), link) for order, link in enumerate(links)]
    best: dict[str, PolicyLink] = {}
    for score, link in sorted(scored, key=lambda pair: -pair[0]):
        if score >= _ENOUGH:
            special = is_special(link.text if phrases("subject").search(link.text) else _path(link))
            best.setdefault(link.url, PolicyLink(link.url, link.text, special))
    return list(best.values())


def legal_links(root: Element, url: str) -> list[str]:
    """Return the site's own pages of legal matter."""
    links = page_links(root, url, phrases("legal"))
    return [link.url for link in links if is_legal(link.text) and same_owner(link.url, url)]


def is_legal(text: str) -> bool:
    return text.startswith("terms") or phrases("legal").fullmatch(text) is not None


def _path(link: Link) -> str:
    parts = urlsplit(link.url)
    return fold(unquote(f"{parts.path}?{parts.query}"))


def _score(link: Link, page_url: str) -> float:
    path, site = _path(link), owner(page_url)
    others = [word for word in other_words(link.text) if word not in site]
    named, is_document = phrases("subject").search(link.text), phrases("document").search(link.text)
    addressed = path_names_policy(path) or (urlsplit(link.url).hostname or "").startswith("privacy.")
    score = 8.0 * ("privacy-policy" in link.element.get("rel", "").split())
    if named:
        score += 5 + 2 * bool(is_document) - 1.2 * len(others) + 2 * addressed
    elif addressed:
        score += 2 + 1.5 * (len(others) <= 1 and "cookie" not in link.text and "term" not in link.text)
    score -= 2.5 * is_special(link.text) + 1.5 * is_special(path)
    score -= 1.5 * bool(pattern("hub").search(link.text)) + ("cookie" in path and not addressed)
    score -= (3 if is_document and not others else 6) * bool(pattern("article").search(path))
    in_footer = is_in_footer(link.element)
    if owner(link.url) != site:
        score -= 20 if _is_third_party(link, in_footer) else 1.5
    return score + in_footer * (score >= 2.5)


def _is_third_party(link: Link, in_footer: bool) -> bool:
    if owner(link.url) == "google" and pattern("document_file").search(link.url.lower()):
        return False
    parent = link.element.getparent()
    around = fold(text_of(parent)) if parent is not None and len(parent) < 8 else ""
    if len(around) < 400 and pattern("third_party").search(around):
        return not in_footer or "captcha" in around or owner(link.url) in words("crawler", "links", "providers")
    # A provider's policy is the site's own only where the site's footer says so without naming the provider.
    if owner(link.url) in words("crawler", "links", "providers"):
        return not in_footer or owner(link.url) in link.text or owner(link.url) in ("google", "cloudflare", "hcaptcha")
    return not in_footer and len(around) > 300
