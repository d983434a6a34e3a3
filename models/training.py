"""Fits the models of a generation: from nothing, or on top of their parents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from policytopics.corpus.errors import TooLittleTextError
from policytopics.corpus.lemmas import Floats
from policytopics.corpus.progress import Progress
from policytopics.corpus.store.admissions import Selection
from policytopics.corpus.store.connection import Store
from policytopics.corpus.workers import Workers
from policytopics.models import corpora
from policytopics.models.generation import Parts, PolicyVectors, TermKeys
from policytopics.models.lda import Lda
from policytopics.models.lsi import Lsi
from policytopics.models.nmf import Nmf
from policytopics.models.streams import Stream
from policytopics.models.summary import DEFAULT_TOPICS
from policytopics.models.terms import Matrix, Terms
from policytopics.models.usage import Usage
from policytopics.models.weights import Sums, padded, unit

Guides = Mapping[str, Mapping[str, float]]
_SEGMENTS_PER_TOPIC = 2


@dataclass(frozen=True)
class Recipe:
    """`half_life` is the number of new policies after which earlier text counts half, or 0 to forget nothing."""

    topics: int = DEFAULT_TOPICS
    seed: int = 0
    half_life: float = 0
    guides: Guides = field(default_factory=dict)


def guide_columns(guides: Guides, terms: Terms) -> Floats:
    columns = np.zeros((len(terms), len(guides)), np.float32)
    for index, weights in enumerate(guides.values()):
        for name in weights.keys() & terms.columns.keys():
            columns[terms.columns[name], index] = weights[name]
    return unit(columns, axis=0)


def start_guided(sample: Matrix, terms: Terms, recipe: Recipe) -> Nmf:
    """A topic for each guide, and free topics for the rest: at least a quarter of the usual number."""
    count = max(recipe.topics, len(recipe.guides) + recipe.topics // 4)
    return Nmf.start(sample, count, seed=recipe.seed, guides=guide_columns(recipe.guides, terms))


def check_size(topics: int, segments: int, terms: int) -> None:
    most = min(segments, terms) // _SEGMENTS_PER_TOPIC
    if topics > most:
        remedy = f"add policies, or pass --topics {most}" if most >= 2 else "add policies from more sites"
        raise TooLittleTextError(
            f"too little text for {topics} topics: {segments:,} distinct segments with {terms:,} shared terms; {remedy}"
        )


@dataclass(frozen=True)
class Trainer:
    """`scratch` is an empty folder for the count matrices of this one run."""

    store: Store
    workers: Workers
    recipe: Recipe
    scratch: Path

    def train(self, selection: Selection, sites: int, parent: Parts | None) -> Parts:
        """Learn the selection. `sites` is the number of sites in the whole corpus."""
        parts = Parts()
        self._choose_terms(parts, selection, sites, parent)
        terms, words = parts.terms, parts.terms.words
        with Progress("Counting terms", len(selection.segments)) as progress:
            counts = corpora.segment_counts(self.store, selection.segments, terms, self.workers)
            segments = self._spool("segments", _counted(counts, progress), len(selection.segments), terms)
        if parent is None:
            check_size(self.recipe.topics, segments.rows, len(terms))
        counts = corpora.policy_counts(self.store, selection.documents, words)
        policies = self._spool("policies", counts, len(selection.documents), words)
        parts.segment_sums = _summed(parent.segment_sums if parent else Sums.empty(), segments)
        parts.policy_sums = _summed(parent.policy_sums if parent else Sums.empty(), policies)
        with Progress("Fitting models", 5) as progress:
            self._fit(parts, parent, segments, policies, progress)
        return parts

    def _choose_terms(self, parts: Parts, selection: Selection, sites: int, parent: Parts | None) -> None:
        with Progress("Choosing terms"):
            parts.usage = sum(
                corpora.usage_of(self.store, selection, self.workers), parent.usage if parent else Usage()
            )
        keys, names = (parent.term_keys.keys, parent.terms.names) if parent else (np.zeros(0, np.int64), ())
        entering = parts.usage.entering(keys, sites)
        parts.term_keys = TermKeys(np.concatenate((keys, entering)))
        parts.terms = Terms(names + corpora.term_names(self.store, entering))

    def _spool(self, name: str, counts: Iterable[Matrix], rows: int, terms: Terms) -> Stream:
        return Stream.spooled(counts, rows, len(terms), self.scratch / name)

    def _fit(self, parts: Parts, parent: Parts | None, segments: Stream, policies: Stream, progress: Progress) -> None:
        recipe, word_sums, word_columns = self.recipe, parts.word_sums, parts.terms.word_columns
        tfidf = segments.map(parts.segment_sums.tfidf)
        streams = {
            "nmf": tfidf,
            "guided": tfidf,
            "lda": segments,
            "segment_lsi": segments.map(lambda counts: word_sums.log_entropy(counts[:, word_columns])),
            "lsi": policies.map(parts.policy_sums.log_entropy),
        }
        memory = 0.5 ** (policies.rows / recipe.half_life) if recipe.half_life else 1
        for name, stream in streams.items():
            model = _grown(parent, name, parts, recipe) if parent else self._start(name, parts, segments, tfidf)
            if stream.rows and stream.sample.nnz:
                model = model.learn(stream, self.workers, memory=memory, seed=recipe.seed)
            setattr(parts, name, model)
            progress.advance()
        if parent:
            parts.lda = replace(parts.lda, counts=parts.lda.counts * _catch_up(parent, parts)[:, None])

    def _start(self, name: str, parts: Parts, segments: Stream, tfidf: Stream) -> Nmf | Lda | Lsi:
        if name == "nmf":
            return Nmf.start(tfidf.sample, self.recipe.topics, seed=self.recipe.seed)
        if name == "guided":
            return start_guided(tfidf.sample, parts.terms, self.recipe)
        if name == "lda":
            return Lda.start(segments.sample, parts.nmf.transform(tfidf.sample), parts.nmf.topics)
        return Lsi.empty()


def _grown(parent: Parts, name: str, parts: Parts, recipe: Recipe) -> Nmf | Lda | Lsi:
    """The parent's model with room for the new terms, whether or not there is text for it to learn."""
    model: Nmf | Lda | Lsi = getattr(parent, name)
    width = len(parts.terms)
    if isinstance(model, Lsi):
        old, new = (side.policy_sums if name == "lsi" else side.word_sums for side in (parent, parts))
        model = model.reweighted(new.entropy[: len(old.entropy)].astype(float) / np.maximum(old.entropy, 1e-6))
        return replace(
            model, directions=padded(model.directions, len(new.entropy)), energy=padded(model.energy, len(new.entropy))
        )
    if isinstance(model, Lda):
        return replace(model, counts=padded(model.counts, width))
    guides = guide_columns(recipe.guides if name == "guided" else {}, parts.terms)
    return Nmf(padded(model.topics, width), model.gram, padded(model.cross, width), guides)


