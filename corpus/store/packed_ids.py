"""Lists of small numbers as blobs, in as few bytes as each number needs.

A byte holds seven bits of a number, the highest first. Its eighth bit is set in all but the number's last byte.
The commonest tokens get the lowest ids, so most of a text takes one byte for each token.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from policytopics.corpus.arrays import Ints, offsets_of

_BITS, _GOES_ON = 7, 128
_MOST_BYTES = 5


def pack(numbers: Ints, offsets: Ints) -> list[bytes]:
    """Return a blob for each list."""
    sizes = 1 + sum(numbers >= _GOES_ON**size for size in range(1, _MOST_BYTES))
    bytes_before = offsets_of(np.asarray(sizes))
    packed, last_bytes = np.zeros(bytes_before[-1], np.uint8), bytes_before[1:] - 1
    packed[last_bytes] = numbers % _GOES_ON
    for step in range(1, _MOST_BYTES):
        longer = np.flatnonzero(sizes > step)
        packed[last_bytes[longer] - step] = (numbers[longer] >> _BITS * step) % _GOES_ON + _GOES_ON
    data = packed.tobytes()
    return [data[start:end] for start, end in pairwise(bytes_before[offsets].tolist())]


def unpack(blobs: Sequence[bytes]) -> tuple[Ints, Ints]:
    """Return the numbers of all lists, and their offsets."""
    packed, byte_offsets = np.frombuffer(b"".join(blobs), np.uint8), offsets_of(list(map(len, blobs)))
    is_last = packed < _GOES_ON
    if not is_last[byte_offsets[byte_offsets > 0] - 1].all():
        raise ValueError("a list of ids ends in the middle of one")
    last_bytes = np.flatnonzero(is_last)
    numbers = packed.take(last_bytes).astype(np.int32)
    # The very last byte ends a number, so the first number's look before the start finds no more of it.
    longer = np.flatnonzero(~is_last.take(last_bytes - 1))
    for step in range(1, _MOST_BYTES):
        places = last_bytes[longer] - step
        numbers[longer] += (packed[places] - _GOES_ON).astype(np.int32) << _BITS * step
        longer = longer[~is_last[places - 1]]
    return numbers, np.searchsorted(last_bytes, byte_offsets)
