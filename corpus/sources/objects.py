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
from policytopics.corpus.sources.encodings import whole_lines

_BLANK = "\x1a \t\r\n"
_PARQUET_ROWS = 100
_PARSED_CHARACTERS = 16_384
_DEPTH_STEPS = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}


@dataclass(frozen=True)
class BadLine:
    cause: str


def json_values(pieces: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """Yield each line's value, or each item of an array, with its number."""
    head = []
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
    except RecursionError:
        return BadLine("the JSON is nested too deeply")
    except ValueError as error:
        return BadLine(f"not valid JSON ({error})")


def _streamed(pieces: Iterator[str], is_array: bool) -> Iterator[Any]:
    """Yield the items of an array, or indented objects one after another, without holding the file in memory.

    ijson's own `items` keeps the path to each open level, whose memory grows as the square of the depth.
    """
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, use_float=True, multiple_values=not is_array)
    item, depth, count, pending = ijson.ObjectBuilder(), 0, 0, 0

    def finished_items() -> Iterator[Any]:
        nonlocal item, depth, count, pending
        for event, value in events:
            before, depth = depth, depth + _DEPTH_STEPS.get(event, 0)
            limits.check(depth, limits.JSON_DEPTH, "levels of nested JSON")
            if is_array and 0 in (before, depth):
                continue
            item.event(event, value)
            if depth == is_array:
                yield item.value
                item, count, pending = ijson.ObjectBuilder(), count + 1, 0
        events.clear()

    try:
        for piece in pieces:
            for start in range(0, len(piece), _PARSED_CHARACTERS):
                part = piece[start : start + _PARSED_CHARACTERS]
                pending += len(part)
                limits.check(pending, limits.PAGE_BYTES, "bytes in one JSON object")
                parser.send(part.strip("\x1a").encode() or b" ")
                yield from finished_items()
        parser.close()
    except ijson.JSONError as error:
        yield from finished_items()
        cause = str(error).splitlines()[0]
        raise InputError(f"not valid JSON after item {count} ({cause}); reading stopped") from None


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
