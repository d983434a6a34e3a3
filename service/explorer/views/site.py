"""One site's page: its current policy, what that says, and its history."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.hermes import Analysis, Hermes
from policytopics.analysis.history import Change
from policytopics.analysis.practices import SILENT, StatedPractice
from policytopics.analysis.themes import TopicShares
from policytopics.corpus.document import Document
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import Site, Store, Version, documents
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot
from policytopics.explorer.views.analysis import policy_context
from policytopics.operations.practices import stored_practices


@dataclass(frozen=True)
class SitePage:
    """What a site's page takes from the snapshot. `reason` says why the `shown` version is not analysed, if it is not.

    `family` is how many sites share its template. It has no times of the latest crawl, which would change every
    saved page every night.
    """

    site: Site
    versions: Sequence[Version]
    shown: Version | None
    changes: Sequence[Change]
    reason: str | None
    family: int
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
            snapshot.family_sizes.get(name, 1),
            name in snapshot.read_for_practices,
        )


def site_views(store: Store, hermes: Hermes, pages: Sequence[SitePage]) -> Iterator[View]:
    """The policies are analysed together, which is faster than one by one."""
    analysed = _analysed(
        store, hermes, sorted({page.shown.document for page in pages if page.shown and not page.reason})
    )
    for page in pages:
        context: dict[str, object] = {"page": page, "hermes": hermes, "analysis": None}
        if page.shown and page.reason:
            context["document"] = documents.load(store, page.shown.document)
        elif page.shown:
            document, analysis, led = analysed[page.shown.document]
            stated = _practices(store, hermes, page.shown.document) if page.has_practices else None
            context |= policy_context(hermes, document, analysis, stated, led)
        yield View("site.html", context)


def _practices(store: Store, hermes: Hermes, document: int) -> list[StatedPractice]:
    ids = [practice.id for practice in hermes.finder.practices]
    return [stated for stated in stored_practices(store, document, ids) if stated.stance != SILENT]


def _analysed(
    store: Store, hermes: Hermes, ids: list[int]
) -> dict[int, tuple[Document, Analysis, Mapping[int, list[int]]]]:
    """Each document with its analysis, less neighbours and practices, and the positions that each topic leads."""
    if not ids:
        return {}
    batch = AnnotatedDocuments.stored(hermes.categories, hermes.language, store, ids)
    if hermes.is_reference:
        shares = hermes.infer_shares(batch)
    else:
        stored = TopicShares.of(hermes.generation, hermes.language).of_documents(store, ids)
        shares = [found.shares["nmf"] for found in stored]
    analyses = []
    for document, review, own in zip(batch.documents, hermes.review(batch), shares, strict=True):
        analyses.append(hermes.reviewed(document, review, own, verdict=True))
    led = [{}] * len(ids) if hermes.is_reference else hermes.led_positions(batch)
    return dict(zip(ids, zip(batch.documents, analyses, led, strict=True), strict=True))
