from itertools import chain

import numpy as np
import pytest

from policytopics.corpus.arrays import offsets_of
from policytopics.corpus.store import packed_ids

LISTS = [[], [1, 32_767], [32_768], [], [5, 2**30 - 1, 65_536, 7, 40_000], [], [3_000_000]]


@pytest.mark.parametrize("lists", [LISTS, [], [[]]])
def test_lists_come_back_as_they_were(lists):
    ids, offsets = np.fromiter(chain.from_iterable(lists), np.int32), offsets_of(list(map(len, lists)))
    found_ids, found_offsets = packed_ids.unpack(packed_ids.pack(ids, offsets))
    assert (found_ids.tolist(), found_offsets.tolist()) == (ids.tolist(), offsets.tolist())


def test_an_earlier_formats_lists_are_repacked_in_two_bytes_for_a_small_id():
    blobs = [packed_ids.from_four_bytes(np.array(one, "<i4").tobytes()) for one in LISTS]
    assert list(map(len, blobs)) == [0, 4, 4, 0, 16, 0, 4]
    assert [packed_ids.unpack([blob])[0].tolist() for blob in blobs] == LISTS
