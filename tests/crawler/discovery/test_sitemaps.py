import gzip

import pytest

from policytopics.corpus.document import Page
from policytopics.crawler.discovery import sitemap_links
from policytopics.crawler.replies import Reply

HOME = "https://acme.co.uk/"
NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
PAGES = f"""<?xml version="1.0" encoding="UTF-8"?><urlset {NAMESPACE}>
<url><loc>{HOME}blog/2024/privacy-tips</loc></url>
<!-- <url><loc>{HOME}privacy</loc></url> -->
<url><loc> <![CDATA[{HOME}california-privacy]]> </loc></url>
<url><loc>https://other.co.uk/privacy</loc></url>
<url><loc>{HOME}legal/privacy?a=1&amp;b=2</loc></url>
<url><loc>{HOME}shop</loc></url></urlset>"""


def links(body):
    return sitemap_links(Reply(f"{HOME}sitemap.xml", 200, {}, Page(body)), HOME)


@pytest.mark.parametrize(
    "body",
    [
        PAGES.encode(),
        PAGES.encode("utf-8-sig"),
        PAGES.replace("UTF-8", "UTF-16").encode("utf-16"),
        f"\n\n{PAGES}".encode(),
        gzip.compress(PAGES.encode()),
        PAGES.encode()[:-30],
        f"{HOME}shop\r\n{HOME}california-privacy\r\n{HOME}legal/privacy?a=1&b=2\r\n".encode("utf-8-sig"),
    ],
    ids=["plain", "bom", "utf-16", "blank lines", "gzip", "cut short", "text"],
)
def test_only_the_sites_general_policy_is_taken(body):
    assert links(body).policies == [f"{HOME}legal/privacy?a=1&b=2"]


def test_an_index_leads_to_sitemaps_of_any_name():
    entries = "".join(f"<sitemap><loc>{HOME}{path}</loc></sitemap>" for path in ("posts.xml", "map?type=page"))
    found = links(f"<sitemapindex {NAMESPACE}>{entries}</sitemapindex>".encode())
    assert (found.policies, found.sitemaps) == ([], [f"{HOME}map?type=page", f"{HOME}posts.xml"])


@pytest.mark.parametrize("body", [b"", b" ", b"Not found", b"<html><p>Privacy", b"\x1f\x8bbroken", bytes(range(256))])
def test_what_is_no_sitemap_has_no_links(body):
    found = links(body)
    assert found.policies == found.sitemaps == []
