"""For each category, the passage of a policy that shows it best."""

from dataclasses import dataclass

import numpy as np

from policytopics.analysis.annotated import AnnotatedDocuments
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


def category_evidence(batch: AnnotatedDocuments) -> list[list[CategoryEvidence]]:
    """For each document, a row for each category."""
    model = batch.categories
    spans = [batch.rows(index) for index in range(len(batch))]
    # For each document and category, the position of the most probable segment.
    surest = [batch.probabilities[span].argmax(axis=0) for span in spans]
    surest_rows = np.concatenate([span.start + positions for span, positions in zip(spans, surest, strict=True)])
    their_categories = np.tile(np.arange(len(model.categories)), len(batch))
    terms = iter(model.evidence(batch.lemmas.take(surest_rows), their_categories))
    return [
        [
            CategoryEvidence(
                category=name,
                found=bool(batch.holds[span.start + position, column]),
                probability=round(float(batch.probabilities[span.start + position, column]), 3),
                positions=batch.holds[span, column].nonzero()[0].tolist(),
                passage=passage_at(document, position),
                terms=next(terms),
            )
            for column, (name, position) in enumerate(zip(model.categories, positions.tolist(), strict=True))
        ]
        for document, span, positions in zip(batch.documents, spans, surest, strict=True)
    ]
