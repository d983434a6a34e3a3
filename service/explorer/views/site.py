"""One site's page: its current policy, what that says, and its history."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from policytopics.analysis.changes import Change
from policytopics.analysis.hermes import Hermes
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import Site, Store, Version, documents
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot
from policytopics.explorer.views.analysis import policy_context
from policytopics.operations.analyze import analyze_stored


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
