"""A policy that crawls keep failing to find stops counting, and a site that leaves its list stops being crawled."""

import sqlite3
from contextlib import closing

import pytest

from policytopics.corpus.outcomes import Outcome
from policytopics.crawler.attempts import Attempt
from policytopics.crawler.recording import record_attempts
from policytopics.explorer import addresses
from policytopics.storage import Folder
from tests import samples
from tests.conftest import command, output
from tests.corpus.store.test_migrations import unpacked

FOR_SALE = "<h1>This domain is for sale</h1><p>Buy this domain today.</p>"


def fail(workspace, outcome, *days):
    """Records failed crawls of the first site."""
    with Folder(workspace.path).writing() as store:
        for day in days:
            record_attempts(store, [Attempt(1, f"{day}T00:00:00+00:00", outcome)])


def counted_sites(workspace):
    return {point.period: point.sites for point in workspace.trends("cookie").points}


@pytest.mark.parametrize(
    ("outcome", "days", "lapsed"),
    [
        (Outcome.TIMEOUT, ["2020-01-08", "2020-01-09", "2020-01-10", "2020-02-10"], None),
        (Outcome.DNS, ["2021-01-01", "2021-01-02"], None),
        (Outcome.PARKED, ["2020-01-08", "2020-01-15"], None),
        (Outcome.PARKED, ["2020-01-08", "2020-01-15", "2020-01-22", "2020-01-29"], "2020-01-22"),
        (Outcome.BLOCKED, ["2020-01-08", "2020-02-08", "2020-03-01", "2020-04-08"], "2020-03-01"),
        (Outcome.NO_LINK, ["2021-01-01", "2022-01-01"], "2022-01-01"),
    ],
)
def test_when_a_policy_lapses(workspace, add, outcome, days, lapsed):
    add(samples.rows([0], date="2020-01-01"))
    fail(workspace, outcome, *days)
    assert workspace.sites()[0].lapsed == (lapsed and f"{lapsed}T00:00:00+00:00")


def test_a_lapsed_policy_is_in_no_present_figure_and_keeps_its_past(trained, add):
    add(samples.rows([1], date="2025-06-01"))
    fail(trained, Outcome.PARKED, "2024-02-01", "2024-08-01", "2025-02-01")
    assert len(trained.practices(practice="sells")) == 39
    assert counted_sites(trained) == {"2023": 40, "2024": 39, "2025": 39}
    assert trained.count_matches("we", current=True).sites == 39
    assert samples.sections(0)[0][1] in trained.show("site0.test").text
    assert "lapsed" in output(trained, "sites")
    trained.update()
    assert "site0.test" not in [one.site for one in trained.analyze(samples.policy(0)).neighbours]
    assert "no longer counts" in (trained.report().parent / addresses.site("site0.test")).read_text()
    add(samples.rows([0], date="2026-01-01", text=samples.policy(77)))
    assert counted_sites(trained) == {"2023": 40, "2024": 39, "2025": 39, "2026": 40}


def test_a_policy_that_is_found_again_counts_again(workspace, server):
    def crawl(pages=None):
        workspace.crawl([server.add("a.test", pages=pages)], allow_private=True, force=True)
        return workspace.sites()[0].outcome, workspace.count_matches("we", current=True).sites

    parked = dict.fromkeys(["/", "/privacy-notice"], FOR_SALE)
    assert [crawl(), *(crawl(parked) for _ in range(3)), crawl()] == [
        ("found", 1),
        ("parked", 1),
        ("parked", 1),
        ("parked", 0),
        ("found", 1),
    ]
    assert workspace.sites()[0].versions == 1


def test_imported_notices_end_a_policy_too(workspace, add):
    add(samples.rows([0, 1], date="2020-01-01") + samples.rows([1], date="2023-01-01"))
    add({"site": "site0.test", "date": f"{year}-01-01", "text": FOR_SALE} for year in (2021, 2022))
    assert counted_sites(workspace) == {"2020": 2, "2021": 2, "2022": 1, "2023": 1}


def test_a_page_imported_for_a_blocked_site_is_not_ended_by_the_failures_before(workspace, add):
    workspace.crawl(["site0.test"], budget=0)
    fail(workspace, Outcome.BLOCKED, "2020-01-01", "2021-01-01", "2022-01-01")
    add(samples.rows([0]))
    assert workspace.sites()[0].lapsed is None


def test_a_released_workspaces_failures_count(tmp_path):
    workspace = unpacked("format-6", tmp_path)
    with closing(sqlite3.connect(tmp_path / "policies.db")) as database, database:
        database.executemany(
            """insert into outcomes (site_id, time, outcome, detail)
            select id, ?, 'dns', '' from sites where name = 'stridewell.example'""",
            [["2090-01-01T00:00:00+00:00"], ["2091-01-01T00:00:00+00:00"]],
        )
    assert [site.site for site in workspace.sites() if site.lapsed] == ["stridewell.example"]


def test_a_site_that_leaves_its_last_list_is_no_longer_crawled(workspace, tmp_path):
    def due(name, text):
        (tmp_path / name).write_text(text.replace(" ", "\n"))
        result = workspace.crawl(tmp_path / name, budget=0)
        return result.remaining, result.left_list, result.not_on_list

    assert due("main.txt", "a.test b.test c.test") == (3, 0, 0)
    assert due("extra.txt", "c.test d.test") == (4, 0, 2)
    assert due("main.txt", "a.test") == (3, 1, 2)
    assert [site.site for site in workspace.sites() if site.left_list] == ["b.test"]
    assert due("extra.txt", 'd.test "never closed') == (3, 0, 2)
    assert due("extra.txt", "d.test") == (2, 1, 1)
    assert due("main.txt", "a.test b.test") == (3, 0, 1)
    workspace.resume("c.test")
    assert due("main.txt", "a.test b.test") == (4, 0, 2)


def test_the_command_names_the_sites_that_left(workspace, tmp_path):
    for text in ("a.test\nb.test", "a.test"):
        (tmp_path / "sites.txt").write_text(text)
        done = command(workspace, "crawl", tmp_path / "sites.txt", "--budget", "0")
    assert ("no longer crawled: b.test" in done.stderr, "That leaves 1 site" in done.stdout) == (True, True)
