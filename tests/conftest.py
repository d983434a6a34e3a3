import fcntl
import gc
import os
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from policytopics import Workspace
from policytopics.commands import app
from policytopics.crawler.http.browser import OFFLINE, chromium
from tests import samples, servers
from training import datasets

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=150)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # As in a command.
MISSING = "needs "
SLOWEST = {
    "test_demo",
    "test_examples",
    "test_tutorial",
    "test_emerging",
    "test_faults",
    "test_pipeline",
    "test_real_data",
    "test_report",
}
COMMAND = [sys.executable, "-P", "-m", "policytopics"]


def offline_workspace(path, extra="", workers=1):
    """More workers would each spend seconds on imports, so only the tests that are about them ask for more."""
    path.mkdir(exist_ok=True)
    (path / "policytopics.toml").write_text(f"workers = {workers}\n{extra}{servers.OFFLINE}")
    return Workspace(path)


def command(workspace, *arguments, **options):
    line = [*COMMAND, "--workspace", str(workspace.path), *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True, timeout=300, **options)
    assert "Traceback" not in done.stderr
    return done


def invoked(arguments):
    """Runs a command that must succeed, and returns its output. Staying in this process saves seconds of imports."""
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == 0, (arguments, done.output)
    return done.stdout


def output(workspace, *arguments):
    return invoked(["--workspace", workspace.path, *arguments])


KILLED_AT = """
import os, signal, sqlite3, sys
from policytopics.commands import main

def connect(*arguments, real=sqlite3.connect, statement=sys.argv.pop(1), **options):
    connection = real(*arguments, **options)
    connection.execute("pragma cache_size = 1")  # So that unfinished work reaches the disk.
    connection.set_trace_callback(lambda sql: statement in sql.lower() and os.kill(os.getpid(), signal.SIGKILL))
    return connection

sqlite3.connect = connect
main()
"""


def killed_at(statement, workspace, *arguments):
    """Runs a command, kills it as it begins an SQL statement with these words, and returns its exit status."""
    line = [sys.executable, "-P", "-c", KILLED_AT, statement, "--workspace", workspace.path, *arguments]
    return subprocess.run(line, capture_output=True).returncode


@pytest.fixture
def workspace(tmp_path):
    return offline_workspace(tmp_path / "workspace")


@pytest.fixture
def add(workspace, tmp_path):
    """Imports rows into the workspace."""
    return lambda rows: workspace.import_(samples.write_jsonl(tmp_path / "rows.jsonl", rows))


@pytest.fixture(scope="session")
def fitted(tmp_path_factory):
    """Forty policies and their models. Tests that write use `trained`."""
    folder = tmp_path_factory.mktemp("fitted")
    workspace = offline_workspace(folder / "workspace")
    rows = [
        row | {"sector": "shop" if i % 2 else "news"}
        for i, row in enumerate(samples.rows(range(40), date="2023-05-01"))
    ]
    workspace.import_(samples.write_jsonl(folder / "rows.jsonl", rows))
    workspace.update(topics=13)
    return workspace


@pytest.fixture
def trained(fitted, workspace):
    shutil.copytree(fitted.path, workspace.path, dirs_exist_ok=True)
    return workspace


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory, worker_id):
    """The demo's workspace, which the first test process to need it builds for all. Tests use copies."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    folder = shared / "built-demo"
    front = folder / "reports" / "index.html"
    with (shared / "demo.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not front.exists():
            done = command(Workspace(folder), "demo")
            assert (done.returncode, str(front) in done.stdout) == (0, True)
    return folder


@pytest.fixture(scope="session", autouse=True)
def trusted_servers():
    """The crawler's processes accept the certificates of the tests' servers."""
    with servers.AUTHORITY.cert_pem.tempfile() as path, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SSL_CERT_FILE", path)
        yield


@pytest.fixture
def server():
    with servers.serving() as server:
        yield server


def require(present, what):
    """A test skips without what it needs, except in CI, where a skipped test would pass unseen."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{MISSING}{what}")


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that no process is left alone with one of them at the end."""
    items.sort(key=lambda item: item.path.stem not in SLOWEST)


def pytest_terminal_summary(terminalreporter):
    reasons = (report.longrepr[2] for report in terminalreporter.stats.get("skipped", ()))
    for what, count in Counter(reason.partition(MISSING)[2] for reason in reasons if MISSING in reason).items():
        terminalreporter.write_line(
            f"NOT TESTED: {count} tests were skipped for lack of {what}", yellow=True, bold=True
        )


@pytest.fixture(scope="session")
def data():
    require(datasets.OPP115.exists(), f"the public data sets; put them in {datasets.DATA} or set POLICYTOPICS_DATA")
    return datasets.DATA


@pytest.fixture(scope="session")
def has_chromium():
    require(chromium(), "Chromium on PATH")


@pytest.fixture(scope="module")
def browser(has_chromium):
    from playwright.sync_api import sync_playwright

    flags = [flag.replace("~NOTFOUND", "~NOTFOUND, EXCLUDE 127.0.0.1") for flag in OFFLINE]
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium(), args=flags)


@pytest.fixture
def tab(browser):
    with browser.new_page() as page:
        yield page
