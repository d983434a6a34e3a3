"""`changes` and `diff`: how the sites' policies changed, the weightiest first, and all edits between two versions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from policytopics.analysis.changes import (
    COSMETIC,
    LEVELS,
    Change,
    Diffs,
    change_between,
    find_changes,
    rank_changes,
    version_steps,
)
from policytopics.corpus.errors import InputError
from policytopics.corpus.sources import parse_bound
from policytopics.corpus.store import Store, Version, observations, sites
from policytopics.operations.categories import category_named
from policytopics.operations.policies import numbered_version
from policytopics.operations.practices import practice_ids
from policytopics.storage import Folder

LISTED_EDITS = 10
# A larger number is a year.
_LONGEST_VERSION_NUMBER = 3


@dataclass(frozen=True)
class ChangeFilters:
    """The filters as the user gave them. `Workspace.changes` explains each."""

    site: str | None
    since: str | None
    until: str | None
    all_changes: bool
    level: str | None
    category: str | None
    practice: str | None


def diffs_for(folder: Folder) -> Diffs:
    return Diffs(folder.categories(), folder.practice_finder())


def changes(folder: Folder, store: Store, filters: ChangeFilters, limit: int | None) -> list[Change]:
    if limit is not None and limit < 0:
        raise InputError(f"the limit is a number of rows, or 0 for all of them, and cannot be {limit}")
    start, end = parse_bound(filters.since) or "", parse_bound(filters.until, end=True)
    if end and start > end:
        raise InputError(f"the period would end ({filters.until}) before it begins ({filters.since})")
    levels = _levels(filters)
    site_id = sites.require(store, filters.site) if filters.site else None
    diffs = diffs_for(folder)
    category = category_named(folder, filters.category) if filters.category else None
    practices = practice_ids(diffs.finder, [filters.practice]) if filters.practice else None
    with folder.workers() as workers:
        found = find_changes(store, diffs, workers, site_id)
        wanted: Iterable[Change] = (
            change for change in found if change.level in levels and start <= change.date <= (end or change.date)
        )
        if category or practices:
            wanted = _narrowed(wanted, category, practices)
        ranked = rank_changes(wanted, None if filters.site else LISTED_EDITS)
    if category or practices:
        ranked.sort(key=lambda change: -change.edits[0].score)
    return ranked if limit is None else [change for change in ranked if not change.same_as][: limit or None]


def _levels(filters: ChangeFilters) -> Sequence[str]:
    if filters.level is None:
        return [level for level in LEVELS if filters.all_changes or level != COSMETIC]
    if filters.level.lower() not in LEVELS:
        raise InputError(f"the level is major, minor or cosmetic, not {filters.level!r}")
    return [filters.level.lower()]


def _narrowed(found: Iterable[Change], category: str | None, practices: Sequence[str] | None) -> Iterator[Change]:
    """Yield each change with only the edits and findings that were asked for, if it has any."""
    for change in found:
        edits = [edit for edit in change.edits if category is None or category in edit.categories]
        findings = [finding for finding in change.findings if practices is None or finding.practice in practices]
        if practices:
            edits = [edit for edit in edits if any(finding.is_shown_by(edit) for finding in findings)]
        if edits:
            yield replace(
                change, edits=edits, findings=[finding for finding in findings if any(map(finding.is_shown_by, edits))]
            )


def comparable_versions(store: Store, site: str) -> list[Version]:
    versions = observations.versions(store, sites.require(store, site))
    if len(versions) < 2:
        raise InputError(
            f"{site} has {'only one version' if versions else 'no version'}, so there is nothing to compare"
        )
    return versions


def diff(folder: Folder, store: Store, site: str, start: int | str | None, end: int | str | None) -> Change:
    site_id, versions = sites.require(store, site), comparable_versions(store, site)
    new = (
        (observations.current_version(store, site_id) or versions[-1]) if end is None else version_named(versions, end)
    )
    old = _version_before(store, site_id, versions, new) if start is None else version_named(versions, start)
    if old.number > new.number:
        raise InputError(f"version {old.number} of {site} is later than version {new.number}; give the earlier first")
    return change_between(store, diffs_for(folder), old, new)


def version_named(versions: Sequence[Version], wanted: int | str) -> Version:
    """Find a version by its number, or the one in force at the end of a year, a month or a day."""
    site, text = versions[0].site, str(wanted).strip()
    if isinstance(wanted, int) or (text.isdecimal() and len(text) <= _LONGEST_VERSION_NUMBER):
        return numbered_version(site, versions, int(text))
    end = parse_bound(text, end=True) or ""
    dated = [version for version in versions if version.first_seen]
    in_force = [version for version in dated if (version.first_seen or "") <= end]
    if not in_force:
        first = f"its first is of {dated[0].first_seen!s:.10}" if dated else "its versions have only numbers"
        raise InputError(f"{site} has no version as early as {text}; {first}")
    return in_force[-1]


def _version_before(store: Store, site_id: int, versions: Sequence[Version], new: Version) -> Version:
    """Return the version that `changes` compares `new` with, which passes over an error page."""
    steps = (step.old for step in version_steps(store, site_id) if step.new.number == new.number)
    return next(steps, versions[max(0, new.number - 2)])
