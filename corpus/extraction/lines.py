"""Lines: the form that every format is read into before it is segmented."""

import string
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from policytopics.corpus.characters import unspaced_words

_SPACES = bytes(byte if chr(byte) in string.ascii_lowercase else 32 for byte in range(256))
_CLOSERS = "\"'”’»)]*）」"
_SENTENCE_ENDS = (".", "!", "?", "。", "！", "？", "।")
BULLET = "• "
CELL_BREAK = " | "


class Kind(Enum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"


class Line(NamedTuple):
    text: str
    kind: Kind = Kind.PARAGRAPH


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith(_SENTENCE_ENDS)


def ends_clause(text: str) -> bool:
    return text.rstrip(_CLOSERS).endswith((*_SENTENCE_ENDS, ":", ";", ",", "：", "；", "，", "、"))


@lru_cache(maxsize=1024)
def word_count(text: str) -> int:
    """Words in a line whose white space is already single spaces. Each step of extraction asks again."""
    return text.count(" ") + 1 + unspaced_words(text)


def plain_words(text: str) -> list[str]:
    """The runs of ASCII letters, in lower case."""
    return text.encode(errors="replace").lower().translate(_SPACES).decode().split()
