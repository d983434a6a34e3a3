"""Fits the models of a generation: from nothing, or on top of their parents."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
from scipy import sparse

from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.errors import TooLittleTextError
from policytopics.corpus.lemmas import SegmentSample, WordCounts
from policytopics.corpus.runtime import Progress, Workers
from policytopics.models.algorithms import SAMPLE_ROWS, Lda, Lsi, Nmf, Stream, Subtopics
from policytopics.models.generations.corpus import TrainingCorpus
from policytopics.models.generations.generation import FittedModels, PolicyVectors, TermKeys
from policytopics.models.generations.refits import consensus, trials
from policytopics.models.summary import DEFAULT_TOPICS
from policytopics.models.terms import Matrix, TermSums, TermUsage, Vocabulary, Weighting, padded, term_names, unit

Guides = Mapping[str, Mapping[str, float]]
_SEGMENTS_PER_TOPIC = 2


@dataclass(frozen=True)
class TrainingSettings:
    """How to fit. Earlier text counts half after `half_life` new policies, and with 0 nothing is forgotten.

    `damp_common_terms` counts only for a fit from nothing.
    """

    topics: int = DEFAULT_TOPICS
    seed: int = 0
    half_life: float = 0
    guides: Guides = field(default_factory=dict)
    damp_common_terms: bool = True


def guide_columns(guides: Guides, terms: Vocabulary) -> Floats:
    columns = np.zeros((len(terms), len(guides)), np.float32)
    for index, weights in enumerate(guides.values()):
        for name in weights.keys() & terms.columns.keys():
            columns[terms.columns[name], index] = weights[name]
    return unit(columns, axis=0)


def start_guided(free: Floats, terms: Vocabulary, settings: TrainingSettings) -> Nmf:
    """Start a topic for each guide. Some of the `free` topics are the rest: at least a quarter of their number."""
    count = max(settings.topics, len(settings.guides) + settings.topics // 4)
    return Nmf.guided_by(guide_columns(settings.guides, terms), free, count)


def check_size(topics: int, segments: int, terms: int) -> None:
    most = min(segments, terms) // _SEGMENTS_PER_TOPIC
    if topics > most:
        remedy = f"add policies, or pass --topics {most}" if most >= 2 else "add policies from more sites"
        raise TooLittleTextError(
            f"too little text for {topics} topics: {segments:,} distinct segments with {terms:,} shared terms; {remedy}"
        )


@dataclass(frozen=True)
class Trainer:
    """Fits a generation's models. `scratch` is an empty folder for the count matrices of this one run."""

    corpus: TrainingCorpus
    workers: Workers
    settings: TrainingSettings
    scratch: Path

    def train(self, sites: int, parent: FittedModels | None) -> FittedModels:
        """Learn the corpus, on top of `parent` if there is one. `sites` counts those of all text learnt so far too."""
        corpus, models = self.corpus, FittedModels()
        self._choose_terms(models, sites, parent)
        terms = models.terms
        with Progress("Counting terms", corpus.segment_count) as progress:
            models.weighting = weighting = parent.weighting if parent else self._first_weighting(terms)
            counts = _counted(corpus.map_segments(partial(weighting.count, terms)), progress)
            width = weighting.width(terms)
            with_headings = Stream.spooled(counts, corpus.segment_count, width, self.scratch / "segments")
        segments = with_headings.map(lambda counted: counted[:, : len(terms)])
        if parent is None:
            check_size(self.settings.topics, segments.rows, len(terms))
        policies = (terms.words.from_counts(counted) for counted, _ in corpus.word_counts())
        models.segment_sums = _summed(parent.segment_sums if parent else None, segments.chunks(), len(terms))
        models.policy_sums = _summed(parent.policy_sums if parent else None, policies, len(terms.words))
        self._fit(models, parent, segments, with_headings)
        return models

    @cached_property
    def _sample(self) -> SegmentSample:
        return self.corpus.site_sample(SAMPLE_ROWS)

    def _first_weighting(self, terms: Vocabulary) -> Weighting:
        is_damped = self.settings.damp_common_terms and len(terms) and self.corpus.segment_count
        return Weighting.damped(terms, self._sample) if is_damped else Weighting.of_the_paper()

    def _weighted_policies(self, models: FittedModels) -> Stream:
        """Stream the policies for LSI. It minimizes squared errors, so each one's length is the root of its weight."""
        words, sums = models.terms.words, models.policy_sums
        matrices = (
            sparse.diags(np.sqrt(weights), dtype=np.float32) @ sums.log_entropy(words.from_counts(counted))
            for counted, weights in self.corpus.word_counts()
        )
        return Stream.spooled(matrices, self.corpus.document_count, len(words), self.scratch / "policies")

    def _choose_terms(self, models: FittedModels, sites: int, parent: FittedModels | None) -> None:
        with Progress("Choosing terms"):
            batch = sum(self.corpus.map_uses(TermUsage.of), TermUsage())
            models.usage = parent.usage + batch if parent else batch
        keys, names = (parent.term_keys.keys, parent.terms.names) if parent else (np.zeros(0, np.int64), ())
        taken = set(names)

        def new_names(candidates: Ints) -> list[str]:
            # A term whose text was removed and then came back has another key.
            return ["" if name in taken else name for name in term_names(candidates, self.corpus.words)]

        entering = models.usage.entering(keys, sites, new_names)
        models.term_keys = TermKeys(np.concatenate((keys, entering)))
        models.terms = Vocabulary(names + term_names(entering, self.corpus.words))

    def _fit(self, models: FittedModels, parent: FittedModels | None, segments: Stream, with_headings: Stream) -> None:
        settings, word_sums, word_columns = self.settings, models.word_sums, models.terms.word_columns
        tfidf = segments.map(partial(models.weighted, "nmf"))
        streams = {
            "nmf": with_headings.map(partial(models.weighting.training_vectors, models.segment_sums)),
            "guided": tfidf,
            "lda": segments,
            "segment_lsi": segments.map(lambda counts: word_sums.log_entropy(counts[:, word_columns])),
            "lsi": self._weighted_policies(models),
        }
        memory = 0.5 ** (self.corpus.document_count / settings.half_life) if settings.half_life else 1
        with Progress("Fitting models", len(streams)) as progress:
            for name, stream in streams.items():
                if name == "guided" and not settings.guides:
                    models.guided = models.nmf
                    continue
                model = _grown(parent, name, models, settings) if parent else self._start(name, models, segments, tfidf)
                if stream.rows and stream.sample.nnz:
                    model = model.learn(stream, self.workers, memory=memory, seed=settings.seed)
                setattr(models, name, model)
                progress.advance()
        with Progress("Fitting subtopics"):
            models.subtopics = self._subtopics(models, parent, tfidf, memory)
        if parent:
            models.lda = replace(models.lda, counts=models.lda.counts * _catch_up(parent, models)[:, None])

    def _subtopics(self, models: FittedModels, parent: FittedModels | None, tfidf: Stream, memory: float) -> Subtopics:
        def whole_corpus() -> tuple[Stream, Ints]:
            sample = self.corpus.whole_sample(SAMPLE_ROWS)
            texts = models.weighted("nmf", models.terms.count(sample.bodies))
            rows = int(models.segment_sums.texts)
            return replace(Stream.of(texts), rows=rows), sample.sites

        earlier = parent.subtopics if parent else Subtopics.none(self.settings.topics)
        before = (parent or models).nmf
        return earlier.learn(before, models.nmf, tfidf, whole_corpus, memory=memory, seed=self.settings.seed)

    def _start(self, name: str, models: FittedModels, segments: Stream, tfidf: Stream) -> Nmf | Lda | Lsi:
        if name == "nmf":
            texts = models.training_vectors(self._sample)
            return consensus(trials(texts, self._sample.sites, self.settings.topics, self.settings.seed, self.workers))
        if name == "guided":
            return start_guided(models.nmf.topics, models.terms, self.settings)
        if name == "lda":
            return Lda.start(segments.sample, models.nmf.transform(tfidf.sample), models.nmf.topics)
        return Lsi.empty()


