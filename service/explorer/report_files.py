"""Where a report goes, and which files there are its own. No other file is ever replaced or deleted."""

import json
import posixpath
import re
from collections.abc import Collection, Iterable, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from policytopics.corpus.document import digest
from policytopics.corpus.errors import InputError, PolicyTopicsError
from policytopics.corpus.phrasing import some_of
from policytopics.corpus.runtime import log
from policytopics.corpus.store import access
from policytopics.explorer import addresses
from policytopics.storage import Folder, replacing, temporary_for, write_if_changed

# It lists a report's files, and marks the folder as a report's.
MADE_FILE = ".made.json"
# Each file is noted here before it is written, so that a report which is cut short still knows its own.
_JOURNAL = ".made.log"
# The checksum of a file from a report that kept none.
_ANY = "*"
_LINK = re.compile(r'(?:href|src)="([^"#?:]+)')


def report_folder(folder: Folder, output: Path | None) -> Path:
    """Return where a report goes. One on a subset has a folder of its own, so that it never passes for the whole."""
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


class FileInTheWayError(InputError):
    """Files that no report wrote, or that were changed since, are where some of a report's belong."""

    def __init__(self, folder: Path, paths: Sequence[str], *, is_rest_written: bool) -> None:
        super().__init__(
            f"the report would replace files in {folder} that are not its own, or were changed: {some_of(paths)}. "
            f"They are left as they are{', and the rest is written' * is_rest_written}. Move them away, or write the "
            "report elsewhere with --output FOLDER"
        )


@dataclass
class ReportFiles:
    """The files that reports have written in a folder, by their paths within it.

    `checksums` has what each may hold, the latest last. `stamps` says how each site's page was made.
    `in_the_way` are the paths that were not written, because another file is there.
    """

    folder: Path
    checksums: dict[str, list[str]] = field(default_factory=dict)
    stamps: dict[str, str] = field(default_factory=dict)
    in_the_way: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, folder: Path) -> Self:
        made = {}
        with suppress(OSError, ValueError, TypeError):
            made = dict(json.loads((folder / MADE_FILE).read_bytes()))
        if "checksums" in made and "stamps" in made:
            files = cls(folder, made["checksums"], made["stamps"])
        else:
            files = cls(folder, {path: [_ANY] for path in _unlisted_files(folder, made)})
        files._read_journal()
        return files

    def part(self, paths: Iterable[str]) -> "ReportFiles":
        """Return what a worker needs to know to write these paths."""
        return ReportFiles(self.folder.resolve(), {path: self.checksums.get(path, []) for path in paths})

    def require_free(self, paths: Iterable[str]) -> None:
        """Refuse to begin a first report among files that have its paths."""
        if not self.checksums and (taken := [path for path in paths if _content(self.folder / path)]):
            raise FileInTheWayError(self.folder, taken, is_rest_written=False)

    def write(self, path: str, text: str) -> None:
        """Write a file, unless it has this text already or another's file is in the way."""
        file, data = self.folder / path, text.encode(errors="replace")
        present, checksum = _content(file), _checksum(data)
        if present != data and not self._is_own(path, present):
            self.in_the_way.append(path)
            return
        if self._add_checksum(path, checksum):
            with (self.folder / _JOURNAL).open("ab", buffering=0) as journal:
                journal.write(f"\n{checksum} {path}\n".encode())
        if present != data:
            file.parent.mkdir(parents=True, exist_ok=True)
            with replacing(file) as temporary:
                temporary.write_bytes(data)

    def save(self) -> None:
        write_if_changed(
            self.folder / MADE_FILE, json.dumps({"checksums": self.checksums, "stamps": self.stamps}, sort_keys=True)
        )

    def finish(self, wanted: Set[str]) -> None:
        """Delete the report's files that are not wanted, once those that are have all been written."""
        self._read_journal()
        for path, checksums in self.checksums.items():
            if path not in wanted:
                self._delete(path)
            if path not in wanted or len(checksums) > 1:
                temporary_for(self.folder / path).unlink(missing_ok=True)
        self.checksums = {path: own[-1:] for path, own in self.checksums.items() if path in wanted}
        written = wanted - set(self.in_the_way)
        self.stamps = {path: stamp for path, stamp in self.stamps.items() if path in written}
        self.save()
        (self.folder / _JOURNAL).unlink(missing_ok=True)
        if self.in_the_way:
            raise FileInTheWayError(self.folder, self.in_the_way, is_rest_written=True)

    def delete_all(self) -> None:
        """Delete the report, and those of its folders that are then empty."""
        if not self.checksums:
            return
        folders = {parent for path in self.checksums for parent in Path(path).parents}
        self.finish(set())
        (self.folder / MADE_FILE).unlink()
        for folder in sorted(folders, reverse=True):
            with suppress(OSError):
                (self.folder / folder).rmdir()

    def _read_journal(self) -> None:
        with suppress(FileNotFoundError):
            for line in filter(None, (self.folder / _JOURNAL).read_text(errors="replace").splitlines()):
                checksum, _, path = line.partition(" ")
                if path:
                    self._add_checksum(path, checksum)

    def _add_checksum(self, path: str, checksum: str) -> bool:
        """Make a checksum a file's latest, and say whether that is news."""
        own = self.checksums.setdefault(path, [])
        is_new = own[-1:] != [checksum]
        if is_new:
            own.append(checksum)
        return is_new

    def _is_own(self, path: str, content: bytes) -> bool:
        return not content or not {_ANY, _checksum(content)}.isdisjoint(self.checksums.get(path, ()))

    def _delete(self, path: str) -> None:
        if self._is_own(path, _content(self.folder / path)):
            (self.folder / path).unlink(missing_ok=True)
        else:
            log.warning("%s is no longer part of the report, and stays because it was changed", self.folder / path)


def _content(file: Path) -> bytes:
    """Return what a file holds. An absent one is like an empty one, in which there is nothing to lose."""
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return b""


def _checksum(data: bytes) -> str:
    return digest(data).hex()[:16]


def _unlisted_files(folder: Path, stamped: Collection[str]) -> set[str]:
    """Return the files of a report without a full list, which are those that its pages link to.

    Earlier releases listed only the sites' pages, and a copy may have lost its hidden files.
    """
    if not stamped and not (folder / addresses.SITES).exists():
        return set()
    found = {path for path in stamped if path.startswith(addresses.SITE_FOLDER)}
    scripts = folder.glob(addresses.list_data("*"))
    found |= {addresses.list_data(file.stem) for file in scripts if file.read_bytes().startswith(b"listColumns[")}
    waiting = {addresses.FRONT, addresses.SITES, *addresses.OVERVIEWS}
    while waiting:
        path = waiting.pop()
        if path in found or path.startswith(("/", "..")) or not (folder / path).is_file():
            continue
        if path.endswith(".html"):
            page = (folder / path).read_text("utf-8", "replace")
            if " · policytopics</title>" not in page:
                continue
            links = (posixpath.join(posixpath.dirname(path), link) for link in _LINK.findall(page))
            waiting.update(map(posixpath.normpath, links))
        found.add(path)
    return found
