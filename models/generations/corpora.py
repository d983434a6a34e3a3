"""Streams count matrices and term usage from the store's cached lemmas."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from policytopics.corpus.arrays import Ints
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.preparation import DOCUMENTS_PER_CHUNK, SEGMENTS_PER_CHUNK
from policytopics.corpus.runtime import Workers, batched
from policytopics.corpus.store import Selection, Store, lemmas
from policytopics.models.terms import Matrix, TermUsage, Vocabulary, can_be_terms, lemma_ids


def segment_counts(store: Store, segments: Sequence[int], terms: Vocabulary, workers: Workers) -> Iterator[Matrix]:
    """Headings are left out: one that stands over ten segments would count ten times."""
    chunks = (lemmas.of_segments(store, ids) for ids in batched(segments, 2 * SEGMENTS_PER_CHUNK))
    return workers.map(partial(_count_bodies, terms), chunks)


def _count_bodies(terms: Vocabulary, chunk: Lemmas) -> Matrix:
    return terms.count(chunk.bodies())


def policy_counts(store: Store, documents: Sequence[int], words: Vocabulary) -> Iterator[Matrix]:
    return (words.from_counts(*lemmas.counts(store, ids)) for ids in batched(documents, 8 * DOCUMENTS_PER_CHUNK))


def usage_of(store: Store, selection: Selection, workers: Workers) -> Iterator[TermUsage]:
    def chunks() -> Iterator[tuple[Lemmas, Ints, Ints]]:
        for chunk in batched(zip(selection.documents, selection.sites, strict=True), 2 * DOCUMENTS_PER_CHUNK):
            documents, sites = zip(*chunk, strict=True)
            segments, owners, prose = lemmas.of_documents(store, documents)
            rows = np.flatnonzero(prose)
            yield segments.take(rows), lemmas.ids_of(store, segments.words), np.array(sites)[owners[rows]]

    return workers.map(_usage, chunks())


def _usage(chunk: tuple[Lemmas, Ints, Ints]) -> TermUsage:
    return TermUsage.of(chunk[0].bodies(), chunk[1], chunk[2])


def term_names(store: Store, keys: Ints) -> tuple[str, ...]:
    firsts, seconds = lemma_ids(keys)
    ids = np.union1d(firsts, seconds[seconds > 0])
    word = dict(zip(ids.tolist(), lemmas.words_of(store, ids), strict=True))
    return tuple(
        f"{word[a]} {word[b]}" if b else word[a] for a, b in zip(firsts.tolist(), seconds.tolist(), strict=True)
    )


def unknown_share(segments: Lemmas, terms: Vocabulary) -> float:
    """Of the words that could be terms, the share that are not."""
    uses = np.bincount(segments.tokens, minlength=len(segments.words)) * can_be_terms(segments.words)
    unknown = np.array([word not in terms.columns for word in segments.words], dtype=bool)
    return float(uses[unknown].sum() / max(1, uses.sum()))
