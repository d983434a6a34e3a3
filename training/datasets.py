"""Reads the public data sets in place, and our own tables of labels. docs/accuracy.md says what they are."""

import csv
import gzip
import json
import lzma
import os
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("POLICYTOPICS_DATA", ROOT.parent / "shared" / "data"))
OPP115 = DATA / "OPP-115.zip"
Row = dict[str, Any]


def rows(name: str, limit: int | None = None) -> Iterator[Row]:
    opener: Any = {".xz": lzma.open, ".gz": gzip.open}.get(Path(name).suffix, open)
    with opener(DATA / name, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, islice(lines, limit))


def read_tsv(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def pages(folder: str) -> Iterator[tuple[Row, bytes]]:
    """Each row of a folder's index, with its saved page."""
    for row in rows(f"{folder}/index.jsonl"):
        data = (DATA / folder / row["file"]).read_bytes()
        yield row, gzip.decompress(data) if row["file"].endswith(".gz") else data


def gold_text(row: Row) -> str:
    return str((DATA / "legal-pages" / row["gold"]).read_text("utf-8"))


def opp115_originals() -> Iterator[tuple[str, bytes, str]]:
    """The name, the saved page and the sanitized text of each policy that was saved as HTML."""
    with zipfile.ZipFile(OPP115) as archive:
        by_number = {
            (path.parent.name, path.name.partition("_")[0]): name
            for name in archive.namelist()
            if (path := Path(name)).suffix in (".html", ".htm")
        }
        for (folder, number), name in sorted(by_number.items()):
            if folder == "original_policies" and ("sanitized_policies", number) in by_number:
                sanitized = archive.read(by_number["sanitized_policies", number]).decode()
                yield Path(name).stem, archive.read(name), sanitized
