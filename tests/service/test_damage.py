"""Damage is named with its remedy, and nothing else is lost. `check` finds it, and `backup` guards against it."""

import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from policytopics import InputError, PolicyTopicsError, Workspace
from policytopics.operations import backup
from policytopics.storage import Folder
from tests import samples
from tests.conftest import command
from tests.corpus.store.test_migrations import dump, unpacked
from training.datasets import ROOT


def contents(workspace):
    files = (path for path in workspace.path.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {str(path.relative_to(workspace.path)): path.read_bytes() for path in files}


def executed(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


def overwrite_table(path, table):
    with closing(sqlite3.connect(path)) as connection:
        [(page,)] = connection.execute("select rootpage from sqlite_master where name = ?", [table])
        [(size,)] = connection.execute("pragma page_size")
    with path.open("r+b") as file:
        file.seek(size * (page - 1))
        file.write(b"\xff" * size)


LOST_STORES = {
    "the file is empty": lambda path: path.write_bytes(b""),
    "is missing": lambda path: path.unlink(),
    "not a database": lambda path: path.write_text("<html>Not found</html>" * 100),
    "malformed": lambda path: os.truncate(path, path.stat().st_size // 2),
    "not a store of policytopics": lambda path: (path.unlink(), executed(path, "create table other (a)")),
}


@pytest.mark.parametrize("message", LOST_STORES)
def test_a_lost_store_is_named_and_nothing_is_touched(trained, add, message):
    LOST_STORES[message](trained.path / "policies.db")
    before = contents(trained)
    for ask in (trained.status, trained.update, trained.report, lambda: trained.update(rebuild=True), lambda: add([])):
        with pytest.raises(PolicyTopicsError, match=message):
            ask()
    done = command(trained, "check")
    assert (done.returncode, message in done.stdout, contents(trained) == before) == (1, True, True)


CORRUPTIONS = {
    "a table's page": lambda path: overwrite_table(path, "segments"),
    "a text that is no UTF-8": lambda path: executed(path, "update segments set text = cast(x'ff' as text)"),
    "a summary": lambda path: executed(path, "update generations set summary = substr(summary, 9)"),
    "a stance": lambda path: executed(path, "update practices set evidence = '[[1,'"),
    "lemmas": lambda path: executed(path, "update segment_tokens set form_ids = x'0183'"),
}


@pytest.mark.parametrize("kind", CORRUPTIONS)
def test_a_corrupt_store_ends_in_a_message(trained, kind):
    CORRUPTIONS[kind](trained.path / "policies.db")
    messages = []
    for ask in (trained.report, lambda: trained.search("data"), lambda: trained.practices("site1.test")):
        try:
            ask()
        except PolicyTopicsError as error:
            messages.append(str(error))
    assert any("policies.db is damaged" in message and "backup" in message for message in messages)
    assert "policies.db is damaged" in trained.check().problems[0]


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("update segments set text = 'Other' where id = 3", "a passage is not as it was stored"),
        ("update pages set compressed = x'00' where id = 3", "a page is not as it was stored"),
        ("delete from documents where id = 2", "a row that `documents` lacks"),
        ("update segments_fts_data set block = zeroblob(90) where id > 10", "policies.db is damaged"),
    ],
)
def test_check_finds_what_no_command_notices(trained, sql, message):
    assert vars(trained.check()) == {"ok": True, "problems": [], "notes": []}
    executed(trained.path / "policies.db", sql)
    assert message in trained.check().problems[0]


REFERENCE = ROOT / "analysis" / "hermes" / "data" / "reference"
DAMAGED_MODELS = {
    "generation.json is missing": lambda models: shutil.rmtree(models),
    "lda.npz is missing": lambda models: (models / "1" / "lda.npz").unlink(),
    "of different generations": lambda models: shutil.copy(REFERENCE / "nmf.npz", models / "1"),
    "not the generation that the store describes": lambda models: shutil.copy(
        REFERENCE / "generation.json", models / "1"
    ),
    "usage.npz is damaged": lambda models: os.truncate(models / "1" / "usage.npz", 500),
}


@pytest.mark.parametrize("message", DAMAGED_MODELS)
def test_damaged_models_are_named_and_a_rebuild_keeps_the_names(trained, message):
    for model in ("nmf", "lda"):
        trained.rename_topic(3, "Mine", model=model)
    before = [(topic.id, topic.name, topic.words[:2]) for model in ("nmf", "lda") for topic in trained.topics(model)]
    trained.update()
    DAMAGED_MODELS[message](trained.path / "models")
    for ask in (trained.update, trained.prune):
        with pytest.raises(PolicyTopicsError, match=f"{message}.*update --rebuild"):
            ask()
    assert message in trained.check().problems[0]
    result = trained.update(rebuild=True)
    assert (result.ended_topics, result.new_topics) == ([], [])
    assert [(t.id, t.name, t.words[:2]) for model in ("nmf", "lda") for t in trained.topics(model)] == before
    assert "models prune" in trained.check().problems[0]
    trained.prune()
    assert trained.check().ok


def test_an_older_store_leaves_the_newer_models_alone(trained, add):
    older = (trained.path / "policies.db").read_bytes()
    add(samples.rows([50]))
    trained.update()
    newer = (trained.path / "models" / "2" / "nmf.npz").read_bytes()
    (trained.path / "policies.db").write_bytes(older)
    add(samples.rows([51]))
    assert trained.update().generation == 3
    assert (trained.path / "models" / "2" / "nmf.npz").read_bytes() == newer
    assert (trained.check().ok, "does not know" in trained.check().notes[0]) == (True, True)


def test_an_sqlite_that_is_too_old_is_named_at_the_start(workspace, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(PolicyTopicsError, match=r"needs 3\.32 or later"):
        workspace.status()


def test_a_backup_is_of_one_moment_while_a_writer_goes_on(trained, tmp_path):
    trained.rename_topic(1, "Mine")
    with Folder(trained.path).writing() as store:
        # This is only in the log, which a copy of policies.db alone would miss.
        store.execute("update sites set paused = 1 where id = 1")
        with store.transaction():
            store.execute("update sites set paused = 1")
            assert command(trained, "backup", tmp_path / "copy").returncode == 0
    copy = Workspace(tmp_path / "copy")
    assert (sum(site.paused for site in copy.sites()), copy.topics(), copy.check().ok) == (1, trained.topics(), True)
    assert (copy.path / "policytopics.toml").read_text() == (trained.path / "policytopics.toml").read_text()
    for place, message in ((copy.path, "replaces nothing"), (trained.path / "copy", "inside the workspace")):
        with pytest.raises(InputError, match=message):
            trained.backup(place)


def test_a_backup_begins_again_if_its_generation_is_pruned(trained, add, tmp_path, monkeypatch):
    def overtaken(source, target, real=backup._copy_if_there):
        if source.parent.name == "1" and source.exists():
            add(samples.rows([50]))
            trained.update()
            trained.prune()
        real(source, target)

    monkeypatch.setattr(backup, "_copy_if_there", overtaken)
    assert trained.backup(tmp_path / "copy").problems == []
    assert Workspace(tmp_path / "copy").status() == trained.status()


def test_a_killed_backup_leaves_no_folder_of_its_name(trained, tmp_path):
    code = "import os, sys, policytopics; os.fsync = lambda _: os.kill(os.getpid(), 9); policytopics.Workspace(sys.argv[1]).backup(sys.argv[2])"
    before = contents(trained)
    assert (
        subprocess.run([sys.executable, "-P", "-c", code, trained.path, tmp_path / "copy"]).returncode
        == -signal.SIGKILL
    )
    assert ((tmp_path / "copy").exists(), contents(trained) == before) == (False, True)
    assert trained.backup(tmp_path / "copy").problems == []
    assert list(tmp_path.glob(".copy*")) == []


def test_a_backup_and_a_check_leave_an_earlier_format_as_it_is(tmp_path):
    workspace = unpacked("format-1", tmp_path / "old")
    before = dump(workspace)
    assert (workspace.check().ok, workspace.backup(tmp_path / "copy").problems) == (True, [])
    assert dump(workspace) == dump(Workspace(tmp_path / "copy")) == before


def test_a_backup_of_a_damaged_workspace_says_so(trained, tmp_path):
    shutil.rmtree(trained.path / "models")
    done = command(trained, "backup", tmp_path / "copy")
    assert (done.returncode, "not sound" in done.stderr, Workspace(tmp_path / "copy").status().sites) == (1, True, 40)
