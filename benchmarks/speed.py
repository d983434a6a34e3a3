"""Speed and memory of the whole job. Name the parts to run, or none for all; `pipelines` takes longest."""

import subprocess
import sys
from collections import Counter

from benchmarks import stock_pipeline
from benchmarks.common import fresh, median_seconds, policytopics, step_seconds, timed, watched, written
from policytopics.corpus.extraction import extract_text
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.runtime import Workers, batched
from policytopics.corpus.sources import read_labelled
from training import datasets


def ours(count):
    """`import` and `update` in a new workspace. Returns it, the seconds of each, and the peak megabytes."""
    workspace = fresh("crawl" if count == 20_000 else f"crawl-{count}")
    path = written(workspace, datasets.rows("crawl.jsonl.xz", count))
    (importing, first), (updating, second) = (
        watched(policytopics(workspace, *line)) for line in (("import", path), ("update",))
    )
    path.unlink()
    print(
        f"{count:,} policies: import {importing:.1f} s, {first:.0f} MB; update {updating:.1f} s, {second:.0f} MB",
        flush=True,
    )
    return workspace, importing, updating, max(first, second)


def pipelines():
    labelled = read_labelled(datasets.OPP115)
    rows = [
        (segment.text, [int(shares[name] > 0.5) for name in labelled.categories])
        for policy in labelled.policies
        for segment, shares in zip(policy.segments, policy.shares, strict=True)
    ]
    labels, figures = written(fresh("labels"), rows), []
    for count, pipeline in ((2000, "en_core_web_sm"), (20_000, "lookup")):
        _, importing, updating, megabytes = ours(count)
        figures.append((importing + updating, megabytes))
        policies = (
            [s.text for s in extract_text(row["text"]).segments] for row in datasets.rows("crawl.jsonl.xz", count)
        )
        seconds, peak = watched(
            [sys.executable, stock_pipeline.__file__, pipeline, written(fresh("peer"), policies), labels]
        )
        print(
            f"  {pipeline}: {seconds:.0f} s, {peak:.0f} MB; ours is {seconds / figures[-1][0]:.1f} times as fast",
            flush=True,
        )
    print(
        "2,000 to 20,000: time {:.1f} times, memory {:.2f} times".format(
            *(b / a for a, b in zip(*figures, strict=True))
        )
    )


def operations():
    """What a nightly run costs beside the first fit, and how much of that fit the workers cannot share."""
    rows, workspace = list(datasets.rows("crawl.jsonl.xz")), fresh("nightly")
    workspace.import_(written(workspace, rows[:19_800]))
    shared, plain_map = Counter(), Workers.map

    def timed_map(self, function, chunks):
        return plain_map(self, lambda chunk: _counted(shared, function, chunk), chunks)

    (workspace.path / "policytopics.toml").write_text("workers = 1")
    Workers.map = timed_map
    with step_seconds() as taken:
        _, alone = timed(workspace.update)
    Workers.map = plain_map
    print(f"update in one process: {alone:.0f} s, of which workers could take {shared['seconds'] / alone:.0%}")
    print("  " + ", ".join(f"{label} {seconds:.1f} s" for label, seconds in taken.items()))

    workspace = fresh("nightly")
    workspace.import_(written(workspace, rows[:19_800]))
    full, _ = watched(policytopics(workspace, "update"))
    report, megabytes = watched(policytopics(workspace, "report"))
    again, _ = watched(policytopics(workspace, "report"))
    print(f"first update {full:.1f} s; report {report:.1f} s, {megabytes:.0f} MB; the same report again {again:.1f} s")
    workspace.import_(written(workspace, rows[19_800:]))
    seconds, _ = watched(policytopics(workspace, "update"))
    print(f"update with 1% new: {seconds:.1f} s, {seconds / full:.3f} of the first")
    print(
        subprocess.run(
            ["du", "-sh", "policies.db", "models/1", "reports"], cwd=workspace.path, capture_output=True, text=True
        ).stdout
    )
    spacy = median_seconds([sys.executable, "-c", "import spacy"])
    for name in ("--help", "status", "update"):
        seconds = median_seconds(policytopics(workspace, name))
        print(f"{name}: {seconds:.2f} s, {seconds / spacy:.2f} of importing spaCy ({spacy:.2f} s)")


def _counted(total, function, chunk):
    result, seconds = timed(function, chunk)
    total["seconds"] += seconds
    return result


def lemmas():
    segments = [s for row in datasets.rows("crawl.jsonl.xz", 4000) for s in extract_text(row["text"]).segments]
    texts, nlp = [f"{s.heading}\n{s.text}" for s in segments], stock_pipeline.load("lookup")
    words = sum(len(text.split()) for text in texts)
    ENGLISH.lemmatize(["Loading is timed for neither."])
    _, own = timed(lambda: [ENGLISH.lemmatize_segments(chunk) for chunk in batched(segments, 4000)])
    _, peer = timed(lambda: [[token.lemma for token in doc] for doc in nlp.pipe(texts)])
    print(f"words/s on one core: ours {words / own:,.0f}, spaCy's lookups {words / peer:,.0f}: {peer / own:.1f} times")
    docs = stock_pipeline.load("en_core_web_sm").pipe(segment.text for segment in segments[::50])
    content = [
        t for doc in docs for t in doc if t.is_alpha and t.pos_ in ("NOUN", "VERB", "ADJ", "ADV") and not t.is_stop
    ]
    pairs = zip(content, ENGLISH.lemmatize([token.text for token in content]), strict=True)
    agreed = sum(found[:1] == [token.lemma_.lower()] for token, found in pairs)
    print(
        f"agreement with en_core_web_sm on {len(content):,} nouns, verbs, adjectives and adverbs: {agreed / len(content):.1%}"
    )


if __name__ == "__main__":
    for part in (lemmas, operations, pipelines):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
