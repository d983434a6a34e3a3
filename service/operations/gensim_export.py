"""Hands out the corpora and the models as gensim objects."""

from collections.abc import Iterator
from typing import Any

from policytopics.corpus.runtime import Workers
from policytopics.corpus.store import admissions
from policytopics.corpus.streams import StoredCorpus
from policytopics.models.algorithms import Corpus
from policytopics.models.terms import Matrix
from policytopics.operations.topics import check_model
from policytopics.storage import Folder


def gensim_model(folder: Folder, model: str) -> Any:
    check_model(model)
    with folder.reading() as store:
        models = folder.required_generation(store).models
    return models.model(model).to_gensim(dict(enumerate(models.terms_of(model).names)))


def gensim_corpus(folder: Folder, model: str) -> Corpus:
    """Whole policies for LSI, and one segment of each template for the others."""
    check_model(model)
    with folder.reading() as store:
        models, selection = folder.required_generation(store).load_all().models, admissions.current(store)

    def chunks() -> Iterator[Matrix]:
        with folder.reading() as store:
            corpus = StoredCorpus(store, Workers(1), folder.generation_language(store), selection)
            if model == "lsi":
                counts: Iterator[Matrix] = map(models.terms.words.from_counts, corpus.word_counts())
            else:
                counts = corpus.map_segments(models.terms.count)
            yield from (models.weighted(model, chunk).sorted_indices() for chunk in counts)

    return Corpus(chunks, len(selection.documents if model == "lsi" else selection.segments))
