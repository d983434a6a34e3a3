"""Labels and measures every admitted document. Each distinct segment is scored once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from policytopics.analysis.categories.model import CategoryModel
from policytopics.analysis.measures import SUMS, bundled_vagueness, grade_and_vagueness, segment_sums
from policytopics.corpus.arrays import Flags, Floats, Ints
from policytopics.corpus.document import LEMMATIZER_VERSION, Segment
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.preparation import DOCUMENTS_PER_CHUNK, SEGMENTS_PER_CHUNK
from policytopics.corpus.runtime import Progress, Workers, batched
from policytopics.corpus.store import Stage, Store, documents, labels, lemmas


@dataclass(frozen=True)
class Labelled:
    """The segments of some whole documents, in order. `owners` gives each one's document, counted from 0."""

    probabilities: Floats
    holds: Flags
    sums: Floats
    owners: Ints

    @classmethod
    def of(cls, model: CategoryModel, scores: Floats, owners: Ints, prose: Flags) -> "Labelled":
        split = -len(SUMS)
        probabilities = model.probabilities(scores[:, :split], owners)
        return cls(probabilities, model.holds(probabilities), scores[:, split:] * prose[:, None], owners)

    def rows(self, document: int) -> slice:
        return slice(*np.searchsorted(self.owners, [document, document + 1]).tolist())

    def grade_and_vagueness(self, document: int) -> tuple[float | None, float | None]:
        return grade_and_vagueness(self.sums[self.rows(document)].sum(axis=0))


def segment_scores(model: CategoryModel, chunk: tuple[Sequence[Segment], Lemmas]) -> Floats:
    """All that is known of segments without their context."""
    return np.hstack([model.scores(chunk[1]), segment_sums(*chunk)]).astype("<f4")


def stored_labels(store: Store, model: CategoryModel, document_ids: Sequence[int]) -> Labelled:
    rows = labels.scores(store, document_ids)
    scores = np.frombuffer(b"".join(row[1] for row in rows), "<f4").reshape(len(rows), -1)
    return Labelled.of(
        model, scores, np.array([row[0] for row in rows]), np.array([row[2] for row in rows], dtype=bool)
    )


def labels_stage(model: CategoryModel) -> Stage:
    version = f"{model.version}-{bundled_vagueness().version}-{LEMMATIZER_VERSION}"
    return Stage("labels", version, ("segment_scores", "labels", "measures"))


def label_admitted(store: Store, model: CategoryModel, workers: Workers) -> None:
    stage = labels_stage(model)
    pending = stage.pending(store)
    missing = stage.missing_segments(store, pending)
    size = 2 * SEGMENTS_PER_CHUNK
    chunks = ((documents.segments(store, ids), lemmas.of_segments(store, ids)) for ids in batched(missing, size))
    with Progress("Labelling segments", len(missing)) as progress:
        for ids, scores in zip(
            batched(missing, size), workers.map(partial(segment_scores, model), chunks), strict=True
        ):
            labels.add_scores(store, zip(ids, map(np.ndarray.tobytes, scores), strict=True))
            progress.advance(len(ids))
        for ids in batched(pending, 2 * DOCUMENTS_PER_CHUNK):
            with store.transaction():
                _label(store, model, ids)
                stage.advance(store, ids[-1])


def _label(store: Store, model: CategoryModel, ids: Sequence[int]) -> None:
    labelled = stored_labels(store, model, ids)
    rows, columns = np.nonzero(labelled.holds)
    owners = labelled.owners[rows]
    found = zip(
        np.array(ids)[owners].tolist(),
        (rows - np.searchsorted(labelled.owners, owners)).tolist(),
        (model.categories[column] for column in columns.tolist()),
        labelled.probabilities[rows, columns].round(3).tolist(),
        strict=True,
    )
    labels.add(store, found, ((id_, *labelled.grade_and_vagueness(index)) for index, id_ in enumerate(ids)))
