"""The stages that tokenize each segment and count each document's words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from policytopics.corpus.arrays import Ints
from policytopics.corpus.document import Segment
from policytopics.corpus.language import Language, Sentences, is_prose, template_hashes
from policytopics.corpus.lemmas import Lemmas, WordCounts
from policytopics.corpus.stages.stage import DocumentStage, SegmentStage
from policytopics.corpus.store import Store, documents, lemmas
from policytopics.corpus.tokens import Tokens


@dataclass(frozen=True)
class SegmentTokens(SegmentStage):
    """Each segment's sentences and tokens and, if it is prose, its template. No later stage cuts text again."""

    language: Language

    name = "lemmas"
    activity = "Reading sentences"
    chunk_size = 7000
    tables = ("segment_tokens",)

    @property
    def version(self) -> str:
        return f"{self.language.version}.{self.language.revision}"

    def compute(self, chunk: list[Segment]) -> tuple[Tokens, list[int | None]]:
        tokens = self.language.tokenize(chunk).compacted()
        hashes, prose = template_hashes(self.language.code, tokens), is_prose(self.language.code, tokens)
        return tokens, [hash_ if holds else None for hash_, holds in zip(hashes.tolist(), prose, strict=True)]

    def save(self, store: Store, ids: Sequence[int], computed: tuple[Tokens, list[int | None]]) -> None:
        lemmas.add_tokens(store, ids, *computed)


def stored_tokens(store: Store, language: Language, segment_ids: Ints | Sequence[int]) -> Tokens:
    """Return the tokens of these segments. Those that no update has read yet are read now."""
    found = lemmas.tokens_of(store, segment_ids)
    return found if np.diff(found.offsets).all() else language.completed(documents.segments(store, segment_ids), found)


def stored_sentences(store: Store, language: Language, segment_ids: Ints | Sequence[int]) -> Sentences:
    """Return the sentences of these segments."""
    return language.read(documents.segments(store, segment_ids), lemmas.tokens_of(store, segment_ids))


def stored_lemmas(store: Store, language: Language, segment_ids: Ints | Sequence[int]) -> Lemmas:
    """Return the language's own lemmas of these segments."""
    found = lemmas.of_segments(store, segment_ids)
    return found if np.diff(found.offsets).all() else stored_tokens(store, language, segment_ids).as_lemmas()


@dataclass(frozen=True)
class PipelineLemmas(SegmentStage):
    """Each segment's lemmas from the user's own spaCy pipeline, with spaces between them. Without one, nothing."""

    language: Language

    name = "pipeline_lemmas"
    activity = "Lemmatizing segments with the named pipeline"
    chunk_size = 500

    @property
    def version(self) -> str:
        return self.language.topic_version

    def missing(self, store: Store) -> Sequence[int]:
        return super().missing(store) if self.language.pipeline else []

    def compute(self, chunk: list[Segment]) -> list[str]:
        return [" ".join(text) for text in self.language.topic_lemmas(chunk)]


def stored_topic_lemmas(store: Store, language: Language, segment_ids: Ints | Sequence[int]) -> Lemmas:
    """Return what `language.topic_lemmas` gives for these segments. One that is asked for twice is read once."""
    distinct, rows = np.unique(np.asarray(segment_ids, dtype=np.int64), return_inverse=True)
    if not language.pipeline:
        return stored_lemmas(store, language, distinct).take(rows)
    texts = PipelineLemmas(language).results(store, distinct.tolist())
    return Lemmas.of(text.split() for text in texts).take(rows)


def stored_prose(store: Store, language: Language, document_ids: Sequence[int]) -> tuple[Lemmas, Ints]:
    """Return the topic lemmas of the documents' prose segments, in order, and the index of each one's document."""
    prose = lemmas.contents(store, document_ids).only_prose()
    return stored_topic_lemmas(store, language, prose.segment_ids), prose.owners


class DistinctProse(NamedTuple):
    """The prose of some `documents`, with each distinct segment's id and topic lemmas once.

    The segment at the `i`th place is the one in `rows[i]`, and belongs to document number `owners[i]`.
    """

    documents: int
    segment_ids: Ints
    lemmas: Lemmas
    rows: Ints
    owners: Ints

    @classmethod
    def of(cls, store: Store, language: Language, document_ids: Sequence[int]) -> Self:
        prose = lemmas.contents(store, document_ids).only_prose()
        distinct, rows = np.unique(prose.segment_ids, return_inverse=True)
        return cls(len(document_ids), distinct, stored_topic_lemmas(store, language, distinct), rows, prose.owners)


@dataclass(frozen=True)
class DocumentWordCounts(DocumentStage):
    """How often each lemma occurs in each document's prose, and the templates that it is the first to bring."""

    language: Language

    name = "word_counts"
    activity = "Counting words"
    tables = ("document_counts", "templates")

    @property
    def version(self) -> str:
        return f"{self.language.topic_version}.{self.language.revision}"

    def read(self, store: Store, ids: Sequence[int]) -> tuple[Lemmas, Ints, int]:
        return *stored_prose(store, self.language, ids), len(ids)

    def compute(self, chunk: tuple[Lemmas, Ints, int]) -> WordCounts:
        segments, owners, documents = chunk
        return segments.count_by_document(owners, documents)

    def save(self, store: Store, ids: Sequence[int], computed: WordCounts) -> None:
        lemmas.add_counts(store, ids, computed)
        lemmas.add_templates(store, ids)
