"""What can be said of each policy on its own, for a batch at a time. Both `analyze` and the report use it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from policytopics.analysis import ambiguities, labelling, typicality, vagueness
from policytopics.analysis.categories import CategoryModel
from policytopics.analysis.labelling import Labelled
from policytopics.corpus.document import Document
from policytopics.corpus.lemmas import Flags, Floats, Ints, Lemmas
from policytopics.corpus.lemmatizer import lemmatize, lemmatize_segments, sentence_spans
from policytopics.corpus.store import documents, lemmas
from policytopics.corpus.store.connection import Store
from policytopics.models.generation import Parts

_UNUSUAL = 3
_UNUSUAL_WORDS = 25
_SENTENCE_CHARACTERS = 1000


@dataclass(frozen=True)
class Ambiguity:
    """`start` and `end` are the phrase's offsets in the policy's text, and `position` is its segment's number."""

    phrase: str
    pattern: str
    sentence: str
    start: int
    end: int
    position: int
    why: str
    vagueness: float
    score: float
    discovered: bool


@dataclass(frozen=True)
class Passage:
    position: int
    heading: str
    text: str


@dataclass(frozen=True)
class Coverage:
    """`passage` is the surest of those at `positions` or, if the category is not `found`, the closest.

    Not found means that the model saw no such passage, not that the site does not do it.
    """

    category: str
    found: bool
    probability: float
    positions: list[int]
    passage: Passage
    terms: list[str]


@dataclass(frozen=True)
class Review:
    """`scores` are those of `raw_scores`, and `topics` are shares in the order of NMF's rows."""

    scores: dict[str, float | None]
    ambiguities: list[Ambiguity]
    categories: list[Coverage]
    unusual: list[Passage]
    topics: list[float]


@dataclass(frozen=True)
class Batch:
    """Whole documents, none empty, with their lemmas and labels."""

    documents: Sequence[Document]
    lemmas: Lemmas
    prose: Flags
    labelled: Labelled

    @classmethod
    def of(cls, model: CategoryModel, texts: Sequence[Document]) -> Self:
        segments = [segment for document in texts for segment in document.segments]
        owners = np.repeat(np.arange(len(texts)), [len(document.segments) for document in texts])
        result = lemmatize_segments(segments)
        # A text with no prose at all is measured on what it has.
        prose = result.prose | (np.bincount(owners, result.prose) == 0)[owners]
        scores = labelling.segment_scores(model, (segments, result.lemmas))
        return cls(texts, result.lemmas, prose, Labelled.of(model, scores, owners, prose))

    @classmethod
    def stored(cls, store: Store, model: CategoryModel, ids: Sequence[int]) -> Self:
        segments, _, prose = lemmas.of_documents(store, ids)
        return cls([documents.load(store, id_) for id_ in ids], segments, prose, labelling.stored(store, model, ids))

    @cached_property
    def bodies(self) -> Lemmas:
        return self.lemmas.bodies()


def topic_weights(parts: Parts, bodies: Lemmas, prose: Flags, model: str = "nmf") -> Floats:
    weights: Floats = parts.model(model).transform(parts.weighted(model, parts.terms.count(bodies))) * prose[:, None]
    return weights


def topic_shares(weights: Floats, owners: Ints, policies: int) -> Floats:
    totals = np.column_stack([np.bincount(owners, column, policies) for column in weights.T])
    shares: Floats = totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-12)
    return shares


def raw_scores(batch: Batch, by_segment: Floats, hit_counts: Sequence[int]) -> list[dict[str, float | None]]:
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


def corpus_scores(parts: Parts, batch: Batch) -> list[dict[str, float | None]]:
    """Only the raw scores, which is all that quantiles need."""
    find = ambiguities.listed_rules().find
    counts = [sum(len(find(segment.text)) for segment in document.segments) for document in batch.documents]
    return raw_scores(batch, typicality.segment_typicality(parts, batch.bodies), counts)


