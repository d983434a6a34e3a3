"""Hands out the corpora and the models as gensim objects."""

from collections.abc import Iterator
from typing import Any

from policytopics.catalogue import check_model
from policytopics.corpus.store import admissions
from policytopics.corpus.workers import Workers
from policytopics.folder import Folder
from policytopics.models import corpora
from policytopics.models.streams import Corpus
from policytopics.models.terms import Matrix


def gensim_model(folder: Folder, model: str) -> Any:
    check_model(model)
    with folder.reading() as store:
        parts = folder.required_generation(store).parts
    return parts.model(model).to_gensim(dict(enumerate(parts.terms_of(model).names)))


def gensim_corpus(folder: Folder, model: str) -> Corpus:
    """Whole policies for LSI, and one segment of each template for the others."""
    check_model(model)
    with folder.reading() as store:
        parts, selection = folder.required_generation(store).load_all().parts, admissions.current(store)

    def chunks() -> Iterator[Matrix]:
        with folder.reading() as store:
            if model == "lsi":
                counts = corpora.policy_counts(store, selection.documents, parts.terms.words)
            else:
                counts = corpora.segment_counts(store, selection.segments, parts.terms, Workers(1))
            yield from (parts.weighted(model, chunk).sorted_indices() for chunk in counts)

    return Corpus(chunks, len(selection.documents if model == "lsi" else selection.segments))
