"""`report`: saves every page as a file. Each is replaced in one step, and the front page last."""

from collections.abc import Iterator
from pathlib import Path

from policytopics.corpus.errors import InputError
from policytopics.corpus.runtime import Progress
from policytopics.corpus.store import sites
from policytopics.explorer import addresses, feed, rendering, report_files
from policytopics.explorer.addresses import Place
from policytopics.explorer.listing import column_script
from policytopics.explorer.site_files import write_site_files
from policytopics.explorer.snapshot import Snapshot, Source
from policytopics.explorer.views import corpus_pages, corpus_tables
from policytopics.operations.analyze import hermes_for
from policytopics.storage import ADD_POLICIES, Folder, csv_text, write_if_changed


def write_report(folder: Folder, output: Path | None = None, *, renew: bool = False) -> Path:
    """With `renew`, every site's page is made again."""
    reports = report_files.report_folder(folder, output)
    with folder.reading() as store:
        if not sites.count(store):
            raise InputError(
                f"there is nothing to report: {'--where selects no site' if folder.where else ADD_POLICIES}"
            )
    with (Folder(output) if output else folder).locked("report", "report"), folder.reading() as store:
        present = report_files.own_files(reports)
        with folder.workers() as workers:
            source = Source(Snapshot.of(folder, store, hermes_for(folder, store), workers), store, live=False)
            written = write_site_files(source, reports, workers, set() if renew else present)
        with Progress("Writing the corpus's pages"):
            for path, text in _corpus_files(source, reports):
                write_if_changed(reports / path, text)
                written.add(path)
        report_files.delete_files(reports, present - written)
    return reports / addresses.FRONT


def _corpus_files(source: Source, reports: Path) -> Iterator[tuple[str, str]]:
    """Each path with its text. A file comes before any page that needs it."""
    snapshot, folder = source.snapshot, source.snapshot.folder
    for name in rendering.ASSETS:
        yield name, (rendering.STATIC / name).read_text("utf-8")
    yield feed.FEED_FILE, feed.atom_feed(snapshot.changes, folder.path if reports == folder.reports else reports)
    for path, table in corpus_tables(snapshot).items():
        yield path, csv_text(table())
    saved_lists = set()
    for path, view_of in corpus_pages(snapshot).items():
        view = view_of(source)
        html = view.html(Place(path))
        for name, columns in view.listing.by_file.items() if view.listing else ():
            if name not in saved_lists:
                saved_lists.add(name)
                yield addresses.list_data(name), column_script(columns)
        yield path, html
