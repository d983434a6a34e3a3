"""Category labels as a user gets them: OPP-115's saved pages go through our extractor and our segmenter.

The folds are by company. Each of OPP-115's segments takes the labels of the one of ours that shares the most runs of four
words with it, or none if the text was lost. A segment of ours that is mostly other text truly has no label.
"""

from collections import Counter, defaultdict

import numpy as np

from benchmarks.categories import show
from benchmarks.extraction import shingles
from policytopics import extract
from policytopics.analysis.categories import Examples, fit_categories
from policytopics.analysis.categories.evaluation import score
from policytopics.analysis.categories.training import FOLDS
from policytopics.corpus.document import Document
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.sources import read_labelled
from policytopics.corpus.sources.opp115 import read_opp115
from policytopics.crawler.urls import owner
from training import datasets
from training.grouping import company_of, groups


def labels_of(model, segments):
    scores = model.scores(ENGLISH.topic_lemmas(segments))
    return model.holds(model.probabilities(scores, np.zeros(len(segments), int)))


def aligned(theirs, truth, ours, predicted):
    """The true and the predicted labels of OPP-115's segments, followed by those of our extra ones."""
    their_runs, our_runs = ([shingles(f"{one.heading} {one.text}") for one in side] for side in (theirs, ours))
    shared = np.array([[(runs & own).total() for own in our_runs] for runs in their_runs])
    taken = predicted[shared.argmax(axis=1)] & shared.any(axis=1)[:, None]
    everything = sum(their_runs, Counter())
    extra = predicted[[2 * (own & everything).total() < own.total() for own in our_runs]]
    return np.vstack([truth, np.zeros_like(extra)]), np.vstack([taken, extra])


def main():
    labelled = read_labelled(datasets.OPP115)
    examples, policies = Examples.of(labelled), labelled.policies
    sites = {policy.number: policy.site for policy in read_opp115(datasets.OPP115, annotations=False)}
    pages = {sites[int(name.partition("_")[0])]: page for name, page, _ in datasets.opp115_originals()}
    companies = [company_of(owner(f"//{policy.name}")) for policy in policies]
    numbers = np.array(groups([Document(policy.segments, "en") for policy in policies], companies))
    print(f"{len(policies)} policies of {len(set(numbers))} companies, of which {len(pages)} have a saved page")
    rows = defaultdict(list)
    for fold in range(FOLDS):
        model = fit_categories(examples.where(numbers[examples.owners] % FOLDS != fold))
        for index in np.flatnonzero(numbers % FOLDS == fold):
            policy, truth = policies[index], examples.labels[examples.owners == index]
            rows["OPP-115's own segments"].append((truth, labels_of(model, policy.segments), numbers[index]))
            if policy.name in pages:
                ours = extract(pages[policy.name]).segments
                predicted = labels_of(model, ours)
                rows["from the pages"].append((*aligned(policy.segments, truth, ours, predicted), numbers[index]))
                whole = (labels.any(axis=0, keepdims=True) for labels in (truth, predicted))
                rows["from the pages, whether a policy has a category"].append((*whole, numbers[index]))
    for name, found in rows.items():
        truths, predictions, owners = zip(*found, strict=True)
        by_row = np.repeat(owners, list(map(len, truths)))
        result = score(labelled.categories, np.vstack(truths), np.vstack(predictions), by_row)
        show(f"{name} ({len(found)} policies)", result, by_category=True)


if __name__ == "__main__":
    main()
