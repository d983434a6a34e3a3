"""Reads the OPP-115 corpus (Wilson et al. 2016) as released, from its zip or its folder."""

import csv
import io
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from policytopics.corpus import limits
from policytopics.corpus.document import OPP115, Page
from policytopics.corpus.errors import InputError
from policytopics.corpus.site_names import site_name
from policytopics.corpus.sources.files import ZIP, Place, as_folder, suffix_of

# In the order of Table 1 in Liu et al. (2016). The last three are the corpus's kinds of "Other".
CATEGORIES = (
    "First Party Collection/Use",
    "Third Party Sharing/Collection",
    "User Choice/Control",
    "User Access, Edit and Deletion",
    "Data Retention",
    "Data Security",
    "Policy Change",
    "Do Not Track",
    "International and Specific Audiences",
    "Introductory/Generic",
    "Privacy contact information",
    "Practice not covered",
)
ANNOTATORS = 3
_TEXTS = "sanitized_policies"


@dataclass(frozen=True)
class AnnotatedPolicy:
    """One policy of the corpus. `votes` counts the annotators who gave each segment each category."""

    number: int
    site: str
    page: Page
    votes: dict[tuple[int, str], int]


def is_opp115(path: Path) -> bool:
    if not path.is_dir() and suffix_of(path) != ZIP:
        return False
    with as_folder(path) as top:
        return _root(top) is not None


def read_opp115(path: Path, *, annotations: bool = True) -> Iterator[AnnotatedPolicy]:
    """Yield the policies in the order of their numeric prefix."""
    with as_folder(path) as top:
        root = _root(top)
        if root is None:
            raise InputError(f"this is not OPP-115, which has a `{_TEXTS}` folder")
        annotated = _numbered(root / "annotations") if annotations else {}
        for number, file in sorted(_numbered(root / _TEXTS).items()):
            if annotations and number not in annotated:
                raise InputError(f"policy {number} has no file in `annotations`")
            site = site_name(file.name.partition("_")[2].removesuffix(".html"))
            votes = _votes(annotated[number]) if annotations else {}
            yield AnnotatedPolicy(number, site, Page(_read(file), OPP115), votes)


def _root(top: Place) -> Place | None:
    folders = [top, *(child for child in top.iterdir() if child.is_dir() and child.name != "__MACOSX")]
    return next((folder for folder in folders if (folder / _TEXTS).exists()), None)


def _numbered(folder: Place) -> dict[int, Place]:
    files = folder.iterdir() if folder.exists() else ()
    return {int(prefix): file for file in files if (prefix := file.name.partition("_")[0]).isdigit()}


def _read(file: Place) -> bytes:
    with file.open("rb") as stream:
        data: bytes = stream.read(limits.PAGE_BYTES + 1)
    limits.check(len(data), limits.PAGE_BYTES, f"bytes ({file.name})")
    return data


def _votes(file: Place) -> dict[tuple[int, str], int]:
    voters = defaultdict(set)
    for number, row in enumerate(csv.reader(io.StringIO(_read(file).decode(errors="replace"), newline="")), 1):
        try:
            category = json.loads(row[6])["Other Type"]["value"] if row[5] == "Other" else row[5]
            voters[int(row[4]), category].add(row[2])
        except (ValueError, LookupError, TypeError):
            if row:
                raise InputError(f"annotations/{file.name}, row {number}: not an OPP-115 annotation") from None
    return {key: len(annotators) for key, annotators in voters.items()}
