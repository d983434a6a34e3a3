"""`categories` and `align`."""

from pathlib import Path

import numpy as np

from policytopics.analysis.categories import (
    Alignment,
    Evaluation,
    Examples,
    Labels,
    align_topics,
    cross_validate,
    fit_categories,
)
from policytopics.corpus.errors import InputError
from policytopics.corpus.sources import read_labelled
from policytopics.corpus.store import Store, eligible
from policytopics.models.generations import save_arrays
from policytopics.models.summary import SUBTOPICS
from policytopics.operations.languages import language_name, require_english
from policytopics.operations.readiness import require_ready
from policytopics.operations.stages import text_stages
from policytopics.operations.topics import subtopics_by_row, topics_by_row
from policytopics.storage import Folder, replacing


def evaluate(path: Path) -> Evaluation:
    return cross_validate(Examples.of(read_labelled(path)))


def train(folder: Folder, path: Path) -> Evaluation:
    examples = Examples.of(read_labelled(path))
    with folder.writing(may_create=True) as store, folder.workers() as workers:
        if not eligible.is_english(store):
            raise InputError(
                f"the category model reads English, and this workspace's language is {language_name(store)}"
            )
        evaluation = cross_validate(examples)
        folder.own_categories.parent.mkdir(exist_ok=True)
        with replacing(folder.own_categories) as temporary:
            save_arrays(temporary, fit_categories(examples, (evaluation.micro_f1, evaluation.macro_f1)))
        for stage in text_stages(folder.generation_language(store), folder.categories(), folder.practice_finder()):
            stage.run(store, workers)
    return evaluation


def category_named(folder: Folder, name: str) -> str:
    """Return the category that a user means by its name, or by a part of it that no other has."""
    names = folder.categories().categories
    exact = [known for known in names if name.lower() == known.lower()]
    found = exact or [known for known in names if name.lower() in known.lower()]
    if len(found) != 1:
        raise InputError(f"{name!r} names no one category; they are: {'; '.join(found or names)}")
    return found[0]


def require_labels(folder: Folder, store: Store) -> None:
    require_ready(folder, store, Labels(folder.categories()), "categories")


def align(folder: Folder, store: Store, model: str, top: int, *, subtopics: bool = False) -> Alignment:
    require_english(store, "the categories")
    topics, models = topics_by_row(folder, store, model), folder.required_generation(store).models
    components = models.components(model, len(topics))
    if subtopics:
        if model != "nmf":
            raise InputError(f"only nmf has subtopics, not {model}")
        finer = subtopics_by_row(folder, store)
        topics += [topic for topic in finer if topic.weight]
        components = np.vstack([components, models.components(SUBTOPICS, len(finer))[[t.weight > 0 for t in finer]]])
    frequency = models.sums_of(model).having
    return align_topics(model, topics, components, models.terms_of(model), frequency, folder.categories(), top)
