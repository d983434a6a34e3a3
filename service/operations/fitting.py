"""The steps of an update, from new text to a generation that is made current."""

import math
from collections.abc import Sequence
from dataclasses import asdict, replace

from threadpoolctl import threadpool_limits

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.categories import CategoryModel, label_admitted
from policytopics.analysis.hermes import corpus_scores, quantiles_of
from policytopics.analysis.history import cache_diffs
from policytopics.corpus import preparation
from policytopics.corpus.document import LEMMATIZER_VERSION, digest
from policytopics.corpus.runtime import Progress, Workers, batched, log
from policytopics.corpus.store import Store, admissions, eligible, generations
from policytopics.models.generations import (
    DamagedModelError,
    FittedModels,
    Generation,
    Trainer,
    TrainingSettings,
    keep_signs,
    project_policies,
    summarise,
)
from policytopics.models.summary import DEFAULT_TOPICS, MODELS, Summary
from policytopics.operations.models import prune
from policytopics.operations.offers import collect_offers
from policytopics.storage import Folder

QUANTILE_SAMPLE = 400


def bring_up_to_date(
    folder: Folder, store: Store, workers: Workers, topics: int | None, rebuild: bool
) -> Summary | None:
    """The summary of the new generation, or None if there was nothing to learn."""
    folder.remove_leftovers(store)
    preparation.remake_documents(store, workers)
    collect_offers(folder, store, workers)
    admissions.admit(store)
    preparation.lemmatize_admitted(store, workers)
    categories = folder.categories()
    label_admitted(store, categories, workers)
    cache_diffs(store, categories, workers)

    current = sorted({policy.document for policy in eligible.current_policies(store)})
    inputs = {
        "lemmatizer": str(LEMMATIZER_VERSION),
        "categories": categories.version,
        "policies": digest(repr(current).encode()).hex(),
    }
    before = generations.current_summary(store)
    # Other lemmas make other terms, and other categories make other guided topics.
    rebuild = rebuild or (
        before is not None and any(before["inputs"][key] != inputs[key] for key in ("lemmatizer", "categories"))
    )
    selection = admissions.current(store) if rebuild else admissions.since(store, generations.position(store))
    if not current or not (selection.documents or (before and before["inputs"] != inputs)):
        return None

    settings, parent = folder.settings, _parent(folder, store, rebuild)
    training = TrainingSettings(
        topics or (before["topic_count"] if before else DEFAULT_TOPICS),
        settings.seed,
        settings.half_life,
        categories.guides(),
    )
    # The workers use the cores. Threads in BLAS would fight them, and make sums depend on the machine.
    with threadpool_limits(1):
        trainer = Trainer(store, workers, training, folder.scratch)
        models = trainer.train(
            selection, admissions.site_count(store), None if rebuild or not parent else parent.models
        )
        workers.release()
        with Progress("Describing the generation"):
            if parent and rebuild:
                keep_signs(models, parent.models)
            models.policy_vectors = project_policies(store, models, current)
            summary = summarise(store, models, selection, training, parent, _next_ids(store), rebuilt=rebuild)
            summary = replace(summary, inputs=inputs)
            if parent and not rebuild and _much_the_same(parent.summary.policies, summary.policies):
                tables = parent.quantiles
            else:
                tables = quantiles(store, models, categories, current)
    generation = Generation(generations.next_id(store), summary, tables, models)
    generation.write(folder.generation_path(generation.id))
    generations.register(store, generation.id, selection.position, asdict(summary))
    prune(folder, store, settings.keep_generations)
    return summary


def _parent(folder: Folder, store: Store, rebuild: bool) -> Generation | None:
    try:
        parent = folder.generation(store)
        return parent and parent.load_all()
    except DamagedModelError:
        if not rebuild:
            raise
        log.warning("the last generation is damaged, so the new topics cannot keep its ids and names")
        return None


def _next_ids(store: Store) -> dict[str, int]:
    """No id is used twice, even after a rollback, so a name never lands on another topic."""
    listed = [entry.summary["topics"] for entry in generations.entries(store)]
    return {
        model: 1 + max((topic["id"] for topics in listed for topic in topics[model]), default=0) for model in MODELS
    }


def _much_the_same(before: int, after: int) -> bool:
    """A large corpus has its quantiles taken again each time that it has grown by 5%."""
    return before > QUANTILE_SAMPLE and int(math.log(before, 1.05)) == int(math.log(after, 1.05))


def quantiles(
    store: Store, models: FittedModels, categories: CategoryModel, policies: Sequence[int], size: int = QUANTILE_SAMPLE
) -> dict[str, list[float]]:
    """From a sample of the policies that stays much the same as the corpus grows."""
    sample = sorted(policies, key=lambda id_: id_ * 2654435761 % 2**32)[:size]
    scores = [
        row
        for ids in batched(sample, 100)
        for row in corpus_scores(models, AnnotatedDocuments.stored(store, categories, ids))
    ]
    return {name: quantiles_of([x for row in scores if (x := row[name]) is not None]) for name in scores[0]}
