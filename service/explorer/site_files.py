"""Saves each site's pages. One is made again only if something that it shows has changed."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from policytopics.analysis.hermes import Hermes
from policytopics.analysis.practices import DocumentPractices
from policytopics.corpus.document import digest
from policytopics.corpus.runtime import Progress, Workers, batched
from policytopics.explorer import addresses, rendering
from policytopics.explorer.addresses import Place
from policytopics.explorer.report_files import MADE_FILE
from policytopics.explorer.snapshot import Snapshot
from policytopics.explorer.views import SitePage, history_page, history_pages, site_views
from policytopics.operations.analyze import hermes_for
from policytopics.operations.changes import diffs_for
from policytopics.storage import Folder, write_if_changed

_SITES_PER_CHUNK = 150


@dataclass(frozen=True)
class _Job:
    """The `paths` of a site that are to be written."""

    page: SitePage
    paths: Sequence[str]


def write_site_files(snapshot: Snapshot, reports: Path, workers: Workers) -> set[str]:
    """Returns the paths of all sites' pages, whether or not they had to be written."""
    hermes = snapshot.hermes
    models = (hermes.is_reference, hermes.generation.id, hermes.names, hermes.categories.version)
    edition = repr((*models, DocumentPractices(hermes.finder).version, [one.id for one in hermes.finder.practices]))
    diffs_version = snapshot.diffs.version
    pages = [SitePage.of(snapshot, name) for name in snapshot.sites]
    stamps = [dict(_stamps(page, edition, diffs_version)) for page in pages]
    wanted = {path: stamp for own in stamps for path, stamp in own.items()}
    made: dict[str, str] = {}
    with suppress(OSError, ValueError):
        made = json.loads((reports / MADE_FILE).read_bytes())
    made = {path: stamp for path, stamp in made.items() if stamp == wanted.get(path) and (reports / path).exists()}
    # Forget first: if this run is cut short, a page that it rewrote must not pass for its earlier self.
    write_if_changed(reports / MADE_FILE, json.dumps(made, sort_keys=True))
    jobs = [_Job(page, [path for path in own if path not in made]) for page, own in zip(pages, stamps, strict=True)]
    jobs = [job for job in jobs if job.paths]
    with Progress("Writing site pages", len(jobs)) as progress:
        write = partial(_write_chunk, snapshot.folder.path.resolve(), reports.resolve(), edition)
        for count in workers.map(write, batched(jobs, _SITES_PER_CHUNK)):
            progress.advance(count)
    write_if_changed(reports / MADE_FILE, json.dumps(wanted, sort_keys=True))
    return set(wanted)


def _stamps(page: SitePage, edition: str, diffs_version: str) -> Iterator[tuple[str, str]]:
    """Each of a site's paths, with a hash of all that its page shows. Old texts outlast the models' `edition`."""

    def stamp(*shown: object) -> str:
        return digest(rendering.design_version(), repr(shown).encode()).hex()

    yield addresses.site(page.site.site), stamp(page, edition)
    for path, subject in history_pages(page).items():
        yield path, stamp(subject, diffs_version)


@lru_cache(maxsize=1)
def _hermes(path: Path, edition: str) -> Hermes:
    """A worker loads the models once for each edition of the report."""
    with Folder(path).reading() as store:
        return hermes_for(Folder(path), store)


def _write_chunk(path: Path, reports: Path, edition: str, jobs: list[_Job]) -> int:
    """Report workers are always local, so they read the store and write their pages themselves."""
    folder, hermes = Folder(path), _hermes(path, edition)
    diffs = diffs_for(folder)
    with folder.reading() as store:
        for job in jobs:
            for address, subject in history_pages(job.page).items():
                if address in job.paths:
                    write_if_changed(reports / address, history_page(store, diffs, subject).html(Place(address)))
        pages = [job.page for job in jobs if addresses.site(job.page.site.site) in job.paths]
        for page, view in zip(pages, site_views(store, hermes, pages), strict=True):
            address = addresses.site(page.site.site)
            write_if_changed(reports / address, view.html(Place(address)))
    return len(jobs)
