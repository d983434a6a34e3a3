"""Opens users' files: plain or compressed, in a folder or in a zip."""

import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePath
from typing import IO, Any

from resiliparse.parse.encoding import bytes_to_str
from w3lib.encoding import read_bom

from policytopics.corpus import limits
from policytopics.corpus.errors import InputError, TooLargeError

# A file or a folder, on the disk or in a zip.
Place = Path | zipfile.Path
ZIP = ".zip"
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".xz": lzma.open}


def suffix_of(place: Place) -> str:
    """The suffix that tells the format, which stands before that of any compression."""
    name = PurePath(place.name.lower())
    return PurePath(name.stem).suffix if name.suffix in _OPENERS else name.suffix


def children(folder: Place) -> list[Place]:
    inside: Iterable[Place] = folder.iterdir()
    return sorted(inside, key=lambda place: place.name)


def is_hidden(place: Place) -> bool:
    """What operating systems and Office leave beside a user's own files."""
    return place.name.startswith((".", "~$", "__MACOSX"))


@contextmanager
def opened(place: Place, *, unzip: bool = True) -> Iterator[IO[bytes]]:
    """The file's bytes, decompressed. Whatever goes wrong while it is read becomes an `InputError`.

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
    """A folder as it is, or the top of a zip."""
    if path.is_dir():
        yield path
    else:
        with opened(path) as stream:
            yield zipfile.Path(zipfile.ZipFile(stream))


def read_bytes(place: Place) -> bytes:
    with opened(place) as stream:
        data = stream.read(limits.PAGE_BYTES + 1)
    limits.check(len(data), limits.PAGE_BYTES, "bytes")
    return data


def text_pieces(stream: Any) -> Iterator[str]:
    """The lines, each cut where it passes the limit.

    w3lib reads any byte order mark, and resiliparse decodes each line as UTF-8 or Windows-1252.
    """
    with io.TextIOWrapper(stream, read_bom(stream.peek(4))[0] or "utf-8", "surrogateescape", newline="") as text:
        for piece in iter(lambda: text.readline(limits.PAGE_BYTES + 1), ""):
            yield bytes_to_str(piece.encode("utf-8", "surrogateescape"))


def whole_lines(pieces: Iterator[str]) -> Iterator[str]:
    for number, line in enumerate(pieces, 1):
        if len(line) > limits.PAGE_BYTES:
            raise TooLargeError(f"line {number} is over the limit of {limits.PAGE_BYTES:,} bytes; reading stopped")
        yield line
