"""Category labels on OPP-115: supervised, on the published split, and from topics alone."""

import csv
from collections import defaultdict

import numpy as np
from sklearn.linear_model import LogisticRegression

from policytopics.analysis.categories import Examples, fit_categories
from policytopics.analysis.categories.alignment import vocabulary_vectors
from policytopics.analysis.categories.evaluation import held_out_labels, score
from policytopics.analysis.categories.training import FOLDS, vocabulary_matrix
from policytopics.corpus.document import Segment
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.runtime import Workers
from policytopics.corpus.sources import LabelledSet, read_labelled
from policytopics.corpus.sources.labelled import LabelledPolicy
from policytopics.corpus.sources.opp115 import CATEGORIES
from policytopics.models.algorithms import Stream
from policytopics.models.generations import TrainingSettings
from policytopics.models.generations.refits import fitted_nmf
from policytopics.models.generations.training import start_guided
from policytopics.models.terms import unit
from training import datasets


def show(name, result, by_category=False):
    micro, macro = (f"{low:.3f}-{high:.3f}" for low, high in (result.micro_interval, result.macro_interval))
    print(f"{name}: micro F1 {result.micro_f1:.3f} ({micro}), macro {result.macro_f1:.3f} ({macro})")
    if by_category:
        print("  F1 by category:", *(f"{row.f1:.2f}" for row in result.categories))


def _published(*names):
    """The split has no policies, headings or votes: each segment stands alone."""
    labels = defaultdict(dict)
    for name in names:
        with (datasets.DATA / "opp115-published-split" / f"{name}_dataset.csv").open(encoding="utf-8") as file:
            for text, label in csv.reader(file):
                labels[text][label] = 1
    policies = tuple(
        LabelledPolicy("", (Segment("", " ".join(text.split())),), (found,)) for text, found in labels.items()
    )
    return Examples.of(LabelledSet(CATEGORIES, policies))


def published_split():
    model, test = fit_categories(_published("train", "validation")), _published("test")
    predicted = model.holds(model.probabilities(model.scores(test.segments), test.owners))
    return score(CATEGORIES, test.labels, predicted, test.owners)


def _thresholded(train_scores, train_labels, test_scores):
    """Each category's threshold is the one with the best F1 on the training folds."""
    order = np.argsort(-train_scores, axis=0)
    hits = np.take_along_axis(train_labels, order, axis=0).cumsum(axis=0)
    best = (hits / (np.arange(1, len(hits) + 1)[:, None] + hits[-1])).argmax(axis=0)
    return test_scores >= np.take_along_axis(train_scores, order, axis=0)[best, np.arange(len(best))]


def _regressed(train_weights, train_labels, test_weights):
    models = [LogisticRegression(C=10, max_iter=500).fit(np.sqrt(train_weights), holds) for holds in train_labels.T]
    train, test = (
        np.column_stack([m.decision_function(np.sqrt(w)) for m in models]) for w in (train_weights, test_weights)
    )
    return _thresholded(train, train_labels, test)


def from_topics(examples):
    """Terms, topics, vocabularies, mappings and thresholds all come from the training folds."""
    predicted = defaultdict(lambda: np.zeros(examples.shares.shape, dtype=bool))
    for test in (examples.groups % FOLDS == fold for fold in range(FOLDS)):
        train = examples.where(~test)
        categories, (terms, sums, matrix) = fit_categories(train), vocabulary_matrix(train)
        unseen, stream = sums.tfidf(terms.count(ENGLISH.terms(examples.where(test).segments))), Stream.of(matrix)
        free = fitted_nmf(matrix, train.owners, 24, 0, Workers(1))
        guided = start_guided(free.topics, terms, TrainingSettings(guides=categories.guides())).learn(
            stream, Workers(1)
        )
        mappings = {
            "unguided topics, mapped by cosine with the vocabularies": (
                free,
                unit(free.components) @ vocabulary_vectors(categories, terms).T,
            ),
            "guided topics, each standing for its category": (guided, np.eye(24)[:, : len(CATEGORIES)]),
        }
        for name, (model, mapping) in mappings.items():
            seen_weights, unseen_weights = model.transform(matrix), model.transform(unseen)
            predicted[name][test] = _thresholded(seen_weights @ mapping, train.labels, unseen_weights @ mapping)
            regressed = f"{name.partition(',')[0]}, mapped by regression on their 24 weights"
            predicted[regressed][test] = _regressed(seen_weights, train.labels, unseen_weights)
    return {name: score(CATEGORIES, examples.labels, labels, examples.groups) for name, labels in predicted.items()}


def main():
    examples = Examples.of(read_labelled(datasets.OPP115))
    probabilities, predicted = held_out_labels(examples)
    show("five folds by policy", score(CATEGORIES, examples.labels, predicted, examples.groups), by_category=True)
    for low in (0, 0.1, 0.3, 0.5, 0.7, 0.9):
        inside = (probabilities >= low) & (probabilities < low + (0.2 if low else 0.1))
        print(
            f"  mean probability {probabilities[inside].mean():.3f}, share that hold {examples.labels[inside].mean():.3f}"
        )
    show("published split", published_split(), by_category=True)
    for name, result in from_topics(examples).items():
        show(name, result, by_category=True)


if __name__ == "__main__":
    main()
