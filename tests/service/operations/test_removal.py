"""`remove`, `pause` and `overrule`: correcting the corpus."""

import json
import signal
import sqlite3
from contextlib import closing
from dataclasses import replace
from itertools import permutations

import pytest

from policytopics import InputError, PolicyTopicsError
from policytopics.corpus.store import access
from tests import samples
from tests.conftest import command, killed_at, offline_workspace, output
from tests.service.test_faults import is_sound

SECRET = "Zebediah"
LETTER = f"Letters\nWrite to {SECRET} about the quagga that we keep. We sell the quagga to {SECRET} every week."


def files_with(workspace, word=SECRET):
    paths = (path for path in workspace.path.rglob("*") if path.is_file())
    return [path.name for path in paths if word.lower().encode() in path.read_bytes().lower()]


def unwanted_rows():
    """It shares one whole text with a site that stays, and brings another's passages and words first."""
    texts = [samples.own_policy(7), samples.policy(9, extra=LETTER), samples.own_policy(12, extra=LETTER)]
    return [{"site": "gone.test", "date": f"201{year}-01-01", "text": text} for year, text in enumerate(texts)]


def answers(workspace):
    topics = [
        [(topic.name, topic.words, topic.weight) for topic in sorted(workspace.topics(model), key=lambda t: t.words)]
        for model in ("nmf", "lda", "guided")
    ]
    status = replace(workspace.status(), generation=None)
    trends = [point for point in workspace.trends().points if point.kind not in ("topic", "prevalence")]
    return status, workspace.sites(), workspace.changes(all_changes=True), workspace.families(), trends, topics


def test_after_a_rebuild_it_is_as_if_the_site_had_never_been(workspace, add, tmp_path):
    # More sites than the 64 by which the terms' users are counted.
    kept = [{"site": f"s{seed}.test", "date": "2020-01-01", "text": samples.own_policy(seed)} for seed in range(14)]
    kept += samples.rows(range(60), date="2020-06-01") + samples.rows([3], date="2021-01-01", text=samples.policy(99))
    add([*unwanted_rows(), *kept])
    workspace.update(topics=8)
    workspace.report()
    assert {"policies.db"} < set(files_with(workspace))
    removal = workspace.remove("https://gone.test/")
    assert (removal.sites, removal.versions, removal.documents, removal.shared_documents) == (["gone.test"], 3, 2, 1)
    assert (files_with(workspace), files_with(workspace, "gone.test"), workspace.search(SECRET)) == ([], [], [])
    assert (is_sound(workspace), "learnt text that is removed" in workspace.status().next_step) == (True, True)
    assert workspace.update(rebuild=True).rebuild_due == []
    assert [generation.id for generation in workspace.models()] == [2]
    never = offline_workspace(tmp_path / "never")
    never.import_(samples.write_jsonl(tmp_path / "kept.jsonl", kept))
    never.update(topics=8)
    never.update(rebuild=True)
    assert answers(workspace) == answers(never)


def test_an_import_is_undone_and_its_words_leave_the_models(trained, add):
    before = trained.sites()
    result = add(
        [
            *samples.rows([1], date="2024-01-01", text=LETTER, sector="wrong", note="new"),
            *(samples.rows([seed], text=samples.policy(seed, extra=LETTER * seed))[0] for seed in range(50, 56)),
        ]
    )
    trained.update()
    assert "terms.npz" in files_with(trained, "quagga")
    assert [(one.id, one.observations, one.sites) for one in trained.imports()] == [(1, 40, 40), (2, 7, 7)]
    removal = trained.remove(undo_import="last")
    assert (removal.import_id, len(removal.sites), removal.shortened, removal.columns_restored) == (
        result.import_id,
        6,
        ["site1.test"],
        1,
    )
    assert (trained.sites(), [one.id for one in trained.imports()]) == (before, [1])
    trained.update(rebuild=True)
    assert files_with(trained, "quagga") == []
    with pytest.raises(InputError, match="no import 2"):
        trained.remove(undo_import=2)


def test_text_that_comes_after_a_removal_is_learnt_and_is_taken_for_no_other(trained, add):
    add([{"site": "last.test", "text": samples.policy(70, extra=LETTER)}])
    trained.update()
    trained.remove("last.test")
    add([{"site": "next.test", "text": samples.policy(71)}])
    assert "next.test" not in [one.site for one in trained.analyze(samples.policy(70).encode()).neighbours]
    assert trained.update().new_policies == 1
    assert trained.practices("next.test", practice="sells")
    assert trained.analyze(samples.policy(71).encode()).neighbours[0].site == "next.test"


