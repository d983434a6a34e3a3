"""What a server says is stored whole or not at all, and its wishes outlast the night."""

import gzip
import time
import zlib

import brotli
import pytest
from backports import zstd

from policytopics.corpus.store import crawls
from tests import samples, servers
from tests.conftest import offline_workspace
from tests.servers import Answer

LINKED = "/privacy-notice"
PAGE = samples.policy_page().encode()
SIZE = len(PAGE)
PACKED = {
    "gzip": gzip.compress(PAGE),
    "br": brotli.compress(PAGE),
    "deflate": zlib.compress(PAGE),
    "zstd": zstd.compress(PAGE),
}
WHOLE = {
    **{coding: Answer(body, headers={"Content-Encoding": coding}) for coding, body in PACKED.items()},
    "whole-range": Answer(PAGE, 206, {"Content-Range": f"bytes 0-{SIZE - 1}/{SIZE}"}),
    "many-headers": Answer(PAGE, header_lines=b"".join(b"X-%d: a\r\n" % n for n in range(500))),
    "length-twice": Answer(PAGE, header_lines=b"Content-Length: %d\r\n" % SIZE),
    "length-listed": Answer(PAGE, headers={"Content-Length": f"{SIZE}, {SIZE}"}),
    "odd-headers": Answer(PAGE, header_lines=b"Cache Control: no\r\nX-A : b\r\n c\r\nno colon\r\n: d\r\n"),
    "packed-chunks": Answer(
        b"%x\r\n%s\r\n0\r\n\r\n" % (len(PACKED["gzip"]), PACKED["gzip"]), headers={"Transfer-Encoding": "gzip, chunked"}
    ),
    "length-and-chunks": Answer(b"%x\r\n%s\r\n0\r\n\r\n" % (SIZE, PAGE), headers={"Transfer-Encoding": "chunked"}),
}
CUT = {
    **{f"cut-{coding}": Answer(body[:-60], headers={"Content-Encoding": coding}) for coding, body in PACKED.items()},
    "range": Answer(PAGE[:-300], 206, {"Content-Range": f"bytes 0-{SIZE - 301}/{SIZE}"}),
    "unsaid-range": Answer(PAGE[:-300], 206),
    "two-lengths": Answer(PAGE, headers={"Content-Length": SIZE - 300}, header_lines=b"Content-Length: %d\r\n" % SIZE),
}
ROBOTS = {
    "prefix": ("User-agent: policy\nDisallow: /", "found"),
    "prefix-allowed": ("User-agent: policy*\nAllow: /\n\nUser-agent: *\nDisallow: /", "robots"),
    "longer": ("User-agent: policytopics-news\nDisallow: /", "found"),
    "versioned": ("User-agent: other\nUSER-AGENT: PolicyTopics/1.0 # us\nDisallow: /", "robots"),
    "ours": ("User-agent: *\nDisallow: /\n\nUser-agent: policytopics\nAllow: /", "found"),
}


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    workspace = offline_workspace(tmp_path_factory.mktemp("answers"))
    with servers.serving() as server:
        urls = [server.add(f"{name}.test", pages={LINKED: answer}) for name, answer in (WHOLE | CUT).items()]
        urls += [server.add(f"{name}.test", pages={"/robots.txt": text}) for name, (text, _) in ROBOTS.items()]
        workspace.crawl(urls, allow_private=True)
    return {site.site.partition(".")[0]: site for site in workspace.sites()}


@pytest.mark.parametrize("name", WHOLE)
def test_what_a_browser_would_show_is_found(crawled, name):
    assert (crawled[name].outcome, crawled[name].words) == ("found", crawled["ours"].words)


@pytest.mark.parametrize("name", CUT)
def test_a_part_of_a_page_is_no_version(crawled, name):
    assert (crawled[name].outcome, crawled[name].versions) == ("connection", 0)


@pytest.mark.parametrize("name", ROBOTS)
def test_a_group_of_robots_txt_must_name_the_whole_product(crawled, name):
    assert crawled[name].outcome == ROBOTS[name][1]


def test_a_stuck_validator_hides_a_change_for_a_few_crawls_at_most(workspace, server, monkeypatch):
    def show(seed):
        validators = {"ETag": '"1"', "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}
        page = Answer(samples.policy_page(seed), headers=validators)
        is_conditional = {"If-None-Match", "If-Modified-Since"}.intersection
        return server.add(
            "a.test", pages={LINKED: lambda seen: Answer(status=304) if is_conditional(seen.headers) else page}
        )

    def versions(url, **options):
        workspace.crawl([url], allow_private=True, **options)
        return workspace.sites()[0].versions

    offline_workspace(workspace.path, "recrawl_days = 0\n")
    assert [versions(show(0)), versions(show(1), force=True)] == [1, 2]
    assert [versions(show(2)) for _ in range(4)] == [2, 2, 2, 3]
    monkeypatch.setattr("policytopics.operations.crawl._FULL_FETCH_DAYS", 0)
    assert versions(show(3)) == 4


def test_a_long_retry_after_is_obeyed_by_later_crawls(workspace, server, monkeypatch):
    offline_workspace(workspace.path, "retry_days = 0\n")
    url = server.add("a.test", pages={"/": Answer(status=429, headers={"Retry-After": 30 * 86_400})})
    workspace.crawl([url], allow_private=True)
    asked = len(server.seen)
    server.add("a.test")
    assert workspace.crawl(allow_private=True, force=True).outcomes == {"blocked": 1}
    assert (len(server.seen), "left alone until 2" in workspace.sites()[0].detail) == (asked, True)
    with monkeypatch.context() as patch:
        patch.setattr(crawls, "time", type("Later", (), {"time": lambda: time.time() + 31 * 86_400}))
        assert workspace.crawl(allow_private=True).outcomes == {"found": 1}


def test_a_removal_forgets_only_its_own_hosts_wait(workspace, server):
    busy = Answer(status=429, headers={"Retry-After": 86_400})
    server.add("parent.test", pages={LINKED: busy})
    child = server.add("child.test", pages={"/": samples.home_page(server.url("parent.test", LINKED))})
    gone = server.add("gone.test", pages={"/": busy})
    workspace.crawl([child, gone], allow_private=True)
    workspace.remove(gone)
    assert b"gone.test" not in (workspace.path / "policies.db").read_bytes()
    workspace.crawl(allow_private=True, force=True)
    assert len(server.requests("parent.test", LINKED)) == 1
