"""Small pieces of the sentences that users read."""

import re
from collections.abc import Sequence

_LISTED = 10


def counted(number: int, noun: str) -> str:
    """Return a number with its noun, as in "1 site", "1,200 sites" and "2 copies"."""
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def plural(noun: str) -> str:
    return re.sub(r"(?<=[^aeiou])y$", "ie", noun) + "s"


def some_of(names: Sequence[str]) -> str:
    """The first few, and how many more there are."""
    return ", ".join(names[:_LISTED]) + f" and {len(names) - _LISTED:,} more" * (len(names) > _LISTED)


def last_words(text: str, length: int) -> str:
    """Return a text or, if it has more than `length` characters, an ellipsis and the whole words at its end."""
    return text if len(text) <= length else "… " + text[-length:].partition(" ")[2]
