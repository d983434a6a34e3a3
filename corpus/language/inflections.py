"""The lemma of each form of a word, and the forms of each lemma. It reads spaCy's tables without loading spaCy."""

import gzip
import json
import re
from collections import defaultdict
from functools import cache
from importlib.resources import files

from policytopics.corpus.wordlists import wordlist

_ENGLISH_ENDINGS = (
    ("ies", "y"),
    ("ied", "y"),
    ("es", ""),
    ("s", ""),
    ("ed", ""),
    ("ed", "e"),
    ("ing", ""),
    ("ing", "e"),
)
_SHORTEST_BASE = 3


def stock_lemmas(code: str) -> dict[str, str]:
    """Return spaCy's table from each form of a word to its lemma, made fit for asking in lower case."""
    rules = wordlist("corpus.language", code)
    packed = (files("spacy_lookups_data") / "data" / f"{code}_lemma_lookup.json.gz").read_bytes()
    stock = json.loads(gzip.decompress(packed))
    # Some languages' tables list several lemmas for a form, the likeliest first.
    lemmas = {form: lemma if isinstance(lemma, str) else lemma[0] for form, lemma in stock.items()}
    if rules.get("capitalised_nouns"):
        lemmas = {form.lower(): lemma for form, lemma in lemmas.items()} | lemmas
    if rules.get("lemmas_stay"):
        # German makes nouns of adjectives, but "gesetzliche" is far more often "gesetzlich" than "das Gesetzliche".
        staying = (lemma for lemma in lemmas.values() if f"{lemmas.get(lemma.lower())}e" != lemma.lower())
        lemmas |= {lemma.lower(): lemma for lemma in staying}
    return lemmas


@cache
def _tables(code: str) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Return each known word's lemma, and each lemma's forms, with the language's own corrections."""
    stock = {form: lemma.lower() for form, lemma in stock_lemmas(code).items() if form.islower() and form.isalpha()}
    corrections = wordlist("corpus.language", code).get("lemmas", {})
    lemma_of = stock | {form: lemma for form, lemma in corrections.items() if form.isalpha() and lemma}
    forms_of = defaultdict(list)
    for form, lemma in lemma_of.items():
        forms_of[lemma].append(form)
        # "advertising" is a term of its own, and still a form of "advertise".
        if code == "en" and form.endswith("ing") and stock.get(form, lemma) != lemma:
            forms_of[stock[form]].append(form)
    return {lemma: lemma for lemma in forms_of} | lemma_of, dict(forms_of)


def inflections(code: str, word: str) -> list[str]:
    """Return a lower-case word and the other forms of its lemma. Some of them may be no real words."""
    lemma_of, forms_of = _tables(code)
    if len(word) < 2 or not word.isalpha():
        return [word]
    lemmas = [lemma_of.get(word, word)]
    if code == "en" and word not in lemma_of:
        lemmas += _regular_bases(word)
    forms = [word]
    for lemma in lemmas:
        forms += [lemma, *forms_of.get(lemma, ())]
        if code == "en":
            forms += [form for form in _regular_forms(lemma) if form not in lemma_of]
    return [form for form in dict.fromkeys(forms) if len(form) > 1]


def _regular_bases(word: str) -> list[str]:
    """Return what an English word that the table lacks, such as "anonymized", may be a regular form of."""
    bases = (word.removesuffix(ending) + rest for ending, rest in _ENGLISH_ENDINGS if word.endswith(ending))
    return [base for base in bases if len(base) >= _SHORTEST_BASE and word in _regular_forms(base)]


def _regular_forms(base: str) -> list[str]:
    if re.search("[^aeiou]y$", base):
        return [f"{base[:-1]}ies", f"{base[:-1]}ied", f"{base}ing"]
    plural = f"{base}es" if base.endswith(("s", "x", "z", "ch", "sh")) else f"{base}s"
    stem = base.removesuffix("e")
    return [plural, f"{stem}ed", f"{stem}ing"] if len(base) >= _SHORTEST_BASE else [plural]
