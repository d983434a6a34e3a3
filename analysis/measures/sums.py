"""The stages for reading grade and vagueness.

Each distinct segment is reduced to four sums, and a document's measures follow from the totals over its prose.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from policytopics.analysis.measures.syllables import words_and_syllables
from policytopics.analysis.measures.vagueness_model import bundled_vagueness
from policytopics.corpus.arrays import Floats, Ints, list_sums
from policytopics.corpus.language import Language
from policytopics.corpus.stages import DocumentStage, SegmentStage, packed_rows, stored_tokens, unpacked_rows
from policytopics.corpus.store import Store, labels, lemmas
from policytopics.corpus.tokens import Tokens

SUMS = ("words", "syllables", "sentences", "vagueness")


class Measures(NamedTuple):
    """The Flesch-Kincaid grade and the sentences' mean vagueness. Both are None for a text without a sentence."""

    reading_grade: float | None
    vagueness: float | None


def segment_sums(language: Language, tokens: Tokens) -> Floats:
    """Return a row of `SUMS` for each segment. Outside English there are only words, and so no measures."""
    sums = np.zeros((len(tokens), len(SUMS)), np.float32)
    bodies = tokens.keep(tokens.in_body)
    if not language.is_english:
        sums[:, 0] = list_sums(bodies.is_word, bodies.offsets)
        return sums
    for column, by_form in enumerate(words_and_syllables(tokens.texts)):
        sums[:, column] = list_sums(by_form.take(bodies.numbers), bodies.offsets)
    sentences, owners = bodies.as_lemmas().sentences()
    sums[:, 2] = np.bincount(owners, minlength=len(tokens))
    sums[:, 3] = np.bincount(owners, bundled_vagueness().scores(sentences), len(tokens))
    return sums


def measures_of(sums: Floats) -> Measures:
    """Return the measures from a row of `SUMS` for each segment of a document's prose."""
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
        return f"{bundled_vagueness().version}-{self.language.version}.{self.language.revision}"

    def read(self, store: Store, ids: Sequence[int]) -> Tokens:
        return stored_tokens(store, self.language, ids)

    def compute(self, chunk: Tokens) -> list[bytes]:
        return packed_rows(segment_sums(self.language, chunk))

    def matrix(self, store: Store, segment_ids: Ints) -> Floats:
        """Return the stored sums, as `segment_sums` gives them."""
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
