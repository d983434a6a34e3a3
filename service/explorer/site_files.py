"""Saves each site's pages. One is made again only if something of its own has changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import policytopics
from policytopics.analysis.hermes import Hermes
from policytopics.analysis.statements import DocumentPractices
from policytopics.corpus.document import digest
from policytopics.corpus.runtime import Progress, Workers, batched
from policytopics.corpus.store import generations
from policytopics.explorer import addresses
from policytopics.explorer.addresses import Place
from policytopics.explorer.report_files import ReportFiles
from policytopics.explorer.snapshot import Source
from policytopics.explorer.views.site import SitePage, history_page, history_pages, site_views
from policytopics.operations.analyze import hermes_for
from policytopics.operations.changes import diffs_for
from policytopics.storage import Folder

# A larger chunk looks up the words that its policies share less often, but each worker should get a few.
_LEAST_CHUNK, _MOST_CHUNK, _CHUNKS_EACH = 250, 600, 4


@dataclass(frozen=True)
class _Job:
    """The `paths` of a site that are to be written."""

    page: SitePage
    paths: Sequence[str]


def write_site_files(source: Source, files: ReportFiles, workers: Workers, *, renew: bool) -> set[str]:
    """Write the pages that have changed, or with `renew` all, and return the paths of all."""
    snapshot, software = source.snapshot, _software_version()
    edition, diffs_version = software + _edition(snapshot.hermes), software + snapshot.diffs.version
    # A page outlasts updates, but neither a rebuild nor the rollback of its own generation.
    lasting = [str(id_) for id_ in generations.since_rebuild(source.store)] or ["none"]
    earlier, kept, renewed, jobs = {} if renew else files.stamps, {}, {}, []
    for name in snapshot.sites:
        page, paths = SitePage.of(snapshot, name), []
        for path, checksum, has_scores in _checksums(page, edition, diffs_version):
            its_checksum, _, generation = earlier.get(path, "").partition(" ")
            is_unchanged = its_checksum == checksum and (generation in lasting or not has_scores)
            if is_unchanged and (files.folder / path).exists():
                kept[path] = earlier[path]
            else:
                renewed[path] = f"{checksum} {lasting[0]}"
                paths.append(path)
        jobs += [_Job(page, paths)] if paths else []
    # Forget first: if this run is cut short, a page that it rewrote must not pass for its earlier self.
    files.stamps = kept
    files.save()
    with Progress("Writing site pages", len(jobs)) as progress:
        write = partial(
            _write_chunk, Folder(snapshot.folder.path.resolve(), finder=snapshot.hermes.finder), edition + lasting[0]
        )
        size = min(max(len(jobs) // (_CHUNKS_EACH * workers.count), _LEAST_CHUNK), _MOST_CHUNK)
        chunks = ((some, files.part(path for job in some for path in job.paths)) for some in batched(jobs, size))
        for count, in_the_way in workers.map(write, chunks):
            files.in_the_way += in_the_way
            progress.advance(count)
    files.stamps = kept | renewed
    return kept.keys() | renewed.keys()


def _software_version() -> str:
    """Return a checksum of the package's code, templates, word lists and weights."""
    files = (path for path in Path(policytopics.__file__).parent.rglob("*.*") if "__pycache__" not in path.parts)
    return digest(*(digest(path.read_bytes()) for path in sorted(files))).hex()


def _edition(hermes: Hermes) -> str:
    """Return a checksum of what the workspace adds to every site's scores, apart from the generation's figures."""
    topics = sorted(topic.id for topic in hermes.generation.summary.topics["nmf"])
    practices = DocumentPractices(hermes.finder).version, [practice.id for practice in hermes.finder.practices]
    return digest(repr((topics, hermes.names, hermes.categories.version, practices)).encode()).hex()


def _checksums(page: SitePage, edition: str, diffs_version: str) -> Iterator[tuple[str, str, bool]]:
    """Yield each of a site's paths, a checksum of what its page shows, and whether that has the models' scores."""
    yield addresses.site(page.site.site), digest(repr((page, edition)).encode()).hex(), page.reason is None
    for path, subject in history_pages(page).items():
        yield path, digest(repr((subject, diffs_version)).encode()).hex(), False


@lru_cache(maxsize=1)
def _hermes(folder: Folder, edition: str) -> Hermes:
    """Load the models, which a worker does once for each edition of the report."""
    with folder.reading() as store:
        return hermes_for(folder, store)


def _write_chunk(folder: Folder, edition: str, chunk: tuple[list[_Job], ReportFiles]) -> tuple[int, list[str]]:
    """Write some sites' pages, and return the number of sites and the paths that other files are in the way of.

    Report workers are always local, so they read the store and write their pages themselves.
    """
    jobs, files = chunk
    hermes, diffs = _hermes(folder, edition), diffs_for(folder)
    with folder.reading() as store:
        for job in jobs:
            for address, subject in history_pages(job.page).items():
                if address in job.paths:
                    files.write(address, history_page(store, diffs, subject).html(Place(address)))
        pages = [job.page for job in jobs if addresses.site(job.page.site.site) in job.paths]
        for page, view in zip(pages, site_views(store, hermes, pages), strict=True):
            address = addresses.site(page.site.site)
            files.write(address, view.html(Place(address)))
    return len(jobs), files.in_the_way
