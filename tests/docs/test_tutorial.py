"""The tutorial and the guides, followed as a reader follows them, print what they show."""

import csv
import shutil
import signal
import subprocess
from contextlib import chdir
from pathlib import Path

import pytest

from tests.docs import manual


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The folder in which the tutorial ends."""
    home = tmp_path_factory.mktemp("tutorial")
    start, enter, *steps = manual.blocks("docs/tutorial.md")
    [(program, *arguments)], [(_, folder)] = start.commands, enter.commands
    # A shell's background job ignores Ctrl-C, and the server would inherit that.
    options = {"stderr": subprocess.PIPE, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([manual.PROGRAMS / program, *arguments], cwd=home, **options) as server:
        try:
            assert b"second terminal" in server.stderr.readline()
            with chdir(home / folder):
                for step in steps:
                    manual.run(step)
        finally:
            server.send_signal(signal.SIGINT)
    assert server.returncode == 0
    return home / folder


def test_the_tutorial_ends_with_a_figure_and_a_report(study):
    assert (study / "chat.png").read_bytes().startswith(b"\x89PNG")
    assert "access and deletion" in (study / "policytopics-data/reports/topics.html").read_text()


def fill_in(path):
    """As a reader who agrees with every stance."""
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {"true_stance": row["stance"]} for row in rows)


@pytest.mark.parametrize("guide", manual.GUIDES)
def test_a_guide(study, guide, tmp_path):
    with chdir(shutil.copytree(study, tmp_path / "study")):
        for block in manual.blocks(guide):
            if "under `true_stance`" in block.lead:
                fill_in(Path("checks.csv"))
            manual.run(block)
    assert any(block.output for block in manual.blocks(guide))


@pytest.mark.parametrize("used", ["notes.txt", "policytopics-data/policytopics.toml"])
def test_the_tutorial_leaves_a_folder_of_ones_own_alone(tmp_path, used):
    (tmp_path / used).parent.mkdir(exist_ok=True)
    (tmp_path / used).write_text("delay = 2\n")
    done = subprocess.run([manual.PROGRAMS / "policytopics", "demo", "--tutorial", tmp_path], capture_output=True)
    assert (done.returncode, b"in use already" in done.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["delay = 2\n"]


def test_shown_output_must_be_what_is_printed():
    assert manual.shows("a 2026-01-01\n...\nd\n", "a 2027-05-05\nb\nc\nd\n")
    assert not any(manual.shows("a\n...\nd\n", printed) for printed in ("a\nb\n", "x\na\nd\n", "a\nd\ne\n"))
