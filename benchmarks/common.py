"""What several benchmarks need: workspaces of the public data, a clock, and a gauge for memory."""

import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from policytopics import Workspace
from policytopics.corpus.runtime import log
from training import datasets

SCRATCH = Path(os.environ.get("POLICYTOPICS_BENCHMARKS", Path(tempfile.gettempdir()) / "policytopics-benchmarks"))


def fresh(name):
    shutil.rmtree(SCRATCH / name, ignore_errors=True)
    (SCRATCH / name).mkdir(parents=True)
    return Workspace(SCRATCH / name)


def fitted(name):
    """A workspace of `crawl` or `history`, which is kept between benchmarks. Delete it after changing the code."""
    workspace = Workspace(SCRATCH / name)
    if not workspace.path.exists() or workspace.status().generation is None:
        workspace.import_(datasets.DATA / f"{name}.jsonl.xz")
        workspace.update()
    return workspace


def written(workspace, rows):
    path = workspace.path / "rows.jsonl"
    with path.open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def timed(function, *arguments, **options):
    started = time.perf_counter()
    result = function(*arguments, **options)
    return result, time.perf_counter() - started


class _StepClock(logging.Handler):
    def __init__(self):
        super().__init__()
        self.started, self.seconds = {}, Counter()

    def emit(self, record):
        if progress := getattr(record, "progress", None):
            started = self.started.setdefault(progress.label, time.perf_counter())
            if progress.finished:
                self.seconds[progress.label] += time.perf_counter() - started
                del self.started[progress.label]


@contextmanager
def step_seconds():
    """Yields a counter of the seconds that each step takes, by the label under which it reports its progress."""
    clock = _StepClock()
    log.setLevel(logging.DEBUG)
    log.addHandler(clock)
    yield clock.seconds
    log.removeHandler(clock)


def policytopics(workspace, *arguments):
    return [sys.executable, "-P", "-m", "policytopics", "--workspace", str(workspace.path), *map(str, arguments)]


def watched(line, **options):
    """Run a command. Returns its seconds, and the peak resident megabytes of all of its processes together."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen(line, stdout=subprocess.DEVNULL, **options) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children(recursive=True))))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
    assert process.returncode == 0, line
    return time.perf_counter() - started, peak / 2**20


class Cost(NamedTuple):
    """Of all of a command's processes together. `megabytes` is their peak."""

    seconds: float
    cpu_seconds: float
    megabytes: float

    @classmethod
    def of(cls, line, **options):
        before = os.times()
        seconds, megabytes = watched(line, **options)
        after = os.times()
        used = after.children_user + after.children_system - before.children_user - before.children_system
        return cls(seconds, used, megabytes)

    @classmethod
    def total(cls, costs):
        seconds, cpu_seconds, megabytes = zip(*costs, strict=True)
        return cls(sum(seconds), sum(cpu_seconds), max(megabytes))

    def __str__(self):
        return f"{self.seconds:,.1f} s ({self.cpu_seconds:,.1f} s of CPU), {self.megabytes:,.0f} MB"


def earlier_release(commit):
    """Return the environment in which commands are those of an earlier commit."""
    target = SCRATCH / commit
    if not target.exists():
        source = f"git+{datasets.ROOT.as_uri()}@{commit}"
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "-t", target, source], check=True)
    return os.environ | {"PYTHONPATH": str(target)}


def median_seconds(line, runs=9):
    return sorted(timed(subprocess.run, line, capture_output=True, check=True)[1] for _ in range(runs))[runs // 2]
