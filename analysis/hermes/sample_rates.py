"""The stage that counts the ambiguities of the policies on which percentiles are measured."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.analysis.hermes.percentiles import percentile_sample
from policytopics.analysis.hermes.review import ambiguity_rate, listed_counts
from policytopics.analysis.measures import MeasureSums
from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.document import digest
from policytopics.corpus.language import ENGLISH, Sentences
from policytopics.corpus.stages import DocumentStage, stored_sentences
from policytopics.corpus.store import Store, eligible, lemmas, results
from policytopics.corpus.wordlists import wordlist

# Raise this when the code changes any rate, so that stored ones are made again.
_VERSION = 2


@dataclass(frozen=True)
class AmbiguityRates(DocumentStage):
    """Each English policy's rate of ambiguities.

    Reading all policies would slow every update, so `run` stores only the `percentile_sample`.
    """

    name = "ambiguity_rates"
    activity = "Counting ambiguities"

    @property
    def version(self) -> str:
        rules = digest(repr(wordlist("analysis.hermes", "ambiguities")).encode()).hex()[:12]
        return f"{_VERSION}-{rules}-{MeasureSums(ENGLISH).version}"

    def missing(self, store: Store) -> Sequence[int]:
        finished = results.finished(store, self.name)
        return [id_ for id_ in percentile_sample(eligible.sites_by_document(store)) if id_ not in finished]

    def read(self, store: Store, ids: Sequence[int]) -> tuple[Sentences, Ints, Floats]:
        """Return the documents' sentences, each segment's document, and the words of each document's prose."""
        contents = lemmas.contents(store, ids)
        segment_ids = contents.segment_ids
        sentences = stored_sentences(store, ENGLISH, segment_ids)
        words = MeasureSums(ENGLISH).matrix(store, segment_ids)[:, 0] * contents.prose
        return sentences, contents.owners, np.bincount(contents.owners, words, len(ids)).astype(float)

    def compute(self, chunk: tuple[Sentences, Ints, Floats]) -> list[float]:
        sentences, owners, words = chunk
        return list(map(ambiguity_rate, listed_counts(sentences, owners, len(words)), words))
