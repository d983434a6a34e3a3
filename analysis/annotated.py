"""Whole documents with what is known about each of their segments, whether they are stored or new."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from policytopics.analysis.categories import CategoryModel, CategoryScores
from policytopics.analysis.measures import Measures, MeasureSums, measures_of, segment_sums
from policytopics.corpus.arrays import Flags, Floats, Ints, offsets_of, owners_of
from policytopics.corpus.document import Document
from policytopics.corpus.language import Language
from policytopics.corpus.lemmas import Lemmas, WordCounts
from policytopics.corpus.stages import stored_topic_lemmas
from policytopics.corpus.store import Store, documents, lemmas


@dataclass(frozen=True)
class AnnotatedDocuments:
    """Some documents, none empty. Each array has a row for each of their segments, in order.

    `owners` gives a segment's document, counted from 0. `lemmas` are those that the category model reads, and
    `topic_lemmas` those of the topic models. `scores` are the category model's, for English only, and `sums`
    are the measures'.
    """

    categories: CategoryModel
    language: Language
    documents: Sequence[Document]
    owners: Ints
    prose: Flags
    lemmas: Lemmas
    topic_lemmas: Lemmas
    scores: Floats | None
    sums: Floats

    @classmethod
    def of(cls, categories: CategoryModel, language: Language, texts: Sequence[Document]) -> Self:
        """Annotate the texts now. A segment that several of them share is annotated once."""
        distinct = list(dict.fromkeys(segment for text in texts for segment in text.segments))
        row_of = {segment: row for row, segment in enumerate(distinct)}
        rows = np.array([row_of[segment] for text in texts for segment in text.segments])
        owners = owners_of(offsets_of([len(text.segments) for text in texts]))
        lemmatized = language.lemmatize_segments(distinct)
        topic_lemmas = language.topic_lemmas(distinct) if language.pipeline else lemmatized.lemmas
        prose = lemmatized.prose[rows]
        # A text with no prose at all is measured on what it has.
        has_no_prose = np.bincount(owners, prose) == 0
        return cls(
            categories,
            language,
            texts,
            owners,
            prose=prose | has_no_prose[owners],
            lemmas=lemmatized.lemmas.take(rows),
            topic_lemmas=topic_lemmas.take(rows),
            scores=categories.scores(lemmatized.lemmas)[rows] if language.is_english else None,
            sums=segment_sums(language, distinct, lemmatized.lemmas)[rows],
        )

    @classmethod
    def stored(cls, categories: CategoryModel, language: Language, store: Store, ids: Sequence[int]) -> Self:
        """Read what the stages have stored."""
        contents = lemmas.contents(store, ids)
        own = lemmas.of_segments(store, contents.segment_ids.tolist())
        return cls(
            categories,
            language,
            [documents.load(store, id_) for id_ in ids],
            contents.owners,
            prose=contents.prose,
            lemmas=own,
            topic_lemmas=stored_topic_lemmas(store, language, contents.segment_ids) if language.pipeline else own,
            scores=CategoryScores(categories).matrix(store, contents.segment_ids) if language.is_english else None,
            sums=MeasureSums(language).matrix(store, contents.segment_ids),
        )

    def __len__(self) -> int:
        return len(self.documents)

    def rows(self, document: int) -> slice:
        start, end = np.searchsorted(self.owners, [document, document + 1]).tolist()
        return slice(start, end)

    @cached_property
    def probabilities(self) -> Floats:
        """A column for each category."""
        assert self.scores is not None
        return self.categories.probabilities(self.scores, self.owners)

    @cached_property
    def holds(self) -> Flags:
        return self.categories.holds(self.probabilities)

    @cached_property
    def terms(self) -> Lemmas:
        return self.language.terms(self.topic_lemmas)

    @cached_property
    def prose_words(self) -> Floats:
        """Each segment's length in words, or 0 where it is not prose."""
        words: Floats = self.sums[:, 0] * self.prose
        return words

    def measures(self, document: int) -> Measures:
        rows = self.rows(document)
        return measures_of(self.sums[rows][self.prose[rows]])

    def word_counts(self) -> WordCounts:
        """The counts of each document's prose."""
        rows = np.flatnonzero(self.prose)
        return self.topic_lemmas.take(rows).count_by_document(self.owners[rows], len(self))
