"""The steps of an update, from new text to a generation that is made current."""

import math
from collections import defaultdict
from dataclasses import asdict, replace
from itertools import chain, product

from threadpoolctl import threadpool_limits

from policytopics.analysis.hermes import QUANTILE_SAMPLE, corpus_quantiles
from policytopics.analysis.themes import SHARE_MODELS, balanced, named_topics, policy_weights
from policytopics.analysis.trends import family_numbers, store_families
from policytopics.corpus.document import digest
from policytopics.corpus.runtime import Progress, Workers, log
from policytopics.corpus.stages import Reextraction
from policytopics.corpus.store import Store, admissions, documents, eligible, generations, lemmas, wiping
from policytopics.corpus.streams import StoredCorpus, sample_terms, word_counts
from policytopics.models.generations import (
    STABILITY_SITES,
    DamagedModelError,
    FittedModels,
    Generation,
    Lineage,
    Trainer,
    TrainingSettings,
    describe_topics,
    keep_signs,
    project_policies,
    summarise,
    topic_stability,
)
from policytopics.models.summary import DEFAULT_TOPICS, MODELS, Summary
from policytopics.operations.emerging import announcements, coming_themes
from policytopics.operations.models import prune
from policytopics.operations.stages import model_stages, text_stages
from policytopics.operations.topics import current_summary
from policytopics.storage import Folder

# Other lemmas and word lists make other terms, and other categories make other guided topics.
_INPUTS_THAT_REBUILD = ("lemmatizer", "stop_words", "phrases", "categories")
_QUALITY_SAMPLE = 6000
_STABILITY_SAMPLE, _STABILITY_POLICIES = 15_000, 1500
# A large corpus is measured anew once it has grown by this factor, or a topic's moves add up to this distance.
_GROWTH, _MOVED = 1.25, 0.01


def bring_up_to_date(
    folder: Folder, store: Store, workers: Workers, topics: int | None, rebuild: bool
) -> Summary | None:
    """The summary of the new generation, or None if there was nothing to learn."""
    folder.remove_leftovers(store)
    Reextraction(folder.settings.language).run(store, workers)
    admissions.admit(store)
    for stage in text_stages(folder.language(store), folder.categories(), folder.practice_finder()):
        stage.run(store, workers)
    store_families(store, folder.language(store))
    summary = _learn(folder, store, workers, topics, rebuild)
    is_afresh = summary.kind == "rebuild" if summary else rebuild
    if is_afresh and generations.hold_removed_text(store):
        # No rollback may bring the removed text back. Without a summary, no policy was left to learn.
        with store.transaction():
            generations.forget_all_but(store, generations.current_id(store) if summary else None)
            wiping.ask(store)
    if generation := folder.generation(store):
        generation.load_all()
        for stage in model_stages(folder.generation_language(store), generation):
            stage.run(store, workers)
    return summary


def _learn(folder: Folder, store: Store, workers: Workers, topics: int | None, rebuild: bool) -> Summary | None:
    policies = sorted(eligible.sites_by_document(store))
    inputs, before = _inputs(folder, store, policies), current_summary(store)
    if before:
        rebuild = rebuild or any(before.inputs.get(key) != inputs.get(key) for key in _INPUTS_THAT_REBUILD)
    learnt_up_to = 0 if rebuild else generations.position(store)
    selection = admissions.current(store) if rebuild else admissions.since(store, learnt_up_to)
    inputs_changed = before is not None and before.inputs != inputs
    if not policies or not (selection.documents or inputs_changed):
        return None
    language = folder.language(store)
    training = TrainingSettings(
        topics=topics or (before.topic_count if before else DEFAULT_TOPICS),
        seed=folder.settings.seed,
        half_life=folder.settings.half_life,
        guides=folder.categories().guides() if language.is_english else {},
        damp_common_terms=folder.settings.damp_common_terms,
    )
    lemmas.register(store, language.joined_phrases.values())
    families = family_numbers(store, language, selection.documents)
    weights = policy_weights(store, selection, families, learnt_up_to)
    selection = balanced(store, selection, families, learnt_up_to)
    is_first = rebuild or before is None
    rebuilt_at = selection.position if is_first else generations.position(store, generations.since_rebuild(store)[-1])
    site_numbers = admissions.site_numbers(store, rebuilt_at)
    # The workers use the cores. Threads in BLAS would fight them, and make sums depend on the machine.
    with threadpool_limits(1):
        corpus = StoredCorpus(store, workers, language, selection, weights, site_numbers)
        generation = _fit(folder, corpus, training, policies, rebuild)
    with Progress("Looking for new themes"):
        themes = coming_themes(store, language)
    is_forgetting = rebuild and generations.hold_removed_text(store)
    announced = before.announced if before and not is_forgetting else []
    announced = announced + announcements(chain(*themes.values()), announced)
    summary = replace(generation.summary, inputs=inputs, announced=announced)
    generation = replace(generation, summary=summary, themes={key: list(map(vars, own)) for key, own in themes.items()})
    generations.begin(store, generation.id)
    generation.write(folder.generation_path(generation.id))
    generations.register(store, generation.id, selection.position, asdict(generation.summary))
    prune(folder, store, folder.settings.keep_generations)
    return generation.summary


