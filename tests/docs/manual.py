"""Reads the manual's pages, and runs their examples in the current folder."""

import io
import re
import shlex
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener

from tests.conftest import invoked
from training.datasets import ROOT

_PATHS = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
PAGES = {str(path.relative_to(ROOT)): path.read_text() for path in _PATHS}
GUIDES = [name for name in PAGES if "/guides/" in name]
PROGRAMS = Path(sys.executable).parent


class Block(NamedTuple):
    """`lead` is the prose before it. `output` is a block of text that follows it at once."""

    lead: str
    language: str
    code: str
    output: str

    @property
    def commands(self):
        return [shlex.split(line, comments=True) for line in self.code.splitlines()] if self.language == "sh" else []


def blocks(page):
    found = re.split(r"```(\w+)\n(.*?)```(?:\n\n```text\n(.*?)```)?", PAGES[page], flags=re.DOTALL)
    return [Block(*(part or "" for part in found[start : start + 4])) for start in range(0, len(found) - 1, 4)]


def policytopics(arguments):
    if arguments[0] == "serve":
        return front_page([PROGRAMS / "policytopics", *arguments])
    return invoked(arguments)


def front_page(line):
    """Starts a server on a free port."""
    with subprocess.Popen([*line, "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(filter(None, (re.search(r"http://127\.0\.0\.1:\d+", one) for one in server.stderr)))[0]
            return build_opener(ProxyHandler({})).open(address).read().decode()
        finally:
            server.kill()


def _run_command(program, *arguments):
    """The tests themselves are installed and started by `pip` and `make`, so those commands are only checked."""
    if program == "pip":
        extra = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]["dev"]
        assert set(arguments) <= {"install", ".", *extra}
        return ""
    if program == "make":
        return subprocess.check_output(["make", "--dry-run", *arguments], cwd=ROOT, text=True)
    if program == "datasette":
        page = front_page([PROGRAMS / program, *arguments])
        assert "policies" in page
        return page
    assert program == "policytopics"
    return policytopics(arguments)


def run(block, database="policytopics-data/policies.db", names=None):
    """Runs or saves a block, and holds what it prints to what the page shows."""
    printed = ""
    if saved := re.search(r"Save this as `(.*)`:\s*$", block.lead):
        Path(saved[1]).write_text(block.code)
    elif block.language == "sh":
        printed = "".join(_run_command(*command) for command in block.commands)
    elif block.language == "python":
        with redirect_stdout(io.StringIO()) as output:
            exec(block.code, dict(names or {}))
        printed = output.getvalue()
        assert printed, block.code
    elif block.language == "sql":
        with closing(sqlite3.connect(database)) as connection:
            assert connection.execute(block.code).fetchall()
    if block.output:
        assert shows(block.output, printed), printed


def shows(shown, printed):
    """A line of three dots stands for any lines. The day of a crawl is the reader's own, so any date fits."""

    def plain(text):
        return [re.sub(r"\d{4}-\d\d-\d\d", "DATE", line.rstrip()) for line in text.strip("\n").splitlines()]

    pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + r"\n" for line in plain(shown))
    return re.fullmatch(pattern, "\n".join(plain(printed)) + "\n") is not None
