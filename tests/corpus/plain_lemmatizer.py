"""The lemmatizer without its cache: whole texts through spaCy. The tests hold the fast one to this."""

import spacy

from policytopics.corpus.language.lemmatizer import _chunks
from policytopics.corpus.wordlists import wordlist


def plain_lemmas(text):
    """The lemmas of each of spaCy's sentences."""
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    for sentence in nlp(text.replace("’", "'")).sents:
        joined = f" {' '.join(lemma for token in sentence for lemma in _chunks().lemmas_of_token(token.text))} "
        for pair, whole in wordlist("corpus.language", "en")["compounds"].items():
            joined = joined.replace(f" {pair} ", f" {whole} ")
        yield joined.split()
