from itertools import chain

import numpy as np
import pytest

from policytopics.corpus.arrays import offsets_of
from policytopics.corpus.store import packed_ids

LISTS = [[], [1, 127, 128, 16_383], [16_384], [], [0, 2**31 - 1, 65_536, 7, 40_000], [], [3_000_000]]


@pytest.mark.parametrize("lists", [LISTS, [], [[]]])
def test_lists_come_back_as_they_were(lists):
    ids, offsets = np.fromiter(chain.from_iterable(lists), np.int32), offsets_of(list(map(len, lists)))
    found_ids, found_offsets = packed_ids.unpack(packed_ids.pack(ids, offsets))
    assert (found_ids.tolist(), found_offsets.tolist()) == (ids.tolist(), offsets.tolist())


def test_a_small_id_takes_one_byte_and_a_cut_list_is_refused():
    [blob] = packed_ids.pack(np.array([127, 128, 16_384]), np.array([0, 3]))
    assert len(blob) == 1 + 2 + 3
    with pytest.raises(ValueError, match="middle"):
        packed_ids.unpack([blob[:-1], blob])
