"""A generation: an immutable set of fitted models in one folder."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast

import numpy as np

from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.errors import PolicyTopicsError
from policytopics.corpus.lemmas import SegmentSample, WordCounts
from policytopics.models.algorithms import Lda, Lsi, Nmf, Subtopics, TopicModel
from policytopics.models.generations.identity import Meaning
from policytopics.models.generations.storage import REINSTALL, DamagedModelError, durable, load_arrays, save_arrays
from policytopics.models.summary import SUBTOPICS, Summary
from policytopics.models.terms import Matrix, TermSums, TermUsage, Vocabulary, Weighting

FORMAT = 3
# Damping leaves more of a segment's length to its rare terms, which no topic explains, and so halves its weights.
_LEADING_WEIGHT, _DAMPED_LEADING_WEIGHT = 0.2, 0.08


@dataclass(frozen=True)
class TermKeys:
    """The key in `TermUsage` of each term."""

    keys: Ints


@dataclass(frozen=True)
class PolicyVectors:
    """The current policies in the reduced space, at unit length, and the largest projection on the signature."""

    documents: Ints
    vectors: Floats
    largest_projection: float

    @cached_property
    def wide_vectors(self) -> Floats:
        """The vectors in single precision, to which every product would otherwise convert them."""
        return self.vectors.astype(np.float32)


class FittedModels:
    """The arrays of a generation, each in a file of its name, and read when first used."""

    terms: Vocabulary
    term_keys: TermKeys
    usage: TermUsage
    segment_sums: TermSums
    policy_sums: TermSums
    weighting: Weighting
    nmf: Nmf
    subtopics: Subtopics
    guided: Nmf
    lda: Lda
    # On whole policies and on segments, both over the terms that are single words.
    lsi: Lsi
    segment_lsi: Lsi
    policy_vectors: PolicyVectors

    def __init__(self, folder: Path | None = None, remedy: str = REINSTALL) -> None:
        self.folder, self.remedy = folder, remedy

    def __getattr__(self, name: str) -> Any:
        if name not in MODEL_FILES or self.folder is None:
            raise AttributeError(name)
        setattr(self, name, load_arrays(self.folder / f"{name}.npz", MODEL_FILES[name], self.remedy))
        return getattr(self, name)

    def subset(self, *names: str) -> "FittedModels":
        """Return some of the arrays, in memory, for a worker that has no access to the folder."""
        chosen = FittedModels()
        for name in names:
            setattr(chosen, name, getattr(self, name))
        return chosen

    def model(self, name: str) -> TopicModel:
        return cast(TopicModel, getattr(self, name))

    def components(self, model: str, count: int) -> Floats:
        """Return the first `count` topics of a model, or all `SUBTOPICS`, as rows over `terms_of(model)`."""
        if model == SUBTOPICS:
            return self.subtopics.components(len(self.terms))
        return self.model(model).components[:count]

    def terms_of(self, model: str) -> Vocabulary:
        return self.terms.words if model == "lsi" else self.terms

    def sums_of(self, model: str) -> TermSums:
        return self.policy_sums if model == "lsi" else self.segment_sums

    @property
    def word_sums(self) -> TermSums:
        return self.segment_sums.select(self.terms.word_columns)

    def project(self, counted: WordCounts) -> Floats:
        """Project whole documents into LSI's reduced space, without scaling them to unit length."""
        counts = self.terms.words.from_counts(counted)
        return self.lsi.transform(self.policy_sums.unscaled_log_entropy(counts))

    def topic_weights(self, model: str, counts: Matrix) -> Floats:
        """Turn counts over `terms_of(model)` into a row of weights for each text, with a column for each topic."""
        return self.model(model).transform(self.weighted(model, counts))

    def weighted(self, model: str, counts: Matrix) -> Matrix:
        """Weight counts over `terms_of(model)` as that model was taught."""
        if model == "lda":
            return counts
        if model == "lsi":
            return self.policy_sums.log_entropy(counts)
        return self.weighting.vectors(self.segment_sums, counts)

    def leading_weight(self, model: str) -> float:
        """Return the least weight with which the heaviest topic, or its heaviest subtopic, leads a segment."""
        return _DAMPED_LEADING_WEIGHT if self.weighting.is_damped and model != "lda" else _LEADING_WEIGHT

    def training_vectors(self, sample: SegmentSample) -> Matrix:
        """Return segments as NMF learns them, with what their headings add."""
        counted = self.weighting.count(self.terms, sample.bodies, sample.headings)
        return self.weighting.training_vectors(self.segment_sums, counted)


