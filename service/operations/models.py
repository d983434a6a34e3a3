"""`models`: lists the generations, rolls back, prunes, and tries several numbers of topics."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from policytopics.corpus.errors import InputError
from policytopics.corpus.store import GenerationRecord, Store, eligible, generations
from policytopics.models.summary import Fit, Summary
from policytopics.operations.update import check_topics
from policytopics.storage import Folder

if TYPE_CHECKING:
    from policytopics.models.generations import Comparison


@dataclass(frozen=True)
class GenerationInfo:
    """A generation of the models.

    :ivar id: Its number.
    :ivar created: When it was made.
    :ivar current: Whether it is the one in use.
    :ivar kind: `rebuild` for a fit from nothing, or `update` for one that builds on the generation before.
    :ivar topics, policies, segments, terms: How many it has, or has learnt from.
    :ivar new_segments: How many segments it added.
    :ivar coherence: Each model's mean NPMI of its topics' ten strongest terms.
    :ivar diversity: The share of those terms that are distinct.
    :ivar baseline: How well the models suited their text at the last rebuild.
    :ivar drift: How well the generation before suited this one's new text.
    :ivar moved: The largest `moved` of its NMF topics.
    :ivar rebuild_due: The reasons for a rebuild, if any.
    """

    id: int
    created: str
    current: bool
    kind: str
    topics: int
    policies: int
    segments: int
    terms: int
    new_segments: int
    coherence: dict[str, float]
    diversity: dict[str, float]
    baseline: Fit
    drift: Fit | None
    moved: float | None
    rebuild_due: list[str]


def list_generations(store: Store, *, pruned: bool = False) -> list[GenerationInfo]:
    current = generations.current_id(store)
    records = (record for record in generations.entries(store) if pruned or not record.pruned)
    return [_described(record, record.id == current) for record in records]


def _described(record: GenerationRecord, current: bool) -> GenerationInfo:
    summary = Summary.from_json(record.summary)
    return GenerationInfo(
        id=record.id,
        created=record.created,
        current=current,
        kind=summary.kind,
        topics=summary.topic_count,
        policies=summary.policies,
        segments=summary.segments,
        terms=summary.terms,
        new_segments=summary.new_segments,
        coherence=summary.coherence,
        diversity=summary.diversity,
        baseline=summary.baseline,
        drift=summary.drift,
        moved=max((topic.moved for topic in summary.topics["nmf"] if topic.moved is not None), default=None),
        rebuild_due=summary.rebuild_due,
    )


def rollback(folder: Folder, store: Store, target: int | None) -> int:
    from policytopics.corpus.stages import DocumentWordCounts
    from policytopics.operations.stages import text_stages

    current, kept = folder.require_models(store), generations.kept_ids(store)
    if target is None:
        target = generations.summary(store, current)["parent"]
        if target not in kept:
            raise InputError(f"generation {current} has no earlier one that is kept; `policytopics models` lists them")
    if target is None or target not in kept:
        raise InputError(f"there is no generation {target}; those kept are {', '.join(map(str, kept))}")
    generation = folder.stored_generation(store, target).load_all()
    if (code := generation.summary.inputs.get("language", "en")) != eligible.language(store):
        raise InputError(f'generation {target} learnt another language; set `language = "{code}"` and update first')
    # Neighbours and families read the stored word counts, which must be of the lemmas that these models know.
    language = folder.language_of(store, generation.summary.inputs)
    if not DocumentWordCounts(language).has_run(store):
        with folder.workers() as workers:
            for stage in text_stages(language, folder.categories(), folder.practice_finder()):
                stage.run(store, workers)
    generations.make_current(store, target)
    return target


def prune(folder: Folder, store: Store, keep: int) -> list[int]:
    """Keep the current generation and the newest others, `keep` in all."""
    if keep < 1:
        raise InputError(f"--keep must be at least 1, not {keep}")
    current = generations.current_id(store)
    pruned = sorted(generations.kept_ids(store), key=lambda id_: (id_ != current, -id_))[keep:]
    for id_ in pruned:
        generations.mark_pruned(store, id_)
    folder.remove_leftovers(store)
    return sorted(pruned)


def compare_topics(folder: Folder, store: Store, counts: Sequence[int]) -> "list[Comparison]":
    from threadpoolctl import threadpool_limits

    from policytopics.corpus.streams import segment_sample
    from policytopics.models.algorithms import SAMPLE_ROWS
    from policytopics.models.generations import compare_topic_counts

    if not counts:
        raise InputError("give some numbers of topics to compare, such as 12, 24 and 48")
    for count in counts:
        check_topics(count)
    models = folder.required_generation(store).models
    sample = segment_sample(store, folder.generation_language(store), SAMPLE_ROWS)
    with folder.workers() as workers, threadpool_limits(1):
        return compare_topic_counts(models, sample, list(dict.fromkeys(counts)), folder.settings.seed, workers)
