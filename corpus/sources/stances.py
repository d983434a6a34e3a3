"""Reads the tables in which people give a policy's true stance: labelled texts, and checked audit samples."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from policytopics.corpus.errors import InputError
from policytopics.corpus.sources.problems import Problem
from policytopics.corpus.sources.tables import Header, Row, read_rows

_SPELLINGS = {"y": "yes", "n": "no", "m": "mixed", "s": "silent", "neither": "silent"}
_SPELLINGS |= {stance: stance for stance in _SPELLINGS.values()}
_LABELLED = ("text", "practice", "stance")
_AUDITED = ("site", "practice", "stance", "true_stance", "sites_with_stance", "practice_version")


@dataclass(frozen=True)
class CheckedSample:
    """By the stance that we gave: how many sites have it, and the true stances of those that were checked."""

    practice: str
    version: str
    sizes: dict[str, int] = field(default_factory=dict)
    true_stances: dict[str, list[str]] = field(default_factory=dict)


def read_labelled_stances(path: Path) -> dict[str, dict[str, str]]:
    """For each text, its stance by practice."""
    labelled: dict[str, dict[str, str]] = defaultdict(dict)
    for row in _rows(path, _LABELLED):
        with _blaming(path, row):
            _set_once(labelled[_cell(row, "text")], _cell(row, "practice"), _stance(row, "stance"))
    if not labelled:
        raise InputError(f"{path} has no rows")
    return labelled


def read_checked_samples(path: Path) -> list[CheckedSample]:
    """One for each practice of which a row has been checked. Rows with no `true_stance` are passed over."""
    samples: dict[tuple[str, str], CheckedSample] = {}
    answers: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for row in _rows(path, _AUDITED):
        with _blaming(path, row):
            key, ours = (_cell(row, "practice"), _cell(row, "practice_version")), _stance(row, "stance")
            sample = samples.setdefault(key, CheckedSample(*key))
            if sample.sizes.setdefault(ours, _count(row)) != _count(row):
                raise InputError("`sites_with_stance` does not fit the rows above; change only `true_stance`")
            if row.text("true_stance"):
                _set_once(answers[*key, ours], _cell(row, "site"), _stance(row, "true_stance"))
                sample.true_stances[ours] = list(answers[*key, ours].values())
    checked = [sample for sample in samples.values() if sample.true_stances]
    if not checked:
        raise InputError(f"{path}: no row has a `true_stance`; write yes, no, mixed or silent in that column")
    for sample in checked:
        for ours, size in sample.sizes.items():
            if not 0 < (count := len(sample.true_stances.get(ours, ()))) <= size:
                raise InputError(
                    f"{path}: `{sample.practice}` has {count} checked rows with the stance `{ours}`; "
                    f"it needs 1 to {size:,}"
                )
    return checked


def _rows(path: Path, columns: tuple[str, ...]) -> Iterator[Row]:
    """Any bad row refuses the file, since a figure from part of it would mislead."""
    expected = ", ".join(f"`{name}`" for name in columns)
    for row in read_rows(path, Header(set(columns).issubset, expected)):
        if isinstance(row, Problem):
            raise InputError(str(row))
        yield row


@contextmanager
def _blaming(path: Path, row: Row) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(str(Problem(str(path), row.number, str(error)))) from None


def _cell(row: Row, column: str) -> str:
    if (text := row.text(column)) is None:
        raise InputError(f"`{column}` is missing or empty")
    return text


def _stance(row: Row, column: str) -> str:
    if (stance := _SPELLINGS.get(_cell(row, column).lower())) is None:
        raise InputError(f"`{column}` must be yes, no, mixed or silent, not {_cell(row, column)!r}")
    return stance


def _count(row: Row) -> int:
    digits = _cell(row, "sites_with_stance").removesuffix(".0")
    if not digits.isdecimal() or len(digits) > 9:
        raise InputError(f"`sites_with_stance` must be a whole number, not {digits!r}")
    return int(digits)


def _set_once(stances: dict[str, str], key: str, stance: str) -> None:
    if stances.setdefault(key, stance) != stance:
        raise InputError(f"an earlier row gives `{stances[key]}` for the same thing, and this one `{stance}`")
