"""Reads the tables in which people give a policy's true stance: labelled texts, and checked audit samples."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from policytopics.corpus.errors import InputError
from policytopics.corpus.sources.tables import Header, Row, read_all_rows

_SPELLINGS = {"y": "yes", "n": "no", "m": "mixed", "s": "silent", "neither": "silent"}
_SPELLINGS |= {stance: stance for stance in _SPELLINGS.values()}
_LABELLED = ("text", "practice", "stance")
_AUDITED = ("site", "practice", "stance", "true_stance", "sites_with_stance", "all_sites", "practice_version")


@dataclass(frozen=True)
class CheckedSample:
    """A practice's audit. By the stance that we gave, it has the number of sites and the checked ones' true stances."""

    practice: str
    version: str
    all_sites: int
    sizes: dict[str, int] = field(default_factory=dict)
    true_stances: dict[str, list[str]] = field(default_factory=dict)


def read_labelled_stances(path: Path) -> dict[str, dict[str, str]]:
    """Return each text's stance by practice."""
    labelled: dict[str, dict[str, str]] = defaultdict(dict)

    def add(row: Row) -> None:
        _set_once(labelled[row.required("text")], row.required("practice"), _stance(row, "stance"))

    read_all_rows(path, _header(_LABELLED), add)
    if not labelled:
        raise InputError(f"{path} has no rows")
    return labelled


def read_checked_samples(path: Path) -> list[CheckedSample]:
    """Return a sample for each practice with a checked row. Rows with no `true_stance` are passed over."""
    samples: dict[str, CheckedSample] = {}
    answers: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)

    def add(row: Row) -> None:
        practice, version, ours = row.required("practice"), row.required("practice_version"), _stance(row, "stance")
        size = _count(row, "sites_with_stance")
        sample = samples.setdefault(version, CheckedSample(practice, version, _count(row, "all_sites")))
        if sample.practice != practice or sample.sizes.setdefault(ours, size) != size:
            raise InputError("`practice` or `sites_with_stance` does not fit the rows above; change only `true_stance`")
        if row.text("true_stance"):
            _set_once(answers[version, ours], row.required("site"), _stance(row, "true_stance"))
            sample.true_stances[ours] = list(answers[version, ours].values())

    read_all_rows(path, _header(_AUDITED), add)
    checked = [sample for sample in samples.values() if sample.true_stances]
    if not checked:
        raise InputError(f"{path}: no row has a `true_stance`; write yes, no, mixed or silent in that column")
    for sample in checked:
        if fault := _fault(sample):
            raise InputError(f"{path}: `{sample.practice}` {fault}")
    return checked


def _fault(sample: CheckedSample) -> str | None:
    """Return why no estimate can be made from it."""
    if (covered := sum(sample.sizes.values())) != sample.all_sites:
        return f"has rows that stand for {covered:,} of {sample.all_sites:,} sites; keep some rows of every stance"
    for ours, size in sample.sizes.items():
        if ours not in sample.true_stances:
            return f"has no checked row with the stance `{ours}`; check at least one"
        if len(sample.true_stances[ours]) > size:
            return f"has more rows with the stance `{ours}` than sites that have it"
    return None


def _header(columns: tuple[str, ...]) -> Header:
    return Header(set(columns).issubset, ", ".join(f"`{name}`" for name in columns))


def _stance(row: Row, column: str) -> str:
    if (stance := _SPELLINGS.get(row.required(column).lower())) is None:
        raise InputError(f"`{column}` must be yes, no, mixed or silent, not {row.required(column)!r}")
    return stance


def _count(row: Row, column: str) -> int:
    digits = row.required(column).removesuffix(".0")
    if not digits.isdecimal() or len(digits) > 9:
        raise InputError(f"`{column}` must be a whole number, not {digits!r}")
    return int(digits)


def _set_once(stances: dict[str, str], key: str, stance: str) -> None:
    if stances.setdefault(key, stance) != stance:
        raise InputError(f"an earlier row gives `{stances[key]}` for the same thing, and this one `{stance}`")