def _grown(parent: FittedModels, name: str, models: FittedModels, settings: TrainingSettings) -> Nmf | Lda | Lsi:
    """Return the parent's model with room for the new terms, whether or not there is text for it to learn."""
    model: Nmf | Lda | Lsi = getattr(parent, name)
    width = len(models.terms)
    if isinstance(model, Lsi):
        old, new = (side.policy_sums if name == "lsi" else side.word_sums for side in (parent, models))
        ratios = new.entropy[: len(old.entropy)].astype(float) / np.maximum(old.entropy, 1e-6)
        model = model.reweighted(ratios)
        return replace(
            model, directions=padded(model.directions, len(new.entropy)), energy=padded(model.energy, len(new.entropy))
        )
    if isinstance(model, Lda):
        return replace(model, counts=padded(model.counts, width))
    guides = guide_columns(settings.guides if name == "guided" else {}, models.terms)
    return Nmf(padded(model.topics, width), model.gram, padded(model.cross, width), guides)


def _catch_up(parent: FittedModels, models: FittedModels) -> Floats:
    """Return each term's uses over those learnt. LDA would take a term that entered late to be rarer than it is."""
    keys = models.term_keys.keys[len(parent.terms) :]
    now, before = models.usage.uses(keys), parent.usage.uses(keys)
    return np.concatenate((np.ones(len(parent.terms)), now / np.maximum(now - before, 1)), dtype=np.float32)


def _counted(matrices: Iterable[Matrix], progress: Progress) -> Iterator[Matrix]:
    for matrix in matrices:
        yield matrix
        progress.advance(matrix.shape[0])


def _summed(earlier: TermSums | None, counts: Iterable[Matrix], width: int) -> TermSums:
    return sum(map(TermSums.of, counts), (earlier or TermSums.empty()).grown(width))


def project_policies(models: FittedModels, documents: Sequence[int], chunks: Iterable[WordCounts]) -> PolicyVectors:
    """Project the documents, given their word counts. Directions move at every update, so all are done again."""
    vectors = np.zeros((len(documents), len(models.lsi.singular_values)), np.float16)
    largest, start = 0.0, 0
    for counted in chunks:
        projected = models.project(counted)
        largest = max(largest, float(projected[:, 0].max()))
        vectors[start : start + len(projected)] = unit(projected)
        start += len(projected)
    return PolicyVectors(np.array(documents, dtype=np.int64), vectors, largest)
