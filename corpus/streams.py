"""The stored text as the topic models read it: terms, a chunk at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.language import Language
from policytopics.corpus.lemmas import Lemmas, SegmentSample, WordCounts
from policytopics.corpus.runtime import Workers, batched
from policytopics.corpus.stages import stored_prose, stored_topic_lemmas
from policytopics.corpus.store import Selection, Store, admissions, lemmas

Result = TypeVar("Result")
SEGMENTS_PER_CHUNK = 8000
DOCUMENTS_PER_CHUNK = 500
_COUNTED_DOCUMENTS_PER_CHUNK = 2000


def segment_terms(store: Store, language: Language, segment_ids: Ints | Sequence[int]) -> Lemmas:
    return language.terms(stored_topic_lemmas(store, language, segment_ids))


def term_ids(store: Store, language: Language, segments: Lemmas) -> Ints:
    """The lemma id of each of the words of `language.terms(segments)`."""
    return lemmas.ids_of(store, [*segments.words, *language.joined_phrases.values()])


def document_lemmas(store: Store, language: Language, document_ids: Sequence[int]) -> Lemmas:
    """Each document's prose as one text: what its `word_counts` count."""
    segments, owners = stored_prose(store, language, document_ids)
    return segments.joined(owners, len(document_ids))


def sample_terms(store: Store, language: Language, size: int) -> Lemmas:
    """The terms of a random sample of the learnt segments."""
    return segment_terms(store, language, admissions.sample(store, size))


def segment_sample(store: Store, language: Language, size: int) -> SegmentSample:
    """Return a random sample of the learnt segments, with their headings and their sites."""
    ids = admissions.sample(store, size)
    return _as_sample(store, language, ids, admissions.origins(store, ids))


def _as_sample(store: Store, language: Language, segment_ids: Sequence[int], site_ids: Sequence[int]) -> SegmentSample:
    segments = stored_topic_lemmas(store, language, segment_ids)
    # Sites are numbered as they come, since their ids depend on the order of a file's rows.
    numbers = {site: number for number, site in enumerate(dict.fromkeys(site_ids))}
    sites = np.array([numbers[site] for site in site_ids], np.int64)
    return SegmentSample(language.terms(segments), language.heading_terms(segments), sites)


def word_counts(store: Store, document_ids: Sequence[int]) -> Iterator[WordCounts]:
    return (lemmas.counts(store, ids) for ids in batched(document_ids, _COUNTED_DOCUMENTS_PER_CHUNK))


@dataclass(frozen=True)
class StoredCorpus:
    """A selection of the store's text, as the `TrainingCorpus` that the models ask for.

    `weights` says how much each of the selection's documents counts as a whole. `site_numbers` is by site id.
    """

    store: Store
    workers: Workers
    language: Language
    selection: Selection
    weights: Floats
    site_numbers: Mapping[int, int]

    @property
    def segment_count(self) -> int:
        return len(self.selection.segments)

    @property
    def document_count(self) -> int:
        return len(self.selection.documents)

    def map_segments(self, function: Callable[[Lemmas, Lemmas], Result]) -> Iterator[Result]:
        batches = batched(self.selection.segments, SEGMENTS_PER_CHUNK)
        chunks = (stored_topic_lemmas(self.store, self.language, ids) for ids in batches)
        return self.workers.map(partial(_on_bodies_and_headings, self.language, function), chunks)

    def map_uses(self, function: Callable[[Lemmas, Ints, Ints], Result]) -> Iterator[Result]:
        shown = zip(self.selection.documents, map(self.site_numbers.__getitem__, self.selection.sites), strict=True)
        chunks = map(self._uses, batched(shown, DOCUMENTS_PER_CHUNK))
        return self.workers.map(partial(_on_terms, self.language, function), chunks)

    def _uses(self, shown: list[tuple[int, int]]) -> tuple[Lemmas, Ints, Ints]:
        document_ids, site_ids = zip(*shown, strict=True)
        segments, owners = stored_prose(self.store, self.language, document_ids)
        return segments, term_ids(self.store, self.language, segments), np.array(site_ids)[owners]

    def word_counts(self) -> Iterator[tuple[WordCounts, Floats]]:
        weights = map(np.array, batched(self.weights, _COUNTED_DOCUMENTS_PER_CHUNK))
        return zip(word_counts(self.store, self.selection.documents), weights, strict=True)

    def sample(self, size: int) -> Lemmas:
        step = self.segment_count // size + 1
        return segment_terms(self.store, self.language, self.selection.segments[::step])

    def site_sample(self, size: int) -> SegmentSample:
        segments, origins = np.array(self.selection.segments), np.array(self.selection.origins)
        sites = list(dict.fromkeys(self.selection.origins))[:: self.segment_count // size + 1]
        rows = np.flatnonzero(np.isin(origins, sites))[:size]
        return _as_sample(self.store, self.language, segments[rows].tolist(), origins[rows].tolist())

    def whole_sample(self, size: int) -> SegmentSample:
        return segment_sample(self.store, self.language, size)

    def words(self, ids: Ints) -> list[str]:
        return lemmas.words_of(self.store, ids)


def _on_bodies_and_headings(language: Language, function: Callable[[Lemmas, Lemmas], Result], chunk: Lemmas) -> Result:
    return function(language.terms(chunk), language.heading_terms(chunk))


def _on_terms(language: Language, function: Callable[..., Result], chunk: tuple[Any, ...]) -> Result:
    segments, *rest = chunk
    return function(language.terms(segments), *rest)