def _inputs(folder: Folder, store: Store, policies: list[int]) -> dict[str, str]:
    language = folder.language(store)
    inputs = {
        "lemmatizer": language.topic_version,
        "categories": folder.categories().version,
        "policies": digest(repr(policies).encode()).hex(),
        "language": "" if language.is_english else language.code,
        "pipeline": folder.settings.pipeline,
        "stop_words": "\n".join(language.own_stop_words),
        "phrases": "\n".join(language.own_phrases),
    }
    # What is not set is left out, as in a generation from before there was such a setting.
    return {name: value for name, value in inputs.items() if value}


def _fit(
    folder: Folder, corpus: StoredCorpus, training: TrainingSettings, policies: list[int], rebuild: bool
) -> Generation:
    """Train the models and describe them. `policies` are the sites' current ones."""
    store, language, id_ = corpus.store, corpus.language, folder.next_generation(corpus.store)
    parent = _parent(folder, store, rebuild)
    trainer = Trainer(corpus, corpus.workers, training, folder.scratch)
    models = trainer.train(admissions.site_count(store), None if rebuild or not parent else parent.models)
    with Progress("Describing the generation"):
        if parent and rebuild:
            keep_signs(models, parent.models)
        models.policy_vectors = project_policies(models, policies, word_counts(store, policies))
        sample = models.terms.count(sample_terms(store, language, _QUALITY_SAMPLE))
        topics, meanings = describe_topics(models, sample, _lineage(store, parent, rebuild))
        summary = summarise(models, corpus, sample, topics, parent, rebuilt=rebuild)
        if parent and _can_reuse_corpus_stats(store, parent.measured_in, summary):
            quantiles, measured_in = parent.quantiles, parent.measured_in
        else:
            quantiles, measured_in = corpus_quantiles(store, models, folder.categories(), language, policies), id_
    with Progress("Measuring the topics' stability"):
        summary = _with_stability(corpus, models, summary, parent, policies, training.seed)
    with Progress("Naming the topics"):
        keep = parent.summary.topics if parent and measured_in != id_ else {}
        named = named_topics(store, language, models, summary.topics, list(training.guides), keep)
    return Generation(id_, replace(summary, topics=named), quantiles, models, measured_in, meanings)


def _with_stability(
    corpus: StoredCorpus,
    models: FittedModels,
    summary: Summary,
    parent: Generation | None,
    policies: list[int],
    seed: int,
) -> Summary:
    """Add each topic's stability. The parent's stands until a topic is new or the corpus has grown much."""
    if len(policies) < STABILITY_SITES:
        return summary
    earlier = parent.summary if parent and summary.kind == "update" else summary
    known = {(model, topic.id): topic.stability for model in MODELS for topic in earlier.topics[model]}
    values = {model: [known.get((model, topic.id)) for topic in summary.topics[model]] for model in MODELS}
    segments = earlier.segments_at_stability
    if summary.segments > _GROWTH * segments or None in chain(*values.values()):
        sampled = lemmas.counts(corpus.store, documents.sample(corpus.store, policies, _STABILITY_POLICIES))
        found = topic_stability(models, corpus.whole_sample(_STABILITY_SAMPLE), sampled, seed, corpus.workers)
        values, segments = {model: found[model].round(3).tolist() for model in MODELS}, summary.segments
    topics = {
        model: [replace(topic, stability=value) for topic, value in zip(summary.topics[model], own, strict=True)]
        for model, own in values.items()
    }
    return replace(summary, topics=summary.topics | topics, segments_at_stability=segments)


def _parent(folder: Folder, store: Store, rebuild: bool) -> Generation | None:
    try:
        parent = folder.generation(store)
        return parent and parent.load_all()
    except DamagedModelError as error:
        if not rebuild:
            raise
        log.warning("%s, so the new topics get their ids and names by the old ones' strongest terms", error.damage)
        return None


def _lineage(store: Store, parent: Generation | None, rebuild: bool) -> Lineage:
    history = [Summary.from_json(entry.summary) for entry in generations.entries(store)]
    names = {model: generations.topic_names(store, model) for model in MODELS}
    # The text that is now forgotten may be what ended a topic.
    is_forgetting = rebuild and generations.hold_removed_text(store)
    return Lineage.of(parent, current_summary(store), history, names, revive_named=is_forgetting)


def _can_reuse_corpus_stats(store: Store, measured_in: int, latest: Summary) -> bool:
    """Whether what was measured of the whole corpus may stand, so that a small update costs only what is new."""
    line = {id_ for id_ in generations.since_rebuild(store) if id_ >= measured_in}
    if latest.kind == "rebuild" or measured_in not in line:
        return False
    measured, *later = (Summary.from_json(entry.summary) for entry in generations.entries(store) if entry.id in line)
    if measured.policies <= QUANTILE_SAMPLE or latest.policies > _GROWTH * measured.policies:
        return False
    distances: defaultdict[tuple[str, int], float] = defaultdict(float)
    for summary, model in product((*later, latest), SHARE_MODELS):
        for topic in summary.topics[model]:
            distances[model, topic.id] += math.inf if topic.moved is None else topic.moved
    return max(distances.values()) <= _MOVED
