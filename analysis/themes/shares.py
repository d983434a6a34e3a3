"""How much of each document each topic takes up."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from policytopics.analysis.themes.leading import leading_ids
from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.language import Language
from policytopics.corpus.runtime import batched
from policytopics.corpus.stages import DistinctProse, DocumentStage
from policytopics.corpus.store import Store, admissions
from policytopics.models.generations import FittedModels, Generation

# Raise this when the results below change, so that stored ones are made again.
_VERSION = 2
# The models whose topics are parts of a text. LSI's directions are contrasts, and have no shares.
SHARE_MODELS = ("nmf", "lda", "guided")
# Shares are stored briefly, as whole parts of this in the topics' order, since SQLite gives
# a result of over 1,000 bytes a page of its own.
_PARTS = 100_000


@dataclass(frozen=True)
class DocumentTopics:
    """A document's topics. `shares` has each model's topics by id, as `generation` saw the document.

    `leading` are the NMF topics that lead one of its segments.
    """

    generation: int
    shares: dict[str, dict[int, float]]
    leading: list[int]


class TopicTable(NamedTuple):
    """By each topic's id: its `shares` of the `documents`, and those of them in which it has `led` a segment.

    A document without any of the models' terms has NaN for its shares.
    """

    documents: Ints
    shares: dict[int, Floats]
    led: defaultdict[int, list[int]]


def topic_shares(weights: Floats, owners: Ints, documents: int) -> Floats:
    """Turn the segments' weights into a row for each document that sums to 1, or to 0 if it has no weight at all."""
    totals = np.column_stack([np.bincount(owners, column, documents) for column in weights.T])
    shares: Floats = totals / np.maximum(totals.sum(axis=1, keepdims=True), 1e-12)
    return shares


@dataclass(frozen=True)
class TopicShares(DocumentStage):
    """Each document's `DocumentTopics`. All are made again when the corpus is measured anew."""

    generation: int
    measured_in: int
    language: Language
    models: FittedModels
    topic_ids: Mapping[str, Sequence[int]]

    name = "topic_shares"
    activity = "Finding each document's topics"

    @classmethod
    def of(cls, generation: Generation, language: Language) -> Self:
        models = generation.models.subset("terms", "segment_sums", "weighting", *SHARE_MODELS)
        ids = {model: [topic.id for topic in generation.summary.topics[model]] for model in SHARE_MODELS}
        return cls(generation.id, generation.measured_in, language, models, ids)

    @property
    def version(self) -> str:
        return f"{_VERSION}-{self.measured_in}"

    def missing(self, store: Store) -> Sequence[int]:
        # A site's versions share most of their segments, and a chunk infers each distinct segment once.
        return admissions.by_site(store, super().missing(store))

    def read(self, store: Store, ids: Sequence[int]) -> DistinctProse:
        return DistinctProse.of(store, self.language, ids)

    def compute(self, chunk: DistinctProse) -> list[str]:
        counts = self.models.terms.count(self.language.terms(chunk.lemmas))
        weights = {model: self.models.topic_weights(model, counts)[chunk.rows] for model in SHARE_MODELS}
        shares = {model: topic_shares(weights[model], chunk.owners, chunk.documents) for model in weights}
        parts = {model: np.rint(own * _PARTS).astype(int).tolist() for model, own in shares.items()}
        starts = np.searchsorted(chunk.owners, np.arange(1, chunk.documents))
        leaders = np.split(
            leading_ids(weights["nmf"], self.topic_ids["nmf"], self.models.leading_weight("nmf")), starts
        )
        found = []
        for document in range(chunk.documents):
            leading = sorted(set(leaders[document].tolist()) - {0})
            own = {model: rows[document] for model, rows in parts.items()}
            result = {"leading": leading, "generation": self.generation, "shares": own}
            found.append(json.dumps(result, separators=(",", ":")))
        return found

    def of_documents(self, store: Store, ids: Iterable[int]) -> Iterator[DocumentTopics]:
        for batch in batched(ids, self.chunk_size):
            for result in map(json.loads, self.results(store, batch)):
                shares = {
                    model: {id_: part / _PARTS for id_, part in zip(self.topic_ids[model], parts, strict=True)}
                    for model, parts in result["shares"].items()
                }
                yield DocumentTopics(result["generation"], shares, result["leading"])

    def table(self, store: Store, ids: Sequence[int], model: str = "nmf") -> TopicTable:
        """Return one model's shares of many documents, and the documents that NMF's topics lead."""
        parts, led = [np.zeros((0, len(self.topic_ids[model])), np.float32)], defaultdict(list)
        for batch in batched(ids, self.chunk_size):
            results = list(map(json.loads, self.results(store, batch)))
            parts.append(np.array([result["shares"][model] for result in results], np.float32))
            for id_, result in zip(batch, results, strict=True):
                for topic in result["leading"]:
                    led[topic].append(id_)
        shares = np.vstack(parts) / _PARTS
        shares[~shares.any(axis=1)] = np.nan
        return TopicTable(np.array(ids, np.int64), dict(zip(self.topic_ids[model], shares.T, strict=True)), led)
