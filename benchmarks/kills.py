"""Kills a night at random moments. The next night must give what an undisturbed one does.

A night is `import`, `update` and `report` in one process group, on a workspace that has had its first run.
"""

import os
import random
import re
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

from benchmarks.common import SCRATCH, fresh, policytopics, timed
from benchmarks.scale import rows_files
from policytopics import Workspace

KILLS, POLICIES, NEW = 100, 200, 20
_TIME = re.compile(rb"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?")


def night(workspace, file, seconds=None):
    """Returns the command that it was killed in after so many seconds, or None if it ended before."""
    commands = (["import", file], ["update"], ["report"])
    script = " && ".join(f"echo {line[0]} && {shlex.join(policytopics(workspace, *line))} >&2" for line in commands)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "start_new_session": True, "text": True}
    with subprocess.Popen(script, shell=True, **options) as process:
        with suppress(subprocess.TimeoutExpired):
            assert process.wait(seconds) == 0, workspace
            return None
        os.killpg(process.pid, signal.SIGKILL)
        return process.stdout.read().split()[-1]


def result(workspace):
    """Every documented view, the models' arrays and every file of the report, without the times of day."""
    with closing(sqlite3.connect(workspace.path / "policies.db")) as database:
        views = database.execute("select name from sqlite_master where type = 'view'").fetchall()
        found = {view: database.execute(f"select * from {view}").fetchall() for (view,) in views}
        found["soundness"] = database.execute("pragma integrity_check").fetchall()
    for model in ("nmf", "lda", "lsi", "guided"):
        found[model] = workspace.gensim_model(model).get_topics().tobytes()
    for file in workspace.path.glob("reports/**/*.*"):
        # A feed's id is made from its workspace's path.
        if file.is_file() and file.suffix != ".atom":
            found[str(file.relative_to(workspace.path))] = _TIME.sub(b"", file.read_bytes())
    return found


def copy_of(workspace, name):
    shutil.rmtree(SCRATCH / name, ignore_errors=True)
    return Workspace(shutil.copytree(workspace.path, SCRATCH / name))


def main(kills):
    first_file, file, *_ = rows_files(POLICIES, NEW)
    start = fresh("kills")
    night(start, first_file)
    calm = copy_of(start, "kills-calm")
    _, seconds = timed(night, calm, file)
    expected = result(calm)

    def trial(number):
        generator, killed_in = random.Random(number), None
        while killed_in is None:
            workspace = copy_of(start, f"kills-{number}")
            killed_in = night(workspace, file, generator.uniform(0.01, 1.2) * seconds)
        night(workspace, file)
        found = result(workspace)
        if different := [name for name in expected.keys() | found.keys() if expected.get(name) != found.get(name)]:
            print(f"{workspace.path}, killed in {killed_in}, differs in {sorted(different)[:5]}", flush=True)
        else:
            shutil.rmtree(workspace.path)
        return killed_in, not different

    with ThreadPoolExecutor(2) as pool:
        trials = list(pool.map(trial, range(kills)))
    print(f"{sum(is_same for _, is_same in trials)} of {kills} give the undisturbed result")
    print("killed in:", dict(Counter(command for command, _ in trials)))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else KILLS)
