"""Makes the reader from the labels, measures it, and writes both into analysis/statements/data.

A pretrained transformer learns the labels, and labels many more passages. The student, which ships, learns from both.
"""

import json
import random
from collections import defaultdict
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
import torch

from policytopics.analysis.statements import closest, reader
from policytopics.analysis.statements.passages import ReaderPassages
from policytopics.analysis.statements.vocabulary import ReaderVocabulary
from policytopics.corpus.arrays import Floats, Ints
from policytopics.models.generations import save_arrays
from training.reader import evaluation, examples, networks, policies
from training.reader.companies import DATA, write_companies
from training.reader.distillation import drawn_passages, reworded
from training.reader.examples import Example
from training.reader.export import write_network
from training.reader.fitting import fit, labelled_by
from training.reader.practice_words import practice_words
from training.reader.public_examples import public_examples
from training.reader.screening import screen_for
from training.reader.variation import Variation
from training.reader.vocabulary import choose_vocabulary

_TEACHER_EPOCHS, _FIRST_EPOCHS, _STUDENT_EPOCHS = 2, 4, 7
_LAST_EPOCHS, _LAST_PACE = 4, 0.4
_DROPOUT = 0.05
_POOL_CHUNKS = 40


@dataclass(frozen=True)
class Material:
    """The `pool` with its `sites`, the words with their `vectors`, and the four kinds of labelled examples."""

    pool: ReaderPassages
    sites: Ints
    vocabulary: ReaderVocabulary
    vectors: torch.Tensor
    real: list[Example]
    written: list[Example]
    public: list[Example]
    one_practice: list[Example]

    @classmethod
    def read(cls) -> Self:
        pool, sites = policies.pool()
        written = examples.written_passages([row["text"] for row in examples.written_rows()])
        vocabulary = choose_vocabulary(pool, sites, written, networks.pretrained_words())
        return cls(
            pool,
            sites,
            vocabulary,
            networks.word_vectors(vocabulary),
            examples.real_examples(pool, vocabulary),
            examples.written_examples(vocabulary),
            public_examples(vocabulary),
            list(examples.one_practice_examples(vocabulary)),
        )


def main() -> None:
    random.seed(0)
    torch.manual_seed(0)
    write_companies()
    material = Material.read()
    teacher, student = networks.Teacher(material.vocabulary), networks.Student(material.vectors, _DROPOUT)
    fit_to_labels(student, material, _FIRST_EPOCHS)
    fit_to_labels(teacher, material, _TEACHER_EPOCHS)
    taught = teachers_examples(teacher, student, material)
    distil(student, material, taught, _STUDENT_EPOCHS)
    # The teacher hedges on rare statements, so the labels have most of the weight in the last epochs.
    distil(student, material, taught, _LAST_EPOCHS, taught_share=0.2, pace=_LAST_PACE)
    write_reader(student, material)
    write_accuracy()


def fit_to_labels(network: networks.Teacher | networks.Student, material: Material, epochs: int) -> None:
    """Fit to all that is labelled in full and, in each epoch, to a part of the rest."""
    full, public, narrow = material.real + material.written, material.public, material.one_practice
    varied = Variation(full, material.vocabulary)

    def draw_epoch() -> list[Example]:
        return [*map(varied, full), *random.sample(public, len(public) // 2), *random.sample(narrow, len(narrow) // 8)]

    fit(network, draw_epoch, epochs)


def teachers_examples(teacher: networks.Teacher, student: networks.Student, material: Material) -> list[Example]:
    drawn = drawn_passages(material.pool, _pool_scores(student, material), material.vocabulary)
    others = reworded(3 * material.written, material.vectors, material.vocabulary)
    taught = labelled_by(teacher, [*drawn, *others, *material.one_practice])
    print(f"The teacher has labelled {len(taught):,} passages", flush=True)
    return taught


def distil(
    student: networks.Student,
    material: Material,
    taught: list[Example],
    epochs: int,
    taught_share: float = 1,
    pace: float = 1,
) -> None:
    """Fit to the labels and, in each epoch, to a share of what the teacher has labelled."""
    varied = Variation(material.real + material.written, material.vocabulary)
    full = material.real + 2 * material.written
    count = int(taught_share * len(taught))
    fit(student, lambda: [*map(varied, full), *4 * material.public, *random.sample(taught, count)], epochs, pace)


def _pool_scores(student: networks.Student, material: Material) -> Floats:
    """Return the student's scores for each passage of the pool. ONNX Runtime is several times as fast as PyTorch."""
    with TemporaryDirectory() as folder, ThreadPoolExecutor(2) as threads:
        write_network(student, Path(folder))
        draft = reader.Reader(Path(folder))
        # The vocabulary is otherwise read from the screen, which is made from these scores.
        vars(draft)["vocabulary"] = material.vocabulary
        chunks = map(material.pool.take, np.array_split(np.arange(len(material.pool)), _POOL_CHUNKS))
        return np.vstack(list(threads.map(lambda chunk: draft.read(chunk, [reader.OF_PASSAGES])[0], chunks)))


def write_reader(student: networks.Student, material: Material) -> None:
    pool, scores = material.pool, _pool_scores(student, material)
    screen = screen_for(pool, material.sites, scores, material.written, material.vectors, material.vocabulary)
    write_network(student, DATA)
    save_arrays(DATA / reader.SCREEN, screen, small=True)
    _write_json(closest.PRACTICE_WORDS, practice_words(pool.units))


def write_accuracy() -> None:
    accuracy = defaultdict(list)
    for (practice, data_set, stance), counts in evaluation.policy_counts(evaluation.test_truths()).items():
        accuracy[practice].append([data_set, stance, *counts])
    _write_json("accuracy.json", accuracy)


def _write_json(name: str, by_practice: Mapping[str, object]) -> None:
    lines = (f"{json.dumps(practice)}: {json.dumps(own)}" for practice, own in sorted(by_practice.items()))
    (DATA / name).write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
