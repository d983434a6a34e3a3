"""Ranks a page's links by how likely each is to be the site's own privacy policy."""

import re
from urllib.parse import unquote, urlsplit

from policytopics.corpus.characters import fold
from policytopics.corpus.document import Page
from policytopics.corpus.extraction import SUBJECT, Element, decode, dom, text_of
from policytopics.corpus.wordlists import words
from policytopics.crawler.discovery.anchors import Link, is_in_footer, page_links
from policytopics.crawler.patterns import pattern
from policytopics.crawler.urls import owner, same_owner

_ENOUGH = 3
# Nearly every link is dismissed by this before any other work is done on it.
_HINT = re.compile("priv|dat|confiden|donn|riserv|dados|gegevens")


def find_policy_links(html: bytes, url: str) -> list[str]:
    """Find the links on a page that may lead to its site's privacy policy, the best first. Nothing is fetched.

    :param html: The page's bytes.
    :param url: The page's address, against which relative links are resolved.

    Example::

        find_policy_links(b'<a href="/privacy">Privacy Policy</a>', "https://shop.example/")
    """
    return policy_links(dom.parse(decode(Page(html))), url)


def policy_links(root: Element, url: str, *, named: bool = False) -> list[str]:
    """With `named`, only links whose own text names the policy, and frames that show it."""
    scores: dict[str, float] = {}
    links = list(page_links(root, url, _HINT))
    if named:
        links = [link for link in links if link.element.tag == "iframe" or _names_general_policy(link.text)]
    for order, link in enumerate(links):
        # Among equals the later link wins, since policies are linked from the foot of a page.
        score = _score(link, url) + 0.2 * order / len(links)
        scores[link.url] = max(score, scores.get(link.url, score))
    return sorted((link for link in scores if scores[link] >= _ENOUGH), key=lambda link: -scores[link])


def legal_links(root: Element, url: str) -> list[str]:
    """The site's own pages of legal matter."""
    return [
        link.url
        for link in page_links(root, url, None)
        if pattern("legal").match(link.text) and same_owner(link.url, url)
    ]


def _other_words(text: str) -> list[str]:
    fillers = words("crawler", "links", "fillers")
    rest = re.findall("[a-z]+", SUBJECT.sub(" ", text))
    return [word for word in rest if word not in fillers and len(word) > 1 and not pattern("document").search(word)]


def path_names_policy(path: str) -> bool:
    """Whether some part of an address names the policy and little else."""
    parts = (re.sub(r"\.\w{3,4}$", "", part) for part in re.split("[/?&=]", path))
    return any(SUBJECT.search(part) and len(_other_words(part)) <= 2 for part in parts)


def _names_general_policy(text: str) -> bool:
    return bool(SUBJECT.search(text)) and len(_other_words(text)) <= 2 and not pattern("special").search(text)


def _score(link: Link, page_url: str) -> float:
    parts = urlsplit(link.url)
    path, site = fold(unquote(f"{parts.path}?{parts.query}")), owner(page_url)
    others = [word for word in _other_words(link.text) if word not in site]
    named, is_document = SUBJECT.search(link.text), pattern("document").search(link.text)
    addressed = path_names_policy(path) or (parts.hostname or "").startswith("privacy.")
    score = 8.0 * ("privacy-policy" in link.element.get("rel", "").split())
    if named:
        score += 5 + 2 * bool(is_document) - 1.2 * len(others) + 2 * addressed
    elif addressed:
        score += 2 + 1.5 * (len(others) <= 1 and "cookie" not in link.text and "term" not in link.text)
    score -= 2.5 * bool(pattern("special").search(link.text)) + 1.5 * bool(pattern("special").search(path))
    score -= 1.5 * bool(pattern("hub").search(link.text)) + ("cookie" in path and not addressed)
    score -= (3 if is_document and not others else 6) * bool(pattern("article").search(path))
    in_footer = is_in_footer(link)
    if owner(link.url) != site:
        score -= 20 if _is_third_party(link, in_footer) else 1.5
    return score + in_footer * (score >= 2.5)


def _is_third_party(link: Link, in_footer: bool) -> bool:
    parent = link.element.getparent()
    around = fold(text_of(parent)) if parent is not None and len(parent) < 8 else ""
    if len(around) < 400 and pattern("third_party").search(around):
        return not in_footer or "captcha" in around or owner(link.url) in words("crawler", "links", "providers")
    # A provider's policy is the site's own only where the site's footer says so without naming the provider.
    if owner(link.url) in words("crawler", "links", "providers"):
        return not in_footer or owner(link.url) in link.text or owner(link.url) in ("google", "cloudflare", "hcaptcha")
    return not in_footer and len(around) > 300
