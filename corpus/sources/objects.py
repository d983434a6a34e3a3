"""Reads the formats whose rows name their own values: JSON Lines, JSON arrays and Parquet."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import IO, Any

import ijson

from policytopics.corpus import limits
from policytopics.corpus.errors import InputError, missing_extra
from policytopics.corpus.sources.files import text_pieces, whole_lines

_BLANK = "\x1a \t\r\n"
_PARQUET_ROWS = 100


@dataclass(frozen=True)
class BadLine:
    cause: str


def json_values(stream: IO[bytes]) -> Iterator[tuple[int, Any]]:
    """Each line's value, or each item of an array, with its number."""
    pieces, head = text_pieces(stream), []
    for piece in pieces:
        head.append(piece)
        if piece.strip(_BLANK):
            break
    first = "".join(head).strip(_BLANK)
    if first.startswith("[") or first == "{":
        return enumerate(_streamed(chain(head, pieces), is_array=first != "{"), 1)
    lines = enumerate(whole_lines(chain(head, pieces)), 1)
    return ((number, _parsed(line)) for number, line in lines if line.strip(_BLANK))


def _parsed(line: str) -> Any:
    try:
        return json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        return BadLine(f"not valid JSON ({error})")


def _streamed(pieces: Iterator[str], is_array: bool) -> Iterator[Any]:
    """The items of an array, or indented objects one after another, without holding the file in memory."""
    found = ijson.sendable_list()
    parser = ijson.items_coro(found, "item" if is_array else "", use_float=True, multiple_values=not is_array)
    count = pending = 0
    try:
        for piece in pieces:
            parser.send(piece.strip("\x1a").encode() or b" ")
            pending = 0 if found else pending + len(piece)
            limits.check(pending, limits.PAGE_BYTES, "bytes in one JSON object")
            count += len(found)
            yield from found
            found.clear()
        parser.close()
    except ijson.JSONError as error:
        yield from found
        cause = str(error).splitlines()[0]
        raise InputError(f"not valid JSON after item {count + len(found)} ({cause}); reading stopped") from None


def parquet_values(stream: IO[bytes]) -> Iterator[tuple[int, Any]]:
    try:
        import pyarrow.parquet
    except ImportError:
        raise missing_extra("parquet", "Parquet") from None
    try:
        batches = pyarrow.parquet.ParquetFile(stream).iter_batches(_PARQUET_ROWS)
        for number, row in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
            yield number, {name: None if _is_nan(value) else value for name, value in row.items()}
    except pyarrow.ArrowException as error:
        raise InputError(f"the Parquet file is damaged ({error})") from None


def _is_nan(value: Any) -> bool:
    return isinstance(value, float) and math.isnan(value)
