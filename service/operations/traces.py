"""The second half of a removal, which clears its traces from the reports and the disk. An update finishes it too."""

import sqlite3
from contextlib import suppress

from policytopics.corpus.errors import PolicyTopicsError
from policytopics.corpus.runtime import Progress, log
from policytopics.corpus.store import Store, wiping
from policytopics.storage import Folder


def finish_removal(folder: Folder, store: Store, *, must_succeed: bool = True) -> None:
    """Clear the reports and the store's file of what was removed, if that is still to do. Call it under the lock.

    Unless it `must_succeed`, a failure is only a warning, so that it stops no other work.
    """
    if not wiping.is_pending(store):
        return
    try:
        _wipe(folder, store)
    except (PolicyTopicsError, OSError, sqlite3.OperationalError) as error:
        message = (
            f"what was removed has left the store, but not yet the disk: {error}. "
            "The next `policytopics update` tries again"
        )
        if must_succeed:
            raise PolicyTopicsError(message) from None
        log.warning("%s", message)


def _wipe(folder: Folder, store: Store) -> None:
    folder.remove_leftovers(store)
    if folder.reports.exists():
        _renew_reports(folder)
    with Progress("Wiping the store's file"):
        if not wiping.wipe(store):
            raise PolicyTopicsError("another program is reading the store")


def _renew_reports(folder: Folder) -> None:
    from policytopics.explorer import FileInTheWayError, ReportFiles, write_report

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