def test_a_removed_term_that_comes_back_is_one_term(trained, add):
    rows = [samples.rows([seed], text=samples.policy(seed, extra=LETTER))[0] for seed in range(50, 56)]
    for _ in range(2):
        add(rows)
        trained.update()
        trained.remove(undo_import="last")
    terms = list(trained.gensim_model().id2word.values())
    assert terms.count("quagga") == 1


def test_one_version_goes_and_its_neighbours_meet(workspace, add):
    texts = [samples.policy(1), samples.policy(1, extra=LETTER), samples.policy(1, extra="More\nWe sell your email.")]
    add({"site": "a.test", "date": f"202{year}-01-01", "text": texts[index]} for year, index in enumerate([0, 1, 1, 2]))
    workspace.report()
    plan = workspace.remove("a.test", version=2, dry_run=True)
    assert (plan.observations, plan.first_seen[:4], plan.last_seen[:4], len(workspace.changes())) == (
        2,
        "2021",
        "2022",
        2,
    )
    assert workspace.remove("a.test", version=2) == replace(plan, dry_run=False)
    assert [(change.previous, change.version, change.date[:4]) for change in workspace.changes()] == [(1, 2, "2023")]
    assert files_with(workspace) == []


def test_the_last_site_takes_the_report_and_at_a_rebuild_the_models(trained):
    trained.report()
    trained.remove(undo_import=1)
    assert (trained.status().segments, files_with(trained, "site1.test")) == (0, [])
    with pytest.raises(InputError, match="no policy to learn"):
        trained.update(rebuild=True)
    assert (trained.models(), files_with(trained, "cookie")) == ([], [])


def test_it_shows_what_will_go_and_asks(trained):
    def removing(*arguments, answer=""):
        done = command(trained, "remove", *arguments, input=answer)
        return done.returncode, trained.status().sites, done.stderr + done.stdout

    status, sites, said = removing("site1.test", "site2.test", answer="n\n")
    assert (status, sites, "2 sites: site1.test, site2.test\n  2 versions" in said) == (1, 40, True)
    assert removing("site1.test")[:2] == removing("site1.test", "typo.test", "--yes")[:2] == (2, 40)
    assert removing("site1.test", answer="y\n")[:2] == (0, 39)
    assert json.loads(output(trained, "remove", "site2.test", "--yes", "--json"))["sites"] == ["site2.test"]


@pytest.mark.parametrize(
    ("statement", "is_gone"),
    [("delete from pages", False), ("commit", False), ("'optimize'", True), ("vacuum", True), ("wal_checkpoint", True)],
)
def test_a_killed_removal_is_all_or_nothing_and_is_finished_later(trained, add, statement, is_gone):
    before = trained.sites()
    add([{"site": "gone.test", "text": samples.policy(extra=LETTER)}])
    assert killed_at(statement, trained, "remove", "gone.test", "--yes") == -signal.SIGKILL
    assert (is_sound(trained), trained.sites() == before, trained.check().ok) == (True, is_gone, not is_gone)
    if is_gone:
        assert "finish a removal" in trained.status().next_step
        trained.update()
    else:
        trained.remove("gone.test")
    assert (trained.sites(), files_with(trained), trained.check().ok) == (before, [], True)


def test_a_reader_that_holds_the_old_pages_is_named(trained, add, monkeypatch):
    def impatient(*arguments, real=access.connect):
        made = real(*arguments)
        made.execute("pragma busy_timeout = 50")
        return made

    monkeypatch.setattr(access, "connect", impatient)
    add([{"site": "gone.test", "text": samples.policy(extra=LETTER)}])
    with closing(sqlite3.connect(trained.path / "policies.db")) as reader:
        reader.executescript("begin; select * from v_sites")
        with pytest.raises(PolicyTopicsError, match="not yet the disk: another program is reading"):
            trained.remove("gone.test")
    trained.update()
    assert (files_with(trained), trained.check().ok) == ([], True)


def test_a_paused_site_keeps_its_history_and_is_not_crawled(workspace, server):
    urls = [server.add("a.test"), server.add("b.test")]
    workspace.crawl(urls, allow_private=True)
    workspace.pause(urls[0])
    assert workspace.crawl(urls, force=True, allow_private=True).attempted == 1
    assert [(site.paused, site.versions) for site in workspace.sites()] == [(True, 1), (False, 1)]
    workspace.resume(urls[0])
    assert workspace.crawl(force=True, allow_private=True).attempted == 2
    assert workspace.remove(urls[0]).crawled == [urls[0].split("/")[2]]
    assert (workspace.crawl(force=True, allow_private=True).attempted, is_sound(workspace)) == (1, True)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_a_page_that_is_overruled_makes_no_change(workspace, add, version):
    texts = [samples.policy(1), samples.policy(1, extra="More\nWe sell your email.")]
    texts.insert(version - 1, samples.own_policy(5))
    add({"site": "a.test", "date": f"202{year}-01-01", "text": text} for year, text in enumerate(texts))
    assert len(workspace.changes()) == 2
    workspace.overrule("a.test", is_policy=False, version=None if version == 3 else version)
    [change] = workspace.changes()
    assert (change.edit_count <= 2, "We sell your email" in workspace.show("a.test").text) == (True, True)
    workspace.overrule("a.test", version=version)
    assert len(workspace.changes()) == 2


