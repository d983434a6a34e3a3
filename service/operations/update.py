"""`update`: prepares what is new, and fits the next generation if there is anything to learn."""

import json
import zlib
from dataclasses import dataclass, field, replace
from pathlib import Path

import policytopics
from policytopics.corpus.errors import InputError, TooLittleTextError
from policytopics.corpus.store import Store, eligible, generations, observations
from policytopics.models.summary import MAX_TOPICS, Summary
from policytopics.storage import ADD_POLICIES, Folder


@dataclass(frozen=True)
class UpdateResult:
    """`changed` says that a generation was made. `not_english` and `not_policies` count the documents kept out."""

    generation: int | None
    changed: bool
    not_english: int
    not_policies: int
    rebuilt: bool = False
    new_policies: int = 0
    new_segments: int = 0
    new_terms: int = 0
    new_topics: list[int] = field(default_factory=list)
    rebuild_due: list[str] = field(default_factory=list)


def check_topics(topics: int | None) -> None:
    if topics is not None and not 2 <= topics <= MAX_TOPICS:
        raise InputError(f"the number of topics must be from 2 to {MAX_TOPICS}, not {topics}")


def update(folder: Folder, topics: int | None, rebuild: bool, scheduler: str | None) -> UpdateResult:
    check_topics(topics)
    with folder.writing() as store:
        summary = generations.current_summary(store)
        rebuild = rebuild or (summary is not None and topics not in (None, summary["topic_count"]))
        made = None
        # Only spaCy can tell whether a named pipeline has changed.
        must_look = rebuild or scheduler or folder.offers() or folder.settings.pipeline
        if must_look or store.state("updated") != _inputs(folder, store):
            from policytopics.operations import fitting

            try:
                with folder.workers(scheduler) as workers:
                    made = fitting.bring_up_to_date(folder, store, workers, topics, rebuild)
            finally:
                folder.remove_leftovers(store)
            _require_generation(store)
            store.set_state("updated", _inputs(folder, store))
        result = UpdateResult(generations.current_id(store), made is not None, *eligible.kept_out(store))
    return _described(result, made) if made else result


def _inputs(folder: Folder, store: Store) -> str:
    """All that an update depends on, found without importing NumPy, so that one with nothing new is instant.

    The stages' versions cannot be asked for so cheaply. They change only with the installed files.
    """
    installed = (path for path in Path(policytopics.__file__).parent.rglob("*.*") if path.suffix != ".pyc")
    stamps = sorted((path.name, path.stat().st_mtime_ns) for path in installed if path.is_file())
    own_model = folder.own_categories.read_bytes() if folder.own_categories.exists() else b""
    files = zlib.crc32(repr(stamps).encode() + own_model)
    return json.dumps([observations.fingerprint(store), generations.current_id(store), folder.settings.pipeline, files])


def _require_generation(store: Store) -> None:
    if generations.current_id(store) is not None:
        return
    not_english, not_policies = eligible.kept_out(store)
    if not (not_english or not_policies):
        raise TooLittleTextError(f"there is no policy to learn from: {ADD_POLICIES}")
    remedy = " (`policytopics overrule SITE` admits one)" if not_policies else ""
    raise TooLittleTextError(
        f"there is no English policy to learn from: {not_english:,} documents are not English, and {not_policies:,} "
        f"do not look like policies{remedy}"
    )


def _described(result: UpdateResult, summary: Summary) -> UpdateResult:
    return replace(
        result,
        rebuilt=summary.kind == "rebuild",
        new_policies=summary.new_policies,
        new_segments=summary.new_segments,
        new_terms=summary.new_terms,
        new_topics=[topic.id for topic in summary.topics["nmf"] if topic.new],
        rebuild_due=summary.rebuild_due,
    )
