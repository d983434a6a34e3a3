"""Counts and weights, held to gensim's and scikit-learn's."""

import numpy as np
import pytest
from gensim.models import LogEntropyModel
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from policytopics.corpus.language import ENGLISH
from policytopics.models.algorithms import gensim_vectors
from policytopics.models.terms import TermSums, Vocabulary
from tests.models.algorithms.test_algorithms import planted


def test_running_sums_give_the_libraries_weights():
    counts = planted(90, 0)
    sums = TermSums.of(counts[:30]) + TermSums.of(counts[30:])
    assert sums.tfidf(counts).toarray() == pytest.approx(TfidfTransformer().fit_transform(counts).toarray(), abs=1e-5)
    corpus = gensim_vectors(counts)
    for ours, theirs in zip(gensim_vectors(sums.log_entropy(counts)), LogEntropyModel(corpus)[corpus], strict=True):
        assert np.array(ours) == pytest.approx(np.array(theirs), abs=1e-5)


def test_terms_are_counted_as_scikit_learn_counts_them():
    texts = ["share data share data sell", "", "data unknown share", "sell data"]
    terms = Vocabulary(("share", "data", "share data", "data share", "sell data"))
    expected = CountVectorizer(vocabulary=terms.names, ngram_range=(1, 2)).transform(texts)
    assert (terms.count(ENGLISH.lemmatize(texts)) != expected).nnz == 0


def test_a_pair_skips_stop_words_and_ends_with_the_sentence():
    assert Vocabulary(("share data",)).count(
        ENGLISH.terms(ENGLISH.lemmatize(["We share your data.", "We share. Data is kept."]))
    ).toarray().tolist() == [[1], [0]]
