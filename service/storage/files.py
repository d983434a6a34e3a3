"""Writes files so that a reader sees the old one or the new one, and never a part."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from policytopics.corpus.errors import InputError

# The paths within a workspace that are its own.
_WORKSPACE_FILE = re.compile(
    r"policies\.db(-wal|-shm|-journal)?|policytopics\.toml|practices\.toml|audits\.json|(writer|report)\.lock"
    r"|models/(\d+/[^/]+|categories\.npz)|inbox/offered-[^/]*|reports/(run\.json|\.made\.\w+|index\.html|changes\.atom)",
    re.IGNORECASE,
)


def refuse_workspace_file(path: Path) -> None:
    """Refuse an output that the user named if it would replace a part of a workspace, by any way that leads there."""
    target = path.resolve()
    for folder in target.parents[:3]:
        if _WORKSPACE_FILE.fullmatch(target.relative_to(folder).as_posix()) and (folder / "policies.db").exists():
            raise InputError(f"{path} is a part of the workspace {folder}, and is not replaced; choose another name")
    with suppress(OSError):
        if target.is_file():
            with target.open("rb") as file:
                if file.read(16) == b"SQLite format 3\0":
                    raise InputError(f"{path} is a database, and is not replaced; choose another name")


def temporary_for(path: Path) -> Path:
    return path.with_name(f".{path.name}.tmp")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path that takes the place of `path` in one step, if the block succeeds.

    It has the permissions of the file that it replaces.
    """
    exists = path.exists()
    if exists and not path.is_file():
        # A pipe or a device is written to, not replaced.
        yield path
        return
    path = path.resolve() if path.is_symlink() else path
    temporary = temporary_for(path)
    try:
        if exists:
            temporary.unlink(missing_ok=True)
            temporary.touch(0o600)
        yield temporary
        with suppress(FileNotFoundError):
            shutil.copymode(path, temporary)
        temporary.replace(path)
    except BaseException:
        temporary.unlink(missing_ok=True)
        raise


def write_if_changed(path: Path, text: str) -> None:
    data = text.encode(errors="replace")
    with suppress(FileNotFoundError):
        if path.stat().st_size == len(data) and path.read_bytes() == data:
            return
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as temporary:
        temporary.write_bytes(data)
