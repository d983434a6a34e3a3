"""Speed and memory of a first run, beside two peers. Name the parts to run, or none for all."""

import sys
from collections import Counter

from benchmarks import stock_pipeline
from benchmarks.common import (
    Cost,
    earlier_release,
    fresh,
    median_seconds,
    policytopics,
    step_seconds,
    timed,
    written,
)
from policytopics.corpus.extraction import extract_text
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.runtime import Workers, batched
from policytopics.corpus.sources import read_labelled
from training import datasets


def first_runs(environments, commands):
    """Import the crawl and run some commands in each environment, and return the seconds of each.

    A machine's speed drifts from minute to minute, so the environments take turns at each command.
    """
    path = written(fresh("race"), datasets.rows("crawl.jsonl.xz"))
    workspaces, costs = {name: fresh(f"race-{name}") for name in environments}, {name: {} for name in environments}
    for line in [("import", path), *([command] for command in commands)]:
        for name, environment in environments.items():
            costs[name][line[0]] = Cost.of(policytopics(workspaces[name], *line), env=environment)
    text = sum(len(row["text"].encode()) for row in datasets.rows(path))
    for name, own in costs.items():
        store = (workspaces[name].path / "policies.db").stat().st_size
        print(f"{name}:", *(f"{command} {cost};" for command, cost in own.items()), end=" ")
        print(f"the store is {store / text:.2f} times its text", flush=True)
    return Counter({name: Cost.total(own.values()).seconds for name, own in costs.items()})


def release():
    environments, commands = {"ours": None, "e5883d3": earlier_release("e5883d3")}, ("update", "report")
    seconds = first_runs(environments, commands) + first_runs(dict(reversed(environments.items())), commands)
    print(f"ours takes {seconds['ours'] / seconds['e5883d3']:.2f} of that release's time")


def stock():
    labelled = read_labelled(datasets.OPP115)
    rows = [
        (segment.text, [int(shares[name] > 0.5) for name in labelled.categories])
        for policy in labelled.policies
        for segment, shares in zip(policy.segments, policy.shares, strict=True)
    ]
    policies = ([one.text for one in extract_text(row["text"]).segments] for row in datasets.rows("crawl.jsonl.xz"))
    files = written(fresh("peer"), policies), written(fresh("labels"), rows)
    ours = first_runs({"ours": None}, ["update"])["ours"]
    peer = Cost.of([sys.executable, stock_pipeline.__file__, *files])
    print(f"the stock pipeline: {peer}; ours is {peer.seconds / ours:.2f} times as fast")


def coordinator():
    """How much of a first update the workers cannot share. A step of one chunk counts as the coordinator's."""
    workspace, shared, plain_map = fresh("alone"), Counter(), Workers.map
    workspace.import_(written(workspace, datasets.rows("crawl.jsonl.xz")))

    def timed_map(self, function, chunks):
        own = Counter()
        yield from plain_map(self, lambda chunk: _counted(own, function, chunk), chunks)
        shared["seconds"] += own["seconds"] * (own["chunks"] > 1)

    (workspace.path / "policytopics.toml").write_text("workers = 1")
    Workers.map = timed_map
    with step_seconds() as taken:
        _, alone = timed(workspace.update)
    Workers.map = plain_map
    print(f"update in one process: {alone:.0f} s, of which the coordinator has {1 - shared['seconds'] / alone:.0%}")
    print("  " + ", ".join(f"{label} {seconds:.1f} s" for label, seconds in taken.items()))
    spacy = median_seconds([sys.executable, "-c", "import spacy"])
    for name in ("--help", "status", "update"):
        seconds = median_seconds(policytopics(workspace, name))
        print(f"{name}: {seconds:.2f} s, {seconds / spacy:.2f} of importing spaCy ({spacy:.2f} s)")


def _counted(total, function, chunk):
    result, seconds = timed(function, chunk)
    total.update(seconds=seconds, chunks=1)
    return result


def many_topics():
    seconds = {}
    for count in (100, 500):
        workspace = fresh("topics")
        workspace.import_(written(workspace, datasets.rows("crawl.jsonl.xz", 2000)))
        cost = Cost.of(policytopics(workspace, "update", "--topics", count))
        seconds[count] = cost.seconds
        print(f"{count} topics on 2,000 policies: {cost}", flush=True)
    print(f"five times the topics take {seconds[500] / seconds[100]:.1f} times as long")


def lemmas():
    import spacy

    segments = [s for row in datasets.rows("crawl.jsonl.xz", 4000) for s in extract_text(row["text"]).segments]
    texts = [f"{s.heading}\n{s.text}" for s in segments]
    words = sum(len(text.split()) for text in texts)
    # Loading is timed for neither.
    stock_pipeline.load()
    ENGLISH.lemmatize(["Load."])
    _, own = timed(lambda: [ENGLISH.tokenize(chunk) for chunk in batched(segments, 4000)])
    _, peer = timed(lambda: [[token.lemma for token in doc] for doc in stock_pipeline.parsed(texts)])
    print(f"words/s on one core: ours {words / own:,.0f}, spaCy's lookups {words / peer:,.0f}: {peer / own:.1f} times")
    sample, tagger = [one.text for one in segments[::50]], spacy.load("en_core_web_sm", exclude=["parser", "ner"])
    docs, seconds = timed(list, tagger.pipe(sample))
    print(f"en_core_web_sm: {sum(len(text.split()) for text in sample) / seconds:,.0f} words/s")
    content = [
        t for doc in docs for t in doc if t.is_alpha and t.pos_ in ("NOUN", "VERB", "ADJ", "ADV") and not t.is_stop
    ]
    pairs = zip(content, ENGLISH.lemmatize([token.text for token in content]), strict=True)
    agreed = sum(found[:1] == [token.lemma_.lower()] for token, found in pairs)
    print(
        f"agreement with en_core_web_sm on {len(content):,} nouns, verbs, adjectives and adverbs: {agreed / len(content):.1%}"
    )


if __name__ == "__main__":
    for part in (lemmas, coordinator, release, stock, many_topics):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
