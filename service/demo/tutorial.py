"""`demo --tutorial`: the files that the tutorial starts from, and the fictional sites for it to crawl."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path

from policytopics.corpus.errors import InputError
from policytopics.demo.sites import SITES, archived_policies, serving
from policytopics.storage import write_if_changed

# A fixed day, so that the reader's output is the tutorial's.
_ARCHIVE_END = date(2026, 7, 1)
_FIRST_LINE = "# For the tutorial alone. Only the fictional sites' names resolve, so nothing can leave this machine.\n"
_SETTINGS = """hosts = { "*.example" = "127.0.0.1", "*" = "" }
allow_private = true
browser = false
delay = 0
"""


@contextmanager
def tutorial_sites(folder: Path, workspace_name: str) -> Iterator[None]:
    """Serve the sites, with their list, their archive and a workspace's settings in the folder."""
    settings = folder / workspace_name / "policytopics.toml"
    _start(folder, settings)
    archive = ({"site": host, "date": str(day), "text": page} for host, day, page in archived_policies(_ARCHIVE_END))
    write_if_changed(folder / "archive.jsonl", "".join(f"{json.dumps(row)}\n" for row in archive))
    with serving() as server:
        server.edited = True
        rows = (f"{host},{server.home_url(host)},{site['sector']}\n" for host, site in SITES.items())
        write_if_changed(folder / "sites.csv", "site,url,sector\n" + "".join(rows))
        yield


def _start(folder: Path, settings: Path) -> None:
    """Make the folder or take up an earlier tutorial's, and refuse any other."""
    if settings.is_file() and settings.read_bytes().startswith(_FIRST_LINE.encode()):
        return
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is in use already; give --tutorial the name of a new folder")
    settings.parent.mkdir(parents=True)
    write_if_changed(settings, _FIRST_LINE + _SETTINGS)
