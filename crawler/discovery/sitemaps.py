"""Looks for a site's policy in its sitemap."""

import gzip
import io
import zlib
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from lxml import etree

from policytopics.corpus import limits
from policytopics.corpus.characters import fold
from policytopics.corpus.document import Page
from policytopics.corpus.extraction import decode, phrases
from policytopics.crawler.discovery.wording import is_special, path_names_policy
from policytopics.crawler.patterns import pattern
from policytopics.crawler.replies import Reply
from policytopics.crawler.urls import absolute, same_owner


@dataclass(frozen=True)
class SitemapLinks:
    """The pages that may be the policy, and the further sitemaps. Each list has the most promising first."""

    policies: list[str]
    sitemaps: list[str]


def sitemap_links(reply: Reply, home_url: str) -> SitemapLinks:
    """Return a sitemap's promising links. A reply that is no sitemap has none."""
    try:
        addresses, is_index = _addresses(reply)
    except (etree.XMLSyntaxError, StopIteration, OSError, EOFError, zlib.error):
        return SitemapLinks([], [])
    pages, sitemaps = [], []
    for address in addresses:
        if is_index or ".xml" in address:
            sitemaps.append(absolute(reply.url, address))
        elif phrases("subject").search(fold(unquote(address))):
            pages.append(absolute(reply.url, address))
    # A site with a sitemap for each kind of content has its policy among the "pages".
    return SitemapLinks(
        _policies([url for url in pages if url], home_url),
        sorted(filter(None, sitemaps), key=lambda url: "page" not in url),
    )


def _addresses(reply: Reply) -> tuple[list[str], bool]:
    """Return the addresses in an XML sitemap or in lines of text, and whether they are all further sitemaps."""
    # Scrapy is slow to import, and `find_policy_links` has no use for it.
    from scrapy.utils.sitemap import Sitemap

    body = _decompressed(reply.page.body).lstrip()
    if (text := decode(Page(body)).lstrip("\ufeff")).startswith("http"):
        return text.split(), False
    sitemap = Sitemap(body)
    return [entry["loc"] for entry in sitemap], sitemap.type == "sitemapindex"


def _decompressed(body: bytes) -> bytes:
    if not body.startswith(b"\x1f\x8b"):
        return body
    return gzip.GzipFile(fileobj=io.BytesIO(body)).read(limits.PAGE_BYTES)


def _policies(urls: list[str], home_url: str) -> list[str]:
    paths = {url: fold(unquote(urlsplit(url).path)) for url in urls if same_owner(url, home_url)}
    fitting = (url for url, path in paths.items() if path_names_policy(path) and not pattern("article").search(path))
    return sorted((url for url in fitting if not is_special(paths[url])), key=len)
