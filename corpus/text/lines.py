"""Lines: the form that every format is read into before it is segmented."""

import re
import unicodedata
from enum import Enum
from typing import NamedTuple

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060\ufeff\ufffe\ud800-\udfff]")
_CLOSERS = "\"'”’»)]*"
BULLET = "• "


class Kind(Enum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"


class Line(NamedTuple):
    text: str
    kind: Kind = Kind.PARAGRAPH


def visible(text: str) -> str:
    """`text` without control and zero-width characters, and with one spelling of each accented letter."""
    return unicodedata.normalize("NFC", text if text.isprintable() else _INVISIBLE.sub("", text))


def tidy(line: str) -> str:
    """One visible line, with single spaces between its words."""
    if "  " not in line and line.isprintable():
        return unicodedata.normalize("NFC", line.strip())
    line = " ".join(line.split())
    return unicodedata.normalize("NFC", line) if line.isprintable() else " ".join(visible(line).split())


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith((".", "!", "?", "。"))


def ends_clause(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith((".", "!", "?", "。", ":", ";", ","))


def word_count(text: str) -> int:
    """Words in a line whose white space is already single spaces."""
    return text.count(" ") + 1
