"""The stage that counts the ambiguities of the policies on which percentiles are measured."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.analysis.hermes.percentiles import percentile_sample
from policytopics.analysis.hermes.review import ambiguity_rate, listed_count
from policytopics.analysis.measures import MeasureSums
from policytopics.corpus.arrays import Floats
from policytopics.corpus.document import Document, digest
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.stages import DocumentStage
from policytopics.corpus.store import Store, eligible, lemmas, results
from policytopics.corpus.wordlists import wordlist

# Raise this when the code changes any rate, so that stored ones are made again.
_VERSION = 1


@dataclass(frozen=True)
class AmbiguityRates(DocumentStage):
    """For English. Reading all policies would slow every update, so `run` stores only the `percentile_sample`."""

    name = "ambiguity_rates"
    activity = "Counting ambiguities"

    @property
    def version(self) -> str:
        rules = digest(repr(wordlist("analysis.hermes", "ambiguities")).encode()).hex()[:12]
        return f"{_VERSION}-{rules}-{MeasureSums(ENGLISH).version}"

    def missing(self, store: Store) -> Sequence[int]:
        finished = results.finished(store, self.name)
        return [id_ for id_ in percentile_sample(eligible.sites_by_document(store)) if id_ not in finished]

    def read(self, store: Store, ids: Sequence[int]) -> tuple[list[Document], Floats]:
        """The documents, and the words of each one's prose."""
        prose = lemmas.contents(store, ids).only_prose()
        words = MeasureSums(ENGLISH).matrix(store, prose.segment_ids)[:, 0]
        return super().read(store, ids), np.bincount(prose.owners, words, len(ids)).astype(float)

    def compute(self, chunk: tuple[list[Document], Floats]) -> list[float]:
        return [ambiguity_rate(listed_count(document), words) for document, words in zip(*chunk, strict=True)]
