"""Chooses the words that the reader knows."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from babel import Locale

from policytopics.analysis.statements.passages import OWN, ReaderPassages
from policytopics.analysis.statements.vocabulary import NAME, UNKNOWN, ReaderVocabulary, spelling
from policytopics.corpus.arrays import Ints
from policytopics.corpus.language import ENGLISH, dictionary_words
from policytopics.corpus.lemmas import EMAIL, NUMBER, URL
from policytopics.corpus.wordlists import wordlist

_LEAST_SITES = 8
# A word that has a capital this often within a sentence may be a name.
_NAME_SHARE = 0.7
# These have capitals, and tell the reader more than that they are names.
_KEPT_NAMES = """
a.i. aaid adid ai alabama america american android api apis arizona bluetooth brazilian british california californian
californians caloppa canadian ccpa cctv colorado connecticut coppa cpra crm cvv delaware dna dnt dob dpa dpf dpo e.u.
eea eu europe european exif ferpa florida ftc gaid gdpr genai gpc gps hipaa iban ico id idfa idfv ids illinois imei
imsi ios ip ips isp kingdom lgpd llc llm llms ltd ltd. inc inc. gmbh mac maid ml mms montana n n/a nai daa nevada
oregon phi pi pii pin scc sccs sdk sdks sim sms spi ssl ssn states swiss texas tls u.k. u.s. udid uk union united url
urls usa utah uuid vat vermont virginia vpn washington wi fi wifi y yes
"""


def choose_vocabulary(
    pool: ReaderPassages, sites: Ints, written: ReaderPassages, pretrained: Iterable[str]
) -> ReaderVocabulary:
    """Return the words of many sites, of the written examples, and of a pretrained model, but no names.

    `sites` has a number for the site of each passage of the `pool`.
    """
    spellings = list(map(spelling, pool.tokens.texts))
    numbers = {word: number for number, word in enumerate(dict.fromkeys(spellings))}
    is_own = pool.parts == OWN
    forms, owners = pool.forms[is_own], pool.owners[is_own]
    words = np.array([numbers[word] for word in spellings])[forms]
    site_counts = np.bincount(np.unique(sites[owners] * len(numbers) + words) % len(numbers), minlength=len(numbers))
    inside = np.diff(owners, prepend=-1) == 0
    has_capital = np.array([text != text.lower() for text in pool.tokens.texts])[forms]
    capitals, totals = (np.bincount(words[chosen], minlength=len(numbers)) for chosen in (inside & has_capital, inside))
    capitalised = {word for word, number in numbers.items() if capitals[number] > _NAME_SHARE * totals[number]}

    common = {word for word, number in numbers.items() if site_counts[number] >= _LEAST_SITES}
    in_examples = Counter(written.tokens.texts[form] for form in written.forms.tolist())
    lower_case = {spelling(text) for text in in_examples if text == text.lower()}
    english = {word for word in common.union(pretrained) if ENGLISH.word_lemma(word) in dictionary_words()}
    english &= {word for word in english if word not in capitalised or word in common} - _company_words(capitalised)
    countries = {word for name in Locale("en").territories.values() for word in name.lower().split()} & common
    chosen = (common - capitalised) | english | (lower_case - _company_words(capitalised)) | countries
    plain = {word for word in chosen if word and (len(word) <= 3 or not any(map(str.isdigit, word)))}
    marks = (UNKNOWN, NAME, NUMBER, URL, EMAIL)
    return ReaderVocabulary((*marks, *sorted(plain.union(_KEPT_NAMES.split()).difference(marks))))


def _company_words(capitalised: set[str]) -> set[str]:
    files = (wordlist("analysis.statements", file) for file in ("web_companies", "companies"))
    names = {name.lower() for file in files for company, others in file.items() for name in (company, *others)}
    return names & capitalised
