"""What can be said of each policy on its own, for a batch at a time. Both `analyze` and the report use it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.categories import CategoryModel
from policytopics.analysis.hermes import typicality
from policytopics.analysis.hermes.ambiguities import Ambiguity, find_ambiguities
from policytopics.analysis.hermes.ambiguity_rules import listed_rules
from policytopics.analysis.hermes.evidence import CategoryEvidence, Passage, category_evidence, passage_at
from policytopics.analysis.themes import topic_shares, topic_weights
from policytopics.corpus.arrays import Floats
from policytopics.models.generations import FittedModels

_UNUSUAL = 3
_UNUSUAL_WORDS = 25


@dataclass(frozen=True)
class Review:
    """`scores` are those of `raw_scores`, and `topics` are shares in the order of NMF's rows."""

    scores: dict[str, float | None]
    ambiguities: list[Ambiguity]
    categories: list[CategoryEvidence]
    unusual: list[Passage]
    topics: list[float]


def raw_scores(
    batch: AnnotatedDocuments, by_segment: Floats, hit_counts: Sequence[int]
) -> list[dict[str, float | None]]:
    labelled = batch.labelled
    typical = typicality.policy_typicality(by_segment, labelled.owners, labelled.sums[:, 0], len(batch.documents))
    prose_words = np.bincount(labelled.owners, labelled.sums[:, 0])
    return [
        {
            "typicality": float(typical[index]),
            "ambiguity_rate": round(1000 * hit_counts[index] / max(1, float(prose_words[index])), 1),
            "words": document.words,
            **dict(zip(("reading_grade", "vagueness"), labelled.grade_and_vagueness(index), strict=True)),
        }
        for index, document in enumerate(batch.documents)
    ]


def corpus_scores(models: FittedModels, batch: AnnotatedDocuments) -> list[dict[str, float | None]]:
    """Only the raw scores, which is all that quantiles need."""
    find = listed_rules().find
    counts = [sum(len(find(segment.text)) for segment in document.segments) for document in batch.documents]
    return raw_scores(batch, typicality.segment_scores(models, batch.bodies)[0], counts)


def review_documents(
    models: FittedModels, model: CategoryModel, discovered: Mapping[str, str], batch: AnnotatedDocuments
) -> list[Review]:
    labelled, count = batch.labelled, len(batch.documents)
    found = find_ambiguities(model, discovered, batch)
    by_segment, familiarity = typicality.segment_scores(models, batch.bodies)
    scores = raw_scores(batch, by_segment, [sum(not hit.discovered for hit in hits) for hits in found])
    topics = topic_shares(topic_weights(models, batch.bodies, batch.prose), labelled.owners, count)
    # Short passages have few words to share with anything, and would always come first.
    oddness = np.where(batch.prose & (labelled.sums[:, 0] >= _UNUSUAL_WORDS), familiarity, np.inf)
    coverage, reviews = category_evidence(model, batch), []
    for index, document in enumerate(batch.documents):
        own = oddness[labelled.rows(index)]
        unusual = [passage_at(document, position) for position in np.argsort(own)[:_UNUSUAL] if own[position] < np.inf]
        reviews.append(Review(scores[index], found[index], coverage[index], unusual, topics[index].tolist()))
    return reviews
