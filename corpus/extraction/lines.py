"""Lines: the form that every format is read into before it is segmented."""

from enum import Enum
from typing import NamedTuple

_CLOSERS = "\"'”’»)]*"
BULLET = "• "


class Kind(Enum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"


class Line(NamedTuple):
    text: str
    kind: Kind = Kind.PARAGRAPH


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith((".", "!", "?", "。"))


def ends_clause(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith((".", "!", "?", "。", ":", ";", ","))


def word_count(text: str) -> int:
    """Words in a line whose white space is already single spaces."""
    return text.count(" ") + 1
