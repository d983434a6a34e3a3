"""A site's past: the text of each version, each change with all of its edits, and any two versions compared."""

from dataclasses import replace
from typing import NamedTuple

from policytopics.analysis.changes import Change, Diffs, change_between, stored_edits, unrated_edits
from policytopics.corpus.store import Store, Version, documents
from policytopics.explorer import addresses
from policytopics.explorer.rendering import View
from policytopics.explorer.views.site import SitePage
from policytopics.operations.changes import comparable_versions, version_named


class _Text(NamedTuple):
    """A version, and the one that follows it, if any does. It `is_current` if it is the site's policy today."""

    version: Version
    next_version: Version | None
    is_current: bool


class _Step(NamedTuple):
    """A change between two versions, with only its first edits."""

    change: Change
    old: Version
    new: Version


def history_pages(page: SitePage) -> dict[str, _Text | _Step]:
    """What each address shows. A site's only version has no page but the site's."""
    name, versions = page.site.site, page.versions
    found: dict[str, _Text | _Step] = {}
    for version in versions if len(versions) > 1 else ():
        next_version = versions[version.number] if version.number < len(versions) else None
        is_current = version == page.shown and not page.site.lapsed
        found[addresses.version(name, version.number)] = _Text(version, next_version, is_current)
    for change in page.changes:
        step = _Step(change, versions[change.previous - 1], versions[change.version - 1])
        found[addresses.change(name, change.version)] = step
    return found


def history_page(store: Store, diffs: Diffs, subject: _Text | _Step) -> View:
    if isinstance(subject, _Text):
        return View("version.html", subject._asdict() | {"document": documents.load(store, subject.version.document)})
    edits = stored_edits(store, diffs, subject.old, subject.new)
    return View("change.html", subject._asdict() | {"change": replace(subject.change, edits=edits), "edits": edits})


def comparison_page(store: Store, diffs: Diffs, site: str, first: str, second: str, *, rated: bool) -> View:
    """Compare two versions. Each is a number or a date, and either may be the earlier."""
    versions = comparable_versions(store, site)
    old, new = sorted(
        (version_named(versions, wanted) for wanted in (first, second)), key=lambda version: version.number
    )
    change = change_between(store, diffs, old, new) if rated else None
    edits = (
        change.edits if change else unrated_edits(*(documents.load(store, version.document) for version in (old, new)))
    )
    return View("comparison.html", {"change": change, "edits": edits, "old": old, "new": new, "versions": versions})
