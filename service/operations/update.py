"""`update`: prepares what is new, and fits the next generation if there is anything to learn."""

import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import policytopics
from policytopics.corpus.errors import InputError, TooLittleTextError
from policytopics.corpus.runtime import log
from policytopics.corpus.store import Store, eligible, generations, observations
from policytopics.models.summary import MAX_TOPICS, SUBTOPICS, Summary, owning_model
from policytopics.operations.languages import adopt_language, language_advice, language_name
from policytopics.operations.status import later_reasons
from policytopics.operations.topics import current_summary, usable_models
from policytopics.operations.traces import RenewReports, finish_removal
from policytopics.storage import ADD_POLICIES, Folder


@dataclass(frozen=True)
class EndedTopic:
    """A topic whose meaning no topic has any more.

    :ivar model: Such as `nmf`.
    :ivar id, name: What it had.
    :ivar named: Whether you had named it.
    """

    model: str
    id: int
    name: str
    named: bool


@dataclass(frozen=True)
class UpdateResult:
    """What an update did.

    :ivar generation: The current generation, or None if there is too little text for one.
    :ivar changed: Whether it made that generation.
    :ivar not_english, not_policies: As in `Status`.
    :ivar rebuilt: Whether it fitted the models from nothing.
    :ivar new_policies, new_segments, new_terms: How many it learnt.
    :ivar new_topics: The ids of the new NMF topics.
    :ivar rebuild_due: The reasons for a rebuild, if any.
    :ivar ended_topics: The topics that have ended.
    :ivar new_themes: The names of the themes that `Workspace.emerging` lists for the first time.
    :ivar language: The language that the models learn.
    """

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
    ended_topics: list[EndedTopic] = field(default_factory=list)
    new_themes: list[str] = field(default_factory=list)
    language: str = "en"


def check_topics(topics: int | None) -> None:
    if topics is not None and not 2 <= topics <= MAX_TOPICS:
        raise InputError(f"the number of topics must be from 2 to {MAX_TOPICS}, not {topics}")


def update(
    folder: Folder,
    renew_reports: RenewReports,
    topics: int | None,
    *,
    rebuild: bool = False,
    scheduler: str | None = None,
) -> UpdateResult:
    check_topics(topics)
    with folder.writing() as store:
        finish_removal(folder, store, renew_reports, must_succeed=False)
        adopt_language(folder, store, scheduler)
        before = current_summary(store)
        rebuild = rebuild or (before is not None and topics not in (None, before.topic_count))
        made = None
        # Only spaCy can tell whether a named pipeline has changed.
        must_look = rebuild or scheduler or folder.settings.pipeline
        if must_look or store.state("updated") != _inputs(folder, store):
            from policytopics.operations import fitting

            try:
                with folder.workers(scheduler) as workers:
                    made = fitting.bring_up_to_date(folder, store, workers, topics, rebuild)
            finally:
                folder.remove_leftovers(store)
            finish_removal(folder, store, renew_reports, must_succeed=False)
            _require_generation(store)
            # A user who has chosen another language than the default needs no advice.
            if made and before is None and eligible.is_english(store) and (advice := language_advice(store)):
                log.warning("%s", advice)
            store.set_state("updated", _inputs(folder, store))
        generation, language = generations.current_id(store), eligible.language(store)
        result = UpdateResult(generation, made is not None, *eligible.kept_out(store), language=language)
        result = _described(store, result, before, made) if made else result
        return replace(result, rebuild_due=[*result.rebuild_due, *later_reasons(folder, store)])


def _inputs(folder: Folder, store: Store) -> str:
    """All that an update depends on, found without importing NumPy, so that one with nothing new is instant.

    The stages' versions cannot be asked for so cheaply. They change only with the installed files. The current
    generation's files are looked at too, so that damage to them is noticed.
    """
    installed = (path for path in Path(policytopics.__file__).parent.rglob("*.*") if path.suffix != ".pyc")
    models = folder.generation_path(generations.current_id(store) or 0).glob("*")
    stamps = sorted((path.name, path.stat().st_mtime_ns) for path in chain(installed, models) if path.is_file())
    own = (path.read_bytes() for path in (folder.own_categories, folder.own_practices) if path.exists())
    files = zlib.crc32(b"".join([repr(stamps).encode(), *own]))
    settings = folder.settings
    reading = [settings.language, settings.pipeline, settings.stop_words, settings.phrases]
    return json.dumps([observations.fingerprint(store), generations.current_id(store), reading, files])


def _require_generation(store: Store) -> None:
    if generations.current_id(store) is not None:
        return
    other_language, not_policies = eligible.kept_out(store)
    if not (other_language or not_policies):
        raise TooLittleTextError(f"there is no policy to learn from: {ADD_POLICIES}")
    name, remedy = language_name(store), " (`policytopics overrule SITE` admits one)" if not_policies else ""
    if advice := language_advice(store):
        remedy += f"; {advice}"
    raise TooLittleTextError(
        f"there is no {name} policy to learn from: {other_language:,} documents are not {name}, and {not_policies:,} "
        f"do not look like policies{remedy}"
    )


def _described(store: Store, result: UpdateResult, before: Summary | None, summary: Summary) -> UpdateResult:
    return replace(
        result,
        rebuilt=summary.kind == "rebuild",
        new_policies=summary.new_policies,
        new_segments=summary.new_segments,
        new_terms=summary.new_terms,
        new_topics=[topic.id for topic in summary.topics["nmf"] if topic.new],
        rebuild_due=summary.rebuild_due,
        ended_topics=list(_ended(store, before, summary)) if before else [],
        new_themes=[theme.name for theme in summary.announced[len(before.announced) if before else 0 :]],
    )


def _ended(store: Store, before: Summary, after: Summary) -> Iterator[EndedTopic]:
    for listing in (*usable_models(store), SUBTOPICS):
        remaining = {topic.id for topic in after.topics[listing]}
        names = generations.topic_names(store, owning_model(listing))
        for topic in before.topics[listing]:
            if topic.id not in remaining:
                yield EndedTopic(listing, topic.id, names.get(topic.id, topic.name), topic.id in names)