def review(parts: Parts, model: CategoryModel, discovered: Mapping[str, str], batch: Batch) -> list[Review]:
    labelled, count = batch.labelled, len(batch.documents)
    found = find_ambiguities(model, discovered, batch)
    by_segment = typicality.segment_typicality(parts, batch.bodies)
    scores = raw_scores(batch, by_segment, [sum(not hit.discovered for hit in hits) for hits in found])
    topics = topic_shares(topic_weights(parts, batch.bodies, batch.prose), labelled.owners, count)
    # Short passages have few words to share with anything, and would always come first.
    oddness = np.where(batch.prose & (labelled.sums[:, 0] >= _UNUSUAL_WORDS), by_segment, np.inf)
    coverage, reviews = _coverage(model, batch), []
    for index, document in enumerate(batch.documents):
        own = oddness[labelled.rows(index)]
        unusual = [_passage(document, position) for position in np.argsort(own)[:_UNUSUAL] if own[position] < np.inf]
        reviews.append(Review(scores[index], found[index], coverage[index], unusual, topics[index].tolist()))
    return reviews


def _passage(document: Document, position: int) -> Passage:
    return Passage(int(position), document.segments[position].heading, document.segments[position].text)


def _coverage(model: CategoryModel, batch: Batch) -> list[list[Coverage]]:
    labelled, width = batch.labelled, len(model.categories)
    spans = [labelled.rows(index) for index in range(len(batch.documents))]
    best = [labelled.probabilities[span].argmax(axis=0) for span in spans]
    rows = np.concatenate([positions + span.start for positions, span in zip(best, spans, strict=True)])
    evidence = iter(model.evidence(batch.lemmas.take(rows), np.tile(np.arange(width), len(spans))))
    return [
        [
            Coverage(
                category=name,
                found=bool(labelled.holds[span.start + position, column]),
                probability=round(float(labelled.probabilities[span.start + position, column]), 3),
                positions=labelled.holds[span, column].nonzero()[0].tolist(),
                passage=_passage(document, position),
                terms=next(evidence),
            )
            for column, (name, position) in enumerate(zip(model.categories, positions.tolist(), strict=True))
        ]
        for document, span, positions in zip(batch.documents, spans, best, strict=True)
    ]


def find_ambiguities(model: CategoryModel, discovered: Mapping[str, str], batch: Batch) -> list[list[Ambiguity]]:
    """Each document's ambiguities, ranked by the sentence's vagueness and by what its passage is about."""
    rules, row = ambiguities.with_discovered(discovered), 0
    matters = ambiguities.importance(model.categories, batch.labelled.probabilities).tolist()
    located = []
    for index, document in enumerate(batch.documents):
        for position, (segment, offset) in enumerate(zip(document.segments, document.layout()[1], strict=True)):
            hits = rules.find(segment.text)
            spans = sentence_spans(segment.text) if hits else []
            for hit in hits:
                start, end = spans[bisect_right(spans, hit.start, key=lambda span: span[0]) - 1]
                sentence = segment.text[
                    max(start, hit.start - _SENTENCE_CHARACTERS) : min(end, hit.end + _SENTENCE_CHARACTERS)
                ]
                located.append(
                    (index, position, offset, hit, segment.text[hit.start : hit.end], sentence, matters[row])
                )
            row += 1
    sentences = list(dict.fromkeys(item[5] for item in located))
    vague = dict(zip(sentences, vagueness.bundled().scores(lemmatize(sentences)).tolist(), strict=True))
    found: list[list[Ambiguity]] = [[] for _ in batch.documents]
    for index, position, offset, hit, phrase, sentence, matter in located:
        rule, score = hit.rule, vague[sentence] * matter * hit.rule.weight
        found[index].append(
            Ambiguity(
                phrase, rule.pattern, sentence, offset + hit.start, offset + hit.end, position, rule.why,
                round(vague[sentence], 2), score, rule.discovered,
            )
        )  # fmt: skip
    return [_ranked(hits) for hits in found]


def _ranked(found: list[Ambiguity]) -> list[Ambiguity]:
    """A sentence or a phrase counts for less each time that it comes again, so that the first few differ."""
    seen: Counter[str] = Counter()
    ranked = []
    for ambiguity in sorted(found, key=lambda ambiguity: -ambiguity.score):
        phrase = ambiguity.phrase.lower()
        score = ambiguity.score * 0.7 ** seen[ambiguity.sentence] * 0.9 ** seen[phrase]
        seen.update((ambiguity.sentence, phrase))
        ranked.append(replace(ambiguity, score=round(score, 3)))
    return sorted(ranked, key=lambda ambiguity: -ambiguity.score)
