"""Prints results as text, tables and JSON."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

# Sites choose their own text, and must not get to move the cursor or recolour the terminal.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def say(text: str = "") -> None:
    print(_CONTROLS.sub("?", text))


def note(text: str) -> None:
    print(_CONTROLS.sub("?", text), file=sys.stderr)


def as_json(value: Any) -> None:
    print(json.dumps(value, default=vars, indent=2 if sys.stdout.isatty() else None))


def _cell(value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return f"{value:.3f}" if isinstance(value, float) else " ".join(str(value).split())


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    cells = [list(header), *([_cell(value) for value in row] for row in rows)]
    widths = [min(60, max(map(len, column))) for column in zip(*cells, strict=True)]
    for row in cells:
        say("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def clipped(text: str, length: int = 200) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + " ..."
