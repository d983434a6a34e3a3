"""Whole documents with what is known about each of their segments, whether they are stored or new."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from policytopics.analysis.categories import CategoryModel, CategoryScores
from policytopics.analysis.measures import Measures, MeasureSums, measures_of, segment_sums
from policytopics.corpus.arrays import Flags, Floats, Ints, offsets_of, owners_of
from policytopics.corpus.document import Document, distinct_segments
from policytopics.corpus.language import Language, Sentences, is_prose
from policytopics.corpus.lemmas import Lemmas, WordCounts
from policytopics.corpus.stages import stored_tokens, stored_topic_lemmas
from policytopics.corpus.store import Store, documents, lemmas
from policytopics.corpus.tokens import Tokens


@dataclass(frozen=True)
class AnnotatedDocuments:
    """Some documents, none empty. Each array has a row for each of their segments, in order.

    `owners` gives a segment's document, counted from 0. `pipeline_lemmas` are those of a pipeline that the user has
    named. `scores` are the category model's, for English only, and `sums` are the measures'.
    """

    categories: CategoryModel
    language: Language
    documents: Sequence[Document]
    owners: Ints
    prose: Flags
    tokens: Tokens
    pipeline_lemmas: Lemmas | None
    scores: Floats | None
    sums: Floats

    @classmethod
    def of(
        cls, categories: CategoryModel, language: Language, texts: Sequence[Document], stored: Tokens | None = None
    ) -> Self:
        """Annotate the texts now, each distinct segment once. `stored` has the tokens of those segments."""
        distinct = distinct_segments(texts)
        row_of = {segment: row for row, segment in enumerate(distinct)}
        rows = np.array([row_of[segment] for text in texts for segment in text.segments])
        owners = owners_of(offsets_of([len(text.segments) for text in texts]))
        tokens = language.completed(distinct, stored)
        prose = is_prose(language.code, tokens)[rows]
        # A text with no prose at all is measured on what it has.
        has_no_prose = np.bincount(owners, prose) == 0
        return cls(
            categories,
            language,
            texts,
            owners,
            prose=prose | has_no_prose[owners],
            tokens=tokens.take(rows),
            pipeline_lemmas=language.topic_lemmas(distinct).take(rows) if language.pipeline else None,
            scores=categories.scores(tokens.as_lemmas())[rows] if language.is_english else None,
            sums=segment_sums(language, tokens)[rows],
        )

    @classmethod
    def stored(cls, categories: CategoryModel, language: Language, store: Store, ids: Sequence[int]) -> Self:
        """Read what the stages have stored."""
        contents = lemmas.contents(store, ids)
        return cls(
            categories,
            language,
            [documents.load(store, id_) for id_ in ids],
            contents.owners,
            prose=contents.prose,
            tokens=stored_tokens(store, language, contents.segment_ids),
            pipeline_lemmas=stored_topic_lemmas(store, language, contents.segment_ids) if language.pipeline else None,
            scores=CategoryScores(categories).matrix(store, contents.segment_ids) if language.is_english else None,
            sums=MeasureSums(language).matrix(store, contents.segment_ids),
        )

    def __len__(self) -> int:
        return len(self.documents)

    def rows(self, document: int) -> slice:
        start, end = np.searchsorted(self.owners, [document, document + 1]).tolist()
        return slice(start, end)

    @cached_property
    def sentences(self) -> Sentences:
        return Sentences.of([segment for document in self.documents for segment in document.segments], self.tokens)

    @cached_property
    def lemmas(self) -> Lemmas:
        """The lemmas that the category model reads."""
        return self.tokens.as_lemmas()

    @cached_property
    def sentence_lemmas(self) -> Lemmas:
        """The lemmas of each of the `sentences`."""
        return self.lemmas.sentences()[0]

    @property
    def topic_lemmas(self) -> Lemmas:
        return self.lemmas if self.pipeline_lemmas is None else self.pipeline_lemmas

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

    def word_counts(self, document: int) -> WordCounts:
        """Count the words of one document's prose."""
        rows = np.flatnonzero(self.prose & (self.owners == document))
        return self.topic_lemmas.take(rows).count_by_document(np.zeros_like(rows), 1)
