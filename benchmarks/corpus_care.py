"""How often the intervals cover the history's own figures, and whether a removal leaves any trace in a rebuild."""

import shutil
import sqlite3
import sys
from contextlib import closing

import numpy as np

from benchmarks.common import fitted, fresh, timed, written
from policytopics.analysis import statistics
from training import datasets

TRIALS = 10_000
REMOVED = ("123Greetings", "AdSense", "Bumble", "Facebook", "Microsoft", "Spotify")


def intervals():
    """The current policies stand for a population, from which samples are drawn with replacement."""
    with closing(sqlite3.connect(fitted("history").path / "policies.db")) as connection:
        rows = connection.execute(
            """select words, vagueness, exists (select 1 from v_practices
                where site = p.site and version = p.version and practice = 'sells' and stance in ('yes', 'mixed'))
            from v_policies p where current"""
        )
        words, vagueness, sells = np.array(rows.fetchall(), dtype=float).T
    cases = {
        "share that sells": (sells, np.mean, lambda sample: statistics.share_interval(sample.sum(), len(sample))),
        "median length": (words, np.median, statistics.median_interval),
        "mean length": (words, np.mean, statistics.mean_interval),
        "mean vagueness": (vagueness, np.mean, statistics.mean_interval),
    }
    generator = np.random.default_rng(0)
    for name, (population, statistic, interval_of) in cases.items():
        truth = statistic(population)
        for size in (30, 100, 300):
            found = map(interval_of, generator.choice(population, (TRIALS, size)))
            print(f"{name}, {size} sites: {np.mean([low <= truth <= high for low, high in found]):.1%}")


def removal():
    after, never = fresh("removed"), fresh("never")
    shutil.copytree(fitted("history").path, after.path, dirs_exist_ok=True)
    seconds = timed(after.remove, REMOVED)[1]
    print(
        f"removing {len(REMOVED)} sites takes {seconds / timed(after.update, rebuild=True)[1]:.2f} of a rebuild's time"
    )
    never.import_(written(never, (row for row in datasets.rows("history.jsonl.xz") if row["site"] not in REMOVED)))
    never.update()
    never.update(rebuild=True)
    for name in ("status", "changes", "families", "practices"):
        print(f"{name} the same: {getattr(after, name)() == getattr(never, name)()}")
    for model in ("nmf", "lda", "guided", "lsi"):
        ours, theirs = ({(*topic.words, topic.weight) for topic in one.topics(model)} for one in (after, never))
        print(f"{model}: {len(ours & theirs)} of {len(theirs)} topics have the same terms and weight")


if __name__ == "__main__":
    for part in (intervals, removal):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
