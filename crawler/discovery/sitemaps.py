"""Looks for a site's policy in its sitemap."""

import gzip
import io
import zlib
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from lxml import etree

from policytopics.corpus import limits
from policytopics.corpus.characters import fold
from policytopics.corpus.extraction import SUBJECT
from policytopics.crawler.discovery.links import path_names_policy
from policytopics.crawler.patterns import pattern
from policytopics.crawler.replies import Reply
from policytopics.crawler.urls import absolute, same_owner


@dataclass(frozen=True)
class SitemapLinks:
    """The pages that may be the policy, and the further sitemaps. Each list has the most promising first."""

    policies: list[str]
    sitemaps: list[str]


def sitemap_links(reply: Reply, home_url: str) -> SitemapLinks:
    """A reply that is no sitemap has no links."""
    # Scrapy is slow to import, and `find_policy_links` has no use for it.
    from scrapy.utils.sitemap import Sitemap

    try:
        sitemap = Sitemap(_decompressed(reply.page.body).lstrip())
        addresses = [entry["loc"] for entry in sitemap]
    except (etree.XMLSyntaxError, StopIteration, OSError, EOFError, zlib.error):
        return SitemapLinks([], [])
    pages, sitemaps = [], []
    for address in addresses:
        if sitemap.type == "sitemapindex" or ".xml" in address:
            sitemaps.append(absolute(reply.url, address))
        elif SUBJECT.search(address.lower()):
            pages.append(absolute(reply.url, address))
    # A site with a sitemap for each kind of content has its policy among the "pages".
    return SitemapLinks(
        _policies([url for url in pages if url], home_url),
        sorted(filter(None, sitemaps), key=lambda url: "page" not in url),
    )


def _decompressed(body: bytes) -> bytes:
    if not body.startswith(b"\x1f\x8b"):
        return body
    return gzip.GzipFile(fileobj=io.BytesIO(body)).read(limits.PAGE_BYTES)


def _policies(urls: list[str], home_url: str) -> list[str]:
    paths = {url: fold(unquote(urlsplit(url).path)) for url in urls if same_owner(url, home_url)}
    fitting = (url for url, path in paths.items() if path_names_policy(path) and not pattern("article").search(path))
    return sorted(fitting, key=lambda url: (pattern("special").search(paths[url]) is not None, len(url)))
