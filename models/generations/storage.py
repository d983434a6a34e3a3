"""Saves and loads dataclasses of arrays as `.npz`, without pickle."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np

from policytopics.corpus.errors import PolicyTopicsError

Stored = TypeVar("Stored")
# The remedy for a bundled model. One in a workspace has its own.
REINSTALL = "install policytopics again"


class DamagedModelError(PolicyTopicsError):
    def __init__(self, path: Path, cause: object, remedy: str) -> None:
        is_missing = isinstance(cause, FileNotFoundError)
        self.damage = f"{path} is missing" if is_missing else f"{path} is damaged ({cause})"
        super().__init__(f"{self.damage}; {remedy}")


@contextmanager
def durable(path: Path) -> Iterator[IO[bytes]]:
    """Yield a file that is on the disk, and not only in its cache, when the block ends."""
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def save_arrays(path: Path, value: Any, *, small: bool = False) -> None:
    """Save a dataclass's fields. With `small`, large arrays are compressed and kept in half precision."""
    arrays: dict[str, Any] = {}
    for field in fields(value):
        item = getattr(value, field.name)
        if isinstance(item, tuple):
            # NumPy pads an array of strings to the longest of them.
            arrays[f"{field.name}.lines"] = np.frombuffer("\n".join(item).encode(), np.uint8)
        else:
            item = np.asarray(item)
            halved = small and item.ndim == 2 and item.dtype.kind == "f" and np.abs(item).max(initial=0) < 60_000
            arrays[field.name] = item.astype(np.float16) if halved else item
    with durable(path) as file:
        (np.savez_compressed if small else np.savez)(file, **arrays)


def load_arrays(path: Path, kind: type[Stored], remedy: str = REINSTALL) -> Stored:
    values: dict[str, Any] = {}
    try:
        with np.load(path, allow_pickle=False) as arrays:
            for name, array in arrays.items():
                if name.endswith(".lines"):
                    values[name.removesuffix(".lines")] = (
                        tuple(array.tobytes().decode().split("\n")) if len(array) else ()
                    )
                elif array.ndim == 0:
                    values[name] = array.item()
                else:
                    values[name] = array.astype(np.float32) if array.dtype == np.float16 else array
        # A file of an earlier release may hold a field that is no longer used, or lack one that has a default.
        return kind(**{field.name: values[field.name] for field in fields(kind) if field.name in values})  # type: ignore[arg-type]
    except (OSError, ValueError, TypeError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error) as error:
        raise DamagedModelError(path, error, remedy) from None
