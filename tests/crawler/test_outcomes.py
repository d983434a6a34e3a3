"""One crawl of many odd sites, and what each of them should have given."""

import gzip
import socket
from itertools import chain, pairwise

import pytest
import trustme

from policytopics.corpus import limits
from policytopics.corpus.store import Schedule, crawls
from policytopics.crawler.settings import REQUESTS_PER_SITE
from policytopics.storage import Folder
from tests import samples, servers
from tests.conftest import offline_workspace
from tests.samples import home_page, page, policy_page, section_html, sections
from tests.servers import Answer, in_turn, redirect

LINKED, BARE = "/privacy-notice", page("<h1>Anvils</h1><p>We make and sell them.</p>")
SHELL = '<html><body><div id="app"></div><script src="/app.js"></script></body></html>'
PARTS = [section_html(sections(0)[start : start + 5]) for start in (0, 5, 10)]


SITES = {
    "plain": ("found", {}),
    "redirected": ("found", {LINKED: redirect("/p"), "/p": '<meta http-equiv="refresh" content="0; url=/q">', "/q": policy_page()}),
    "accented-redirect": ("found", {LINKED: redirect("/é".encode().decode("latin-1")), "/%C3%A9": policy_page()}),
    "robots-in-utf-16": ("robots", {"/robots.txt": "User-agent: *\nDisallow: /".encode("utf-16")}),
    "short": ("found", {LINKED: page(f'{PARTS[0]}<a href="/shut">Privacy policy</a>', f'<a href="{LINKED}/request">Ask</a><a href="{LINKED}/settings">Set</a>'), "/shut": Answer(status=403), f"{LINKED}/request": Answer(status=500)}),
    "german": ("found", {LINKED: page(samples.GERMAN.replace("\n\n", "<p>"))}),
    "busy": ("found", {LINKED: in_turn(Answer(status=429, headers={"Retry-After": "1"}), policy_page())}),
    "bare-429": ("found", {"/": in_turn(Answer(status=429), home_page())}),
    "robots-hiccup": ("found", {"/robots.txt": in_turn(Answer(status=502), "")}),
    "cut-short": ("found", {LINKED: in_turn(Answer("<p>We", headers={"Content-Length": 900}), policy_page())}),
    "recaptcha": ("found", {"/": page("<h1>Sign in</h1><p>This site is protected by reCAPTCHA.</p>", f'<a href="{LINKED}">Privacy Policy</a>')}),
    "slowed": ("found", {"/robots.txt": "User-agent: *\nCrawl-delay: 1\n"}),
    "robots-forbidden": ("found", {"/robots.txt": Answer("Disallow: /", 403)}),
    "no-link": ("no_link", {"/": BARE}),
    "everything-is-home": ("no_link", dict.fromkeys(["/", "/privacy", "/privacy-policy"], BARE)),
    "robots": ("robots", {"/robots.txt": "User-agent: policytopics\nDisallow: /privacy\n\nUser-agent: *\nAllow: /"}),
    "robots-down": ("robots", {"/robots.txt": Answer(status=503)}),
    "refusing": ("blocked", {"/": Answer(status=403)}),
    "long-wait": ("blocked", {LINKED: Answer(status=429, headers={"Retry-After": "3600"})}),
    "challenge": ("blocked", {LINKED: page("<h1>Just a moment...</h1><p>Checking your browser. Privacy Policy</p>")}),
    "challenge-header": ("blocked", {LINKED: Answer(SHELL, 202, {"x-amzn-waf-action": "challenge"})}),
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
# What the bare domain answers, of sites that are at `www.` only.
APEXES = {
    "apex-missing": Answer(status=404),
    "apex-refusing": Answer(status=403),
    "apex-default": "<title>Welcome to nginx!</title><h1>Welcome to nginx!</h1><p>The server is installed.</p>",
}


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    workspace = offline_workspace(tmp_path_factory.mktemp("outcomes"), 'contact = "mailto:lab@acme.test"\n')
    with servers.serving() as server, servers.serving("http") as plain, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        urls = [server.add(f"{name}.test", pages=pages) for name, (_, pages) in SITES.items()]
        urls += [
            server.add(f"sharing-{n}.test", pages={"/": home_page(server.url("plain.test", LINKED))}) for n in (1, 2)
        ]
        for name, apex in APEXES.items():
            server.add(f"www.{name}.test")
            urls.append(server.add(f"{name}.test", pages={"/": apex}))
        server.certificates["untrusted.test"] = servers.certificate("untrusted.test", trustme.CA())
        server.certificates["misnamed.test"] = servers.certificate("another.test")
        urls += [server.add("untrusted.test"), server.add("misnamed.test")]
        plain.add("only-http.test")
        urls += [plain.name("only-http.test"), "unknown.invalid", f"https://closed.test:{closed.getsockname()[1]}"]
        workspace.crawl(urls, allow_private=True)
        yield workspace, server, {site.site.partition(".")[0]: site for site in workspace.sites()}


def test_every_site_has_its_outcome(crawled):
    expected = {name: outcome for name, (outcome, _) in SITES.items()}
    expected |= dict.fromkeys(["sharing-1", "sharing-2", "only-http", *APEXES], "found")
    expected |= {"untrusted": "tls", "misnamed": "tls", "unknown": "dns", "closed": "connection"}
    assert {name: site.outcome for name, site in crawled[2].items()} == expected
    assert {name: site.versions for name, site in crawled[2].items()} == {
        n: int(o == "found") for n, o in expected.items()
    }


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


def test_only_failures_that_may_pass_are_due_after_retry_days(crawled):
    workspace, _, sites = crawled
    with Folder(workspace.path).reading() as store:
        schedule = Schedule("2000", "3000", [], False, "2000")
        groups = crawls.due_groups(store, schedule)
        due = {site.name for site in crawls.due_sites(store, list(chain.from_iterable(groups)), schedule)}
    assert {sites[name].site for name in ("robots-down", "long-wait", "slow", "unknown", "lost-page")} <= due
    assert due.isdisjoint(sites[name].site for name in ("plain", "robots", "refusing", "challenge", "terms"))
