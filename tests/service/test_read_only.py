"""A workspace that the user may only read: on a read-only disk, or another user's."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from policytopics.storage import Folder
from tests.conftest import COMMAND, require
from tests.corpus.store.test_migrations import unpacked
from tests.service.test_damage import contents

READ_EVERYTHING = """
import io, sys
from policytopics import Workspace

w = Workspace(sys.argv[1])
site = w.sites(where="sector!=none")[1].site
for answer in (
    w.status(), w.show(site), w.topics(), w.topic(1), w.emerging(), w.models(), w.align(), w.analyze(site), w.related("cookie"),
    w.list_practices(), w.changes(), w.trends().points, w.compare(group_by="sector", only="words").rows, w.families(),
    w.search("cookie"), w.export("labels", io.StringIO()), w.check(), len(list(w.gensim_corpus())),
    w.report(output=sys.argv[2] + "/report").read_text(), w.backup(sys.argv[2] + "/backup").problems,
):
    print(answer)
"""


@pytest.fixture
def as_reader():
    """Runs a command line without the right to pass over permissions, which root has."""
    is_root = os.geteuid() == 0
    require(not is_root or shutil.which("setpriv"), "setpriv on PATH")
    prefix = ["setpriv", "--bounding-set=-dac_override"] * is_root
    return lambda *line, **options: subprocess.Popen(
        [*prefix, *line], text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options
    )


@contextmanager
def read_only(workspace):
    subprocess.run(["chmod", "-R", "a-w", workspace.path], check=True)
    try:
        yield
    finally:
        subprocess.run(["chmod", "-R", "u+w", workspace.path], check=True)


def status(as_reader, workspace):
    printed, errors = as_reader(*COMMAND, "--workspace", workspace.path, "status", "--json").communicate()
    assert errors == ""
    return json.loads(printed)


def test_every_reader_gives_the_owners_answers(trained, as_reader, tmp_path):
    line, before = (sys.executable, "-P", "-c", READ_EVERYTHING, trained.path), contents(trained)
    with read_only(trained):
        printed, errors = as_reader(*line, tmp_path / "reader").communicate()
        for writer, advice in (("update", "owner"), ("report", "--output")):
            message = as_reader(*COMMAND, "--workspace", trained.path, writer).communicate()[1]
            assert ("is read-only for this user" in message, advice in message) == (True, True)
    assert contents(trained) == before
    assert printed == subprocess.run([*line, tmp_path / "owner"], capture_output=True, text=True, check=True).stdout, (
        errors
    )


def test_a_workspace_of_the_first_release(as_reader, tmp_path):
    workspace = unpacked("format-1", tmp_path / "old")
    before = contents(workspace)
    with read_only(workspace):
        assert status(as_reader, workspace)["sites"] == 29
    assert contents(workspace) == before


def test_what_is_only_in_the_log_is_read(trained, as_reader, tmp_path):
    with Folder(trained.path).writing() as store:
        store.execute("insert into sites (name) values ('new.test')")
        copy = Folder(shutil.copytree(trained.path, tmp_path / "copy", ignore=shutil.ignore_patterns("*-shm")))
        for workspace in (trained, copy):
            with read_only(workspace):
                assert status(as_reader, workspace)["sites"] == 41


def test_a_writer_that_overtakes_a_reader_is_noticed(trained, as_reader):
    code = "import sys, pathlib, policytopics.storage as s\nwith s.Folder(pathlib.Path(sys.argv[1])).reading(): input('reading\\n')"
    with read_only(trained):
        reader = as_reader(sys.executable, "-P", "-c", code, trained.path, stdin=subprocess.PIPE)
        assert reader.stdout.readline() == "reading\n"
    trained.rename_topic(1, "Mine")
    assert "run the command again" in reader.communicate("\n")[1]
