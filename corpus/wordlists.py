"""Reads the editable word lists and patterns in a package's `data` folder."""

import tomllib
from functools import cache
from importlib.resources import files
from pathlib import Path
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


@cache
def language_names() -> dict[str, str]:
    """The English name of each language that has a file, by its ISO 639-1 code."""
    # Settings are checked by every command, and `wordlist` would import the package, and NumPy with it.
    paths = sorted((Path(__file__).parent / "language" / "data").glob("*.toml"))
    return {path.stem: tomllib.loads(path.read_text("utf-8"))["name"] for path in paths}
