"""A real Dask scheduler with two workers, on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import numpy as np
import psutil
import pytest

from policytopics import PolicyTopicsError
from policytopics.analysis.themes import TopicShares
from policytopics.corpus import streams as stored_streams
from policytopics.corpus.runtime import workers
from policytopics.corpus.sources import importing
from policytopics.corpus.stages import SegmentStage
from policytopics.corpus.store import lemmas
from policytopics.models.algorithms import streams
from tests import samples
from tests.conftest import offline_workspace
from tests.service.test_faults import wait_for


@pytest.fixture
def cluster(tmp_path):
    file = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def launch(*arguments):
            line = [
                sys.executable,
                "-P",
                "-m",
                "dask",
                *arguments,
                "--host",
                "127.0.0.1",
                "--no-dashboard",
                "--scheduler-file",
                file,
            ]
            process = stack.enter_context(
                subprocess.Popen([*line, "--dashboard-address", "127.0.0.1:0"], stderr=subprocess.DEVNULL, cwd=tmp_path)
            )
            stack.callback(process.kill)
            return process

        launch("scheduler", "--port", "0")
        members = [launch("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]

        def joined():
            with workers.Workers(scheduler=address) as found:
                return found.count == 2

        wait_for(joined)
        yield address, members


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cluster, server, tmp_path, monkeypatch):
    address, members = cluster
    monkeypatch.setattr(SegmentStage, "chunk_size", 40)
    monkeypatch.setattr(stored_streams, "SEGMENTS_PER_CHUNK", 80)
    monkeypatch.setattr(TopicShares, "chunk_size", 20)
    monkeypatch.setattr(streams, "SAMPLE_ROWS", 200)
    monkeypatch.setattr(streams, "_CHUNK_ENTRIES", 8000)
    local, remote = offline_workspace(tmp_path / "local"), offline_workspace(tmp_path / "remote")
    rows = samples.write_jsonl(tmp_path / "rows.jsonl", samples.rows(range(60)))
    local.import_(rows)
    with monkeypatch.context() as patch:
        patch.setattr(importing, "extract_pages", lambda pages: pytest.fail("the coordinator read a page"))
        assert remote.import_(rows, scheduler=address).added == 60
    local.update(topics=8)

    add, opened = lemmas.add_tokens, []

    def add_and_kill(*arguments):
        if members[0].poll() is None:
            opened.extend(file.path for member in members for file in psutil.Process(member.pid).open_files())
            members[0].kill()
            members[0].wait()
        add(*arguments)

    monkeypatch.setattr(lemmas, "add_tokens", add_and_kill)
    assert remote.update(topics=8, scheduler=address).new_segments == local.models()[0].segments
    assert members[0].poll() is not None
    assert not any("policies.db" in path for path in opened)
    for model in ("nmf", "lda", "lsi", "guided"):
        ours, theirs = (workspace.gensim_model(model).get_topics()[:8] for workspace in (local, remote))
        assert np.allclose(ours, theirs, atol=1e-3), model

    urls = [server.add(f"s{i}.test", i) for i in range(3)]
    assert remote.crawl(urls, allow_private=True, scheduler=address).outcomes == {"found": 3}


def test_an_unreachable_scheduler(trained, monkeypatch):
    monkeypatch.setattr(workers, "SCHEDULER_SECONDS", 1)
    with socket.socket() as closed, pytest.raises(PolicyTopicsError, match="no Dask scheduler answered"):
        closed.bind(("127.0.0.1", 0))
        trained.update(scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")


def test_a_missing_extra_names_its_install_command(trained, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(PolicyTopicsError, match=r"pip install '\.\[cluster\]'"):
        trained.update(scheduler="tcp://127.0.0.1:1")


@pytest.mark.parametrize(("lost", "said"), [("workers", "all of its workers"), ("scheduler", "its scheduler")])
def test_a_cluster_that_is_lost_is_named(cluster, lost, said, monkeypatch):
    address, members = cluster
    monkeypatch.setattr(workers, "WORKERLESS_SECONDS", 1, raising=False)
    schedulers = [
        child for child in psutil.Process().children() if child.status() != "zombie" and "--port" in child.cmdline()
    ]
    victims = list(members) if lost == "workers" else schedulers
    with workers.Workers(scheduler=address) as pool, pytest.raises(PolicyTopicsError, match=f"lost .*{said}"):
        for _ in pool.map(time.sleep, [0, *[0.5] * 20]):
            while victims:
                victims.pop().kill()


def test_a_chunk_that_kills_its_workers_is_named(request, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "1")
    address, _ = request.getfixturevalue("cluster")
    with workers.Workers(scheduler=address) as pool, pytest.raises(PolicyTopicsError, match="lack of memory"):
        list(pool.map(os._exit, [1]))
