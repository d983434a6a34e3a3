"""Helpers for many short lists that are kept end to end in one NumPy array.

List `i` of such an array is `values[offsets[i]:offsets[i + 1]]`. Where an array has an entry for each token,
the code uses `take` and `compress`, which are two to five times as fast as indexing with brackets.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]


def parsed(numbers: str | None) -> Ints:
    """Parse the result of SQL's `group_concat`, which hands over many numbers three times as fast as rows do."""
    return np.fromstring(numbers or "", np.int64, sep=",")


def offsets_of(lengths: Ints | Flags | Sequence[int]) -> Ints:
    """Return 0 and then the running totals. Of flags, entry `i` counts those that are set before position `i`."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    offsets[1:] = lengths
    return np.cumsum(offsets, out=offsets)


def owners_of(offsets: Ints) -> Ints:
    """Return the number of the list that each value is in."""
    lengths = np.diff(offsets)
    return np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)


def list_sums(values: Ints | Flags, offsets: Ints) -> Ints:
    """The sum of each list."""
    running_totals = offsets_of(values)
    sums: Ints = np.diff(running_totals[offsets])
    return sums


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The concatenation of `range(start, start + length)` for each pair."""
    offsets = offsets_of(lengths)
    # Within a range, the result and its own position differ by a constant.
    shifts = starts - offsets[:-1]
    joined: Ints = np.arange(offsets[-1]) + np.repeat(shifts, lengths)
    return joined


def compact(values: Ints) -> tuple[Ints, Ints]:
    """Do what `np.unique` does with `return_inverse`, for small non-negative integers and without sorting."""
    present = np.zeros(int(values.max(initial=0)) + 1, dtype=bool)
    present[values] = True
    index_of_value = np.cumsum(present, dtype=np.int32) - 1
    return np.flatnonzero(present), index_of_value.take(values)


def highest(values: Floats, count: int) -> Ints:
    """The places of the highest values in order, without sorting the others. Of equals, the earlier comes first."""
    if count >= len(values):
        return np.argsort(-values, kind="stable")
    high = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return high[np.argsort(-values[high], kind="stable")[:count]]