MODEL_FILES: Mapping[str, Any] = dict(FittedModels.__annotations__)


@dataclass(frozen=True)
class Generation:
    """Fitted models with their description. `quantiles` has the corpus's 0th to 100th percentile on each score.

    `measured_in` is the generation in which the whole corpus was last measured: this one or, where the models have
    hardly changed since, an ancestor. The quantiles date from it, and so may a document's stored topic shares.
    `meanings` has, for each model, what each of its topics' ids stands for. `themes` are those that its update
    found, under a checksum of what they were found in.
    """

    id: int
    summary: Summary
    quantiles: dict[str, list[float]]
    models: FittedModels
    measured_in: int
    meanings: Mapping[str, Mapping[int, Meaning]]
    themes: Mapping[str, list[dict[str, Any]]] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        for name in MODEL_FILES:
            save_arrays(folder / f"{name}.npz", getattr(self.models, name))
        self.write_description(folder)
        for directory in (folder, folder.parent) if os.name == "posix" else ():
            descriptor = os.open(directory, os.O_RDONLY)
            os.fsync(descriptor)
            os.close(descriptor)

    def write_description(self, folder: Path) -> None:
        described = {
            "format": FORMAT,
            "id": self.id,
            "summary": asdict(self.summary),
            "quantiles": self.quantiles,
            "measured_in": self.measured_in,
            "meanings": self.meanings,
            "themes": self.themes,
        }
        with durable(folder / "generation.json") as file:
            file.write(json.dumps(described, default=vars).encode())

    @classmethod
    def read(cls, folder: Path, remedy: str = REINSTALL) -> Self:
        """Read the description. `remedy` is what the user is told if it, or later an array, proves damaged."""
        path = folder / "generation.json"
        try:
            data = json.loads(path.read_bytes())
            if data["format"] > FORMAT:
                raise PolicyTopicsError(
                    f"{folder} has generation format {data['format']}, from a newer release; this one reads up to "
                    f"{FORMAT}. Upgrade policytopics"
                )
            summary, measured_in = Summary.from_json(data["summary"]), data.get("measured_in", data["id"])
            models = FittedModels(folder, remedy)
            if data["format"] == 1:
                models.subtopics = Subtopics.none(summary.topic_count)
            if data["format"] <= 2:
                models.weighting = Weighting()
            meanings = {
                model: {int(id_): Meaning(**meaning) for id_, meaning in by_id.items()}
                for model, by_id in data.get("meanings", {}).items()
            }
            return cls(data["id"], summary, data["quantiles"], models, measured_in, meanings, data.get("themes", {}))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DamagedModelError(path, error, remedy) from None

    def load_all(self) -> Self:
        for name in MODEL_FILES:
            getattr(self.models, name)
        if not self._fits_together():
            cause = "its files are of different generations"
            raise DamagedModelError(self.models.folder or Path(), cause, self.models.remedy)
        return self

    def _fits_together(self) -> bool:
        models = self.models
        widths = {len(models.terms), len(models.term_keys.keys), len(models.segment_sums.having), self.summary.terms}
        widths |= {models.model(name).components.shape[1] for name in ("nmf", "guided", "lda")}
        word_widths = {len(models.terms.words), len(models.policy_sums.having)}
        word_widths |= {models.model(name).components.shape[1] for name in ("lsi", "segment_lsi")}
        return len(widths) == len(word_widths) == 1 and len(models.nmf.components) == self.summary.topic_count
