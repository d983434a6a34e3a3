"""Subtopics: for each NMF topic, a small NMF of the texts in which that topic is the heaviest.

Those texts all have the topic's own terms, which are therefore damped, so that the subtopics show how they differ.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Self

import numpy as np

from policytopics.corpus.arrays import Floats, Ints, offsets_of
from policytopics.corpus.runtime import Workers
from policytopics.models.algorithms.nmf import Nmf
from policytopics.models.algorithms.streams import Stream
from policytopics.models.terms import Matrix, unit_rows, with_data

FEWEST, MOST = 2, 5
# A topic of average size has this many subtopics, if it has enough texts for each.
_USUAL, _TEXTS_EACH = 4.5, 4
_DAMPING = 0.8
# A text with less weight than this is about none of the topics.
_LEAST_WEIGHT = 0.05
# A topic whose cosine with its earlier self falls below this has other texts now, and its subtopics start again.
_SAME_PARENT = 0.7
NONE = -1


@dataclass(frozen=True)
class _Branch:
    """One topic's subtopics. `model` has a row for each of the `columns`, whose terms are multiplied by `emphasis`."""

    columns: Ints
    emphasis: Floats
    model: Nmf

    @classmethod
    def empty(cls) -> Self:
        return cls(np.zeros(0, np.int64), np.zeros(0, np.float32), Nmf.starting_at(np.zeros((0, 0))))

    @property
    def count(self) -> int:
        return len(self.model.gram)

    def widened(self, texts: Matrix, topic: Floats) -> Self:
        """Add columns for the texts' new terms. `topic` has the parent's weight for each term."""
        new = np.setdiff1d(texts.indices, self.columns)
        emphasis = 1 - _DAMPING * topic[new] / topic.max()
        return replace(self, columns=np.append(self.columns, new), emphasis=np.append(self.emphasis, emphasis))

    def read(self, texts: Matrix) -> Matrix:
        own = texts[:, self.columns]
        return unit_rows(with_data(own, own.data * self.emphasis[own.indices]))

    def learn(self, texts: Matrix, scale: float, memory: float = 1) -> Self:
        """Learn texts that each stand for `scale` of the corpus. The model's sums are quadratic in the texts."""
        stream = Stream.of(self.read(texts) * np.float32(np.sqrt(scale)))
        return replace(self, model=self.model.learn(stream, Workers(1), memory=memory))


@dataclass(frozen=True)
class Subtopics:
    """All topics' subtopics. Topic `i` has `counts[i]`, over the terms `columns[offsets[i]:offsets[i + 1]]`.

    `emphasis`, `topics` and `cross` have a row for each of the `columns`. They and `grams` are padded to `MOST`
    subtopics. Subtopics are numbered from 0 through all of the topics.
    """

    counts: Ints
    offsets: Ints
    columns: Ints
    emphasis: Floats
    topics: Floats
    cross: Floats
    grams: Floats

    @classmethod
    def none(cls, topics: int) -> Self:
        return cls._packed([_Branch.empty()] * topics)

    @classmethod
    def _packed(cls, branches: Sequence[_Branch]) -> Self:
        spare = [MOST - branch.count for branch in branches]
        models = list(zip((branch.model for branch in branches), spare, strict=True))
        return cls(
            counts=np.array([branch.count for branch in branches]),
            offsets=offsets_of([len(branch.columns) for branch in branches]),
            columns=np.concatenate([branch.columns for branch in branches]),
            emphasis=np.concatenate([branch.emphasis for branch in branches]),
            topics=np.vstack([np.pad(model.topics, [(0, 0), (0, more)]) for model, more in models]),
            cross=np.vstack([np.pad(model.cross, [(0, 0), (0, more)]) for model, more in models]),
            grams=np.stack([np.pad(model.gram, (0, more)) for model, more in models]),
        )

    def _branches(self) -> Iterator[_Branch]:
        for topic, count in enumerate(self.counts.tolist()):
            rows = slice(self.offsets[topic], self.offsets[topic + 1])
            model = Nmf.starting_at(self.topics[rows, :count])
            model = replace(model, gram=self.grams[topic, :count, :count], cross=self.cross[rows, :count])
            yield _Branch(self.columns[rows], self.emphasis[rows], model)

    @cached_property
    def parents(self) -> Ints:
        """Each subtopic's topic."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def components(self, width: int) -> Floats:
        """Return a row for each subtopic, and a column for each of the vocabulary's `width` terms."""
        rows = np.zeros((len(self.parents), width), np.float32)
        for topic, branch in enumerate(self._branches()):
            rows[np.ix_(self.parents == topic, branch.columns)] = branch.model.components
        return rows

    def learn(
        self, before: Nmf, after: Nmf, batch: Stream, corpus: Callable[[], Stream], *, memory: float, seed: int
    ) -> Self:
        """Return the subtopics once the topics have gone from `before` to `after` by learning the `batch`.

        They learn the batch's sample, weighted to its size. A topic that has none yet gets them from the sample of
        the whole `corpus`, the batch included.
        """
        new_texts = _by_topic(after, batch.sample)
        all_texts = cache(lambda: (whole := corpus(), _by_topic(after, whole.sample)))
        cosines = np.einsum("ij,ij->j", before.topics, after.topics[: len(before.topics)])
        branches = []
        for topic, branch in enumerate(self._branches()):
            if not branch.count or cosines[topic] < _SAME_PARENT:
                whole, texts = all_texts()
                branch = _started(texts[topic], after.topics[:, topic], whole, len(self.counts), seed)
            elif new_texts[topic].nnz:
                branch = branch.widened(new_texts[topic], after.topics[:, topic])
                branch = branch.learn(new_texts[topic], batch.scale, memory)
            branches.append(branch)
        return self._packed(branches)

    def heaviest(self, texts: Matrix, topic_weights: Floats) -> tuple[Ints, Floats]:
        """Return for each text the heaviest subtopic of its heaviest topic, or `NONE`, and that subtopic's weight."""
        parents, firsts = _heaviest_topics(topic_weights), offsets_of(self.counts)
        subtopics, weights = np.full(len(parents), NONE), np.zeros(len(parents), np.float32)
        for topic, branch in enumerate(self._branches()):
            rows = np.flatnonzero(parents == topic)
            if branch.count and len(rows):
                own = branch.model.transform(branch.read(texts[rows]))
                subtopics[rows], weights[rows] = firsts[topic] + own.argmax(axis=1), own.max(axis=1)
        return subtopics, weights


def _heaviest_topics(weights: Floats) -> Ints:
    return np.where(weights.max(axis=1) >= _LEAST_WEIGHT, weights.argmax(axis=1), NONE)


def _by_topic(model: Nmf, texts: Matrix) -> list[Matrix]:
    heaviest = _heaviest_topics(model.transform(texts))
    return [texts[np.flatnonzero(heaviest == topic)] for topic in range(len(model.components))]


def _started(texts: Matrix, topic: Floats, corpus: Stream, topic_count: int, seed: int) -> _Branch:
    """Fit a topic's first subtopics. `texts` are its part of the corpus's sample."""
    size = texts.shape[0] * topic_count / corpus.sample.shape[0]
    branch = _Branch.empty().widened(texts, topic)
    supported = min(texts.shape[0], len(branch.columns)) // _TEXTS_EACH
    count = min(max(FEWEST, round(_USUAL * size)), MOST, supported)
    if count < FEWEST:
        return _Branch.empty()
    return replace(branch, model=Nmf.start(branch.read(texts), count, seed=seed)).learn(texts, corpus.scale)
