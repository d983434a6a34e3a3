"""One crawl of many odd sites, and what each of them should have given."""

import gzip
import socket
import ssl
import textwrap
from itertools import pairwise

import pytest
import trustme

from policytopics.corpus import limits
from policytopics.crawler.settings import REQUESTS_PER_SITE
from tests import samples, servers
from tests.conftest import offline_workspace
from tests.samples import home_page, page, policy_page, section_html, sections
from tests.servers import Answer, redirect

LINKED, BARE = "/privacy-notice", page("<h1>Anvils</h1><p>We make and sell them.</p>")
SHELL = '<html><body><div id="app"></div><script src="/app.js"></script></body></html>'
PARTS = [section_html(sections(0)[start : start + 5]) for start in (0, 5, 10)]
PDF = samples.pdf([line for _, text in sections(0) for line in textwrap.wrap(text, 90)])


def busy_once():
    answers = iter([Answer(status=429, headers={"Retry-After": "1"})])
    return lambda seen: next(answers, policy_page())


SITES = {
    "plain": ("found", {}),
    "redirected": ("found", {LINKED: redirect("/p"), "/p": '<meta http-equiv="refresh" content="0; url=/q">', "/q": policy_page()}),
    "accented-redirect": ("found", {LINKED: redirect("/é".encode().decode("latin-1")), "/%C3%A9": policy_page()}),
    "robots-in-utf-16": ("robots", {"/robots.txt": "User-agent: *\nDisallow: /".encode("utf-16")}),
    "usual-path": ("found", {"/": BARE, "/privacy-policy": policy_page()}),
    "sitemap": ("found", {"/": BARE, "/sitemap.xml": "<urlset><url><loc>/about/privacy.html</loc></url></urlset>", "/about/privacy.html": policy_page()}),
    "legal-page": ("found", {"/": home_page("/legal", "Legal"), "/legal": home_page()}),
    "hub": ("found", {LINKED: page('<h1>Privacy centre</h1><a href="/full">Read our privacy policy</a>'), "/full": policy_page()}),
    "pages": ("found", {LINKED: page(f'{PARTS[0]}<a href="?page=2">Next</a>'), f"{LINKED}?page=2": page(f'{PARTS[1]}<a href="?page=3">3</a>'), f"{LINKED}?page=3": page(PARTS[2])}),
    "parts": ("found", {LINKED: page("".join(f'<a href="{LINKED}/part-{i}">Part {"ABC"[i]}</a>' for i in range(3))), **{f"{LINKED}/part-{i}": page(part) for i, part in enumerate(PARTS)}}),
    "short": ("found", {LINKED: page(f'{PARTS[0]}<a href="/shut">Privacy policy</a>', f'<a href="{LINKED}/request">Ask</a><a href="{LINKED}/settings">Set</a>'), "/shut": Answer(status=403), f"{LINKED}/request": Answer(status=500)}),
    "pdf": ("found", {LINKED: Answer(PDF, headers={"Content-Type": "application/pdf"})}),
    "german": ("found", {LINKED: page(samples.GERMAN.replace("\n\n", "<p>"))}),
    "busy": ("found", {LINKED: busy_once()}),
    "slowed": ("found", {"/robots.txt": "User-agent: *\nCrawl-delay: 1\n"}),
    "robots-forbidden": ("found", {"/robots.txt": Answer("Disallow: /", 403)}),
    "no-link": ("no_link", {"/": BARE}),
    "everything-is-home": ("no_link", dict.fromkeys(["/", "/privacy", "/privacy-policy"], BARE)),
    "robots": ("robots", {"/robots.txt": "User-agent: policytopics\nDisallow: /privacy\n\nUser-agent: *\nAllow: /"}),
    "robots-down": ("robots", {"/robots.txt": Answer(status=503)}),
    "refusing": ("blocked", {"/": Answer(status=403)}),
    "long-wait": ("blocked", {LINKED: Answer(status=429, headers={"Retry-After": "3600"})}),
    "challenge": ("blocked", {LINKED: page("<h1>Just a moment...</h1><p>Checking your browser. Privacy Policy</p>")}),
    "script": ("needs_script", {LINKED: SHELL}),
    "terms": ("not_a_policy", {LINKED: page(samples.TERMS)}),
    "soft-404": ("not_a_policy", {LINKED: page("<h1>Page not found</h1><p>Sorry, we could not find our privacy policy.</p>")}),
    "huge": ("too_large", {LINKED: "a" * (limits.PAGE_BYTES + 1)}),
    "bomb": ("too_large", {LINKED: Answer(gzip.compress(b"a" * 2 * limits.PAGE_BYTES), headers={"Content-Encoding": "gzip"})}),
    "deep": ("too_large", {LINKED: "<div>" * 9000}),
    "broken-pdf": ("unreadable", {LINKED: b"%PDF-1.4 broken"}),
    "slow": ("timeout", {LINKED: Answer(pause=7)}),
    "gone": ("http_error", {LINKED: Answer(status=404)}),
    "loop": ("http_error", {LINKED: redirect(LINKED)}),
    "to-file": ("http_error", {LINKED: redirect("file:///etc/hostname")}),
    "lost-page": ("http_error", {LINKED: page(f'{PARTS[0]}<a href="?page=2">Next</a>'), f"{LINKED}?page=2": Answer(status=500)}),
}  # fmt: skip


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    workspace = offline_workspace(tmp_path_factory.mktemp("outcomes"), 'contact = "mailto:lab@acme.test"\n')
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    trustme.CA().issue_cert("untrusted.test").configure_cert(tls)
    with servers.serving() as server, servers.serving(tls) as secure, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        urls = [server.add(f"{name}.test", pages=pages) for name, (_, pages) in SITES.items()]
        urls += [
            server.add(f"sharing-{n}.test", pages={"/": home_page(server.url("plain.test", LINKED))}) for n in (1, 2)
        ]
        server.add("www.only-www.test")
        server.add("only-http.test")
        secure.add("untrusted.test")
        urls += [
            server.url("only-www.test"),
            server.name("only-http.test"),
            secure.name("untrusted.test"),
            "unknown.invalid",
        ]
        workspace.crawl([*urls, f"http://closed.test:{closed.getsockname()[1]}"], allow_private=True)
        yield workspace, server, {site.site.partition(".")[0]: site for site in workspace.sites()}


