"""Workspaces that earlier releases stored, from tests/workspaces.

Each `format-N` is the demo's workspace, without its reports, after `topics rename 1 Mine`. Each `imported-format-N` has a
column, named topics and two overrulings. The first also has a paragraph that is now cut elsewhere, and its
`answers.json` is what that release said. The second has a paused site, and a practice of its own with an audit.
"""

import io
import json
import re
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from dataclasses import replace
from operator import itemgetter

import pytest

from policytopics import PolicyTopicsError, Workspace
from policytopics.analysis.categories import CategoryScores, Labels
from policytopics.corpus import extraction
from policytopics.corpus.store import Store, connection
from tests import samples
from tests.conftest import COMMAND, killed_at, offline_workspace
from training.datasets import ROOT

ARCHIVES = ROOT / "tests" / "workspaces"


def unpacked(name, folder):
    shutil.unpack_archive(ARCHIVES / f"{name}.tar.xz", folder)
    return Workspace(folder)


def dump(workspace):
    with closing(sqlite3.connect(workspace.path / "policies.db")) as database:
        return database.execute("pragma user_version").fetchone()[0], list(database.iterdump())


def exported(workspace, table):
    text = io.StringIO()
    workspace.export(table, text, format="jsonl")
    return [json.loads(line) for line in text.getvalue().splitlines()]


def plain(value):
    return json.loads(json.dumps(value, default=vars))


def schema(path):
    """The SQL of each table, index, view and trigger, without comments and layout, and the search index's settings."""
    with closing(Store(path)) as store:
        rows = store.execute(
            "select name, sql from sqlite_master where sql is not null and tbl_name != '_sqlite_migrations'"
        )
        words = {name: re.findall(r"\w+|\S", re.sub(r"--.*", "", sql)) for name, sql in rows}
        return words, store.execute("select * from segments_fts_config").fetchall()


@pytest.mark.parametrize("number", connection.RELEASED_FORMATS)
def test_migrating_gives_the_schema_of_a_new_store(number, tmp_path):
    unpacked(f"format-{number}", tmp_path)
    assert schema(tmp_path / "policies.db") == schema(tmp_path / "new.db")


def test_a_format_that_was_never_released_is_refused(tmp_path):
    workspace = unpacked("format-1", tmp_path)
    with closing(sqlite3.connect(tmp_path / "policies.db")) as database:
        database.execute("pragma user_version = 4")
    with pytest.raises(PolicyTopicsError, match="format 4, which no release wrote"):
        workspace.status()


@pytest.mark.parametrize("number", connection.RELEASED_FORMATS)
def test_a_workspace_of_each_format_opens_updates_and_reports(number, tmp_path):
    workspace = unpacked(f"format-{number}", tmp_path)
    assert dump(workspace)[0] == number
    assert (workspace.status().sites, workspace.status().versions, workspace.topics()[0].name) == (29, 30, "Mine")
    assert "may sell" in workspace.show("stridewell.example").text
    assert len(workspace.changes()) == 3
    workspace.import_(samples.write_jsonl(tmp_path / "rows.jsonl", samples.rows([1])))
    assert (workspace.update().generation, workspace.topics()[0].name) == (3, "Mine")
    assert "Mine" in workspace.report().read_text()


def test_nothing_is_labelled_or_learnt_again(tmp_path, monkeypatch):
    workspace = unpacked("format-1", tmp_path)
    for stage in (CategoryScores, Labels):
        monkeypatch.setattr(stage, "compute", lambda self, chunk: pytest.fail(f"{self.name} ran again"))
    result = workspace.update()
    assert (result.changed, result.generation) == (False, 2)


def test_readers_give_the_releases_answers_before_any_update(tmp_path):
    workspace = unpacked("imported-format-1", tmp_path)
    answers = json.loads((tmp_path / "answers.json").read_text())
    for table in ("sites", "versions", "segments"):
        assert exported(workspace, table) == answers[table], table
    label = itemgetter(*answers["labels"][0].keys() - {"category_model"})
    assert list(map(label, exported(workspace, "labels"))) == list(map(label, answers["labels"]))
    # That release scored a change by its size.
    unscored = itemgetter(*answers["changes"][0].keys() - {"score"})
    assert list(map(unscored, exported(workspace, "changes"))) == list(map(unscored, answers["changes"]))
    key = itemgetter("site", "version", "model", "topic")
    expected = [pytest.approx(row, abs=1e-4) for row in sorted(answers["topics"], key=key)]
    assert sorted(exported(workspace, "topics"), key=key) == expected
    released = itemgetter(*answers["trends"][0])
    points = [point for point in workspace.trends().points if point.kind != "prevalence"]
    assert list(map(released, plain(points))) == list(map(released, answers["trends"]))
    analysis = plain(workspace.analyze("site1.test"))
    # That release marked only the "may" of "may be used", which also changes the order.
    place = itemgetter("start", "pattern", "sentence", "position")
    assert set(map(place, analysis["ambiguities"][:5])) <= set(map(place, answers["analysis"]["ambiguities"]))
    for key in ("words", "vagueness", "reading_grade", "unusual"):
        assert analysis[key] == answers["analysis"][key], key
    assert analysis["typicality"] == pytest.approx(answers["analysis"]["typicality"], abs=0.2)
    assert "Mine" in workspace.report().read_text()


