"""For each category, the passage of a policy that shows it best."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.categories import CategoryModel
from policytopics.corpus.arrays import Ints
from policytopics.corpus.document import Document, Segment
from policytopics.corpus.language import ENGLISH

_FULL_SENTENCE_LEMMAS = 14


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


def category_evidence(batch: AnnotatedDocuments) -> list[list[CategoryEvidence]]:
    """For each document, a row for each category."""
    model = batch.categories
    spans = [batch.rows(index) for index in range(len(batch))]
    # For each document and category, the position of the most probable segment.
    surest = [batch.probabilities[span].argmax(axis=0) for span in spans]
    surest_rows = np.concatenate([span.start + positions for span, positions in zip(spans, surest, strict=True)])
    their_categories = np.tile(np.arange(len(model.categories)), len(batch))
    terms = iter(model.evidence(batch.lemmas.take(surest_rows), their_categories))
    passages = [text.segments[position] for text, own in zip(batch.documents, surest, strict=True) for position in own]
    sentences = iter(_strongest_sentences(model, passages, their_categories))
    return [
        [
            CategoryEvidence(
                category=name,
                found=bool(batch.holds[span.start + position, column]),
                probability=round(float(batch.probabilities[span.start + position, column]), 3),
                positions=batch.holds[span, column].nonzero()[0].tolist(),
                passage=passage_at(document, position),
                terms=next(terms),
                sentence=next(sentences),
            )
            for column, (name, position) in enumerate(zip(model.categories, positions.tolist(), strict=True))
        ]
        for document, span, positions in zip(batch.documents, spans, surest, strict=True)
    ]


def _strongest_sentences(model: CategoryModel, passages: Sequence[Segment], categories: Ints) -> list[str]:
    """For each passage, the sentence that scores highest by itself for the category given for it."""
    split = {passage: ENGLISH.sentences(passage.text) or [""] for passage in dict.fromkeys(passages)}
    rows = {sentence: row for row, sentence in enumerate(dict.fromkeys(chain.from_iterable(split.values())))}
    lemmas = ENGLISH.lemmatize_segments([Segment("", sentence) for sentence in rows]).lemmas
    # Features have unit length, so without this a fragment of two apt words would outscore any sentence.
    fullness = np.minimum(1, np.diff(lemmas.offsets) / _FULL_SENTENCE_LEMMAS)
    scores = (model.scores(lemmas)[:, :-1] - model.intercepts) * fullness[:, None]
    return [
        max(split[passage], key=lambda sentence: scores[rows[sentence], category])
        for passage, category in zip(passages, categories.tolist(), strict=True)
    ]
