import gzip
import zlib

import brotli
import pytest
from backports import zstd
from hypothesis import given
from hypothesis import strategies as st

from policytopics.corpus import limits
from policytopics.corpus.compression import decompressed
from policytopics.corpus.errors import TooLargeError

CODERS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", lambda data: brotli.compress(data, quality=1)),
    ("zstd", zstd.compress),
    ("GZIP, br", lambda data: brotli.compress(gzip.compress(data), quality=1)),
]


@given(st.sampled_from(CODERS), st.binary(min_size=1), st.integers(1, 100))
def test_a_body_is_whole_only_with_its_last_byte(coder, data, lost):
    coding, compress = coder
    packed = compress(data)
    assert decompressed(packed, coding) == (data, True)
    cut = decompressed(packed[: max(2, len(packed) - lost)], coding)
    assert (cut.is_whole, data.startswith(cut.data)) == (False, True)


def test_several_members_padding_and_unknown_codings():
    assert decompressed(gzip.compress(b"a") + gzip.compress(b"b") + b"\r\n", "gzip") == (b"ab", True)
    assert decompressed(b"a", "utf-8") == (b"a", True)


@pytest.mark.parametrize(("coding", "compress"), CODERS)
def test_a_body_may_not_grow_past_the_limit(coding, compress):
    with pytest.raises(TooLargeError):
        decompressed(compress(bytes(limits.PAGE_BYTES + 10)), coding)