def test_a_page_that_is_now_cut_elsewhere_is_no_change_and_is_not_learnt_twice(tmp_path):
    workspace = unpacked("imported-format-1", tmp_path)

    def kept():
        return [[(topic.id, topic.words) for topic in workspace.topics(model)] for model in ("nmf", "lda", "guided")]

    before, text = kept(), workspace.show("long.test")
    result = workspace.update()
    assert (result.rebuilt, result.new_policies, result.new_segments, result.new_terms) == (False, 0, 0, 0)
    assert workspace.show("long.test") != text
    assert workspace.show("long.test").text.split() == text.text.split()
    assert (kept(), workspace.status().next_step, workspace.status().documents) == (before, None, 12)
    assert {row["site"] for row in exported(workspace, "labels")} > {"long.test"}
    assert workspace.analyze(text.text.encode()).neighbours[0].site == "long.test"


def choices(workspace):
    """All that the user has decided, and the history that it applies to."""
    sites = workspace.sites()
    own = [practice for practice in workspace.list_practices() if practice.is_own]
    names = {(model, topic.id): topic.name for model in ("nmf", "lda") for topic in workspace.topics(model)}
    return {
        "names": [names.get(("nmf", 2)), names.get(("lda", 1))],
        "verdicts": {site.site: site.is_policy for site in sites if site.site in ("terms.test", "site7.test")},
        "paused": [site.site for site in sites if site.paused],
        "sectors": sum("sector" in site.columns for site in sites),
        "audits": {practice.id: [audit.positives for audit in practice.accuracy] for practice in own},
        "versions": sum(site.versions for site in sites),
    }


def with_other_headings(pages, language, extract=extraction.extract_pages):
    document = extract(pages, language)
    return replace(document, segments=tuple(replace(part, heading=f"{part.heading}.") for part in document.segments))


@pytest.mark.parametrize(
    ("number", "statements", "own"),
    [
        (1, ["drop table documents", "drop table diffs", "commit"], {"paused": [], "sectors": 8, "audits": {}}),
        (6, ["drop table segments_fts", "commit"], {"paused": ["site2.test"], "sectors": 10, "audits": {"uses-drones": [4]}}),
    ],
)  # fmt: skip
def test_nothing_is_lost_by_a_killed_migration_or_by_a_new_extractor(number, statements, own, tmp_path, monkeypatch):
    workspace = unpacked(f"imported-format-{number}", tmp_path)
    offline_workspace(tmp_path)
    untouched = dump(workspace)
    for statement in statements:
        assert killed_at(statement, workspace, "status") == -signal.SIGKILL
        assert dump(workspace) == untouched
    verdicts = {"terms.test": True, "site7.test": False}
    expected = {"names": ["Mine", "Ours"], "verdicts": verdicts, "versions": 12, **own}
    assert choices(workspace) == expected

    old_documents = {row["document"] for row in exported(workspace, "versions")}
    monkeypatch.setattr(extraction, "extract_pages", with_other_headings)
    workspace.update()
    assert old_documents.isdisjoint(row["document"] for row in exported(workspace, "versions"))
    assert (choices(workspace), workspace.status().next_step) == (expected, None)
    for practice in own["audits"]:
        assert len(workspace.practices(practice=practice, stance="yes")) == 4


def test_several_commands_may_open_an_old_workspace_at_once(tmp_path):
    workspace = unpacked("format-1", tmp_path)
    line = [*COMMAND, "--workspace", workspace.path, "status", "--json"]
    processes = [subprocess.Popen(line, stdout=subprocess.PIPE) for _ in range(4)]
    assert [json.loads(process.communicate()[0])["sites"] for process in processes] == [29] * 4


def test_a_notice_that_format_1_took_for_the_current_policy_stands_in_for_it(tmp_path):
    workspace = unpacked("format-1", tmp_path)
    with closing(sqlite3.connect(tmp_path / "policies.db")) as database, database:
        query = "select document from v_versions where site = 'stridewell.example' order by version"
        *_, (policy,), (notice,) = database.execute(query)
        database.execute("update documents set is_policy = 0, words = 20 where id = ?", [notice])
    current = {row["site"]: row["document"] for row in exported(workspace, "sites")}
    assert current["stridewell.example"] == policy


def test_names_in_an_earlier_spelling_keep_their_sites(tmp_path, server):
    workspace = unpacked("format-6", tmp_path)
    offline_workspace(tmp_path)
    with closing(sqlite3.connect(tmp_path / "policies.db")) as database, database:
        database.execute("update sites set paused = 1")
        database.executemany(
            "insert into sites (name, home_url, host) values (?, ?, 'a.test')",
            [(name, server.add("a.test")) for name in ("a.test.", "a.test", "b.test:443")],
        )
    assert workspace.crawl(allow_private=True).outcomes == {"found": 3}
    workspace.import_(samples.write_jsonl(tmp_path / "rows.jsonl", samples.rows([1], site="www.b.test")))
    own = {site.site: site.versions for site in workspace.sites() if ".test" in site.site}
    assert own == {"a.test": 1, "a.test.": 1, "b.test:443": 2}
    assert workspace.remove("a.test.").sites == ["a.test."]
