"""The manual's examples run, and it leaves nothing out."""

import re
import shlex
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import fields

import pytest
from typer.testing import CliRunner

from policytopics import Workspace
from policytopics.commands import app
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.stages import Stage
from policytopics.corpus.store import results
from policytopics.crawler.settings import CrawlSettings
from policytopics.operations import fitting
from policytopics.settings import Settings, read_settings
from policytopics.storage import Folder
from tests import samples
from tests.conftest import offline_workspace
from tests.test_interface import commands
from tests.test_layers import SOURCES
from training.datasets import ROOT

PAGES = {path.name: path.read_text() for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}


def blocks(language):
    return [block for text in PAGES.values() for block in re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)]


[STAGE] = (block for block in blocks("python") if "(DocumentStage)" in block)


def test_the_example_of_a_stage(trained, add, monkeypatch):
    names = {}
    exec(STAGE, names)
    listed = fitting.text_stages
    monkeypatch.setattr(fitting, "text_stages", lambda *given: [*listed(*given), names["Questions"]()])
    add([{"site": "asking.test", "text": samples.policy(extra="More\nDo we sell data? We do not. Why? We like you.")}])
    trained.update()
    with Folder(trained.path).reading() as store:
        assert results.get(store, "questions", [1, 41]) == names["Questions"]().results(store, [1, 41]) == [0, 2]


def test_the_map_has_every_package_and_stage():
    folders = {path.parent for path in SOURCES}
    assert [folder for folder in folders if f"{folder.name}/ " not in PAGES["how-it-works.md"]] == []
    stages = [stage for kind in (Stage, *Stage.__subclasses__()) for stage in kind.__subclasses__()]
    own = {stage.__name__ for stage in stages if stage.__module__.startswith("policytopics") and hasattr(stage, "name")}
    assert len({stage.name for stage in stages if stage.__name__ in own}) == len(own) > 10
    assert [name for name in own if f"`{name}`" not in PAGES["how-it-works.md"]] == []


def test_the_examples(tmp_path, server, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workspace = offline_workspace(tmp_path / "policytopics-demo", "allow_private = true\n")
    workspace.demo()
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "examples" / "sites.txt").write_text(server.add("a.test"))
    lines = [line for block in blocks("sh") for line in block.splitlines() if line.startswith("policytopics ")]
    # A crawl would find the demo's sites due only after a week, so these reach the test's own site alone.
    for line in lines:
        if line.split()[1] != "serve":
            arguments = ["--workspace", str(workspace.path), *shlex.split(line, comments=True)[1:]]
            done = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert done.exit_code == 0, (line, done.output)
    assert (len(lines) > 15, (tmp_path / "cookie.png").read_bytes()[:4]) == (True, b"\x89PNG")
    for block in (block for block in blocks("python") if block != STAGE):
        assert subprocess.run([sys.executable, "-c", block], cwd=tmp_path, capture_output=True, check=True).stdout
    with closing(sqlite3.connect(workspace.path / "policies.db")) as connection:
        assert all(connection.execute(block).fetchall() for block in blocks("sql"))
        for (view,) in connection.execute("select name from sqlite_master where type = 'view'").fetchall():
            columns = ", ".join(column[0] for column in connection.execute(f"select * from {view}").description)
            assert f"| `{view}` | {columns} |" in PAGES["data.md"]
    (tmp_path / "settings.toml").write_text("".join(blocks("toml")))
    assert read_settings(tmp_path / "settings.toml").recrawl_days == 30


def test_everything_is_documented():
    for name, flags in commands().items():
        assert f"`{name}" in PAGES["commands.md"]
        assert all(f"`{flag}" in PAGES["commands.md"] for flag in flags if flag.startswith("--"))
    assert all(f"`{item.name}`" in PAGES["settings.md"] for item in (*fields(CrawlSettings), *fields(Settings)[1:]))
    assert all(f"`{outcome}`" in PAGES["crawling.md"] for outcome in Outcome)
    assert all(f"`{name}`" in PAGES["python.md"] for name in vars(Workspace) if not name.startswith("_"))


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    folder = ROOT if name == "README.md" else ROOT / "docs"
    assert [path for path in re.findall(r"\]\(([^)#]+)", PAGES[name]) if not (folder / path).exists()] == []
