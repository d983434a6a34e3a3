"""The peer: spaCy, gensim and scikit-learn as their documentation uses them.

It lemmatizes segments, fits the four models of a generation (without guided topics) and labels every segment. It is
handed its segments, and stores, indexes and filters nothing. Usage: PIPELINE SEGMENTS.jsonl LABELLED.jsonl
"""

import json
import os
import sys
from itertools import groupby, pairwise
from pathlib import Path

import spacy


def load(name):
    if name != "lookup":
        return spacy.load(name, exclude=["parser", "ner"])
    nlp = spacy.blank("en")
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"})
    nlp.initialize()
    return nlp


def terms(doc):
    words = [token.lemma_.lower() for token in doc if token.is_alpha and not token.is_stop]
    return words + [f"{a}_{b}" for a, b in pairwise(words)]


def main(name, segments, labelled):
    from gensim import corpora, models, utils
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier

    nlp, folder = load(name), Path(segments).parent

    def lines(path):
        with Path(path).open() as file:
            yield from map(json.loads, file)

    with (folder / "terms.jsonl").open("w") as file:
        texts = ((text, number) for number, policy in enumerate(lines(segments)) for text in policy)
        for doc, number in nlp.pipe(texts, as_tuples=True, n_process=os.cpu_count()):
            file.write(json.dumps([number, terms(doc)]) + "\n")

    def by_segment():
        return (found for _, found in lines(folder / "terms.jsonl"))

    def by_policy():
        for _, rows in groupby(lines(folder / "terms.jsonl"), key=lambda row: row[0]):
            yield [term for _, found in rows for term in found if "_" not in term]

    dictionary = corpora.Dictionary(by_segment())
    dictionary.filter_extremes(keep_n=26_000)  # As many terms as ours has on the whole crawl.
    for label, texts in (("segments", by_segment), ("policies", by_policy)):
        corpora.MmCorpus.serialize(str(folder / f"{label}.mm"), map(dictionary.doc2bow, texts()))
        corpus = corpora.MmCorpus(str(folder / f"{label}.mm"))
        models.LsiModel(models.LogEntropyModel(corpus)[corpus], 200, dictionary)
    corpus = corpora.MmCorpus(str(folder / "segments.mm"))
    models.Nmf(models.TfidfModel(dictionary=dictionary)[corpus], 24, dictionary)
    models.LdaMulticore(corpus, 24, dictionary)

    texts, labels = zip(*lines(labelled), strict=True)
    vectorizer = TfidfVectorizer(analyzer=list)
    model = OneVsRestClassifier(LogisticRegression()).fit(vectorizer.fit_transform(map(terms, nlp.pipe(texts))), labels)
    for chunk in utils.grouper(by_segment(), 10_000):
        model.predict_proba(vectorizer.transform(chunk))


if __name__ == "__main__":
    main(*sys.argv[1:])
