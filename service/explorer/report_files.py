"""Where a report goes, and which of its files are no longer wanted."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from policytopics.corpus.document import digest
from policytopics.corpus.errors import InputError, PolicyTopicsError
from policytopics.corpus.store import access
from policytopics.explorer import rendering
from policytopics.explorer.feed import FEED_FILE
from policytopics.storage import Folder

# It records how each site's page was made, and marks the folder as a report's.
MADE_FILE = ".made.json"


def report_folder(folder: Folder, output: Path | None) -> Path:
    """A report on a subset has a folder of its own, so that it never passes for the whole."""
    if output is not None:
        names = {path.name for path in output.glob("*")} - {"report.lock"}
        if names and MADE_FILE not in names:
            raise InputError(f"{output} holds other files; --output needs a new folder, or that of an earlier report")
        return output
    if not access.can_write(folder.database):
        raise PolicyTopicsError(
            f"{folder.path} is read-only for this user; write the report elsewhere with --output FOLDER"
        )
    if not folder.where:
        return folder.reports
    conditions = " ".join(map(str, folder.where))
    words = re.sub(r"[^a-z0-9]+", "-", conditions.lower())[:60].strip("-")
    return folder.subset_reports / f"{words}-{digest(conditions.encode(errors='replace')).hex()[:6]}"


def delete_other_pages(reports: Path, sites: Iterable[str], lists: Collection[str]) -> None:
    """Delete the pages of all other sites, the other lists of sites, and what an interrupted report left."""
    wanted = {reports / name for name in (*map(rendering.site_file, sites), *lists)}
    for pattern in ("sites/??/*.html", "sites/??/.*.tmp", "sites-*.html", ".*.html.tmp", f".{FEED_FILE}.tmp"):
        for path in set(reports.glob(pattern)) - wanted:
            path.unlink()


def delete_report(reports: Path) -> None:
    for name in ("index.html", FEED_FILE, MADE_FILE, f".{MADE_FILE}.tmp"):
        (reports / name).unlink(missing_ok=True)
    delete_other_pages(reports, (), ())
