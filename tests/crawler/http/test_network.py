"""Addresses, proxies, hosts that hang, and hosts that several sites share."""

import socket
import threading
from base64 import b64encode
from itertools import pairwise

import pytest

from policytopics import PolicyTopicsError
from policytopics.corpus.store import DueSite, temporary_scratch
from policytopics.crawler.attempts import CrawlBatch
from policytopics.crawler.batches import crawl_batches
from policytopics.crawler.settings import CrawlSettings
from tests import servers
from tests.conftest import command, offline_workspace
from tests.samples import home_page, policy_page
from tests.servers import Answer

LINKED = "/privacy-notice"
HOSTS = {"*.test": "127.0.0.1", "*": ""}


def outcomes(workspace):
    return [site.outcome for site in workspace.sites()]


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


@pytest.mark.parametrize(("idle_seconds", "connections"), [(None, 1), (0.2, 3)])
def test_a_connection_is_used_again_unless_the_server_has_closed_it(workspace, server, idle_seconds, connections):
    class Persistent(servers.Handler):
        protocol_version, timeout = "HTTP/1.1", idle_seconds

    server.RequestHandlerClass = Persistent
    settings = workspace.path / "policytopics.toml"
    settings.write_text(servers.OFFLINE.replace("delay = 0", "delay = 0.6"))
    workspace.crawl([server.add("a.test")], allow_private=True)
    assert (outcomes(workspace), server.connections) == (["found"], connections)
    assert [seen.headers["Connection"] for seen in server.seen] == ["keep-alive", "keep-alive", "close"]


def test_a_hosts_other_addresses_are_tried(workspace, server):
    (workspace.path / "policytopics.toml").write_text('delay = 0\nhosts = { "*" = ["127.0.0.3", "127.0.0.1"] }')
    assert workspace.crawl([server.add("a.test")], allow_private=True).outcomes == {"found": 1}


@pytest.mark.skipif(not has_ipv6(), reason="this machine has no IPv6 loopback")
def test_a_host_that_answers_only_over_ipv6(workspace):
    (workspace.path / "policytopics.toml").write_text('delay = 0\nhosts = { "*" = ["127.0.0.1", "::1"] }')
    with servers.serving(address="::1") as server:
        assert workspace.crawl([server.add("a.test")], allow_private=True).outcomes == {"found": 1}


def test_a_missing_certificate_file_is_named(workspace, server, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", "nowhere.pem")
    with pytest.raises(PolicyTopicsError, match=r"SSL_CERT_FILE.*nowhere\.pem"):
        workspace.crawl([server.add("a.test")], allow_private=True)
    assert outcomes(workspace) == ["pending"]


def test_requests_go_through_the_proxy_once_the_guard_has_passed_them(workspace, server):
    with servers.proxy_to(server) as proxy:
        offline_workspace(workspace.path, f'proxy = "http://lab:s3cret@127.0.0.1:{proxy.server_port}"\n')
        assert workspace.crawl([server.add("a.test")]).outcomes == {"private_address": 1}
        assert proxy.connections == 0
        assert workspace.crawl(force=True, allow_private=True).outcomes == {"found": 1}
    assert len(proxy.seen) == len(server.seen) == 3
    assert proxy.seen[0].headers["Proxy-Authorization"] == f"Basic {b64encode(b'lab:s3cret').decode()}"
    assert "Proxy-Authorization" not in server.seen[0].headers
    done = command(workspace, "crawl", "--force", "--allow-private")
    [site] = workspace.sites()
    assert (site.outcome, site.detail) == ("connection", "the proxy could not be reached")
    assert "s3cret" not in done.stdout + done.stderr


def test_a_host_that_hangs_does_not_keep_its_slot(workspace, server):
    """It answers only when the next site has been read, which with one slot would be never."""
    next_was_read = threading.Event()

    def hanging(seen):
        return home_page() if next_was_read.wait(20) else Answer(status=404)

    def policy(seen):
        next_was_read.set()
        return policy_page()

    settings = CrawlSettings(delay=0, concurrency=1, allow_private=True, hosts=HOSTS)
    urls = [server.add("hanging.test", pages={"/": hanging}), server.add("next.test", pages={LINKED: policy})]
    assert crawled([urls], settings) == ["found", "found"]


def test_a_host_that_never_shakes_hands_times_out(workspace):
    (workspace.path / "policytopics.toml").write_text(servers.OFFLINE.replace("timeout = 5", "timeout = 1"))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        workspace.crawl([f"https://silent.test:{silent.getsockname()[1]}"], allow_private=True)
    assert outcomes(workspace) == ["timeout"]


def crawled(batches, settings, processes=2):
    """Each list of addresses is a batch, in a process of its own."""
    with temporary_scratch() as scratch:
        due = [[DueSite(hash(url), url, url, None) for url in urls] for urls in batches]
        groups = crawl_batches([CrawlBatch(sites, settings, scratch) for sites in due], processes)
        return [attempt.outcome for group in groups for attempt in group]


def test_the_next_batch_does_not_wait_for_the_last_site_of_the_one_before(server):
    next_batch_began = threading.Event()

    def patient(seen):
        return Answer(policy_page()) if next_batch_began.wait(20) else Answer(status=404)

    def first_of_next(seen):
        next_batch_began.set()
        return policy_page()

    quick = [server.add(f"quick-{number}.test") for number in range(19)]
    slow, later = server.add("slow.test", pages={LINKED: patient}), server.add("later.test", pages={LINKED: first_of_next})  # fmt: skip
    settings = CrawlSettings(delay=0, allow_private=True, browser=False, hosts=HOSTS)
    assert crawled([[slow, *quick], [later]], settings, processes=1) == ["found"] * 21


def test_a_shared_host_is_paced_across_processes_and_its_policy_fetched_once(server):
    paths = ["/shared"] * 4 + ["/own-1", "/own-2"]
    server.add("publisher.test", pages=dict.fromkeys(paths, policy_page()))
    urls = [
        server.add(f"paper-{number}.test", pages={"/": home_page(server.url("publisher.test", path))})
        for number, path in enumerate(paths)
    ]
    settings = CrawlSettings(delay=0.4, allow_private=True, hosts=HOSTS)
    assert crawled([urls[::2], urls[1::2]], settings) == ["found"] * 6
    requests = server.requests("publisher.test")
    assert sorted(seen.path for seen in requests) == ["/own-1", "/own-2", "/robots.txt", "/shared"]
    assert min(later.time - earlier.time for earlier, later in pairwise(requests)) >= 0.4


def test_one_failure_of_a_shared_host_costs_none_of_its_sites(server):
    busy_once = {"/robots.txt": servers.in_turn(Answer(status=503), ""), LINKED: servers.in_turn(Answer(status=429), policy_page())}  # fmt: skip
    server.add("publisher.test", pages=busy_once)
    link = server.url("publisher.test", LINKED)
    urls = [server.add(f"paper-{number}.test", pages={"/": home_page(link)}) for number in range(4)]
    assert crawled([urls], CrawlSettings(delay=0, allow_private=True, hosts=HOSTS)) == ["found"] * 4
    assert len(server.requests("publisher.test", LINKED)) == 2
