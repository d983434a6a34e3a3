"""Reads the headers of an answer as leniently as a browser does.

aiohttp refuses an answer for one malformed or repeated header, and has no setting for that.
"""

import re

from aiohttp import client_proto
from aiohttp.http_exceptions import InvalidHeader
from aiohttp.http_parser import HttpResponseParserPy, RawResponseMessage

_HEADER = re.compile(rb"([\w!#$%&'*+.^`|~-]+)[ \t]*:([^\0\r]*)")


class LenientParser(HttpResponseParserPy):
    def parse_message(self, lines: list[bytes]) -> RawResponseMessage:
        return super().parse_message([lines[0], *repaired(lines[1:]), b""])


def use_lenient_parser() -> None:
    """Have every aiohttp client of this process use it."""
    client_proto.HttpResponseParser = LenientParser  # type: ignore[attr-defined]


def repaired(lines: list[bytes]) -> list[bytes]:
    """Return the header lines that are well formed, with the body's length at most once.

    Lengths that differ are refused, since the body may then be cut anywhere.
    """
    unfolded = re.sub(rb"\n[ \t]+", b" ", b"\n".join(lines)).split(b"\n")
    headers = [(match[1].lower(), match[2].strip()) for match in map(_HEADER.fullmatch, unfolded) if match]
    lengths = {part.strip() for name, value in headers if name == b"content-length" for part in value.split(b",")}
    kept = [name + b": " + value for name, value in headers if name != b"content-length"]
    if any(name == b"transfer-encoding" and b"chunked" in value.lower() for name, value in headers):
        return kept
    if len(lengths) > 1:
        raise InvalidHeader("Content-Length")
    # aiohttp takes no length beside any transfer coding.
    kept = [line for line in kept if not line.startswith(b"transfer-encoding:")]
    return kept + [b"content-length: " + length for length in lengths]
