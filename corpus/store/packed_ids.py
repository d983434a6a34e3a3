"""Lists of ids as blobs, in units of two bytes.

An id below 2¹⁵ takes one unit. Lemmas get their ids as they are first seen, so nearly every word of a text has such an
id. Any other takes two: a marked unit with its high bits, and then one with its low bits.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from policytopics.corpus.arrays import Ints, offsets_of

UNIT = np.dtype("<u2")
_MARK = 2**15


def blobs_of(values: Ints, offsets: Ints) -> list[bytes]:
    """The bytes of each list as they are."""
    data = values.tobytes()
    return [data[start:end] for start, end in pairwise((offsets * values.itemsize).tolist())]


def pack(ids: Ints, offsets: Ints) -> list[bytes]:
    large = np.flatnonzero(ids >= _MARK)
    units = np.insert((ids & (_MARK - 1)).astype(UNIT), large, _MARK + ids[large] // _MARK)
    return blobs_of(units, offsets + np.searchsorted(large, offsets))


def unpack(blobs: Sequence[bytes]) -> tuple[Ints, Ints]:
    """The ids of all lists, and their offsets."""
    units = np.frombuffer(b"".join(blobs), UNIT)
    offsets, stray_bytes = np.divmod(offsets_of(list(map(len, blobs))), UNIT.itemsize)
    if stray_bytes.any():
        raise ValueError("a list of ids ends in the middle of a unit")
    is_plain = units < _MARK
    ids, marked = units[is_plain].astype(np.int32), np.flatnonzero(~is_plain)
    ids[marked - np.arange(len(marked))] += (units[marked].astype(np.int32) - _MARK) * _MARK
    return ids, offsets - np.searchsorted(marked, offsets)


def from_four_bytes(blob: bytes) -> bytes:
    """Repacks a list of a store before format 6."""
    ids = np.frombuffer(blob, "<i4")
    return pack(ids, np.array([0, len(ids)]))[0]
