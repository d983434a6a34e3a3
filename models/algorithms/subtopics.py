"""Subtopics: for each NMF topic, a small NMF of the texts in which that topic is the heaviest.

Those texts all have the topic's own terms, which are therefore damped, so that the subtopics show how they differ.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import count as count_from
from typing import Self

import numpy as np

from policytopics.corpus.arrays import Flags, Floats, Ints, offsets_of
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
# The first subtopics learn at most this share of a topic's texts from one site, or else this many texts.
_SITE_SHARE, _SITE_TEXTS = 0.02, 6
# A subtopic is one site's if that site has more than this share of its texts. Those are left out for another try.
_ONE_SITES_SHARE, _TRIES = 1 / 3, 3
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
        self,
        before: Nmf,
        after: Nmf,
        batch: Stream,
        corpus: Callable[[], tuple[Stream, Ints]],
        *,
        memory: float,
        seed: int,
    ) -> Self:
        """Return the subtopics once the topics have gone from `before` to `after` by learning the `batch`.

        They learn the batch's sample, weighted to its size. A topic that has none yet gets them from the sample of
        the whole `corpus`, the batch included, which comes with each text's site.
        """
        corpus = cache(corpus)
        in_batch = cache(lambda: _heaviest_topics(after.transform(batch.sample)))
        in_corpus = cache(lambda: _heaviest_topics(after.transform(corpus()[0].sample)))
        cosines = np.einsum("ij,ij->j", before.topics, after.topics[: len(before.topics)])
        branches = []
        for topic, branch in enumerate(self._branches()):
            if not branch.count or cosines[topic] < _SAME_PARENT:
                rows = np.flatnonzero(in_corpus() == topic)
                branch = _started(*corpus(), rows, after.topics[:, topic], len(self.counts), seed)
            elif (texts := batch.sample[in_batch() == topic]).nnz:
                branch = branch.widened(texts, after.topics[:, topic]).learn(texts, batch.scale, memory)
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


def _started(corpus: Stream, sites: Ints, rows: Ints, topic: Floats, topic_count: int, seed: int) -> _Branch:
    """Fit a topic's first subtopics, none of which is one site's. `rows` are its texts in the corpus's sample."""
    texts, sites, size = corpus.sample[rows], sites[rows], len(rows) * topic_count / corpus.sample.shape[0]
    wanted = min(max(FEWEST, round(_USUAL * size)), MOST)
    is_learnt = _places_within_sites(sites) < max(_SITE_TEXTS, _SITE_SHARE * len(rows))
    for tries in count_from(1):
        branch = _Branch.empty().widened(texts[is_learnt], topic)
        wanted = min(wanted, min(int(is_learnt.sum()), len(branch.columns)) // _TEXTS_EACH)
        if wanted < FEWEST:
            break
        branch = replace(branch, model=Nmf.start(branch.read(texts[is_learnt]), wanted, seed=seed))
        branch = branch.learn(texts[is_learnt], corpus.scale)
        weights, is_dominant = branch.model.transform(branch.read(texts)), np.zeros(len(rows), bool)
        # A site may have few of a subtopic's texts, and still most of the typical ones.
        for is_judged in (weights.max(axis=1) >= least for least in (0, np.median(weights.max(axis=1)))):
            is_dominant[is_judged] |= _of_dominant_sites(weights.argmax(axis=1)[is_judged], sites[is_judged])
        if not is_dominant.any():
            return branch
        wanted -= tries >= _TRIES or not (is_learnt & is_dominant).any()
        is_learnt &= ~is_dominant
    return _Branch.empty()


def _places_within_sites(sites: Ints) -> Ints:
    """Return how many of the earlier texts are of each text's site."""
    order, places = np.argsort(sites, kind="stable"), np.zeros(len(sites), np.int64)
    places[order] = np.arange(len(sites)) - np.searchsorted(sites[order], sites[order])
    return places


def _of_dominant_sites(subtopics: Ints, sites: Ints) -> Flags:
    """Return whether each text is of a site that has too many of the texts in its subtopic."""
    _, pairs, sizes = np.unique(sites * MOST + subtopics, return_inverse=True, return_counts=True)
    is_dominant: Flags = sizes[pairs] > np.maximum(1, _ONE_SITES_SHARE * np.bincount(subtopics)[subtopics])
    return is_dominant
