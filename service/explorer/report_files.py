"""Where a report goes, and which of its files are no longer wanted."""

import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path

from policytopics.corpus.document import digest
from policytopics.corpus.errors import InputError, PolicyTopicsError
from policytopics.corpus.store import access
from policytopics.explorer import addresses
from policytopics.explorer.feed import FEED_FILE
from policytopics.storage import Folder

# It records how each site's page was made, and marks the folder as a report's.
MADE_FILE = ".made.json"
_OWN_FILES = (
    "sites/??/*.html",
    addresses.SITE_PAGES.format("[0-9]*"),
    addresses.CHANGE_PAGES.format("[0-9]*"),
    addresses.list_data("*"),
    *(f"{folder}/*.html" for folder in addresses.FOLDERS),
    *(f"{folder}/.*.tmp" for folder in ("sites/??", "lists", *addresses.FOLDERS)),
    ".*.html.tmp",
    f".{FEED_FILE}.tmp",
)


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


def own_files(reports: Path) -> set[str]:
    """The paths of a report's pages and their data, and of what an interrupted one left. A user's own are left out."""
    paths = (path for pattern in _OWN_FILES for path in glob.iglob(pattern, root_dir=reports))  # noqa: PTH207
    return {path.replace(os.sep, "/") for path in paths}


def delete_files(reports: Path, paths: Iterable[str]) -> None:
    """A trend's table goes with its page."""
    for path in (reports / name for name in paths):
        if path.parent.name == "trends":
            path.with_suffix(".csv").unlink(missing_ok=True)
        path.unlink(missing_ok=True)


def delete_report(reports: Path) -> None:
    fixed = (*addresses.OVERVIEWS, addresses.FRONT, FEED_FILE, MADE_FILE, f".{MADE_FILE}.tmp")
    delete_files(reports, (*fixed, *own_files(reports)))
