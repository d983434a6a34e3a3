"""The examples outside the tutorial and the guides run, on the demo's workspace."""

import configparser
import os
import shlex
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import policytopics
from policytopics.analysis.statements import PracticeFinder
from policytopics.corpus.store import results
from policytopics.operations import fitting
from policytopics.settings import read_settings
from policytopics.storage import Folder
from tests import samples
from tests.conftest import offline_workspace
from tests.docs import manual
from training.datasets import ROOT

TESTED_APART = ("docs/tutorial.md", *manual.GUIDES, "docs/scheduling.md", "CONTRIBUTING.md")
BLOCKS = {page: manual.blocks(page) for page in manual.PAGES if page not in TESTED_APART and manual.blocks(page)}


def of_language(page, language):
    return [block for block in manual.blocks(page) if block.language == language]


def levels(workspace):
    return [(change.site, change.level) for change in workspace.changes(all_changes=True)]


@pytest.fixture
def demo(demo_folder, tmp_path, server, monkeypatch):
    """The demo's sites are due only after a week, so a crawl reaches the test's own site alone."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    Path("examples/sites.txt").write_text(server.add("a.test"))
    workspace = offline_workspace(Path(shutil.copytree(demo_folder, "policytopics-demo")), "allow_private = true\n")
    monkeypatch.setenv("POLICYTOPICS_WORKSPACE", str(workspace.path))
    return workspace


@pytest.mark.parametrize("page", BLOCKS)
def test_a_pages_examples(page, demo, demo_folder):
    exported = {name: getattr(policytopics, name) for name in policytopics.__all__}
    names = exported | {"Path": Path, "workspace": demo} if page == "docs/reference.md" else {}
    for block in BLOCKS[page]:
        assert block.language in ("sh", "python", "sql", "toml", "text", "pyi")
        manual.run(block, demo.path / "policies.db", names)
        if block.language == "toml":
            Path("example.toml").write_text(block.code)
            read = PracticeFinder.of_file if page == "docs/practices.md" else read_settings
            assert read(Path("example.toml")) != read(Path("absent.toml"))
    if page == "README.md":
        # Its demo is the second in this folder, and replaces the first.
        assert ["policytopics", "demo"] in BLOCKS[page][0].commands
        assert levels(demo) == levels(policytopics.Workspace(demo_folder))
    if page == "docs/commands.md":
        assert sum(len(block.commands) for block in BLOCKS[page]) > 15
        assert Path("cookie.png").read_bytes()[:4] == b"\x89PNG"


def test_the_examples_of_settings_go_together(tmp_path):
    pages = ("docs/crawling.md", "docs/settings.md", "docs/topics.md")
    (tmp_path / "settings.toml").write_text("".join(one.code for page in pages for one in of_language(page, "toml")))
    assert read_settings(tmp_path / "settings.toml").recrawl_days == 30


def test_the_cron_line_and_the_systemd_unit(demo):
    [cron], [units] = (of_language("docs/scheduling.md", language) for language in ("crontab", "ini"))
    parsed = configparser.ConfigParser()
    parsed.read_string(units.code)
    line = parsed["Service"]["ExecStart"]
    assert f" * * * {line} >>" in cron.code
    local = line.replace("/srv/policies", "policytopics-demo").replace("/srv/", "examples/")
    assert "1 found" in manual.policytopics(shlex.split(local)[1:])


def test_the_cluster(demo):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    [block] = of_language("docs/scheduling.md", "sh")
    local = block.code.replace("10.0.0.1", "127.0.0.1").replace("8786", str(port)).replace("auto", "1")
    *servers, (_, *run) = block._replace(code=local).commands
    shutil.copy("examples/sites.txt", ".")
    with ExitStack() as stack:
        for program, *arguments in servers:
            process = subprocess.Popen([manual.PROGRAMS / program, *arguments], stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.terminate)
        assert "1 found" in manual.policytopics(run)


def test_the_targets_of_make():
    [block] = of_language("CONTRIBUTING.md", "sh")
    manual.run(block)
    assert ["make", "test"] in block.commands


def test_the_example_of_a_stage(trained, add, monkeypatch):
    names, [block] = {}, of_language("CONTRIBUTING.md", "python")
    exec(block.code, names)
    listed = fitting.text_stages
    monkeypatch.setattr(fitting, "text_stages", lambda *given: [*listed(*given), names["Questions"]()])
    add([{"site": "asking.test", "text": samples.policy(extra="More\nDo we sell data? We do not. Why? We like you.")}])
    trained.update()
    with Folder(trained.path).reading() as store:
        assert results.get(store, "questions", [1, 41]) == names["Questions"]().results(store, [1, 41]) == [0, 2]


def test_the_example_of_a_language(tmp_path):
    [block] = of_language("CONTRIBUTING.md", "toml")
    package = shutil.copytree(Path(policytopics.__file__).parent, tmp_path / "policytopics")
    (package / "corpus/language/data/nl.toml").write_text(block.code)
    script = "from policytopics.corpus.language import *; print(*language_for('nl').lemmatize(['Het bedrijf verzamelt gegevens.']))"
    lemmas = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert b"'verzamelen'" in lemmas