def test_an_update_says_that_a_rebuild_is_due(trained):
    assert trained.remove("site1.test").rebuild_due
    assert trained.update().rebuild_due == ["the models have learnt text that is removed"]


def test_a_verdict_on_a_shared_text_names_the_other_sites(workspace, add, caplog):
    add([{"site": site, "text": samples.policy()} for site in ("a.test", "b.test")])
    workspace.overrule("a.test", is_policy=False)
    assert "other sites that show it: b.test" in caplog.text


def test_a_named_topic_that_a_mistaken_import_ended_comes_back(trained, add):
    for topic in trained.topics():
        trained.rename_topic(topic.id, f"Mine {topic.id}")
    before = trained.topics()
    add([{"site": f"wrong{seed}.test", "text": samples.own_policy(seed)} for seed in range(30)])
    assert trained.update(topics=4).ended_topics
    trained.remove(undo_import="last")
    trained.update(topics=13)
    assert [(topic.name, topic.words) for topic in trained.topics()] == [(topic.name, topic.words) for topic in before]


@pytest.mark.parametrize("order", list(permutations([1, 2, 3])), ids=str)
def test_undoing_an_import_leaves_what_the_others_gave(workspace, add, tmp_path, order):
    tables = {
        1: samples.rows([0, 1, 2], sector="news"),
        2: samples.rows([0, 1], sector="news") + samples.rows([3], sector="shop"),
        3: samples.rows([0, 4], sector="news") + samples.rows([1], sector="shop"),
    }
    for rows in tables.values():
        add(rows)
    for undone in order:
        workspace.remove(undo_import=undone)
        del tables[undone]
        expected = {row["site"]: {"sector": row["sector"]} for rows in tables.values() for row in rows}
        assert {site.site: site.columns for site in workspace.sites()} == expected
    assert (workspace.imports(), workspace.check().ok) == ([], True)


def test_a_copy_that_added_nothing_still_keeps_its_rows(workspace, add):
    add(samples.rows([0, 1, 2]))
    assert add(samples.rows([0, 1])).import_id is None
    assert "not 2 observations that a later import gave" in output(workspace, "remove", "--import", 1, "--yes")
    assert [(one.id, one.sites) for one in workspace.imports()] == [(2, 2)]


def test_a_column_that_was_also_given_otherwise_outlasts_the_import(workspace, add, tmp_path):
    add(samples.rows([0, 1, 2]))
    add(samples.rows([0, 1, 2], sector="news"))
    for number, give in enumerate([workspace.columns, lambda path: workspace.crawl(path, budget=0)]):
        (tmp_path / "a.csv").write_text(f"site,sector\nsite{number}.test,news")
        give(tmp_path / "a.csv")
    workspace.remove(undo_import=2)
    assert [site.columns for site in workspace.sites()] == [{"sector": "news"}, {"sector": "news"}, {}]


@pytest.mark.parametrize("arguments", [["absent.csv"], ["rows.jsonl", "--date", "soon"], ["rows.jsonl"]], ids=" ".join)
def test_the_last_import_is_the_last_even_if_it_stored_nothing(workspace, add, tmp_path, arguments):
    add(samples.rows([0, 1]))
    command(workspace, "import", *arguments, cwd=tmp_path)
    workspace.remove("site1.test")
    with pytest.raises(InputError, match="the last import stored nothing"):
        workspace.remove(undo_import="last")
    assert workspace.status().sites == 1


def test_a_pause_outlasts_a_removal_and_leaves_no_name(workspace):
    listed = ["gone.test", "back.test"]
    workspace.crawl(listed, budget=0)
    workspace.pause(listed)
    workspace.remove(listed)
    assert files_with(workspace, "gone.test") == []
    workspace.resume("back.test")
    assert workspace.crawl(["www.Gone.test", "back.test"], budget=0).remaining == 1
    assert {site.site: site.paused for site in workspace.sites()} == {"back.test": False, "gone.test": True}
