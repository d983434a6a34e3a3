"""What `trends` and `compare` share: the series that are asked for, and the sites that count."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from policytopics.analysis.themes import TopicShares
from policytopics.analysis.trends import (
    PREVALENCE,
    Panel,
    Series,
    documents_with_phrase,
    find_families,
    having_series,
    standing_series,
)
from policytopics.corpus.errors import InputError
from policytopics.corpus.numerals import has_decimal_commas, number_in
from policytopics.corpus.phrasing import counted
from policytopics.corpus.runtime import log
from policytopics.corpus.store import Store, columns, eligible, labels
from policytopics.operations.categories import require_labels
from policytopics.operations.languages import language_name
from policytopics.operations.practices import practice_series
from policytopics.operations.topics import find_topic, topics_by_row
from policytopics.storage import Folder

INTERVALS = (
    "Intervals are 95%: Wilson's for shares, Student's t for means, and order statistics for medians. They take the "
    "sites for an independent sample, and leave out the models' own errors."
)
_MOST_CARRY_DAYS = 36_500


@dataclass(frozen=True)
class FigureRequest:
    """A request for figures, as the user gave it. `Workspace.trends` explains each field."""

    phrase: str | Sequence[str] | None = None
    practice: str | Sequence[str] | None = None
    only: str | Sequence[str] = ()
    group_by: str | None = None
    carry_days: int | None = None
    one_per_family: bool = False
    topic: int | Sequence[int] | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        if self.phrases and self.practice:
            raise InputError("give a phrase or --practice, not both")
        if self.only and (self.phrases or self.practice):
            raise InputError("--only picks from the overview, so it goes without a phrase or --practice")
        if self.topics and (self.phrases or self.practice or self.only):
            raise InputError("--topic goes without a phrase, --practice or --only")
        if self.carry_days is not None and not 0 <= self.carry_days <= _MOST_CARRY_DAYS:
            raise InputError(f"--carry-days must be from 0 to {_MOST_CARRY_DAYS:,}, not {self.carry_days}")

    @property
    def phrases(self) -> list[str]:
        return list(dict.fromkeys(_listed(self.phrase)))

    @property
    def topics(self) -> list[int]:
        return [self.topic] if isinstance(self.topic, int) else list(dict.fromkeys(self.topic or ()))

    @property
    def is_overview(self) -> bool:
        return not (self.phrases or self.practice or self.only or self.topics)


def _listed(given: str | Sequence[str] | None) -> Sequence[str]:
    return [given] if isinstance(given, str) else given or []


def counted_sites(folder: Folder, store: Store, request: FigureRequest) -> tuple[Panel, list[str]]:
    """Return the panel, still without periods, and the sentences that say which sites are in it."""
    panel = Panel.of(store, request.carry_days)
    rules = [f"A site counts in a period if the text in force at its end is a policy in {language_name(store)}."]
    if request.carry_days is None:
        rules.append("A policy is carried forward until another is seen, or until crawls have kept failing to find it.")
    else:
        rules.append(f"It must have been seen in the period, or up to {counted(request.carry_days, 'day')} before.")
    if request.one_per_family:
        copies = _later_family_members(folder, store, panel)
        panel = panel.without(copies)
        rules.append(f"Each template family counts once, which leaves out {counted(len(copies), 'site')}.")
    read = labels.measures(store).keys()
    unread = {site for site, history in panel.histories.items() if any(span.document not in read for span in history)}
    # A phrase can be found in any stored text, and the rest only in what an update has read.
    if read and unread and not request.phrases:
        panel = panel.only_documents(read)
        rules.append(f"Policies that have not been read yet are left out, on {counted(len(unread), 'site')}.")
        log.warning("%s Run `policytopics update`.", rules[-1])
    return panel, rules


def _later_family_members(folder: Folder, store: Store, panel: Panel) -> set[str]:
    """Return all of each family's sites but the one whose dated policies begin first, or the first in name."""
    folder.require_models(store)

    def seniority(site: str) -> tuple[str, str]:
        return min(
            (span.first_seen for span in panel.histories[site] if span.first_seen), default="undated"
        ), site.lower()

    families = find_families(store, folder.generation_language(store))
    return {site for family in families for site in sorted(family.sites, key=seniority)[1:]}


def site_groups(store: Store, request: FigureRequest) -> Mapping[str, str] | None:
    """Return each site's group. Values that `--where` takes for equal, such as 1 and 1.0, are one group."""
    if not request.group_by:
        return None
    values = columns.values(store, columns.require(store, request.group_by))
    decimal_comma = has_decimal_commas(set(values.values()))
    spellings: dict[str | float, str] = {}

    def group(value: str) -> str:
        number = number_in(value, decimal_comma=decimal_comma)
        return spellings.setdefault(value.casefold() if number is None else number, value)

    return {site: group(value) for site, value in values.items()}


def requested_series(folder: Folder, store: Store, request: FigureRequest, documents: Sequence[int]) -> list[Series]:
    if request.practice:
        return practice_series(folder, store, _listed(request.practice))
    if request.phrases:
        return [_phrase_series(store, phrase, documents) for phrase in request.phrases]
    if request.topics:
        return _topic_series(folder, store, request.topics, documents)
    overview = [*_standing_series(folder, store, documents), *practice_series(folder, store, ())]
    names = _listed(request.only) if documents else []
    nameable = [series for series in overview if series.kind != PREVALENCE]
    chosen = (_named(nameable, name) for name in names)
    return list({series.name: series for series in chosen}.values()) or overview


def _phrase_series(store: Store, phrase: str, documents: Sequence[int]) -> Series:
    if re.search(r"\s-\w", phrase):
        raise InputError(f"{phrase!r} would be one phrase; a minus leaves words out only in `search`")
    return having_series("phrase", phrase, documents, documents_with_phrase(store, phrase))


def _topic_series(folder: Folder, store: Store, ids: Sequence[int], documents: Sequence[int]) -> list[Series]:
    """Return for each topic whether a document has it, and its share of the document."""
    for id_ in ids:
        if parent := find_topic(folder, store, "nmf", id_).parent:
            raise InputError(f"{id_} is a subtopic, which has no share of a policy; its topic is {parent}")
    standing = _standing_series(folder, store, documents)
    return [series for id_ in ids for series in standing if series.topic and series.topic.id == id_]


def _standing_series(folder: Folder, store: Store, documents: Sequence[int]) -> list[Series]:
    if not documents:
        return []
    categories: Sequence[str] = ()
    if eligible.is_english(store):
        require_labels(folder, store)
        categories = folder.categories().categories
    generation = folder.generation(store)
    if generation is None:
        return standing_series(store, documents, categories, None, [])
    shares = TopicShares.of(generation, folder.generation_language(store))
    return standing_series(store, documents, categories, shares, topics_by_row(folder, store, "nmf"))


def _named(overview: Sequence[Series], name: str) -> Series:
    """Find a series by its name, a topic's id, or a part of its name that no other has."""
    wanted = columns.column_name(name)
    exact = [series for series in overview if wanted in (columns.column_name(series.name), series.key)]
    partly = [series for series in overview if wanted in columns.column_name(series.name) and not wanted.isdecimal()]
    found = exact or partly
    if not found:
        raise InputError(
            f"--only {name!r} names no one figure; give a measure such as words, a category, a topic's id or a practice"
        )
    if len(found) > 1:
        choices = "; ".join(series.name for series in found)
        raise InputError(f"--only {name!r} names no one figure; give one of: {choices}")
    if found[0].is_empty:
        raise InputError(f"`{found[0].name}` is measured in English only")
    return found[0]
