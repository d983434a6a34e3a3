"""`show`, `overrule` and `pause`: single sites, and their stored policies."""

from collections.abc import Sequence

from policytopics.corpus.errors import InputError
from policytopics.corpus.phrasing import some_of
from policytopics.corpus.runtime import log
from policytopics.corpus.site_names import site_key, site_name
from policytopics.corpus.store import Store, Version, crawls, documents, eligible, observations, sites
from policytopics.operations.languages import language_name


def numbered_version(site: str, versions: Sequence[Version], number: int) -> Version:
    if not 1 <= number <= len(versions):
        raise InputError(f"{site} has no version {number}; it has {len(versions)}")
    return versions[number - 1]


def stored_version(store: Store, site: str, number: int) -> Version:
    return numbered_version(site, observations.versions(store, sites.require(store, site)), number)


def stored_document(store: Store, site: str, version: int | None) -> tuple[str, int]:
    """Return the site's name and a version's document: by default the current one or else a rejected page."""
    site_id = sites.require(store, site)
    chosen = observations.current_version(store, site_id) if version is None else stored_version(store, site, version)
    return (
        (chosen.site, chosen.document) if chosen else (sites.name_of(store, site_id), _last_seen(store, site_id, site))
    )


def _last_seen(store: Store, site_id: int, site: str) -> int:
    document = observations.latest_document(store, site_id)
    if document is None:
        raise InputError(f"no page has been stored for {site}; `policytopics sites` says why")
    return document


def overrule(store: Store, site: str, is_policy: bool, version: int | None) -> None:
    site_id = sites.require(store, site)
    document = _last_seen(store, site_id, site) if version is None else stored_version(store, site, version).document
    with store.transaction():
        observations.overrule(store, document, is_policy)
        if is_policy and version is None:
            crawls.accept_rejected(store, site_id)
    if others := observations.other_sites_with(store, document, site_id):
        log.warning("the verdict is on the text, so it holds for the other sites that show it: %s", some_of(others))
    if is_policy and documents.facts(store, document)[0] != eligible.language(store):
        log.warning("%s is not %s, so it stays out of the models", site, language_name(store))


def set_paused(store: Store, names: Sequence[str], is_paused: bool) -> None:
    with store.transaction():
        for name in names:
            was_removed = not is_paused and sites.forget_pause(store, site_key(site_name(name)))
            if not was_removed:
                sites.set_paused(store, sites.require(store, name), is_paused)
