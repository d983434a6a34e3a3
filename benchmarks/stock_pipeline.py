"""The peer: the fastest pipeline that we could write with stock spaCy, gensim and scikit-learn.

It lemmatizes each distinct segment once, fits the four models of a generation (without guided topics) and labels every
distinct segment. Each step has all cores. It is handed its segments, and stores, indexes and filters nothing.

Usage: SEGMENTS.jsonl LABELLED.jsonl
"""

import json
import os
import sys
from collections import Counter
from functools import cache, partial
from itertools import chain, pairwise
from multiprocessing import Pool
from pathlib import Path

_CHUNK = 4000
# As many as ours has on the whole crawl.
_TERMS = 26_000


@cache
def load():
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"})
    nlp.initialize()
    nlp.tokenizer.max_cache_size = 10_000_000
    return nlp


def parsed(texts):
    """Without their line breaks, after any of which the tokenizer's cache would take no more of a text's words."""
    return load().pipe(" ".join(text.split()) for text in texts)


def lemmatized(texts):
    """Each text's content lemmas, with spaces between them."""
    docs = parsed(texts)
    return [" ".join(token.lemma_ for token in doc if token.is_alpha and not token.is_stop).lower() for doc in docs]


def terms(lemmas):
    words = lemmas.split()
    return words + [f"{a}_{b}" for a, b in pairwise(words)]


def document_frequencies(texts):
    return Counter(chain.from_iterable(set(terms(text)) for text in texts))


def vectorizer(vocabulary):
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(analyzer=terms, vocabulary=vocabulary, dtype="float32")


def counted(vocabulary, texts):
    return vectorizer(vocabulary).transform(texts)


def fit(folder, vocabulary, task):
    from gensim import matutils, models
    from scipy import sparse
    from sklearn.feature_extraction.text import TfidfTransformer

    counts = sparse.load_npz(folder / ("policies.npz" if task == "policy lsi" else "segments.npz"))
    corpus, words = matutils.Sparse2Corpus(counts.T), dict(enumerate(vocabulary))
    if task == "lda":
        models.LdaModel(corpus, 24, words, eval_every=None)
    elif task == "nmf":
        models.Nmf(TfidfTransformer().fit_transform(counts).T.tocsc(), 24, words, eval_every=None)
    elif task == "labels":
        label(folder, vocabulary, counts)
    else:
        models.LsiModel(models.LogEntropyModel(corpus)[corpus], 200, words, dtype="float32")


def label(folder, vocabulary, counts):
    from sklearn.feature_extraction.text import TfidfTransformer
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    from sklearn.pipeline import make_pipeline

    texts, labels = zip(*lines(folder / "labelled.jsonl"), strict=True)
    model = make_pipeline(TfidfTransformer(), OneVsRestClassifier(LogisticRegression()))
    model.fit(counted(vocabulary, lemmatized(texts)), labels).predict_proba(counts)


def lines(path):
    with Path(path).open() as file:
        yield from map(json.loads, file)


def main(segments, labelled):
    import numpy as np
    from scipy import sparse

    folder, numbers = Path(segments).parent, {}
    (folder / "labelled.jsonl").write_bytes(Path(labelled).read_bytes())
    policies = [[numbers.setdefault(text, len(numbers)) for text in policy] for policy in lines(segments)]
    texts = list(numbers)
    with Pool() as pool:
        chunks = pool.map(lemmatized, [texts[start : start + _CHUNK] for start in range(0, len(texts), _CHUNK)], 1)
        frequencies = Counter()
        for own in pool.imap(document_frequencies, chunks):
            frequencies.update(own)
        vocabulary = [term for term, _ in frequencies.most_common(_TERMS)]
        counts = sparse.vstack(pool.map(partial(counted, vocabulary), chunks, 1), format="csr")
        rows = list(chain.from_iterable(policies))
        starts = np.cumsum([0, *map(len, policies)])
        owners = sparse.csr_matrix((np.ones(len(rows), "float32"), rows, starts), shape=(len(policies), len(texts)))
        single_words = sparse.diags(np.array(["_" not in term for term in vocabulary], "float32"))
        sparse.save_npz(folder / "segments.npz", counts, compressed=False)
        sparse.save_npz(folder / "policies.npz", owners @ counts @ single_words, compressed=False)
        # The slowest come first.
        pool.map(partial(fit, folder, vocabulary), ["segment lsi", "lda", "nmf", "policy lsi", "labels"], 1)


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    main(*sys.argv[1:])
