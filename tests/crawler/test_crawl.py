import json
from collections import Counter

import psutil

from policytopics.crawler import batches
from policytopics.storage import Folder
from tests import samples, servers
from tests.conftest import command, offline_workspace
from tests.servers import Answer, redirect

LINKED = "/privacy-notice"


def test_recrawls(workspace, server):
    def tagged(seen):
        return (
            Answer(status=304)
            if seen.headers.get("If-None-Match") == '"1"'
            else Answer(samples.policy_page(), headers={"ETag": '"1"'})
        )

    tokens = iter(range(9))
    urls = [
        server.add("tagged.test", pages={LINKED: tagged}),
        server.add("token.test", pages={LINKED: lambda seen: samples.policy_page(1, f"<!-- {next(tokens)} -->")}),
        server.add("changing.test", 2),
        server.add("failing.test", 3),
    ]
    assert workspace.crawl(urls, allow_private=True).outcomes == {"found": 4}
    assert workspace.crawl(urls, allow_private=True).attempted == 0
    server.add("changing.test", 4)
    server.add("failing.test", pages={LINKED: Answer(status=500)})
    offline_workspace(workspace.path, "recrawl_days = 0\n")
    assert workspace.crawl(allow_private=True).outcomes == {"found": 3, "http_error": 1}
    offline_workspace(workspace.path)
    assert [site.versions for site in workspace.sites()] == [2, 1, 1, 1]
    assert server.requests("tagged.test", LINKED)[1].headers["If-None-Match"] == '"1"'
    assert samples.sections(3)[0][1] in workspace.show(server.name("failing.test")).text
    server.add("failing.test", 3)
    assert workspace.crawl(retry=["http_error"], allow_private=True).outcomes == {"found": 1}
    assert [change.site for change in workspace.changes()] == [server.name("changing.test")]


def test_a_quiet_night_stores_only_its_outcomes(workspace, server):
    def row_counts():
        with Folder(workspace.path).reading() as store:
            tables = store.column("select name from sqlite_master where type = 'table'")
            return Counter({table: store.value(f"select count(*) from {table}") for table in tables})

    def tagged(seen):
        is_known = seen.headers.get("If-None-Match") == '"1"'
        return Answer(status=304) if is_known else Answer(samples.policy_page(), headers={"ETag": '"1"'})

    tokens = iter(range(9))
    urls = [
        server.add("tagged.test", pages={LINKED: tagged}),
        server.add("token.test", pages={LINKED: lambda seen: samples.policy_page(1, f"<!-- {next(tokens)} -->")}),
        server.add("terms.test", pages={LINKED: f"<p>{samples.TERMS}</p>"}),
    ]
    first = workspace.crawl(urls, allow_private=True).outcomes
    before = row_counts()
    offline_workspace(workspace.path, "recrawl_days = 0\n")
    assert (workspace.crawl(allow_private=True).outcomes, before["observations"]) == (first, 3)
    assert row_counts() - before == {"outcomes": 3}


def test_private_addresses_are_refused_by_default(workspace, server, tmp_path):
    hosts = ("named.test", "127.0.0.1", "[::1]", "[::ffff:127.0.0.1]")
    (tmp_path / "sites.txt").write_text("\n".join(server.add(host) for host in hosts))
    done = command(workspace, "crawl", tmp_path / "sites.txt", "--json")
    assert (done.returncode, json.loads(done.stdout)["outcomes"], server.seen) == (1, {"private_address": 4}, [])
    assert "--allow-private" in done.stderr


