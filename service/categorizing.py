"""`categories` and `align`."""

from pathlib import Path
from typing import TYPE_CHECKING

from policytopics import catalogue
from policytopics.analysis import alignment, labelling
from policytopics.analysis.alignment import Alignment
from policytopics.corpus import preparation
from policytopics.corpus.errors import InputError
from policytopics.corpus.files.labelled import read_labelled
from policytopics.corpus.store.connection import Store
from policytopics.folder import Folder, replacing
from policytopics.models import storage

if TYPE_CHECKING:
    from policytopics.analysis.evaluation import Evaluation


def evaluate(path: Path) -> "Evaluation":
    from policytopics.analysis.category_training import Examples
    from policytopics.analysis.evaluation import cross_validate

    return cross_validate(Examples.of(read_labelled(path)))


def train(folder: Folder, path: Path) -> "Evaluation":
    from policytopics.analysis.category_training import Examples, fit
    from policytopics.analysis.evaluation import cross_validate

    examples = Examples.of(read_labelled(path))
    with folder.writing() as store, folder.workers() as workers:
        evaluation = cross_validate(examples)
        folder.own_categories.parent.mkdir(exist_ok=True)
        with replacing(folder.own_categories) as temporary:
            storage.save(temporary, fit(examples, (evaluation.micro_f1, evaluation.macro_f1)))
        preparation.lemmatize_admitted(store, workers)
        labelling.label_admitted(store, folder.categories(), workers)
    return evaluation


def category_named(folder: Folder, name: str) -> str:
    """The category that a user means by its name, or by a part of it that no other has."""
    names = folder.categories().categories
    found = [known for known in names if name.lower() == known.lower()] or [
        k for k in names if name.lower() in k.lower()
    ]
    if len(found) != 1:
        raise InputError(f"{name!r} names no one category; they are: {'; '.join(found or names)}")
    return found[0]


def align(folder: Folder, store: Store, model: str, top: int) -> Alignment:
    topics, parts = catalogue.topics(folder, store, model), folder.required_generation(store).parts
    frequency = (parts.policy_sums if model == "lsi" else parts.segment_sums).having
    components = parts.model(model).components[: len(topics)]
    return alignment.align(model, topics, components, parts.terms_of(model), frequency, folder.categories(), top)
