"""`demo`: the whole pipeline on fictional sites, which have a past, and some of which change between two crawls."""

import shutil
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from policytopics.corpus.document import HTML, Page
from policytopics.corpus.errors import InputError, PolicyTopicsError
from policytopics.corpus.runtime import Workers, log
from policytopics.corpus.sources import Origin, Record, import_records, listed_site
from policytopics.corpus.store import generations, imports, sites
from policytopics.crawler.settings import CrawlSettings
from policytopics.demo.sites import SITES, archived_policies, serving
from policytopics.explorer.report import renew_reports, write_report
from policytopics.explorer.report_files import ReportFiles
from policytopics.operations.crawl import CrawlOptions, SiteList, crawl
from policytopics.operations.update import update
from policytopics.storage import Folder

TOPICS = 13
# No name but the demo's own resolves, so nothing can leave the machine.
_SETTINGS = CrawlSettings(delay=0, allow_private=True, browser=False, hosts={"*.example": "127.0.0.1", "*": ""})


def run_demo(folder: Folder) -> Path:
    with folder.locked(), serving() as server:
        _start_afresh(folder)
        log.info("Importing the earlier policies of some fictional sites")
        with folder.writing(may_create=True) as store:
            import_records(store, Workers(1), _archive(), imports.begin(store, ["the demo's archive"]), "en")
        listed = [
            listed_site(host, server.home_url(host), None, {"sector": site["sector"], "fictional": "yes"})
            for host, site in SITES.items()
        ]
        for message in (
            "Crawling fictional sites on loopback",
            "Some sites have changed their policies; crawling again",
        ):
            log.info(message)
            if crawl(folder, SiteList(listed), CrawlOptions(force=True), _SETTINGS).all_failed:
                raise PolicyTopicsError("the demo could not reach its own server on 127.0.0.1")
            update(folder, renew_reports, TOPICS)
            server.edited = True
        return write_report(folder)


def _archive() -> Iterator[Record]:
    for host, day, page in archived_policies(datetime.now(UTC).date()):
        yield Record("the demo", None, Origin((host,)), None, f"{day}T00:00:00+00:00", Page(page.encode(), HTML))


def _start_afresh(folder: Folder) -> None:
    """Delete an earlier demo, and refuse a folder that holds anything else."""
    with folder.reading() as store:
        names = {site.site for site in sites.listing(store)}
        own_generations = generations.kept_ids(store)
    if not names <= SITES.keys():
        raise InputError(f"{folder.path} holds real sites; give the demo a folder of its own with --workspace")
    if names:
        for generation in own_generations:
            shutil.rmtree(folder.generation_path(generation), ignore_errors=True)
        ReportFiles.of(folder.reports).delete_all()
        for suffix in ("-wal", "-shm", ""):
            Path(f"{folder.database}{suffix}").unlink(missing_ok=True)
