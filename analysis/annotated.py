"""Whole documents with what is known about each of their segments."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from policytopics.analysis.categories import CategoryModel, Labelled, segment_scores, stored_labels
from policytopics.corpus.arrays import Flags
from policytopics.corpus.document import Document
from policytopics.corpus.language import lemmatize_segments
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.store import Store, documents, lemmas


@dataclass(frozen=True)
class AnnotatedDocuments:
    """Whole documents, none empty, with their lemmas and labels."""

    documents: Sequence[Document]
    lemmas: Lemmas
    prose: Flags
    labelled: Labelled

    @classmethod
    def of(cls, model: CategoryModel, texts: Sequence[Document]) -> Self:
        segments = [segment for document in texts for segment in document.segments]
        owners = np.repeat(np.arange(len(texts)), [len(document.segments) for document in texts])
        result = lemmatize_segments(segments)
        # A text with no prose at all is measured on what it has.
        prose = result.prose | (np.bincount(owners, result.prose) == 0)[owners]
        scores = segment_scores(model, (segments, result.lemmas))
        return cls(texts, result.lemmas, prose, Labelled.of(model, scores, owners, prose))

    @classmethod
    def stored(cls, store: Store, model: CategoryModel, ids: Sequence[int]) -> Self:
        segments, _, prose = lemmas.of_documents(store, ids)
        return cls([documents.load(store, id_) for id_ in ids], segments, prose, stored_labels(store, model, ids))

    @cached_property
    def bodies(self) -> Lemmas:
        return self.lemmas.bodies()