def test_every_site_has_its_outcome(crawled):
    expected = {name: outcome for name, (outcome, _) in SITES.items()}
    expected |= dict.fromkeys(["sharing-1", "sharing-2", "only-www", "only-http"], "found")
    expected |= {"untrusted": "tls", "unknown": "dns", "closed": "connection"}
    assert {name: site.outcome for name, site in crawled[2].items()} == expected
    assert {name: site.versions for name, site in crawled[2].items()} == {
        n: int(o == "found") for n, o in expected.items()
    }


@pytest.mark.parametrize("name", ["pages", "parts", "hub"])
def test_the_whole_policy_is_stored(crawled, name):
    text = crawled[0].show(crawled[2][name].site).text
    assert all(passage in text for _, passage in sections(0))


def test_a_rejected_page_is_kept(crawled):
    assert "arbitration" in crawled[0].show(crawled[2]["terms"].site).text
    assert [site.site for site in crawled[0].sites(outcome="Not a policy")] == [
        crawled[2][n].site for n in ("soft-404", "terms")
    ]


def test_politeness(crawled):
    server = crawled[1]
    headers = server.requests("plain.test", "/")[0].headers
    assert headers["User-Agent"].startswith("policytopics/")
    assert "mailto:lab@acme.test" in headers["User-Agent"]
    assert headers["Accept-Language"].startswith("en")
    assert [seen.path for seen in server.requests("robots.test")] == ["/robots.txt", "/"]
    assert [seen.path for seen in server.requests("robots-down.test")] == ["/robots.txt"] * 2
    assert len(server.requests("long-wait.test", LINKED)) == 1
    for requests in (server.requests("slowed.test"), server.requests("busy.test", LINKED)):
        assert min(later.time - earlier.time for earlier, later in pairwise(requests)) >= 1
    assert max(len(server.requests(f"{name}.test")) for name in SITES) <= REQUESTS_PER_SITE
