"""Decompresses the body of an HTTP answer, and says whether it is whole.

The usual decoders return what they can of a body that was cut short, and say nothing.
"""

import re
import zlib
from collections.abc import Callable
from typing import NamedTuple

import brotli
from backports import zstd

from policytopics.corpus import limits
from policytopics.corpus.errors import InputError

ACCEPTED_ENCODINGS = "gzip, deflate, br, zstd"
_MOST = limits.PAGE_BYTES + 1
_GZIP_START, _ZSTD_START = b"\x1f\x8b", b"\x28\xb5\x2f\xfd"


class Body(NamedTuple):
    data: bytes
    is_whole: bool


def decoded_body(data: bytes, status: int, header: Callable[[str], str]) -> Body:
    """Decompress an answer's body, whose chunks are joined. It is not whole if it is only a range of the page.

    `header` gives the values of a header with commas between them, or an empty string.
    """
    body = decompressed(data, f"{header('Content-Encoding')},{header('Transfer-Encoding')}")
    whole_length = re.fullmatch(r"bytes \d+-\d+/(\d{1,15})", header("Content-Range"))
    is_range = len(data) < int(whole_length[1]) if whole_length else status == 206
    return Body(body.data, body.is_whole and not is_range)


def decompressed(data: bytes, content_encoding: str) -> Body:
    """Undo the codings that a Content-Encoding header lists. An unknown one, such as `identity`, changes nothing."""
    is_whole = True
    for coding in reversed(content_encoding.lower().split(",")):
        if data and (decoder := _DECODERS.get(coding.strip())):
            try:
                data, has_ended = decoder(data)
            except (zlib.error, brotli.error, zstd.ZstdError):
                raise InputError(f"the body is not valid {coding.strip()}") from None
            limits.check(len(data), limits.PAGE_BYTES, "bytes")
            is_whole &= has_ended
    return Body(data, is_whole)


def _members(data: bytes, start: bytes, decompressor: Callable[[], "zlib._Decompress | zstd.ZstdDecompressor"]) -> Body:
    """Decompress one stream after another. Anything else that follows the first is padding."""
    output = bytearray()
    for _ in range(limits.COMPRESSED_PARTS):
        member = decompressor()
        output += member.decompress(data, _MOST - len(output))
        data = member.unused_data
        if not member.eof or len(output) >= _MOST or not data.startswith(start):
            return Body(bytes(output), member.eof)
    return Body(bytes(output), False)


def _gzip(data: bytes) -> Body:
    return _members(data, _GZIP_START, lambda: zlib.decompressobj(wbits=31))


def _zstd(data: bytes) -> Body:
    return _members(data, _ZSTD_START, zstd.ZstdDecompressor)


def _deflate(data: bytes) -> Body:
    """Decompress deflate. Some servers leave out zlib's header, whose first two bytes are a multiple of 31."""
    has_header = data[0] % 16 == 8 and int.from_bytes(data[:2]) % 31 == 0
    stream = zlib.decompressobj(wbits=15 if has_header else -15)
    return Body(stream.decompress(data, _MOST), stream.eof)


def _brotli(data: bytes) -> Body:
    stream = brotli.Decompressor()
    return Body(stream.process(data, output_buffer_limit=_MOST), stream.is_finished())


_DECODERS = {"gzip": _gzip, "x-gzip": _gzip, "deflate": _deflate, "br": _brotli, "zstd": _zstd}
