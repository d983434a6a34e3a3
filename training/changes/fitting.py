"""Fits the model of lawyers' marks, and then the model of edits, which reads its scores."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from policytopics.analysis.changes.features import QUANTITY, Features, term_features, words_and_pairs
from policytopics.analysis.changes.model import LAWYERS_MARKS, EditModel, SentenceImportanceModel, all_features
from policytopics.analysis.changes.pairs import VersionPair
from policytopics.analysis.changes.steps import Step
from policytopics.analysis.changes.words import Words, comparable_words, plain_tokens
from policytopics.corpus.document import Segment
from policytopics.corpus.language import ENGLISH
from training import datasets
from training.changes.labels import edit_key, read_rows

# The score that the model should give for each label.
TARGETS = (0, 0.15, 0.45, 1)
# A label is surer if it was given beside both whole versions, and not only the nearest sentences.
_WEIGHTS = {"near": 1, "whole": 2}
_LAWYERS_USES, _LAWYERS_C = 5, 5
_EDIT_USES, _EDIT_ALPHA = 2, 6
# A quantity is scaled to this deviation, which decides how much it is regularised beside the terms.
_QUANTITY_DEVIATION = 0.15


class Example(NamedTuple):
    site: str
    features: Features
    label: int
    weight: float


def _vectorizer(rows: Iterable[Features], least_uses: int) -> DictVectorizer:
    uses = Counter(name for row in rows for name in row)
    return DictVectorizer().fit([{name: 1 for name, count in uses.items() if count >= least_uses}])


def _matrix(vectorizer: DictVectorizer, rows: Sequence[Features]) -> sparse.csr_matrix:
    matrix = sparse.csr_matrix(vectorizer.transform(rows))
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return matrix


def fit_lawyers() -> SentenceImportanceModel:
    rows = list(datasets.rows("importance.jsonl.xz"))
    texts = list(dict.fromkeys(row["text"] for row in rows))
    words: list[Words] = [() for _ in texts]
    for sentence in ENGLISH.read([Segment("", text) for text in texts]):
        words[sentence.segment] += comparable_words(plain_tokens(sentence.tokens))
    terms = {text: term_features("", words_and_pairs(own)) for text, own in zip(texts, words, strict=True)}
    vectorizer, columns = _vectorizer(terms.values(), _LAWYERS_USES), []
    for mark in LAWYERS_MARKS:
        own = [row for row in rows if row["task"] == mark]
        matrix = _matrix(vectorizer, [terms[row["text"]] for row in own])
        model = LogisticRegression(C=_LAWYERS_C, solver="liblinear", random_state=0)
        columns.append(model.fit(matrix, [row["label"] for row in own]).coef_[0])
    # They are stored in half precision, and the model of edits must learn from what it will be given.
    return SentenceImportanceModel(
        tuple(vectorizer.feature_names_), np.column_stack(columns).astype(np.float16).astype(np.float32)
    )


def examples(lawyers: SentenceImportanceModel, pairs: Iterable[tuple[Step, VersionPair]]) -> list[Example]:
    """The labelled edits that the comparison still finds."""
    rows = {row["edit"]: row for row in read_rows("edits.tsv")}
    found = []
    for step, pair in pairs:
        for index, edit in enumerate(pair.edits):
            if row := rows.pop(edit_key(edit), None):
                features = all_features(lawyers, pair, index)
                found.append(Example(step.new.site, features, int(row["label"]), _WEIGHTS[row["seen"]]))
    return found


def fit_edits(labelled: Sequence[Example]) -> EditModel:
    rows = [example.features for example in labelled]
    vectorizer = _vectorizer(rows, _EDIT_USES)
    matrix, names = _matrix(vectorizer, rows), vectorizer.feature_names_
    quantities = np.flatnonzero([name.startswith(QUANTITY) for name in names])
    scales = np.ones(len(names))
    scales[quantities] = _QUANTITY_DEVIATION / matrix[:, quantities].toarray().std(axis=0)
    targets, weights = [TARGETS[one.label] for one in labelled], [one.weight for one in labelled]
    model = Ridge(alpha=_EDIT_ALPHA).fit(matrix @ sparse.diags(scales), targets, sample_weight=weights)
    return EditModel(tuple(names), (model.coef_ * scales).astype(np.float32), float(model.intercept_))
