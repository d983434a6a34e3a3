"""Writes docs/papers.md: our versions of the two papers' tables and figures, beside theirs."""

import tomllib
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
from jinja2 import Template
from scipy.optimize import linear_sum_assignment

from benchmarks.common import fitted, fresh, written
from policytopics import InputError, is_policy
from policytopics.corpus.extraction import extract_text
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.lemmas import GAP
from policytopics.corpus.sources import read_labelled
from training import datasets

HERE, DOCS = Path(__file__).parent, datasets.ROOT / "docs"
PAPERS = tomllib.loads((HERE / "papers.toml").read_text("utf-8"))


def recovered(topics):
    """The number of Table 2's terms under the best pairing, and the pairs."""
    theirs = [line.split(", ") for line in PAPERS["topics"]]
    shared = np.array([[len(set(a) & set(b)) for b in topics] for a in theirs])
    rows, columns = linear_sum_assignment(shared, maximize=True)
    return int(shared[rows, columns].sum()), [(theirs[r], topics[c]) for r, c in zip(rows, columns, strict=True)]


def supervised(examples):
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import f1_score
    from sklearn.model_selection import GridSearchCV, GroupKFold
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.svm import LinearSVC

    from policytopics.analysis.categories import fit_categories
    from policytopics.analysis.categories.training import vocabulary_matrix

    in_training = np.isin(examples.owners, np.random.default_rng(0).permutation(115)[:75])
    train, test = examples.where(in_training), examples.where(~in_training)
    terms, sums, matrix = vocabulary_matrix(train)
    models = {
        "logistic": LogisticRegression(l1_ratio=1, solver="liblinear", random_state=0),
        "svm": LinearSVC(penalty="l1", random_state=0, tol=1e-3, max_iter=5000),
    }
    f1 = {}
    for name, model in models.items():
        search = GridSearchCV(
            OneVsRestClassifier(model), {"estimator__C": [0.5, 1, 3, 10]}, scoring="f1_micro", cv=GroupKFold(5)
        )
        search.fit(matrix, train.labels, groups=train.owners)
        f1[name] = f1_score(
            test.labels, search.predict(sums.tfidf(terms.count(ENGLISH.terms(test.segments)))), average="micro"
        )
    theirs = [line.split(", ") for line in PAPERS["vocabularies"]]
    rows = list(zip(examples.categories, fit_categories(train).vocabulary().values(), theirs, strict=True))
    together = examples.labels.T.astype(float) @ examples.labels / examples.labels.sum(axis=0)[:, None]
    given, also = np.unravel_index((together - np.eye(12)).argmax(), together.shape)
    return {
        "f1": f1,
        "vocabularies": rows,
        "shared_vocabulary": sum(len(set(ours) & set(paper)) for _, ours, paper in rows),
        "co_occurrence": together,
        "highest": (together[given, also], examples.categories[given], examples.categories[also]),
    }


def _stock_lda(examples):
    """gensim's LDA from a random start, on every word but stop words."""
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel

    terms = ENGLISH.terms(examples.segments)
    texts = list(terms.keep(~terms.where(GAP)))
    words = Dictionary(texts)
    model = LdaModel([words.doc2bow(text) for text in texts], 12, words, passes=10, random_state=0)
    return [[word for word, _ in model.show_topic(topic, 20)] for topic in range(12)]


def unsupervised(examples):
    workspace, alignments = fresh("opp115"), {}
    (workspace.path / "policytopics.toml").write_text("damp_common_terms = false")
    workspace.import_(datasets.OPP115)
    for count in (6, 24, 12):
        workspace.update(topics=count)
        alignments[count] = workspace.align()
    _draw(alignments := dict(sorted(alignments.items())))
    uses = Counter(
        (word, owner) for owner, text in zip(examples.owners, examples.segments, strict=True) for word in text
    )
    totals = Counter(word for text in examples.segments for word in text)
    one_site = {word for (word, _), count in uses.items() if count >= 0.8 * totals[word]}
    models = {name: workspace.gensim_model(name.lower()) for name in ("NMF", "LDA")}
    tops = {
        f"our {name}": [[word for word, _ in model.show_topic(t, 20)] for t in range(12)]
        for name, model in models.items()
    }
    vocabularies = list(map(set, workspace.vocabulary().values()))
    comparison = [
        (
            name,
            np.mean([max(len(words & {*t[:10]}) / len(words | {*t[:10]}) for t in topics) for words in vocabularies]),
            sum(not one_site.isdisjoint(topic) for topic in topics),
        )
        for name, topics in (tops | {"gensim's LDA on all words": _stock_lda(examples)}).items()
    ]
    count, pairs = recovered([topic.words for topic in workspace.topics()])
    return {
        "alignments": alignments,
        "guided": workspace.align("guided"),
        "comparison": comparison,
        "recovered": count,
        "topics": pairs,
    }


def _draw(alignments):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(13, 3.8), layout="constrained")
    panels = figure.subplots(1, 3, width_ratios=list(alignments), sharey=True)
    for axes, (count, alignment) in zip(panels, alignments.items(), strict=True):
        picture = axes.imshow(alignment.jaccard, cmap="Oranges", vmin=0, vmax=0.5, aspect="auto")
        axes.set(title=f"K = {count}", xlabel="topic")
        axes.set_xticks(range(count), map(str, range(1, count + 1)), fontsize=8)
        axes.set_yticks(range(12), alignment.categories, fontsize=9)
    figure.colorbar(picture, ax=panels, label="Jaccard similarity of the 10 strongest words")
    (DOCS / "images").mkdir(exist_ok=True)
    figure.savefig(DOCS / "images" / "alignment.png", dpi=90)


def hermes():
    shops = (
        row
        for row in datasets.rows("crawl.jsonl.xz")
        if row["sector"] == "shopping" and is_policy(extract_text(row["text"]))
    )
    few = fresh("fifty")
    few.import_(written(few, islice(shops, 50)))
    few.update(topics=12)
    workspaces = {"our 50": few, "our 20,000": fitted("crawl")}

    def nearest(workspace, word):
        try:
            return ", ".join(relation.word + "\\*" * relation.latent for relation in workspace.related(word, top=3))
        except InputError:
            return "-"

    return {
        "lsi": {name: workspace.topics("lsi")[:3] for name, workspace in workspaces.items()},
        "relations": [
            (w, theirs, [nearest(one, w) for one in workspaces.values()]) for w, theirs in PAPERS["relations"].items()
        ],
    }


def main():
    from policytopics.analysis.categories import Examples

    examples = Examples.of(read_labelled(datasets.OPP115))
    text = Template((HERE / "papers.md.j2").read_text("utf-8"), trim_blocks=True, keep_trailing_newline=True).render(
        supervised(examples) | unsupervised(examples) | hermes(),
        categories=examples.categories,
        directions=PAPERS["directions"],
        marked=lambda ours, theirs: ", ".join(f"**{word}**" if word in theirs else word for word in ours),
    )
    (DOCS / "papers.md").write_text(text, "utf-8")


if __name__ == "__main__":
    main()
