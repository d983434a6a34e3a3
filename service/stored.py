"""`status`, `show` and `overrule`: what the store holds."""

from dataclasses import dataclass

from policytopics.corpus.errors import InputError
from policytopics.corpus.progress import log
from policytopics.corpus.store import documents, generations, observations, sites
from policytopics.corpus.store.connection import Store
from policytopics.folder import ADD_POLICIES


@dataclass(frozen=True)
class Status:
    """`not_english` and `not_policies` count the documents kept out of the models. `next_step` is advice in words."""

    sites: int
    observations: int
    versions: int
    documents: int
    segments: int
    generation: int | None
    not_english: int
    not_policies: int
    next_step: str | None


def status(store: Store) -> Status:
    totals, summary = documents.totals(store), generations.current_summary(store)
    step = None
    if not totals["documents"]:
        step = "`policytopics sites` says why no policy was found" if totals["sites"] else ADD_POLICIES
    elif summary is None or documents.unlearnt(store, generations.position(store)):
        step = "run `policytopics update` to learn the new text"
    elif summary["rebuild_due"]:
        step = f"run `policytopics update --rebuild`: {'; '.join(summary['rebuild_due'])}"
    not_english, not_policies = documents.kept_out(store)
    return Status(
        **totals,
        generation=generations.current_id(store),
        not_english=not_english,
        not_policies=not_policies,
        next_step=step,
    )


def stored_document(store: Store, site: str, version: int | None) -> tuple[str, int]:
    """The site's name and one version's document: by default the current one or, failing that, a rejected page."""
    site_id = sites.require(store, site)
    versions = observations.versions(store, site_id)
    if version is not None and not 1 <= version <= len(versions):
        raise InputError(f"{site} has no version {version}; it has {len(versions)}")
    if versions:
        return versions[0].site, versions[(version or 0) - 1].document
    return site, _last_seen(store, site_id, site)


def _last_seen(store: Store, site_id: int, site: str) -> int:
    document = observations.latest_document(store, site_id)
    if document is None:
        raise InputError(f"no page has been stored for {site}; `policytopics sites` says why")
    return document


def overrule(store: Store, site: str, is_policy: bool) -> None:
    site_id = sites.require(store, site)
    document = _last_seen(store, site_id, site)
    with store.transaction():
        observations.overrule(store, document, is_policy)
        if is_policy:
            sites.accept_rejected(store, site_id)
    if is_policy and documents.facts(store, document)[0] != "en":
        log.warning("%s is not English, so it stays out of the models", site)
