"""One site's pages: its current policy, the text of each version, each change, and any two versions compared."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from policytopics.analysis.changes import Change, Diffs, change_between, stored_edits, unrated_edits
from policytopics.analysis.hermes import Hermes
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import Site, Store, Version, documents
from policytopics.explorer import addresses
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot
from policytopics.explorer.views.analysis import policy_context
from policytopics.operations.analyze import analyze_stored
from policytopics.operations.changes import comparable_versions, version_named


@dataclass(frozen=True)
class SitePage:
    """What a site's page takes from the snapshot. `reason` says why the `shown` version is not analysed, if it is not.

    It has neither the times of the latest crawl nor the size of the site's template family, which would change many
    saved pages every night.
    """

    site: Site
    versions: Sequence[Version]
    shown: Version | None
    changes: Sequence[Change]
    reason: str | None
    has_family: bool
    has_practices: bool

    @classmethod
    def of(cls, snapshot: Snapshot, name: str) -> Self:
        site, shown = snapshot.sites[name], snapshot.shown_version(name)
        versions = [replace(version, last_seen=None) for version in snapshot.versions.get(name, [])]
        is_fresh = shown and shown.number == len(versions) and site.outcome in (Outcome.FOUND, "imported")
        return cls(
            replace(site, attempted=None, last_seen=shown.last_seen if shown and not is_fresh else None),
            versions,
            shown and versions[shown.number - 1],
            snapshot.changes_of.get(name, []),
            None if name in snapshot.policies else snapshot.reason(name),
            name in snapshot.in_families,
            name in snapshot.read_for_practices,
        )


def site_views(store: Store, hermes: Hermes, pages: Sequence[SitePage]) -> Iterator[View]:
    """Yield each site's view. The policies are analysed together, which is faster than one by one."""
    ids = {page.shown.document for page in pages if page.shown and not page.reason}
    analysed = analyze_stored(store, hermes, sorted(ids), in_full=False)
    for page in pages:
        context: dict[str, object] = {"page": page, "hermes": hermes, "analysis": None}
        if page.shown and page.reason:
            context["document"] = documents.load(store, page.shown.document)
        elif page.shown:
            context |= policy_context(hermes, analysed[page.shown.document], has_practices=page.has_practices)
        yield View("site.html", context)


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
    """Return what each address shows. A site's only version has no page but the site's."""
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
