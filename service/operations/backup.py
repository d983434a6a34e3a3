"""`backup`: copies a workspace as it is at one moment, while writers go on."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from policytopics.corpus.errors import InputError
from policytopics.corpus.runtime import Progress
from policytopics.corpus.store import Migration, generations
from policytopics.operations.check import check
from policytopics.storage import Folder


@dataclass(frozen=True)
class BackupResult:
    """A finished backup.

    :ivar path: The copy, which is a workspace.
    :ivar size: Its size in bytes.
    :ivar problems: What `check` finds in it.
    """

    path: str
    size: int
    problems: list[str]


def backup(folder: Folder, destination: Path) -> BackupResult:
    """Copy the workspace, for its owner alone to read. The copy gets its name last, so it is always whole."""
    destination = destination.expanduser().resolve()
    folder.require_store()
    _check_destination(folder, destination)
    partial = Folder(destination.with_name(f".{destination.name}.partial"))
    try:
        with Progress("Copying the workspace"):
            while not _copied(folder, partial):
                pass
        files = [path for path in partial.path.rglob("*") if path.is_file()]
        for path in files:
            path.chmod(0o600)
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        size = sum(path.stat().st_size for path in files)
        partial.path.replace(destination)
    finally:
        shutil.rmtree(partial.path, ignore_errors=True)
    return BackupResult(str(destination), size, check(Folder(destination)).problems)


def _check_destination(folder: Folder, destination: Path) -> None:
    if destination.is_relative_to(folder.path.resolve()):
        raise InputError(f"{destination} is inside the workspace, and would be lost with it; choose a folder elsewhere")
    if destination.exists() and (not destination.is_dir() or any(destination.iterdir())):
        raise InputError(f"{destination} exists, and a backup replaces nothing; name a new folder")


def _copied(folder: Folder, copy: Folder) -> bool:
    """Copy the files and the store, and return False if an update has pruned a generation meanwhile."""
    shutil.rmtree(copy.path, ignore_errors=True)
    # The workspace may be private by its own mode or by a parent's, and its settings may hold a password.
    copy.path.mkdir(mode=0o700, parents=True)
    with folder.reading(Migration.NONE) as store:
        kept = generations.kept_ids(store)
        for file in _files(folder, kept):
            _copy_if_there(file, copy.path / file.relative_to(folder.path))
        if not _are_still_kept(folder, kept):
            return False
        store.copy_to(copy.database)
    return True


def _files(folder: Folder, kept: list[int]) -> list[Path]:
    """List the files to copy: all but the store, and the reports, which `report` writes again."""
    own = [folder.settings_file, folder.own_practices, folder.own_categories, folder.audits, *folder.offers()]
    return own + [file for id_ in kept for file in folder.generation_path(id_).glob("*")]


def _copy_if_there(source: Path, target: Path) -> None:
    with suppress(FileNotFoundError):
        if source.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)


def _are_still_kept(folder: Folder, ids: list[int]) -> bool:
    with folder.reading(Migration.NONE) as later:
        return set(ids) <= set(generations.kept_ids(later))
