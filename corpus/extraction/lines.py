"""Lines: the form that every format is read into before it is segmented."""

import string
from enum import Enum
from typing import NamedTuple

from policytopics.corpus.blocks import Block
from policytopics.corpus.characters import unspaced_words

_SPACES = bytes(byte if chr(byte) in string.ascii_lowercase else 32 for byte in range(256))
_CLOSERS = "\"'”’»)]*）」"
_SENTENCE_ENDS = frozenset(".!?。！？।")
_CLAUSE_ENDS = _SENTENCE_ENDS | frozenset(":;,：；，、")
COLONS = (":", "：", ":-")
ITEM_ENDS = (";", "; and", "; or", "; and/or")
BULLET = "• "
CELL_BREAK = " | "
LABEL_WORDS = 14


class Kind(Enum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    ITEM = "item"
    ROW = "row"


# Every pass asks each line for its kind, and a name is looked up far faster in a module than in an Enum.
HEADING, PARAGRAPH, ITEM, ROW = Kind


class Line(NamedTuple):
    """A heading, a paragraph, an item of a list or a row of a table.

    :ivar level: A heading's rank, or how far another line is nested in lists or indented.
    :ivar marker: An item's bullet or number, as its source wrote it.
    :ivar follows_gap: Whether an empty line stands before it in plain text.
    :ivar blocks: Those of an item or a row, with offsets in this line.
    """

    text: str
    kind: Kind = PARAGRAPH
    level: int = 0
    marker: str = ""
    follows_gap: bool = False
    blocks: tuple[Block, ...] = ()


def ends_sentence(text: str) -> bool:
    return text.rstrip(_CLOSERS)[-1:] in _SENTENCE_ENDS


def ends_clause(text: str) -> bool:
    return text.rstrip(_CLOSERS)[-1:] in _CLAUSE_ENDS


def is_label(text: str) -> bool:
    """Whether a line is short and no sentence, as a heading, a menu's entry and many items are."""
    return text[-1:] != "." and not ends_clause(text) and word_count(text) <= LABEL_WORDS


def is_title(text: str) -> bool:
    """Whether it has several long words, and all of them begin with a capital."""
    long_words = [word for word in text.split() if len(word) > 3]
    return len(long_words) > 1 and not any(word[0].islower() for word in long_words)


def word_count(text: str) -> int:
    """Count the words in a line whose white space is already single spaces."""
    return text.count(" ") + 1 + (0 if text.isascii() else unspaced_words(text))


def plain_words(text: str) -> list[str]:
    """Return the runs of ASCII letters, in lower case."""
    return text.encode(errors="replace").lower().translate(_SPACES).decode().split()
