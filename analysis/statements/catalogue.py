"""Reads a catalogue of practices: the bundled data/practices.toml, or a user's file of the same form."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from policytopics.corpus import limits
from policytopics.corpus.errors import InputError
from policytopics.corpus.language import parse_pattern
from policytopics.corpus.wordlists import wordlist

YES, NO, MIXED, SILENT = STANCES = ("yes", "no", "mixed", "silent")
NEITHER = "neither"
_ID = re.compile(r"[a-z0-9]+(?:[-:][a-z0-9]+)*")
_LISTS = ("patterns", YES, NO, NEITHER)
_OWN_GROUP, _OWN_WEIGHT = "Your own practices", 0.6
_MOST_BYTES, _MOST_PRACTICES = 1024 * 1024, 200


@dataclass(frozen=True)
class Presentation:
    """How a practice and a change to it are shown. data/practices.toml explains each field."""

    title: str
    group: str
    weight: float
    clauses: Sequence[str] = ()
    known_from: str = "any"
    finding_words: str = ""


@dataclass(frozen=True)
class Practice:
    """What is looked for. Only a user's own has `patterns` and `examples`, which pair a sentence with its stance."""

    id: str
    definition: str
    patterns: tuple[str, ...]
    examples: tuple[tuple[str, str], ...]


def _bundled() -> dict[str, Any]:
    return wordlist("analysis.statements", "practices")


@cache
def bundled_catalogue() -> tuple[Practice, ...]:
    shown_keys = {"name", *(field.name for field in fields(Presentation))}
    tables = {
        kind: {id_: {key: entry[key] for key in entry.keys() - shown_keys} for id_, entry in _bundled()[kind].items()}
        for kind in ("data", "practices")
    }
    return tuple(practice for practice in _practices(tables) if practice.id not in _bundled()["left_out"])


@cache
def bundled_ids() -> frozenset[str]:
    return frozenset(practice.id for practice in bundled_catalogue())


def group_titles() -> list[str]:
    """Return the titles of the groups, in the order in which they are shown."""
    return [*_bundled()["groups"], _OWN_GROUP]


@cache
def presentation_of(id_: str) -> Presentation:
    """Return how the practice with this id is shown. A user's own goes by its id."""
    act, _, kind = id_.partition(":")
    if act in _bundled()["acts"] and kind in _bundled()["data"]:
        wording, data = _bundled()["acts"][act], _bundled()["data"][kind]
        clauses = [clause.format(data["name"]) for clause in wording["clauses"]]
        entry = data | wording | {"title": wording["title"].format(data["name"]), "clauses": clauses}
    elif not (entry := _bundled()["practices"].get(id_, {})):
        clauses = [f"“{id_}” applies to it", f"“{id_}” does not apply to it"]
        return Presentation(id_.replace("-", " ").capitalize(), _OWN_GROUP, _OWN_WEIGHT, clauses)
    return Presentation(**{field.name: entry[field.name] for field in fields(Presentation) if field.name in entry})


def read_catalogue(path: Path) -> tuple[Practice, ...]:
    """Return a user's own practices, or none if there is no such file."""
    if not path.exists():
        return ()
    try:
        limits.check(path.stat().st_size, _MOST_BYTES, "bytes")
        practices = tuple(_practices(tomllib.loads(path.read_text("utf-8-sig"))))
        limits.check(len(practices), _MOST_PRACTICES, "practices")
        taken = set(bundled_ids())
        for practice in practices:
            _check(practice, taken)
            taken.add(practice.id)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return practices


def _practices(tables: Mapping[str, Any]) -> Iterator[Practice]:
    for kind, entries in tables.items():
        if kind not in ("practices", "data") or not isinstance(entries, dict):
            raise InputError(f"`{kind}` is unknown; begin each entry with [practices.ID] or [data.ID]")
        for id_, entry in entries.items():
            yield from [_practice(id_, entry)] if kind == "practices" else _data_practices(id_, entry)


def _data_practices(id_: str, entry: Any) -> Iterator[Practice]:
    """Yield the two practices that a kind of data makes. Each has the examples in the table that is named after it."""
    acts = _bundled()["acts"]
    if not isinstance(entry, dict) or not all(isinstance(entry.get(act, {}), dict) for act in acts):
        raise InputError(f"`{id_}` must be a table under [data.{id_}], with examples as in `collects.yes = [...]`")
    common = {key: value for key, value in entry.items() if key not in acts}
    if misplaced := common.keys() & {YES, NO, NEITHER}:
        raise InputError(f"in `{id_}`, write `collects.{min(misplaced)}` or `shares.{min(misplaced)}`")
    for act, wording in acts.items():
        practice = _practice(f"{act}:{id_}", common | entry.get(act, {}))
        yield replace(practice, definition=wording["definition"].format(practice.definition.rstrip(".")))


def _practice(id_: str, entry: Any) -> Practice:
    if not isinstance(entry, dict):
        raise InputError(f"`{id_}` must stand under a line such as [practices.uses-drones]")
    for key in entry.keys() - {"definition", *_LISTS}:
        close = get_close_matches(key.lower(), ["definition", *_LISTS], 1)
        hint = f"did you mean `{close[0]}`?" if close else "the keys are definition, patterns, yes, no and neither"
        raise InputError(f"`{id_}` has the unknown key `{key}`; {hint}")
    if not isinstance(entry.get("definition"), str) or not entry["definition"].strip():
        raise InputError(f"`{id_}` needs a `definition` in quotes")
    for key in _LISTS:
        listed = entry.get(key, [])
        if not isinstance(listed, list) or not all(isinstance(text, str) and text.strip() for text in listed):
            raise InputError(f'`{key}` of `{id_}` must list text in quotes, as in ["first", "second"]')
    examples = ((" ".join(text.split()), stance) for stance in (YES, NO, NEITHER) for text in entry.get(stance, []))
    return Practice(id_, " ".join(entry["definition"].split()), tuple(entry.get("patterns", [])), tuple(examples))


def _check(practice: Practice, taken: set[str]) -> None:
    if not _ID.fullmatch(practice.id) or practice.id == "site":
        raise InputError(f"the id `{practice.id}` must be lower-case letters and digits with hyphens, and not `site`")
    if practice.id in taken:
        raise InputError(f"there is a practice `{practice.id}` already; choose another id")
    if not practice.patterns:
        raise InputError(f"`{practice.id}` needs `patterns`")
    for pattern in practice.patterns:
        try:
            parse_pattern(pattern)
        except ValueError as error:
            raise InputError(f"the pattern {pattern!r} of `{practice.id}` is wrong: {error}") from None
