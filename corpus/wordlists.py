"""Reads the editable word lists and patterns in a package's `data` folder."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def wordlist(package: str, name: str) -> dict[str, Any]:
    """The file `data/NAME.toml` of a package such as `corpus.extraction`."""
    path = files(f"policytopics.{package}") / "data" / f"{name}.toml"
    return tomllib.loads(path.read_text("utf-8"))


@cache
def words(package: str, name: str, key: str) -> frozenset[str]:
    """One entry of a word list, written as words between spaces."""
    return frozenset(wordlist(package, name)[key].split())
