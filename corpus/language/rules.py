"""Reads the word lists that define each language, from `data/CODE.toml`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from policytopics.corpus.wordlists import wordlist


@dataclass(frozen=True)
class LanguageRules:
    """A language's word lists. `data/en.toml` explains each field."""

    function_words: frozenset[str]
    stop_words: frozenset[str]
    numeric_terms: frozenset[str]
    abbreviations: frozenset[str]
    ending_abbreviations: frozenset[str]
    openers: frozenset[str]
    clitics: tuple[str, ...]
    before_verbs: frozenset[str]
    before_nouns: frozenset[str]
    clause_words: frozenset[str]
    reversing_words: frozenset[str]
    oblique: re.Pattern[str] | None
    capitalised_nouns: bool
    lemmas: Mapping[str, str]
    compounds: Mapping[str, str]


@cache
def rules_of(code: str) -> LanguageRules:
    data = wordlist("corpus.language", code)
    stock = _stock_stop_words(code) - set(data["not_stop_words"].split()) if "not_stop_words" in data else set()
    return LanguageRules(
        function_words=frozenset(data["function_words"].split()),
        stop_words=frozenset([*stock, *data["stop_words"].split()]),
        numeric_terms=frozenset(data.get("numeric_terms", "").split()),
        abbreviations=frozenset(data.get("abbreviations", "").split()),
        ending_abbreviations=frozenset(data.get("ending_abbreviations", "").split()),
        openers=frozenset(f" {word}" for word in data.get("openers", "").split()),
        clitics=tuple(data.get("clitics", "").split()),
        before_verbs=frozenset(data.get("before_verbs", "").split()),
        before_nouns=frozenset(data.get("before_nouns", "").split()),
        clause_words=frozenset(data.get("clause_words", "").split()),
        reversing_words=frozenset(data.get("reversing_words", "").split()),
        oblique=re.compile(data["oblique"], re.VERBOSE) if "oblique" in data else None,
        capitalised_nouns=data.get("capitalised_nouns", False),
        # spaCy lists forms and not lemmas, and its table would take the Spanish "para" for a form of "parar".
        lemmas={word: word for word in stock} | data.get("lemmas", {}),
        compounds=data.get("compounds", {}),
    )


def _stock_stop_words(code: str) -> set[str]:
    from spacy.util import get_lang_class

    return set(get_lang_class(code).Defaults.stop_words)
