"""`show` and `overrule`: one site's stored policy."""

from policytopics.corpus.errors import InputError
from policytopics.corpus.runtime import log
from policytopics.corpus.store import Store, crawls, documents, eligible, observations, sites
from policytopics.operations.languages import language_name


def stored_document(store: Store, site: str, version: int | None) -> tuple[str, int]:
    """The site's name and one version's document: by default the current one or, failing that, a rejected page."""
    site_id = sites.require(store, site)
    versions = observations.versions(store, site_id)
    if version is not None and not 1 <= version <= len(versions):
        raise InputError(f"{site} has no version {version}; it has {len(versions)}")
    if chosen := versions[version - 1] if version else observations.current_version(store, site_id):
        return chosen.site, chosen.document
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
            crawls.accept_rejected(store, site_id)
    if is_policy and documents.facts(store, document)[0] != eligible.language(store):
        log.warning("%s is not %s, so it stays out of the models", site, language_name(store))
