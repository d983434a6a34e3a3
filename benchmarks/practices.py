"""The practices' accuracy, as `training.practices` recorded it, and what they add to a first update."""

import sys
from statistics import fmean

from benchmarks.common import fresh, step_seconds, timed
from policytopics.analysis.statements import DocumentPractices, SegmentStatements
from policytopics.analysis.statements.accuracy import bundled_counts
from training import datasets


def accuracy():
    rows = [(practice, *row) for practice, own in bundled_counts().items() for row in own]
    for data in ("APP-350", "GDPR", "CCPA", "OPP-115"):
        counts = [row[3:] for row in rows if row[1:3] == (data, "yes")]
        mean, micro = fmean(_f1(*one) for one in counts), _f1(*map(sum, zip(*counts, strict=True)))
        print(f"{data}: {len(counts)} practices, mean F1 {mean:.3f}, micro {micro:.3f}")
    for practice, data, stance, right, said, true in rows:
        if data == "model-labelled":
            print(f"{practice}, {stance}: {right} of {said} right, and {right} of {true} found")


def _f1(right, said, true):
    return 2 * right / (said + true)


def cost():
    for name in ("history", "crawl"):
        workspace = fresh("cost")
        workspace.import_(datasets.DATA / f"{name}.jsonl.xz")
        with step_seconds() as steps:
            _, seconds = timed(workspace.update)
        own = steps[SegmentStatements.activity] + steps[DocumentPractices.activity]
        print(f"{name}: {own:.0f} s for practices, {own / (seconds - own):.0%} of the other {seconds - own:.0f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, cost)}
    for name in sys.argv[1:] or parts:
        parts[name]()
