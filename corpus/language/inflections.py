"""The lemma of each form of a word, and the forms of each lemma. It reads spaCy's tables without loading spaCy."""

import gzip
import json
import re
from collections import defaultdict
from functools import cache
from importlib.resources import files

from policytopics.corpus.characters import fold
from policytopics.corpus.wordlists import wordlist

_SHORTEST_BASE = 3


def _stock_lemmas(code: str) -> dict[str, str]:
    """Return spaCy's table from each form of a word to its lemma, made fit for asking in lower case."""
    packed = (files("spacy_lookups_data") / "data" / f"{code}_lemma_lookup.json.gz").read_bytes()
    stock = json.loads(gzip.decompress(packed))
    # Some languages' tables list several lemmas for a form, the likeliest first.
    lemmas = {form: lemma if isinstance(lemma, str) else lemma[0] for form, lemma in stock.items()}
    if wordlist("corpus.language", code).get("capitalised_nouns"):
        lemmas = {form.lower(): lemma for form, lemma in lemmas.items()} | lemmas
    return lemmas


@cache
def lookup_table(code: str) -> dict[str, str]:
    """Return the table from each form of a word to its lemma that the pipeline reads."""
    lemmas = _stock_lemmas(code)
    if wordlist("corpus.language", code).get("lemmas_stay"):
        # German makes nouns of adjectives, but "gesetzliche" is far more often "gesetzlich" than "das Gesetzliche".
        staying = (lemma for lemma in lemmas.values() if f"{lemmas.get(lemma.lower())}e" != lemma.lower())
        lemmas |= {lemma.lower(): lemma for lemma in staying}
    return lemmas


@cache
def _tables(code: str) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Return each known word's lemma, and each lemma's forms."""
    stock = {form: lemma.lower() for form, lemma in _stock_lemmas(code).items() if form.islower() and form.isalpha()}
    rules = wordlist("corpus.language", code)
    corrections = {form: lemma for form, lemma in rules.get("lemmas", {}).items() if form.isalpha() and lemma}
    if code == "en":
        # "advertising" is a term of its own, and still a form of "advertise".
        also = [(form, stock[form]) for form in corrections if form.endswith("ing") and form in stock]
        lemma_of = stock | corrections | rules.get("inflections", {})
    else:
        # These tables lead from "gelöschte" to "gelöscht", and only from there to "löschen". Their corrections
        # also join words that are not forms of each other.
        also = []
        lemma_of = {form: stock.get(lemma, lemma) for form, lemma in stock.items()}
        lemma_of |= {form: lemma for form, lemma in corrections.items() if form.startswith(lemma)}
    forms_of = defaultdict(list)
    for form, lemma in (*lemma_of.items(), *also):
        forms_of[lemma].append(form)
    return {lemma: lemma for lemma in forms_of} | lemma_of, dict(forms_of)


@cache
def _accented(code: str) -> dict[str, str]:
    """Return the known words that have accents, by their spelling without."""
    return {fold(word): word for word in _tables(code)[0] if not word.isascii()}


def inflections(code: str, word: str) -> list[str]:
    """Return a lower-case word and the other forms of its lemma. Some of them may be no real words."""
    lemma_of, forms_of = _tables(code)
    if len(word) < 2 or not word.isalpha():
        return [word]
    # A word may be a form of one lemma and a lemma itself, as "setting" is.
    if word in lemma_of:
        lemmas = [lemma_of[word], word]
    elif code == "en":
        lemmas = [word, *_regular_bases(word)]
    else:
        lemmas = [lemma_of.get(_accented(code).get(word, word), word)]
    forms = [word]
    for lemma in lemmas:
        forms += [lemma, *forms_of.get(lemma, ())]
        if code == "en":
            forms += [form for form in _regular_forms(lemma) if form not in lemma_of]
    # The index has no accents, and so would find the same passages twice.
    return list({fold(form): form for form in reversed(forms) if len(form) > 1}.values())


def _regular_bases(word: str) -> list[str]:
    """Return what an English word that the table lacks, such as "anonymized", may be a regular form of."""
    bases = (word[:-cut] + ending for cut in range(1, 5) for ending in ("", "e", "y"))
    return [base for base in bases if word in _regular_forms(base)]


def _regular_forms(base: str) -> list[str]:
    """Return the forms that the English endings give. A shorter base would make "ios" a form of "io"."""
    if len(base) < _SHORTEST_BASE:
        return []
    if re.search("[^aeiou]y$", base):
        return [f"{base[:-1]}ies", f"{base[:-1]}ied", f"{base}ing"]
    stems = [base.removesuffix("e")]
    if re.search("[^aeiou][aeiou][bdglmnpt]$", base):
        stems.append(base + base[-1])
    plural = f"{base}es" if base.endswith(("s", "x", "z", "ch", "sh")) else f"{base}s"
    return [plural, *(stem + ending for stem in stems for ending in ("ed", "ing"))]