def guard_all_but(address, monkeypatch, tmp_path):
    """Make the crawler's process take one loopback address for a public one."""
    (tmp_path / "sitecustomize.py").write_text(
        f"from policytopics.crawler.http import addresses\naddresses.is_public = lambda address: address == {address!r}\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def test_the_guard_holds_after_redirects_and_in_the_browser(workspace, server, monkeypatch, tmp_path, has_chromium):
    guard_all_but("127.0.0.1", monkeypatch, tmp_path)
    settings = 'delay = 0\nhosts = { "inner.test" = "127.0.0.2", "*.test" = "127.0.0.1", "*" = "" }'
    (workspace.path / "policytopics.toml").write_text(settings)
    with servers.serving(address="127.0.0.2") as inner:
        targets = [inner.url("inner.test"), inner.url("127.0.0.2"), "/bounce"]
        script = f"""for (const url of {json.dumps(targets)}) fetch(url).catch(() => 0);
            new WebSocket({json.dumps(targets[1].replace("https", "wss"))});
            fetch("/text").then(answer => answer.text()).then(text => document.body.innerHTML = text)"""
        pages = {
            LINKED: f"<html><body><script>{script}</script>",
            "/text": samples.policy_page(),
            "/bounce": redirect(targets[0]),
        }
        urls = [
            server.add("scripted.test", pages=pages),
            server.add("redirecting.test", pages={LINKED: redirect(targets[0])}),
        ]
        workspace.crawl(urls)
        assert [site.outcome for site in workspace.sites()] == ["private_address", "found"]
        assert server.requests("scripted.test", "/bounce")
        assert inner.connections == 0


def test_the_crawler_listens_on_no_port(workspace, server):
    listening = []

    def look(seen):
        [spider] = [child for child in psutil.Process().children() if batches.SPIDER in child.cmdline()]
        listening.append([found for found in spider.net_connections() if found.status == psutil.CONN_LISTEN])
        return samples.policy_page()

    workspace.crawl([server.add("a.test", pages={LINKED: look})], allow_private=True)
    assert listening == [[]]


def test_a_site_that_kills_the_crawler_costs_no_other(workspace, server):
    def kill(seen):
        for child in psutil.Process().children():
            if batches.SPIDER in child.cmdline():
                child.kill()

    # A killed process keeps its turn at the host for twice the timeout.
    (workspace.path / "policytopics.toml").write_text(servers.OFFLINE.replace("timeout = 5", "timeout = 2"))
    urls = [server.add("a.test"), server.add("deadly.test", pages={LINKED: kill}), server.add("z.test")]
    workspace.crawl(urls, allow_private=True)
    assert [site.outcome for site in workspace.sites()] == ["found", "unreadable", "found"]


def test_a_given_address_and_an_overruled_page(workspace, server, tmp_path):
    server.add("odd.test", pages={"/x": samples.page(samples.TERMS)})
    (tmp_path / "sites.csv").write_text(f"site,policy_url\nodd.test,{server.url('odd.test', '/x')}\n")
    assert workspace.crawl(tmp_path / "sites.csv", allow_private=True).outcomes == {"not_a_policy": 1}
    assert not server.requests("odd.test", "/")
    workspace.overrule("odd.test")
    assert workspace.sites()[0].outcome == "found"
    assert workspace.crawl(force=True, allow_private=True).outcomes == {"found": 1}
    assert (workspace.sites()[0].versions, workspace.sites()[0].is_policy) == (1, True)


def test_a_spent_budget_leaves_sites_due(workspace, server):
    result = workspace.crawl([server.add("a.test")], allow_private=True, budget=0)
    assert (result.attempted, result.remaining, workspace.sites()[0].outcome) == (0, 1, "pending")
    assert workspace.crawl(allow_private=True).attempted == 1


def test_routine_retries_of_dead_sites_are_no_failure_and_a_twice_listed_site_rests(workspace, server):
    offline_workspace(workspace.path, "retry_days = 0\n")
    urls = [server.add("a.test"), server.url("a.test", LINKED), "dead.invalid"]
    assert workspace.crawl(urls, allow_private=True).outcomes == {"found": 1, "dns": 1}
    night = workspace.crawl(urls, allow_private=True)
    assert (night.outcomes, night.all_failed) == ({"dns": 1}, False)
    assert workspace.crawl(["another.invalid"]).all_failed
