"""Reads the word lists that define each language, from `data/CODE.toml`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from policytopics.corpus.wordlists import wordlist


@dataclass(frozen=True)
class LanguageRules:
    """`data/en.toml` explains each field."""

    version: int
    revision: int
    function_words: frozenset[str]
    stop_words: frozenset[str]
    numeric_terms: frozenset[str]
    abbreviations: frozenset[str]
    capitalised_nouns: bool
    lemmas: Mapping[str, str]
    compounds: Mapping[str, str]


@cache
def defined_codes() -> list[str]:
    """The ISO 639-1 code of each language that has a file."""
    names = (file.name for file in (files(__package__) / "data").iterdir())
    return sorted(name.removesuffix(".toml") for name in names if name.endswith(".toml"))


@cache
def rules_of(code: str) -> LanguageRules:
    data = wordlist("corpus.language", code)
    return LanguageRules(
        version=data["version"],
        revision=data.get("revision", 0),
        function_words=frozenset(data["function_words"].split()),
        stop_words=frozenset(data["stop_words"].split()),
        numeric_terms=frozenset(data.get("numeric_terms", "").split()),
        abbreviations=frozenset(data.get("abbreviations", "").split()),
        capitalised_nouns=data.get("capitalised_nouns", False),
        lemmas=data.get("lemmas", {}),
        compounds=data.get("compounds", {}),
    )
