"""Whether topics are subjects, and the same ones each time. The topics are fitted on each site's latest policy."""

import random
import sys

import numpy as np
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from benchmarks.common import fitted, fresh, written
from policytopics.corpus.sources import read_labelled
from training import datasets

_LEAST_WORDS = 15
# A topic is found again if another has this many of its ten terms.
_SAME_TERMS = 7
_OTHER = ("Introductory/Generic", "Practice not covered", "Privacy contact information")


def latest_rows():
    rows = sorted(datasets.rows("history.jsonl.xz"), key=lambda row: row["date"])
    return list({row["site"]: row for row in rows if row["text"].strip()}.values())


def goppc(parity):
    """The paragraphs with one top-level concept, and that concept. The even policies are the ones to tune on."""
    for row in datasets.rows("statements/goppc.jsonl.xz"):
        concepts = {label.partition(".")[0] for labels in row["labels"] for label in labels}
        is_wanted = row["kind"] == "paragraph" and len(row["text"].split()) >= _LEAST_WORDS
        if is_wanted and len(concepts) == 1 and int(row["policy"]) % 2 == parity:
            yield row["text"], concepts.pop()


def opp115():
    """The segments with one label other than Other, and that label."""
    for policy in read_labelled(datasets.OPP115).policies:
        for segment, shares in zip(policy.segments, policy.shares, strict=True):
            labels = [name for name, share in shares.items() if share > 0.5]
            if len(labels) == 1 and labels[0] not in _OTHER:
                yield segment.text, labels[0]


def fit_on(rows, name="latest", settings=""):
    workspace = fresh(name)
    (workspace.path / "policytopics.toml").write_text(settings)
    workspace.import_(written(workspace, rows))
    workspace.update()
    return workspace


def leading_topics(workspace, texts):
    """Each text's heaviest topic, as gensim's own class finds it."""
    model, corpus = workspace.gensim_model("nmf"), workspace.gensim_corpus("nmf", texts=texts)
    return [max(model[vector], key=lambda pair: pair[1], default=(-1, 0))[0] for vector in corpus]


def labels():
    sets = {"goppc, tuned on": goppc(0), "goppc, set aside": goppc(1), "OPP-115": opp115()}
    sets = {name: list(zip(*pairs, strict=True)) for name, pairs in sets.items()}
    for settings in ("", "damp_common_terms = false"):
        workspace = fit_on(latest_rows(), settings=settings)
        print(f"{settings or 'by default'}: coherence {workspace.models()[0].coherence}")
        for name, (texts, truth) in sets.items():
            nmi = normalized_mutual_info_score(truth, leading_topics(workspace, texts))
            print(f"  {name}, {len(texts):,} passages: NMI {nmi:.3f}", flush=True)


def agreement():
    """The adjusted Rand index of the labelled passages' leading topics, and whether stability foretells who is found."""
    rows, texts = latest_rows(), [text for pairs in (goppc(0), goppc(1), opp115()) for text, _ in pairs]
    workspace = fit_on(rows)
    whole, stabilities = leading_topics(workspace, texts), np.array([topic.stability for topic in workspace.topics()])
    for title, share, seeds in (("another order of rows", 1, [0]), ("nine tenths of the sites", 0.9, range(1, 9))):
        scores, is_found = [], []
        for seed in seeds:
            other = fit_on(random.Random(seed).sample(rows, round(share * len(rows))), "resampled")
            scores.append(adjusted_rand_score(whole, leading_topics(other, texts)))
            is_found.append([_is_among(topic, other.topics()) for topic in workspace.topics()])
        print(f"{title}: mean {np.mean(scores):.3f}, of {np.round(scores, 2)}", flush=True)
    for low, high in ((0, 0.5), (0.5, 0.8), (0.8, 1)):
        own = np.array(is_found)[:, (low < stabilities) & (stabilities <= high)]
        print(f"  {own.shape[1]} topics with a stability of {low} to {high} are found {own.sum()} of {own.size} times")


def _is_among(topic, others):
    return any(len({*topic.words} & {*other.words}) >= _SAME_TERMS for other in others)


def categories():
    workspace = fitted("history")
    names = {topic.id: topic.name for topic in workspace.topics()}
    for mapping in workspace.align().mappings:
        shares = {
            match.topic: workspace.topic(match.topic).categories.get(mapping.category, 0) for match in mapping.topics
        }
        print(f"{mapping.category}: {[f'{names[id_]}, {share:.0%} so labelled' for id_, share in shares.items()]}")


if __name__ == "__main__":
    for part in (labels, agreement, categories):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
