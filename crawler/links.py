"""Ranks a page's links by how likely each is to be the site's own privacy policy."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from tldextract import TLDExtract

from policytopics.corpus.document import Page
from policytopics.corpus.text import dom
from policytopics.corpus.text.extraction import decode
from policytopics.corpus.wordlists import wordlist, words

_DOMAINS = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
_ENOUGH = 3
# Nearly every link is dismissed by this before any other work is done on it.
_HINT = re.compile("priv|dat|confiden|donn|riserv|dados|gegevens")
_NEXT_HINT = re.compile(
    r"<(?:a|link) (?:[^>]{0,300}?rel=.?next|[^>]{0,500}+>\s*+(?:<[^>]{0,200}+>\s*+){0,2}"
    r"(?i:next|contin|weiter|n.{1,6}chste|(?:page )?suiv|sigui|avanti|succ|pr.{1,8}xima|segui|volg|(?:\w+ )?\d\d?\s*<))"
)


@dataclass(frozen=True)
class Link:
    url: str
    text: str
    element: dom.Element


@cache
def pattern(name: str) -> re.Pattern[str]:
    return re.compile(wordlist("crawler", "links")[name])


def fold(text: str) -> str:
    """Lower case without accents."""
    return (
        text.lower()
        if text.isascii()
        else unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    )


@lru_cache(maxsize=1024)
def _owner_of(host: str) -> str:
    return _DOMAINS(host).domain


def owner(url: str) -> str:
    """The name that was registered: `example` for `www.example.co.uk`."""
    return _owner_of(urlsplit(url).hostname or "")


def same_owner(url: str, other: str) -> bool:
    return owner(url) == owner(other)


def absolute(base: str, href: str) -> str | None:
    """The HTTP address that `href` leads to, without its fragment, or None if it has none."""
    try:
        url = urldefrag(urljoin(base, href.strip())).url
        parts = urlsplit(url)
        return url if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 else None
    except ValueError:
        return None


def find_policy_links(html: bytes, url: str) -> list[str]:
    """The links on a page that may lead to its site's privacy policy, best first."""
    return policy_links(dom.parse(decode(Page(html))), url)


def policy_links(root: dom.Element, url: str, *, named: bool = False) -> list[str]:
    """With `named`, only links whose own text names the policy, and frames that show it."""
    scores: dict[str, float] = {}
    links = list(_links(root, url, _HINT))
    if named:
        links = [link for link in links if link.element.tag == "iframe" or _names_general_policy(link.text)]
    for order, link in enumerate(links):
        # Among equals the later link wins, since policies are linked from the foot of a page.
        score = _score(link, url) + 0.2 * order / len(links)
        scores[link.url] = max(score, scores.get(link.url, score))
    return sorted((link for link in scores if scores[link] >= _ENOUGH), key=lambda link: -scores[link])


def legal_links(root: dom.Element, url: str) -> list[str]:
    """The site's own pages of legal matter."""
    return [
        link.url for link in _links(root, url, None) if pattern("legal").match(link.text) and same_owner(link.url, url)
    ]


def may_have_next(html: str) -> bool:
    """A quick look, which spares most policies a second parse."""
    return _NEXT_HINT.search(html) is not None


def next_link(root: dom.Element, url: str, first_url: str, number: int) -> str | None:
    """The link to page `number` of a policy that began at `first_url`."""
    stem = re.sub(r"(?:[-_/]?(?:page|part)?[-_/]?1)?(?:\.\w{3,4})?/?$", "", first_url.partition("?")[0])
    for link in _links(root, url, None):
        numbered = re.fullmatch(rf"(?:(?:page|part|seite|pagina) )?{number}", link.text)
        onward = numbered or "next" in link.element.get("rel", "").split() or pattern("next").match(link.text)
        if onward and link.url.startswith(stem) and link.url != url and urlsplit(stem).path.strip("/"):
            return link.url
    return None


def part_links(root: dom.Element, url: str) -> list[str]:
    """The pages below `url`, in order: the sections of a policy that has a page for each."""
    stem = re.sub(r"(?:/index)?(?:\.\w{3,4})?/?$", "", url.partition("?")[0]) + "/"
    if not pattern("subject").search(fold(urlsplit(stem).path)):
        return []
    below = (
        link.url
        for link in _links(root, url, None)
        if link.url.startswith(stem) and link.url != url and not _in_footer(link)
    )
    # Translations and earlier versions stand below a policy too.
    return [
        link
        for link in dict.fromkeys(below)
        if not re.search(r"/[a-z]{2}(?:[-_]\w\w)?/?$|\d{4}|archiv|previous", link[len(stem) - 1 :])
    ]


