"""Turns the lines of a user's file into text, and refuses an old encoding that would be misread."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import Any

from resiliparse.parse.encoding import bytes_to_str
from w3lib.encoding import read_bom

from policytopics.corpus import limits
from policytopics.corpus.errors import InputError, TooLargeError
from policytopics.corpus.sources.files import Place, opened

# The bytes that are not UTF-8, as Python's `surrogateescape` keeps them.
_STRAY_BYTES = re.compile("[\udc80-\udcff]+")
# What other encodings give when they are read as Windows-1252. Western text has the first kind hardly ever, and the
# second now and then, as in a name.
_NOT_WESTERN = re.compile(
    r"""
    (?P<sure>
        [\x80-\x9f] | [À-ÿ]{4}                           # An unused byte, or another script.
        | [A-Za-z][¡-¥¯±³¶¹¼-¿ƒˆ˜‰‡†‚][a-z]              # A symbol inside a word.
        | [a-z][È-ÊÐ-ÕŒŠŽ] | [A-Za-z]Ÿ | (?<!\S)[ÊÐÑ]+(?!\S)  # Mac Roman's accents, spaces and dashes,
        | [.,:!?][ÓÕ] | [A-Z]Õ(?![A-Z]{2}) | \b[ÒÔ][A-Za-z]{3}  # and its quotes.
    )
    | [A-Za-z][šžýþðª¨] | [.,:]Ê | (?<!\S)[ˆ¥](?!\S)
    """,
    re.VERBOSE,
)
# A file is refused once its signs weigh this much, unless they are few beside its other characters.
_SURE_WEIGHT, _RUNS_PER_SIGN = 3, 10
# These encodings are not told by stray bytes.
_WHOLE_FILE_ENCODINGS = ("utf", "iso2022")


def checked_encoding(name: str | None) -> str | None:
    """Return Python's own name for an encoding."""
    if name is None:
        return None
    try:
        " ".encode(name)
    except (LookupError, UnicodeError):
        raise InputError(f"--encoding: {name!r} is unknown; give a name such as mac_roman or cp1251") from None
    return codecs.lookup(name).name


def text_pieces(place: Place, encoding: str | None = None) -> Iterator[str]:
    """Yield a file's lines, each cut where it passes the limit.

    They are Unicode where they can be, and otherwise in the named `encoding` or else in Windows-1252.
    """
    is_checked = False
    first_try = encoding if encoding and encoding.startswith(_WHOLE_FILE_ENCODINGS) else "utf-8"
    for number, piece in enumerate(_raw_pieces(place, first_try), 1):
        if piece.isascii() or is_utf_8(_bytes_of(piece)):
            yield piece
        elif encoding:
            yield _decoded(piece, encoding, number)
        else:
            # The whole file is checked first, since a line that looks right may be misread too.
            if not is_checked:
                require_western(place)
            is_checked = True
            yield bytes_to_str(_bytes_of(piece))


def is_utf_8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def require_western(place: Place) -> None:
    """Refuse a file that is not Unicode, unless it makes sense in Windows-1252."""
    runs, weight, example = 0, 0, ""
    for number, piece in enumerate(_raw_pieces(place), 1):
        text, strays = _STRAY_BYTES.subn(lambda run: _as_windows(_bytes_of(run[0])), piece)
        runs += strays
        for odd in _NOT_WESTERN.finditer(text) if strays else ():
            weight += _SURE_WEIGHT if odd["sure"] else 1
            sample = text[max(0, odd.start() - 15) : odd.end() + 15].strip()
            example = example or f"line {number} is not UTF-8, and in Windows-1252 it would be {sample!r}"
    if weight >= max(_SURE_WEIGHT, runs / _RUNS_PER_SIGN):
        raise InputError(
            f"{example}; save the file as UTF-8 (in Excel, as CSV UTF-8). `import` also takes the encoding's name, "
            "as in --encoding mac_roman, cp1251 or cp1252"
        )


def _raw_pieces(place: Place, encoding: str = "utf-8") -> Iterator[str]:
    with opened(place) as opened_stream:
        stream: Any = opened_stream
        with io.TextIOWrapper(stream, read_bom(stream.peek(4))[0] or encoding, "surrogateescape", newline="") as text:
            for piece in iter(lambda: text.readline(limits.PAGE_BYTES + 1), ""):
                # Files that were joined have a byte order mark at each seam.
                yield piece.removeprefix("\ufeff")


def _bytes_of(piece: str) -> bytes:
    return piece.encode("utf-8", "surrogateescape")


def _as_windows(data: bytes) -> str:
    return data.decode("cp1252", "replace").replace("\ufffd", "\x81")


def _decoded(piece: str, encoding: str, number: int) -> str:
    try:
        return _bytes_of(piece).decode(encoding)
    except UnicodeError:
        raise InputError(f"line {number} is not in the encoding {encoding}, which --encoding names") from None


def whole_lines(pieces: Iterator[str]) -> Iterator[str]:
    for number, line in enumerate(pieces, 1):
        if len(line) > limits.PAGE_BYTES:
            raise TooLargeError(f"line {number} is over the limit of {limits.PAGE_BYTES:,} bytes; reading stopped")
        yield line
