"""The stages that label segments: scores for each distinct segment, and then labels in each document's context."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.analysis.categories.model import CategoryModel
from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.stages import DocumentStage, SegmentStage, packed_rows, stored_lemmas, unpacked_rows
from policytopics.corpus.store import Store, labels, lemmas

# A document's index in its chunk, a segment's position in it, a category and its probability.
_Label = tuple[int, int, str, float]


@dataclass(frozen=True)
class CategoryScores(SegmentStage):
    """What a segment's own words say for each category."""

    model: CategoryModel

    name = "category_scores"
    activity = "Scoring segments"
    chunk_size = 8000

    @property
    def version(self) -> str:
        return f"{self.model.version}-{ENGLISH.version}"

    def read(self, store: Store, ids: Sequence[int]) -> Lemmas:
        return stored_lemmas(store, ENGLISH, ids)

    def compute(self, chunk: Lemmas) -> list[bytes]:
        return packed_rows(self.model.scores(chunk))

    def matrix(self, store: Store, segment_ids: Ints) -> Floats:
        """Return the stored scores, as `CategoryModel.scores` gives them."""
        return unpacked_rows(self.results(store, segment_ids.tolist()), len(self.model.categories) + 1)


@dataclass(frozen=True)
class Labels(DocumentStage):
    """The categories that hold for each segment where it stands in a document."""

    model: CategoryModel

    name = "labels"
    activity = "Labelling documents"
    chunk_size = 2000
    tables = ("labels",)

    @property
    def version(self) -> str:
        return CategoryScores(self.model).version

    def read(self, store: Store, ids: Sequence[int]) -> tuple[Floats, Ints]:
        contents = lemmas.contents(store, ids)
        return CategoryScores(self.model).matrix(store, contents.segment_ids), contents.owners

    def compute(self, chunk: tuple[Floats, Ints]) -> list[_Label]:
        scores, owners = chunk
        probabilities = self.model.probabilities(scores, owners)
        rows, columns = np.nonzero(self.model.holds(probabilities))
        documents = owners[rows]
        positions = rows - np.searchsorted(owners, documents)
        names = [self.model.categories[column] for column in columns.tolist()]
        chances = probabilities[rows, columns].round(3)
        return list(zip(documents.tolist(), positions.tolist(), names, chances.tolist(), strict=True))

    def save(self, store: Store, ids: Sequence[int], computed: list[_Label]) -> None:
        labels.add(store, ((ids[label[0]], *label[1:]) for label in computed))
