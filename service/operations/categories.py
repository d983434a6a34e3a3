"""`categories` and `align`."""

from pathlib import Path
from typing import TYPE_CHECKING

from policytopics.analysis.categories import Alignment, align_topics, label_admitted, labels_stage
from policytopics.corpus import preparation
from policytopics.corpus.errors import InputError
from policytopics.corpus.sources import read_labelled
from policytopics.corpus.store import Store
from policytopics.models.generations import save_arrays
from policytopics.operations.topics import list_topics
from policytopics.storage import Folder, replacing

if TYPE_CHECKING:
    from policytopics.analysis.categories import Evaluation


def evaluate(path: Path) -> "Evaluation":
    from policytopics.analysis.categories import Examples, cross_validate

    return cross_validate(Examples.of(read_labelled(path)))


def train(folder: Folder, path: Path) -> "Evaluation":
    from policytopics.analysis.categories import Examples, cross_validate, fit_categories

    examples = Examples.of(read_labelled(path))
    with folder.writing() as store, folder.workers() as workers:
        evaluation = cross_validate(examples)
        folder.own_categories.parent.mkdir(exist_ok=True)
        with replacing(folder.own_categories) as temporary:
            save_arrays(temporary, fit_categories(examples, (evaluation.micro_f1, evaluation.macro_f1)))
        preparation.lemmatize_admitted(store, workers)
        label_admitted(store, folder.categories(), workers)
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
    topics, models = list_topics(folder, store, model), folder.required_generation(store).models
    frequency = (models.policy_sums if model == "lsi" else models.segment_sums).having
    components = models.model(model).components[: len(topics)]
    return align_topics(model, topics, components, models.terms_of(model), frequency, folder.categories(), top)


def require_labels(folder: Folder, store: Store) -> None:
    if not labels_stage(folder.categories()).is_current(store):
        raise InputError("the policies have not been labelled yet: run `policytopics update`")