def sitemap_links(addresses: list[str], url: str) -> list[str]:
    paths = {address: fold(unquote(urlsplit(address).path)) for address in addresses if same_owner(address, url)}
    fitting = (a for a, path in paths.items() if _names_policy(path) and not pattern("article").search(path))
    return sorted(fitting, key=lambda address: (pattern("special").search(paths[address]) is not None, len(address)))


def _links(root: dom.Element, url: str, hint: re.Pattern[str] | None) -> Iterator[Link]:
    declared = root.find("head/base[@href]")
    base = (absolute(url, declared.get("href")) if declared is not None else None) or url
    for element in root.iter("a", "area", "link", "iframe"):
        href, rel = element.get("href") or element.get("src"), element.get("rel", "")
        if not href or href.startswith("#") or (element.tag == "link" and rel not in ("privacy-policy", "next")):
            continue
        text = (dom.text_of(element) if len(element) else element.text or "").strip() or _label(element)
        if (hint is None or hint.search(f"{text} {href} {rel}".lower())) and (target := absolute(base, href)):
            yield Link(target, " ".join(fold(text).split()), element)


def _label(element: dom.Element) -> str:
    labels = (part.get(name) for part in element.iter() for name in ("aria-label", "title", "alt"))
    return next(filter(None, labels), "")


def _other_words(text: str) -> list[str]:
    fillers = words("crawler", "links", "fillers")
    rest = re.findall("[a-z]+", pattern("subject").sub(" ", text))
    return [word for word in rest if word not in fillers and len(word) > 1 and not pattern("document").search(word)]


def _names_policy(path: str) -> bool:
    """Whether some part of an address names the policy and little else."""
    parts = (re.sub(r"\.\w{3,4}$", "", part) for part in re.split("[/?&=]", path))
    return any(pattern("subject").search(part) and len(_other_words(part)) <= 2 for part in parts)


def _names_general_policy(text: str) -> bool:
    return (
        bool(pattern("subject").search(text)) and len(_other_words(text)) <= 2 and not pattern("special").search(text)
    )


def _in_footer(link: Link) -> bool:
    return any(
        "foot" in f"{a.tag} {a.get('id', '')} {a.get('class', '')}".lower() for a in link.element.iterancestors()
    )


def _score(link: Link, page_url: str) -> float:
    parts = urlsplit(link.url)
    path, site = fold(unquote(f"{parts.path}?{parts.query}")), owner(page_url)
    others = [word for word in _other_words(link.text) if word not in site]
    named, is_document = pattern("subject").search(link.text), pattern("document").search(link.text)
    addressed = _names_policy(path) or (parts.hostname or "").startswith("privacy.")
    score = 8.0 * ("privacy-policy" in link.element.get("rel", "").split())
    if named:
        score += 5 + 2 * bool(is_document) - 1.2 * len(others) + 2 * addressed
    elif addressed:
        score += 2 + 1.5 * (len(others) <= 1 and "cookie" not in link.text and "term" not in link.text)
    score -= 2.5 * bool(pattern("special").search(link.text)) + 1.5 * bool(pattern("special").search(path))
    score -= 1.5 * bool(pattern("hub").search(link.text)) + ("cookie" in path and not addressed)
    score -= (3 if is_document and not others else 6) * bool(pattern("article").search(path))
    in_footer = _in_footer(link)
    if owner(link.url) != site:
        score -= 20 if _is_third_party(link, in_footer) else 1.5
    return score + in_footer * (score >= 2.5)


def _is_third_party(link: Link, in_footer: bool) -> bool:
    parent = link.element.getparent()
    around = fold(dom.text_of(parent)) if parent is not None and len(parent) < 8 else ""
    if len(around) < 400 and pattern("third_party").search(around):
        return not in_footer or "captcha" in around or owner(link.url) in words("crawler", "links", "providers")
    # A provider's policy is the site's own only where the site's footer says so without naming the provider.
    if owner(link.url) in words("crawler", "links", "providers"):
        return not in_footer or owner(link.url) in link.text or owner(link.url) in ("google", "cloudflare", "hcaptcha")
    return not in_footer and len(around) > 300
