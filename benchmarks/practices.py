"""The reader of statements: its accuracy, and how long it takes. Name the parts to run, or none for all."""

import subprocess
import sys
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import fmean

from benchmarks.common import earlier_release
from policytopics.analysis.statements import NO, YES, bundled_catalogue
from policytopics.analysis.statements.accuracy import bundled_counts
from training import datasets
from training.reader import evaluation, policies

_VERDICTS = Path(__file__).parent / "data" / "evidence.tsv"
_PIECES, _PASTED_WORDS, _PASTED_POLICIES = 200, 5000, 30
_TIMING = """
import statistics, sys, time, policytopics
seconds = []
for text in sys.stdin.read().split("\\0"):
    start = time.perf_counter()
    policytopics.analyze(text)
    seconds.append(time.perf_counter() - start)
print(seconds[0], statistics.median(seconds))
"""


def accuracy():
    """By policy, as `training.reader` recorded it."""
    rows = [(practice, *row) for practice, own in bundled_counts().items() for row in own]
    for data in ("APP-350", "GDPR", "CCPA", "OPP-115", *evaluation.WHOLE_POLICIES):
        counts = [row[3:] for row in rows if row[1:3] == (data, "yes")]
        mean, micro = fmean(_f1(*one) for one in counts), _f1(*map(sum, zip(*counts, strict=True)))
        print(f"{data}: {len(counts)} practices, mean F1 {mean:.3f}, micro {micro:.3f}")
    for practice, data, stance, right, said, true in rows:
        if data in evaluation.WHOLE_POLICIES:
            print(f"{data}: {practice}, {stance}: {right} of {said} right, and {right} of {true} found")


def _f1(right, said, true):
    return 2 * right / (said + true)


def plain_outcomes(name):
    """Count the plain statements that come out `right`, `opposite` and otherwise `wrong`."""
    pairs = ({row["stance"], ours} for row, ours in evaluation.plain_answers(name))
    return Counter("right" if len(pair) == 1 else "opposite" if pair == {YES, NO} else "wrong" for pair in pairs)


def plain():
    for name in ("plain_tuning.tsv", "plain_test.tsv"):
        print(name, dict(plain_outcomes(name)))


def phrases():
    for name, (precision, recall) in evaluation.phrase_scores("test").items():
        print(f"{name}: precision {precision:.3f}, recall {recall:.3f}, F1 {2 / (1 / precision + 1 / recall):.3f}")


def evidence():
    """Draw pieces of evidence from the history's set-aside sites, and print those that have no verdict yet."""
    latest = (policy for policy in policies.texts() if policy.startswith("history:") and "@" not in policy)
    pieces = {
        (stated.practice, quoted.stance, policies.text_id(quoted.text)): quoted
        for policy in filter(policies.is_set_aside, latest)
        for stated in evaluation.practices_of(policy).values()
        for quoted in stated.evidence
    }
    verdicts = {
        (row["practice"], row["stance"], row["sentence"]): row["verdict"] for row in datasets.read_tsv(_VERDICTS)
    }
    definitions = {practice.id: practice.definition for practice in bundled_catalogue()}
    drawn = sorted(pieces, key=lambda key: policies.text_id(" ".join(key)))[-_PIECES:]
    for key in (key for key in drawn if key not in verdicts):
        quoted = pieces[key]
        context = (definitions[key[0]], quoted.values, quoted.heading, quoted.introduction, quoted.text)
        print(*key, *(" ".join(str(part).split()) for part in context), sep="\t")
    print(f"of {len(pieces):,} pieces:", dict(Counter(verdicts.get(key, "no verdict") for key in drawn)))


def pasted():
    texts = (row["text"] for row in islice(datasets.rows("crawl.jsonl.xz"), policies.CRAWL_ROWS_FOR_FITTING, None))
    chosen = [text for text in texts if abs(len(text.split()) - _PASTED_WORDS) < 250][:_PASTED_POLICIES]
    for name, environment in 2 * (("ours", None), ("e5883d3", earlier_release("e5883d3"))):
        timing = subprocess.check_output(
            [sys.executable, "-c", _TIMING], input="\0".join(chosen), env=environment, text=True
        )
        first, median = map(float, timing.split())
        print(f"{name}: {first:.2f} s for the first policy, and then {1000 * median:.0f} ms")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, plain, phrases, evidence, pasted)}
    for name in sys.argv[1:] or parts:
        parts[name]()
