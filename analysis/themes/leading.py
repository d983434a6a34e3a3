"""The stage that finds the topic, and the subtopic, that leads each segment."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.language import Language
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.runtime import batched
from policytopics.corpus.stages import SegmentStage, packed_rows, stored_topic_lemmas, unpacked_rows
from policytopics.corpus.store import Store, lemmas
from policytopics.models.generations import FittedModels, Generation
from policytopics.models.summary import SUBTOPICS

# Raise this when the results below change, so that stored ones are made again.
_VERSION = 1


def leading_ids(weights: Floats, topic_ids: Sequence[int], least: float) -> Ints:
    """Return each segment's leading topic, or 0. `weights` has a row for each segment and a column for each topic."""
    heaviest = np.take(topic_ids, weights.argmax(axis=1))
    return np.where(weights.max(axis=1) >= least, heaviest, 0)


def positions_by_topic(leaders: Ints) -> dict[int, list[int]]:
    """Return the positions that each topic leads, from the leading topic of each segment of a document."""
    return {topic: np.flatnonzero(leaders == topic).tolist() for topic in np.unique(leaders).tolist() if topic}


@dataclass(frozen=True)
class Leaders:
    """The prose `segments`. `ids` and `weights` have a row for each, with its leading topic and subtopic, or 0."""

    segments: Ints
    ids: Floats
    weights: Floats

    def passages(self, topic: int) -> Ints:
        """The segments that a topic or a subtopic leads, those in which it is heaviest first."""
        rows, levels = np.divmod(np.flatnonzero(self.ids.ravel() == topic), 2)
        return self.segments[rows[np.argsort(-self.weights[rows, levels], kind="stable")]]

    def documents(self, store: Store) -> dict[int, Ints]:
        """Return the documents in which each topic and subtopic leads a segment."""
        documents, segments = lemmas.places(store)
        by_segment = np.zeros((max(segments.max(initial=0), self.segments.max(initial=0)) + 1, 2), np.int32)
        by_segment[self.segments] = self.ids
        found: dict[int, Ints] = {}
        for leaders in by_segment[segments].T:
            topics, led = np.divmod(np.unique(leaders.astype(np.int64) * 2**32 + documents), 2**32)
            ids, starts = np.unique(topics, return_index=True)
            found |= dict(zip(ids.tolist(), np.split(led, starts[1:]), strict=False))
        return {topic: own for topic, own in found.items() if topic}


@dataclass(frozen=True)
class LeadingTopics(SegmentStage):
    """Each segment's leading topic and subtopic.

    `update` stores NMF's results, and makes them again when it does the topic shares. A reader computes another
    model's, which has no subtopics.
    """

    model: str
    measured_in: int
    language: Language
    models: FittedModels
    topic_ids: Sequence[int]
    subtopic_ids: Sequence[int]

    name = "leading_topics"
    activity = "Finding each segment's topic"
    chunk_size = 16_000

    @classmethod
    def of(cls, generation: Generation, language: Language, model: str = "nmf") -> Self:
        models, topics = (
            generation.models.subset("terms", "segment_sums", "weighting", "subtopics", model),
            generation.summary.topics,
        )
        subtopic_ids = [topic.id for topic in topics[SUBTOPICS]] if model == "nmf" else []
        return cls(model, generation.measured_in, language, models, [topic.id for topic in topics[model]], subtopic_ids)

    @property
    def version(self) -> str:
        # Ids only rise, so the greatest changes whenever a subtopic has become another.
        return f"{_VERSION}-{self.model}-{self.measured_in}-{max(self.subtopic_ids, default=0)}"

    def read(self, store: Store, ids: Sequence[int]) -> Lemmas:
        return stored_topic_lemmas(store, self.language, ids)

    def compute(self, chunk: Lemmas) -> list[bytes]:
        """Return for each segment the topic's id and the subtopic's, and then their weights."""
        texts = self.models.weighted(self.model, self.models.terms.count(self.language.terms(chunk)))
        by_topic = self.models.model(self.model).transform(texts)
        ids, weights = np.zeros((2, len(chunk), 2))
        least = self.models.leading_weight(self.model)
        ids[:, 0], weights[:, 0] = leading_ids(by_topic, self.topic_ids, least), by_topic.max(axis=1)
        if self.subtopic_ids:
            rows, weights[:, 1] = self.models.subtopics.heaviest(texts, by_topic)
            ids[:, 1] = np.take(self.subtopic_ids, rows) * (weights[:, 1] >= least)
        return packed_rows(np.hstack([ids, weights]))

    def led_positions(self, store: Store, documents: Sequence[int]) -> list[dict[int, list[int]]]:
        """Return the positions that each topic leads in each stored document."""
        contents = lemmas.contents(store, documents)
        topics = unpacked_rows(self.results(store, contents.segment_ids.tolist()), 4)[:, 0]
        leaders = topics.astype(np.int64) * contents.prose
        return [positions_by_topic(leaders[contents.owners == index]) for index in range(len(documents))]

    def leaders(self, store: Store) -> Leaders:
        segments = lemmas.prose_segments(store)
        batches = (unpacked_rows(self.results(store, ids), 4) for ids in batched(segments.tolist(), self.chunk_size))
        ids, weights = np.hsplit(np.vstack([np.zeros((0, 4), np.float32), *batches]), 2)
        return Leaders(segments, np.ascontiguousarray(ids), weights)
