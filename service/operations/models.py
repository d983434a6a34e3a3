"""`models`: lists the generations, rolls back and prunes."""

from dataclasses import dataclass

from policytopics.corpus.errors import InputError
from policytopics.corpus.store import Store, generations
from policytopics.models.summary import Fit, Summary
from policytopics.storage import Folder


@dataclass(frozen=True)
class GenerationInfo:
    """`drift` is how the parent fitted this generation's new text, and `moved` the furthest that an NMF topic went."""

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
    current, found = generations.current_id(store), []
    for entry in generations.entries(store):
        if pruned or not entry.pruned:
            s = Summary.from_json(entry.summary)
            moved = max((topic.moved for topic in s.topics["nmf"] if topic.moved is not None), default=None)
            found.append(
                GenerationInfo(
                    entry.id, entry.created, entry.id == current, s.kind, s.topic_count, s.policies, s.segments,
                    s.terms, s.new_segments, s.coherence, s.diversity, s.baseline, s.drift, moved, s.rebuild_due,
                )
            )  # fmt: skip
    return found


def rollback(folder: Folder, store: Store, target: int | None) -> int:
    from policytopics.models.generations import Generation

    folder.require_models(store)
    kept, current = generations.kept_ids(store), generations.current_id(store) or 0
    if target is None:
        target = (generations.current_summary(store) or {})["parent"]
        if target not in kept:
            raise InputError(f"generation {current} has no earlier one that is kept; `policytopics models` lists them")
    if target is None or target not in kept:
        raise InputError(f"there is no generation {target}; those kept are {', '.join(map(str, kept))}")
    Generation.read(folder.generation_path(target)).load_all()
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
