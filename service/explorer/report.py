"""`report`: saves every page as a file. Each is replaced in one step, and the front page last."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from policytopics.analysis.categories import Labels
from policytopics.analysis.statements import DocumentPractices
from policytopics.corpus.errors import InputError, PolicyTopicsError
from policytopics.corpus.runtime import Progress, log
from policytopics.corpus.store import Store, eligible, sites
from policytopics.explorer import addresses, feed, rendering
from policytopics.explorer.addresses import Place
from policytopics.explorer.listing import column_script
from policytopics.explorer.report_files import FileInTheWayError, ReportFiles, report_folder
from policytopics.explorer.site_files import write_site_files
from policytopics.explorer.snapshot import Snapshot, Source
from policytopics.explorer.views.catalogue import saved_pages, saved_tables
from policytopics.explorer.views.themes import theme_years
from policytopics.operations.analyze import hermes_for
from policytopics.operations.emerging import themes_by_year
from policytopics.operations.readiness import require_ready
from policytopics.storage import ADD_POLICIES, Folder, csv_text


def write_report(folder: Folder, output: Path | None = None, *, renew: bool = False) -> Path:
    """Save the report, and return its front page's path. With `renew`, every site's page is made again."""
    reports = report_folder(folder, output)
    with folder.reading() as store:
        if not sites.count(store):
            raise InputError(
                f"there is nothing to report: {'--where selects no site' if folder.where else ADD_POLICIES}"
            )
    with (Folder(output) if output else folder).locked("report", "report"), folder.reading() as store:
        files, folder = ReportFiles.of(reports), folder.as_last_updated(store)
        _require_current_results(folder, store, files)
        with folder.workers() as workers:
            snapshot = Snapshot(folder, store, hermes_for(folder, store), workers)
            with Progress("Looking for each year's themes"):
                years = theme_years(snapshot)
                themes = themes_by_year(folder, store, years, workers) if years else {}
            source = Source(snapshot, store, live=False, themes=themes)
            files.require_free([*rendering.ASSETS, feed.FEED_FILE, *saved_pages(source), *saved_tables(source)])
            written = write_site_files(source, files, workers, renew=renew)
        with Progress("Writing the corpus's pages"):
            for path, text in _corpus_files(source):
                files.write(path, text)
                written.add(path)
        files.finish(written)
    return reports / addresses.FRONT


def renew_reports(folder: Folder) -> None:
    """Clear the workspace's reports of removed text: write the main one again, and delete those on subsets."""
    with folder.locked("report", "report"):
        for subset in folder.subset_reports.glob("*/"):
            if (files := ReportFiles.of(subset)).checksums:
                files.delete_all()
                log.info("The report in %s is deleted; `policytopics report --where` writes it again.", subset)
        with suppress(OSError):
            folder.subset_reports.rmdir()
        if not ReportFiles.of(folder.reports).checksums:
            return
        try:
            write_report(folder)
        except FileInTheWayError as error:
            log.warning("%s", error)
        except PolicyTopicsError as error:
            ReportFiles.of(folder.reports).delete_all()
            log.warning("the report is deleted, since it cannot be written again: %s", error)


def _require_current_results(folder: Folder, store: Store, files: ReportFiles) -> None:
    """Keep a report whose practices or categories the store cannot give until an update, as after an upgrade."""
    stages = {"practices": DocumentPractices(folder.practice_finder()), "categories": Labels(folder.categories())}
    for subject, stage in stages.items():
        if eligible.is_english(store) and any(path.startswith(f"{subject}/") for path in files.checksums):
            require_ready(folder, store, stage, subject)


def _corpus_files(source: Source) -> Iterator[tuple[str, str]]:
    """Yield each path with its text. A file comes before any page that needs it."""
    snapshot = source.snapshot
    for name in rendering.ASSETS:
        yield name, (rendering.STATIC / name).read_text("utf-8")
    yield feed.FEED_FILE, feed.atom_feed(snapshot.changes, snapshot.feed_id)
    for path, table in saved_tables(source).items():
        yield path, csv_text(table())
    saved_lists = set()
    for path, view_of in saved_pages(source).items():
        view = view_of(source)
        html = view.html(Place(path))
        for name, columns in view.listing.by_file.items() if view.listing else ():
            if name not in saved_lists:
                saved_lists.add(name)
                yield addresses.list_data(name), column_script(columns)
        yield path, html
