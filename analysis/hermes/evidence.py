"""For each category, the passage of a policy that shows it best."""

from dataclasses import dataclass

import numpy as np

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.corpus.arrays import Ints, offsets_of, owners_of, ranges
from policytopics.corpus.document import Document

_FULL_SENTENCE_LEMMAS = 13


@dataclass(frozen=True)
class Passage:
    """A segment, with its place in a policy.

    :ivar position: Its number, counted from 0.
    :ivar heading, text: As in a `Segment`.
    """

    position: int
    heading: str
    text: str


@dataclass(frozen=True)
class CategoryEvidence:
    """The passage of a policy that shows a category best.

    :ivar category: Its name.
    :ivar found: Whether the model gave any passage this label. If not, the site may still do such things.
    :ivar probability: The model's probability for `passage`.
    :ivar positions: The numbers of the segments with the label.
    :ivar passage: The surest of those segments or, if there is none, the closest.
    :ivar terms: The passage's terms that speak most for the category.
    :ivar sentence: Its sentence that does.
    """

    category: str
    found: bool
    probability: float
    positions: list[int]
    passage: Passage
    terms: list[str]
    sentence: str = ""


def passage_at(document: Document, position: int) -> Passage:
    return Passage(int(position), document.segments[position].heading, document.segments[position].text)


def category_evidence(batch: AnnotatedDocuments, *, with_terms: bool = True) -> list[list[CategoryEvidence]]:
    """Return each document's evidence for each category."""
    model = batch.categories
    spans = [batch.rows(index) for index in range(len(batch))]
    # For each document and category, the position of the most probable segment.
    surest = [batch.probabilities[span].argmax(axis=0) for span in spans]
    surest_rows = np.concatenate([span.start + positions for span, positions in zip(spans, surest, strict=True)])
    their_categories = np.tile(np.arange(len(model.categories)), len(batch))
    terms = iter(model.evidence(batch.lemmas.take(surest_rows), their_categories) if with_terms else ())
    sentences = iter(_strongest_sentences(batch, surest_rows, their_categories))
    return [
        [
            CategoryEvidence(
                category=name,
                found=bool(batch.holds[span.start + position, column]),
                probability=round(float(batch.probabilities[span.start + position, column]), 3),
                positions=batch.holds[span, column].nonzero()[0].tolist(),
                passage=passage_at(document, position),
                terms=next(terms, []),
                sentence=next(sentences),
            )
            for column, (name, position) in enumerate(zip(model.categories, positions.tolist(), strict=True))
        ]
        for document, span, positions in zip(batch.documents, spans, surest, strict=True)
    ]


def _strongest_sentences(batch: AnnotatedDocuments, rows: Ints, categories: Ints) -> list[str]:
    """Return the sentence of each of these segments that scores highest by itself for the category given for it."""
    model, offsets = batch.categories, np.searchsorted(batch.sentences.owners, [rows, rows + 1])
    counts = offsets[1] - offsets[0]
    indices = ranges(offsets[0], counts)
    # One segment is often the surest for several categories.
    distinct, places = np.unique(indices, return_inverse=True)
    lemmas = batch.sentence_lemmas.take(distinct)
    # Features have unit length, so without this a fragment of two apt words would outscore any sentence.
    fullness = np.minimum(1, np.diff(lemmas.offsets) / _FULL_SENTENCE_LEMMAS)
    scores = (model.scores(lemmas)[:, :-1] - model.intercepts)[places, np.repeat(categories, counts)]
    order = np.lexsort((-scores * fullness[places], owners_of(offsets_of(counts))))
    strongest = iter(batch.sentences.take(indices[order[offsets_of(counts)[:-1][counts > 0]]]).texts)
    return [next(strongest) if count else "" for count in counts.tolist()]
