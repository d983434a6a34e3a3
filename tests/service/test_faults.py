"""Commands that are killed, interrupted, overlapped or out of disk end where undisturbed ones would."""

import json
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import psutil
import pytest

from policytopics import Workspace
from policytopics.storage import Folder
from tests import samples
from tests.conftest import COMMAND, command, offline_workspace
from tests.servers import Answer


def start(workspace, *arguments):
    line = [*COMMAND, "--workspace", workspace.path, *arguments]
    return subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, start_new_session=True)


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_sound(workspace):
    with closing(sqlite3.connect(workspace.path / "policies.db")) as connection:
        connection.execute("insert into segments_fts (segments_fts, rank) values ('integrity-check', 1)")
        broken_references = connection.execute("pragma foreign_key_check").fetchall()
        return connection.execute("pragma integrity_check").fetchall() == [("ok",)] and not broken_references


def outcome(workspace):
    pages = sorted((workspace.path / "reports").rglob("sites/*/*.html"))
    topics = [workspace.topics(model) for model in ("nmf", "lda", "lsi")]
    return workspace.status(), workspace.sites(), topics, [page.read_text() for page in pages]


def test_killed_at_random_moments(trained, tmp_path):
    rows = samples.write_jsonl(tmp_path / "more.jsonl", samples.rows(range(40, 100)))
    offline_workspace(trained.path, workers=2)
    calm, generator = Workspace(shutil.copytree(trained.path, tmp_path / "calm")), random.Random(0)
    for arguments in (["import", rows], ["update"], ["report"]):
        started = time.monotonic()
        assert command(calm, *arguments).returncode == 0
        seconds, stored = time.monotonic() - started, 0
        for _ in range(2):
            with start(trained, *arguments) as process:
                time.sleep(seconds * generator.uniform(0.4, 0.9))
                process.kill()
            assert is_sound(trained)
            assert len(trained.align().topics) == 13
            assert stored <= (stored := trained.status().observations)
        assert command(trained, *arguments).returncode == 0
    assert outcome(trained) == outcome(calm)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_crawl_goes_on_and_repeats_nothing_stored(workspace, server, tmp_path, stop):
    offline_workspace(workspace.path, "concurrency = 2\n", workers=2)
    urls = [
        server.add(f"s{i}.test", pages={"/privacy-notice": Answer(samples.policy_page(i), pause=0.2)})
        for i in range(24)
    ]
    (tmp_path / "sites.txt").write_text("\n".join(urls))
    arguments = ("crawl", tmp_path / "sites.txt", "--allow-private")
    with start(workspace, *arguments) as process:
        wait_for(lambda: len(server.seen) > 20)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
        assert process.wait(20) in (-signal.SIGKILL, 130)
        assert "Traceback" not in process.stderr.read()
    wait_for(lambda: all(not child.is_running() or child.status() == psutil.STATUS_ZOMBIE for child in children))
    done = [site.site.partition(":")[0] for site in workspace.sites(outcome="found")]
    assert 0 < len(done) < 24
    assert json.loads(command(workspace, *arguments, "--json").stdout)["outcomes"] == {"found": 24 - len(done)}
    assert all(len(server.requests(host, "/")) == 1 for host in done)
    assert (workspace.status().observations, is_sound(workspace)) == (24, True)


@pytest.mark.parametrize("room", [20_000, 60_000, 100_000])
def test_a_full_disk(trained, add, tmp_path, room):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    add(samples.rows([50]))
    calm = offline_workspace(shutil.copytree(trained.path, tmp_path / "calm"))
    done = command(trained, "update", preexec_fn=fill_disk)
    assert (done.returncode, done.stderr.splitlines()[-1][:7]) == (1, "error: ")
    assert (trained.status().generation, is_sound(trained)) == (1, True)
    assert trained.update() == calm.update()
    assert outcome(trained) == outcome(calm)


def test_a_second_writer_is_told_and_readers_do_not_wait(trained):
    with Folder(trained.path).writing() as store, store.transaction():
        store.set_state("generation", 99)
        for arguments in (["update"], ["run"]):
            done = command(trained, *arguments)
            assert (done.returncode, "another crawl, import or update is running" in done.stderr) == (1, True)
        assert json.loads(command(trained, "status", "--json").stdout)["generation"] == 1
        assert command(trained, "report").returncode == 0
