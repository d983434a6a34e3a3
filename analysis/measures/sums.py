"""The stages for reading grade and vagueness.

Each distinct segment is reduced to four sums, and a document's measures follow from the totals over its prose.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from policytopics.analysis.measures.syllables import words_and_syllables
from policytopics.analysis.measures.vagueness_model import bundled_vagueness
from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.document import Segment
from policytopics.corpus.language import Language
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.stages import DocumentStage, SegmentStage, packed_rows, unpacked_rows
from policytopics.corpus.store import Store, documents, labels, lemmas

SUMS = ("words", "syllables", "sentences", "vagueness")


class Measures(NamedTuple):
    """The Flesch-Kincaid grade and the sentences' mean vagueness. Both are None for a text without a sentence."""

    reading_grade: float | None
    vagueness: float | None


def segment_sums(language: Language, segments: Sequence[Segment], lemmatized: Lemmas) -> Floats:
    """A row of `SUMS` for each segment. In a language other than English there are only words, and so no measures."""
    if not language.is_english:
        sums = np.zeros((len(segments), len(SUMS)), np.float32)
        sums[:, 0] = [len(segment.text.split()) for segment in segments]
        return sums
    words, syllables = words_and_syllables([segment.text for segment in segments])
    sentences, owners = lemmatized.sentences()
    sentence_counts = np.bincount(owners, minlength=len(segments))
    vagueness = np.bincount(owners, bundled_vagueness().scores(sentences), len(segments))
    return np.column_stack([words, syllables, sentence_counts, vagueness]).astype(np.float32)


def measures_of(sums: Floats) -> Measures:
    """From a row of `SUMS` for each segment of a document's prose."""
    words, syllables, sentences, vagueness = map(float, sums.sum(axis=0))
    if not (words and sentences):
        return Measures(None, None)
    grade = 0.39 * words / sentences + 11.8 * syllables / words - 15.59
    return Measures(round(grade, 1), round(vagueness / sentences, 3))


@dataclass(frozen=True)
class MeasureSums(SegmentStage):
    language: Language

    name = "measure_sums"
    activity = "Measuring segments"
    chunk_size = 8000

    @property
    def version(self) -> str:
        return f"{bundled_vagueness().version}-{self.language.version}"

    def read(self, store: Store, ids: Sequence[int]) -> tuple[list[Segment], Lemmas]:
        return documents.segments(store, ids), lemmas.of_segments(store, ids)

    def compute(self, chunk: tuple[list[Segment], Lemmas]) -> list[bytes]:
        return packed_rows(segment_sums(self.language, *chunk))

    def matrix(self, store: Store, segment_ids: Ints) -> Floats:
        """As `segment_sums` gives them."""
        return unpacked_rows(self.results(store, segment_ids.tolist()), len(SUMS))


@dataclass(frozen=True)
class DocumentMeasures(DocumentStage):
    language: Language

    name = "measures"
    activity = "Measuring documents"
    chunk_size = 2000
    tables = ("measures",)

    @property
    def version(self) -> str:
        return MeasureSums(self.language).version

    def read(self, store: Store, ids: Sequence[int]) -> list[Floats]:
        prose = lemmas.contents(store, ids).only_prose()
        starts = np.searchsorted(prose.owners, np.arange(1, len(ids)))
        return np.split(MeasureSums(self.language).matrix(store, prose.segment_ids), starts)

    def compute(self, chunk: list[Floats]) -> list[Measures]:
        return [measures_of(sums) for sums in chunk]

    def save(self, store: Store, ids: Sequence[int], computed: list[Measures]) -> None:
        labels.add_measures(store, ((id_, *measures) for id_, measures in zip(ids, computed, strict=True)))
