"""Opens users' files: plain or compressed, in a folder or in a zip."""

import gzip
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import IO, Any

from policytopics.corpus import limits
from policytopics.corpus.errors import InputError

ZIP = ".zip"
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}


@dataclass
class ZipPlace:
    """A file or a folder in a zip. `zipfile.Path` would go through all of the zip's names to list each folder."""

    archive: zipfile.ZipFile
    path: str
    name: str
    member: zipfile.ZipInfo | None = None
    inside: dict[str, "ZipPlace"] = field(default_factory=dict)

    @classmethod
    def top(cls, archive: zipfile.ZipFile, path: Path) -> "ZipPlace":
        top = cls(archive, str(path), path.name)
        for member in archive.infolist():
            place, names = top, member.filename.replace("\\", "/").split("/")
            limits.check(len(names), limits.FOLDER_DEPTH, "levels of folders")
            for name in (name for name in names if name not in ("", ".")):
                place = place.inside.setdefault(name, place / name)
            if not member.is_dir():
                place.member = member
        return top

    def __str__(self) -> str:
        return self.path

    def __truediv__(self, name: str) -> "ZipPlace":
        return self.inside.get(name) or ZipPlace(self.archive, f"{self.path}/{name}", name)

    def iterdir(self) -> Iterator["ZipPlace"]:
        return iter(self.inside.values())

    def exists(self) -> bool:
        return self.is_file() or bool(self.inside)

    def is_file(self) -> bool:
        return self.member is not None

    def is_dir(self) -> bool:
        return self.member is None

    def open(self, mode: str) -> IO[bytes]:
        if self.member is None:
            raise InputError("it is a folder, and not a file")
        return self.archive.open(self.member)


# A file or a folder, on the disk or in a zip.
Place = Path | ZipPlace


def suffix_of(place: Place) -> str:
    """Return the suffix that tells the format, which stands before that of any compression."""
    name = PurePath(place.name.lower())
    return PurePath(name.stem).suffix if name.suffix in _OPENERS else name.suffix


def children(folder: Place) -> list[Place]:
    inside: Iterable[Place] = folder.iterdir()
    return sorted(inside, key=lambda place: place.name)


def is_hidden(place: Place) -> bool:
    """Whether it is one of the files that operating systems and Office leave beside a user's own."""
    return place.name.startswith((".", "~$", "__MACOSX"))


@contextmanager
def opened(place: Place, *, unzip: bool = True) -> Iterator[IO[bytes]]:
    """Open a file and decompress it. Whatever goes wrong while it is read becomes an `InputError`.

    Without `unzip`, gzip is left to the caller.
    """
    try:
        with ExitStack() as stack:
            stream = stack.enter_context(_open(place))
            suffix = PurePath(place.name).suffix.lower()
            opener = _OPENERS.get(suffix) if unzip or suffix != ".gz" else None
            yield stack.enter_context(opener(stream, "rb")) if opener else stream
    except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"the file is damaged or cut short ({error})") from None
    except UnicodeError as error:
        raise InputError(f"the text is damaged ({error})") from None
    except OSError as error:
        raise InputError((error.strerror or str(error)).lower()) from None


def _open(place: Place) -> IO[bytes]:
    try:
        return place.open("rb")
    except RuntimeError:
        raise InputError("it is encrypted, or packed by an unusual method; unpack the zip first") from None


@contextmanager
def as_folder(path: Path) -> Iterator[Place]:
    """Open a folder as it is, or the top of a zip."""
    if path.is_dir():
        yield path
    else:
        with opened(path) as stream:
            yield ZipPlace.top(zipfile.ZipFile(stream), path)


def read_bytes(place: Place) -> bytes:
    with opened(place) as stream:
        data = stream.read(limits.PAGE_BYTES + 1)
    limits.check(len(data), limits.PAGE_BYTES, "bytes")
    return data