def _catch_up(parent: Parts, parts: Parts) -> Floats:
    """Each term's uses over those learnt. LDA would take a term that entered late to be rarer than it is."""
    keys = parts.term_keys.keys[len(parent.terms) :]
    now, before = parts.usage.uses(keys), parent.usage.uses(keys)
    return np.concatenate((np.ones(len(parent.terms)), now / np.maximum(now - before, 1)), dtype=np.float32)


def _counted(matrices: Iterable[Matrix], progress: Progress) -> Iterator[Matrix]:
    for matrix in matrices:
        yield matrix
        progress.advance(matrix.shape[0])


def _summed(sums: Sums, stream: Stream) -> Sums:
    return sum(map(Sums.of, stream.chunks()), sums.grown(stream.sample.shape[1]))


def project_policies(store: Store, parts: Parts, documents: Sequence[int]) -> PolicyVectors:
    """Project the policies from their cached counts. Directions move at every update, so all are done again."""
    vectors = np.zeros((len(documents), len(parts.lsi.singular_values)), np.float16)
    largest, start = 0.0, 0
    for counts in corpora.policy_counts(store, documents, parts.terms.words):
        projected = parts.lsi.transform(parts.policy_sums.unscaled_log_entropy(counts))
        largest = max(largest, float(projected[:, 0].max()))
        vectors[start : start + len(projected)] = unit(projected)
        start += len(projected)
    return PolicyVectors(np.array(documents, dtype=np.int64), vectors, largest)
