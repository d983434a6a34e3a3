"""For each category, the passage of a policy that shows it best."""

from dataclasses import dataclass

import numpy as np

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.categories import CategoryModel
from policytopics.corpus.document import Document


@dataclass(frozen=True)
class Passage:
    position: int
    heading: str
    text: str


@dataclass(frozen=True)
class CategoryEvidence:
    """`passage` is the surest of those at `positions` or, if the category is not `found`, the closest.

    Not found means that the model saw no such passage, not that the site does not do it.
    """

    category: str
    found: bool
    probability: float
    positions: list[int]
    passage: Passage
    terms: list[str]


def passage_at(document: Document, position: int) -> Passage:
    return Passage(int(position), document.segments[position].heading, document.segments[position].text)


def category_evidence(model: CategoryModel, batch: AnnotatedDocuments) -> list[list[CategoryEvidence]]:
    labelled, width = batch.labelled, len(model.categories)
    spans = [labelled.rows(index) for index in range(len(batch.documents))]
    best = [labelled.probabilities[span].argmax(axis=0) for span in spans]
    rows = np.concatenate([positions + span.start for positions, span in zip(best, spans, strict=True)])
    evidence = iter(model.evidence(batch.lemmas.take(rows), np.tile(np.arange(width), len(spans))))
    return [
        [
            CategoryEvidence(
                category=name,
                found=bool(labelled.holds[span.start + position, column]),
                probability=round(float(labelled.probabilities[span.start + position, column]), 3),
                positions=labelled.holds[span, column].nonzero()[0].tolist(),
                passage=passage_at(document, position),
                terms=next(evidence),
            )
            for column, (name, position) in enumerate(zip(model.categories, positions.tolist(), strict=True))
        ]
        for document, span, positions in zip(batch.documents, spans, best, strict=True)
    ]
