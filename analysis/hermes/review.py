"""Scores and reviews policies, a batch at a time. Both `analyze` and the report use this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.hermes import typicality
from policytopics.analysis.hermes.ambiguities import Ambiguity, find_ambiguities
from policytopics.analysis.hermes.ambiguity_rules import find_hits, listed_rules
from policytopics.analysis.hermes.evidence import CategoryEvidence, Passage, category_evidence, passage_at
from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.language import Sentences
from policytopics.models.generations import FittedModels

_UNUSUAL = 3
# Shorter passages have few words to share with anything, and would always be the most unusual.
_UNUSUAL_WORDS = 25

# A policy's typicality, ambiguity rate, words, reading grade and vagueness, before they are made percentiles.
Scores = dict[str, float | None]


@dataclass(frozen=True)
class Review:
    scores: Scores
    ambiguities: list[Ambiguity]
    categories: list[CategoryEvidence]
    unusual: list[Passage]


def review_documents(
    models: FittedModels, discovered: Mapping[str, str], batch: AnnotatedDocuments, *, with_terms: bool = True
) -> list[Review]:
    """Review each document. In a language other than English, a review has no ambiguities and no categories."""
    typical, familiar = typicality.segment_scores(models, batch.terms)
    unusual = _unusual(batch, familiar)
    if not batch.language.is_english:
        return [Review(scores, [], [], own) for scores, own in zip(_scores(batch, typical, None), unusual, strict=True)]
    ambiguities = find_ambiguities(discovered, batch)
    counts = [sum(not ambiguity.discovered for ambiguity in found) for found in ambiguities]
    columns = (_scores(batch, typical, counts), ambiguities, category_evidence(batch, with_terms=with_terms), unusual)
    return [Review(*row) for row in zip(*columns, strict=True)]


def score_documents(models: FittedModels, batch: AnnotatedDocuments) -> list[Scores]:
    """Return only the scores, which is all that the corpus's quantiles need."""
    typical, _ = typicality.segment_scores(models, batch.terms)
    counts = listed_counts(batch.sentences, batch.owners, len(batch)) if batch.language.is_english else None
    return _scores(batch, typical, counts)


def listed_counts(sentences: Sentences, owners: Ints, documents: int) -> list[int]:
    """Count the listed ambiguous phrases of each document. `owners` gives each segment's document."""
    segments = np.array([hit.segment for hit in find_hits(listed_rules(), sentences)], np.int64)
    return list(map(int, np.bincount(owners[segments], minlength=documents)))


def ambiguity_rate(count: int, prose_words: float) -> float:
    return round(1000 * count / max(1, float(prose_words)), 1)


def _scores(batch: AnnotatedDocuments, by_segment: Floats, ambiguity_counts: Sequence[int] | None) -> list[Scores]:
    typical = typicality.policy_typicality(by_segment, batch.owners, batch.prose_words, len(batch))
    prose_words = np.bincount(batch.owners, batch.prose_words)
    return [
        {
            "typicality": float(typical[index]),
            "ambiguity_rate": ambiguity_rate(ambiguity_counts[index], prose_words[index]) if ambiguity_counts else None,
            "words": document.words,
            **batch.measures(index)._asdict(),
        }
        for index, document in enumerate(batch.documents)
    ]


def _unusual(batch: AnnotatedDocuments, familiarity: Floats) -> list[list[Passage]]:
    familiarity = np.where(batch.prose_words >= _UNUSUAL_WORDS, familiarity, np.inf)
    passages = []
    for index, document in enumerate(batch.documents):
        own = familiarity[batch.rows(index)]
        least_familiar = np.argsort(own)[:_UNUSUAL]
        passages.append([passage_at(document, position) for position in least_familiar if own[position] < np.inf])
    return passages
