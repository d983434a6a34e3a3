"""Reads labelled segments: OPP-115, or a user's own in CSV, xlsx or JSON Lines."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from policytopics.corpus.characters import tidy
from policytopics.corpus.document import Segment
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import ParsedPage, passage
from policytopics.corpus.sources import opp115
from policytopics.corpus.sources.tables import Header, Row, read_all_rows

_LABELS = ("label", "labels", "category", "categories")
_POLICIES = ("policy", "site", "url")
MAX_CATEGORIES = 100


@dataclass(frozen=True)
class LabelledPolicy:
    """A policy's segments, each with the share of its annotators who gave each category. Above half, it holds."""

    name: str
    segments: tuple[Segment, ...]
    shares: tuple[Mapping[str, float], ...]


@dataclass(frozen=True)
class LabelledSet:
    categories: tuple[str, ...]
    policies: tuple[LabelledPolicy, ...]


def read_labelled(path: Path) -> LabelledSet:
    """Read OPP-115, or a table of the user's own labelled segments."""
    try:
        if opp115.is_opp115(path):
            return LabelledSet(opp115.CATEGORIES, tuple(map(_annotated, opp115.read_opp115(path))))
    except (InputError, csv.Error) as error:
        raise InputError(f"{path}: {error}") from None
    return _read_table(path)


def _annotated(policy: opp115.AnnotatedPolicy) -> LabelledPolicy:
    segments = ParsedPage(policy.page).segments
    shares = tuple(
        {name: min(1, policy.votes.get((position, name), 0) / opp115.ANNOTATORS) for name in opp115.CATEGORIES}
        for position in range(len(segments))
    )
    return LabelledPolicy(policy.site, segments, shares)


def _read_table(path: Path) -> LabelledSet:
    policies: defaultdict[str, dict[Segment, dict[str, float]]] = defaultdict(dict)
    spellings: dict[str, str] = {}

    def add(row: Row) -> None:
        text, heading = tidy(row.required("text")), tidy(row.text("heading") or "")
        # Without a policy column, each segment stands alone and has no context.
        labels = policies[row.text(*_POLICIES) or text].setdefault(passage(text, heading), {})
        labels.update({spellings.setdefault(label.lower(), label): 1 for label in _labels(row)})

    read_all_rows(path, Header(_is_header, "`text` and `label`"), add)
    if not 0 < len(spellings) <= MAX_CATEGORIES:
        raise InputError(f"{path}: found {len(spellings)} labels; it needs 1 to {MAX_CATEGORIES}, in a `label` column")
    return LabelledSet(
        tuple(sorted(spellings.values())),
        tuple(LabelledPolicy(name, tuple(rows), tuple(rows.values())) for name, rows in policies.items()),
    )


def _is_header(names: set[str]) -> bool:
    return "text" in names and not names.isdisjoint(_LABELS)


def _labels(row: Row) -> Iterator[str]:
    """Yield a row's labels, which are a list, or one cell with `|` or `;` between them."""
    value = next((row.values[name] for name in _LABELS if name in row.values), "")
    for label in value if isinstance(value, list) else re.split("[|;]", str(value)):
        if cleaned := tidy(str(label)):
            yield cleaned
