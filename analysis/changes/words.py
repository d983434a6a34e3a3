"""Reduces a sentence to the words that are compared, so that two ways of writing one thing come out the same."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from policytopics.corpus.extraction import ends_sentence
from policytopics.corpus.language import ENGLISH, NUMBER_WORDS, american_spellings, spelt_number
from policytopics.corpus.wordlists import wordlist, words

Words = tuple[str, ...]
PACKAGE = "analysis.changes"
COMMA, TICK, CROSS, HIDDEN_ADDRESS = ",", "✓", "✗", "@"
PRONOUNS = words(PACKAGE, "wording", "pronouns")
VOICE = PRONOUNS | words(PACKAGE, "wording", "voice")

_RULES = wordlist(PACKAGE, "wording")
_PATTERNS = _RULES["patterns"]
_FILLERS = words(PACKAGE, "wording", "fillers")
_DATE = re.compile(rf"\b(?P<deadline>(?:{_PATTERNS['deadline']}) )?(?P<date>(?x:{_PATTERNS['date']}))\b")
_STAMP, _PRICES = re.compile(_PATTERNS["stamp"]), re.compile(_PATTERNS["prices"])
_CHURN = re.compile(rf"(?<!\w)(?:{'|'.join(_PATTERNS['churn'])})(?!\w)")
_MAY_CHURN = re.compile(_PATTERNS["churn_needs"])
_NUMBERING = re.compile("|".join(_PATTERNS["numbering"]))
# Of a link only the host is kept. Its path is the page's business.
_LINK = re.compile(r"(?:https?://(?:www\.)?|\bwww\.)([\w.-]+)\S*|(?<=\w\.(?:com|org|net))/\S*")
_MARKS = {
    mark: sign
    for meaning, sign in (("yes", TICK), ("no", CROSS))
    for mark in words("corpus.extraction", "marks", meaning)
    # It is a tick in one table and a cross in another.
    if mark != "x"
}
# At the start of a line, a tick is only a bullet.
_MARK_IN_CELL = re.compile(rf"(?<=[:|] )(?:{'|'.join(sorted(_MARKS))})(?=\ufe0f?\.?(?: \||$))")
_RESPELLINGS = (
    ("[email protected]", f" {HIDDEN_ADDRESS} "),
    ("’", "'"),
    ("won't", "will not"),
    ("can't", "can not"),
    ("cannot", "can not"),
    ("n't", " not"),
    ("'ll", " will"),
    ("'ve", " have"),
    ("'re", " are"),
    ("i'm", "i am"),
    ("'d ", " would "),
    ("and/or", "or"),
    ("(s)", ""),
    (";", COMMA),
)
# In lower case it would be the operator.
_COUNTRY = re.compile(r"(?<![A-Z] )\bUS\b")
_IS_OR_POSSESSIVE = re.compile(r"(\b(?:it|that|there|here|what|who))?'s\b")
_TOKEN = re.compile(
    r"""
    [\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+          # An email address,
    | \d{1,3}(?:,\d{3})+\b | \d+(?:\.\d+)+     # a number,
    | [\w-]{1,64}(?:\.[\w-]+)+                 # a host or an abbreviation,
    | [^\W_]+ | [&%,@$€£] | (?<=[:|]\ )[✓✗]        # a word or a sign.
    """,
    re.VERBOSE,
)
_SPELT = {*NUMBER_WORDS, "hundred", "thousand"}
_SMALLER_UNITS = {"year": (12, "month"), "week": (7, "day")}
_BRITISH_ENDING = re.compile(r"(?<=\w{3})is(?=(?:e[dsr]?|ing|ations?)$)")


def plain_tokens(text: str) -> list[str]:
    """In lower case, without contractions, numbering and churn."""
    lower = _MARK_IN_CELL.sub(lambda mark: _MARKS[mark[0]], _COUNTRY.sub("USA", text).lower())
    for written, plain in _RESPELLINGS:
        lower = lower.replace(written, plain)
    lower = _IS_OR_POSSESSIVE.sub(lambda match: f"{match[1]} is" if match[1] else "", lower)
    lower = _NUMBERING.sub(" ", _LINK.sub(r"\1", lower))
    return _TOKEN.findall(_without_churn(lower) if _MAY_CHURN.search(lower) else lower)


def _without_churn(text: str) -> str:
    is_stamp = _STAMP.search(text)
    # A deadline's parts are sorted, since "1 May 2025" is "May 1, 2025".
    text = _DATE.sub(lambda date: "" if is_stamp or not date["deadline"] else _deadline(date), text)
    if not ends_sentence(text) and VOICE.isdisjoint(_TOKEN.findall(text)):
        text = _PRICES.sub(" ", text)
    return _CHURN.sub(" ", text)


def _deadline(date: re.Match[str]) -> str:
    return date["deadline"] + " ".join(sorted(re.findall(r"\d+|\b[a-z]{3}", date["date"])))


def comparable_words(tokens: Sequence[str]) -> Words:
    """Numbers in digits, lemmas in one spelling, one word for each set of synonyms, and no fillers. Commas stay."""
    lemmas = [_lemma(token) for token in _in_digits(tokens) if token not in _FILLERS]
    return tuple(_in_smaller_units(list(_without_synonyms([lemma for lemma in lemmas if lemma not in _FILLERS]))))


def listed_words(text: str) -> frozenset[str]:
    """The words of a list in a data file, each as it is compared."""
    return frozenset(word for entry in text.split() for word in comparable_words([entry]))


def is_number(word: str) -> bool:
    return word.replace(".", "").isdecimal()


@lru_cache(maxsize=50_000)
def _lemma(token: str) -> str:
    if token[0].isdigit():
        return token.replace(",", "")
    return _BRITISH_ENDING.sub("iz", ENGLISH.word_lemma(american_spellings().get(token, token)))


def _in_digits(tokens: Sequence[str]) -> Iterator[str]:
    """Both "thirty" and "thirty (30)" become 30, and "a year" becomes "1 year"."""
    spelt: list[str] = []
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if token in _SPELT or (token == "and" and spelt[-1:] == ["hundred"] and following in _SPELT):
            spelt.append(token)
            continue
        if spelt and token != str(spelt_number(spelt)):
            yield str(spelt_number(spelt))
        spelt = []
        yield "1" if token in ("a", "an") and following in _RULES["units"].split() else token
    if spelt:
        yield str(spelt_number(spelt))


def _in_smaller_units(lemmas: list[str]) -> list[str]:
    for index, lemma in enumerate(lemmas):
        if lemma in _SMALLER_UNITS and index and lemmas[index - 1].isdecimal() and len(lemmas[index - 1]) < 5:
            factor, unit = _SMALLER_UNITS[lemma]
            lemmas[index - 1 : index + 1] = str(factor * int(lemmas[index - 1])), unit
    return lemmas


@cache
def _synonyms() -> dict[str, list[tuple[list[str], list[str]]]]:
    """By its first word, each phrase with the one that stands for it, the longest phrase first."""
    found: dict[str, list[tuple[list[str], list[str]]]] = {}
    for line in _RULES["same"]:
        phrases = [[_lemma(word) for word in phrase.split() if word not in _FILLERS] for phrase in line.split(", ")]
        for phrase in phrases:
            found.setdefault(phrase[0], []).append((phrase, phrases[0]))
    return {first: sorted(pairs, key=lambda pair: -len(pair[0])) for first, pairs in found.items()}


def _without_synonyms(lemmas: list[str]) -> Iterator[str]:
    synonyms, index = _synonyms(), 0
    while index < len(lemmas):
        phrase = usual = lemmas[index : index + 1]
        for candidate, its_usual in synonyms.get(lemmas[index], ()):
            if lemmas[index : index + len(candidate)] == candidate:
                phrase, usual = candidate, its_usual
                break
        yield from usual
        index += len(phrase)
