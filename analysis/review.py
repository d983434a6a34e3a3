"""What can be said of each policy on its own, for a batch at a time. Both `analyze` and the report use it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple, Self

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
    """`start`, `end` and `sentence_start` are offsets in the policy's text. `position` is the segment's number."""

    phrase: str
    pattern: str
    sentence: str
    start: int
    end: int
    sentence_start: int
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
    return raw_scores(batch, typicality.segment_scores(parts, batch.bodies)[0], counts)


def review(parts: Parts, model: CategoryModel, discovered: Mapping[str, str], batch: Batch) -> list[Review]:
    labelled, count = batch.labelled, len(batch.documents)
    found = find_ambiguities(model, discovered, batch)
    by_segment, familiarity = typicality.segment_scores(parts, batch.bodies)
    scores = raw_scores(batch, by_segment, [sum(not hit.discovered for hit in hits) for hits in found])
    topics = topic_shares(topic_weights(parts, batch.bodies, batch.prose), labelled.owners, count)
    # Short passages have few words to share with anything, and would always come first.
    oddness = np.where(batch.prose & (labelled.sums[:, 0] >= _UNUSUAL_WORDS), familiarity, np.inf)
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


class _Located(NamedTuple):
    """A hit in the segment at `position`, which starts at `offset` in the text."""

    hit: ambiguities.Hit
    position: int
    offset: int
    sentence: str
    sentence_start: int


def _locate(rules: ambiguities.Rules, document: Document) -> Iterator[_Located]:
    for position, (segment, offset) in enumerate(zip(document.segments, document.layout()[1], strict=True)):
        hits = rules.find(segment.text)
        spans = sentence_spans(segment.text) if hits else []
        for hit in hits:
            start, end = spans[bisect_right(spans, hit.start, key=itemgetter(0)) - 1]
            start, end = (
                max(start, hit.start - _SENTENCE_CHARACTERS),
                min(max(end, hit.end), hit.end + _SENTENCE_CHARACTERS),
            )
            yield _Located(hit, position, offset, segment.text[start:end], offset + start)


def find_ambiguities(model: CategoryModel, discovered: Mapping[str, str], batch: Batch) -> list[list[Ambiguity]]:
    """Each document's ambiguities, ranked by the sentence's vagueness and by what its passage is about."""
    rules = ambiguities.with_discovered(discovered)
    located = [list(_locate(rules, document)) for document in batch.documents]
    sentences = list(dict.fromkeys(one.sentence for found in located for one in found))
    vague = dict(zip(sentences, vagueness.bundled().scores(lemmatize(sentences)).tolist(), strict=True))
    matters = ambiguities.importance(model.categories, batch.labelled.probabilities)
    return [_ranked(found, vague, matters[batch.labelled.rows(index)].tolist()) for index, found in enumerate(located)]


def _ranked(found: list[_Located], vague: Mapping[str, float], matters: Sequence[float]) -> list[Ambiguity]:
    """A sentence or a phrase counts for less each time that it comes again, so that the first few differ."""
    scored = ((vague[one.sentence] * matters[one.position] * one.hit.rule.weight, one) for one in found)
    seen: defaultdict[str, int] = defaultdict(int)
    ranked = []
    for score, (hit, position, offset, sentence, sentence_start) in sorted(scored, key=itemgetter(0), reverse=True):
        start, end = offset + hit.start, offset + hit.end
        phrase = sentence[start - sentence_start : end - sentence_start]
        ranked.append(
            Ambiguity(
                phrase=phrase,
                pattern=hit.rule.pattern,
                sentence=sentence,
                start=start,
                end=end,
                sentence_start=sentence_start,
                position=position,
                why=hit.rule.why,
                vagueness=round(vague[sentence], 2),
                score=round(score * 0.7 ** seen[sentence] * 0.9 ** seen[phrase.lower()], 3),
                discovered=hit.rule.discovered,
            )
        )
        seen[sentence] += 1
        seen[phrase.lower()] += 1
    return sorted(ranked, key=lambda ambiguity: -ambiguity.score)
