"""Small pieces of the sentences that users read."""

from collections.abc import Sequence

_LISTED = 10


def counted(number: int, noun: str) -> str:
    """As in "1 site" and "1,200 sites"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def some_of(names: Sequence[str]) -> str:
    """The first few, and how many more there are."""
    return ", ".join(names[:_LISTED]) + f" and {len(names) - _LISTED:,} more" * (len(names) > _LISTED)
