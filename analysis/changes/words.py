"""Reduces a sentence to the words that are compared, so that two ways of writing one thing come out the same."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cache, lru_cache

from policytopics.corpus.extraction import ends_sentence
from policytopics.corpus.language import ENGLISH, NUMBER_WORDS, american_spellings, spelt_number
from policytopics.corpus.lemmas import EMAIL, END_OF_SENTENCE, NUMBER, URL
from policytopics.corpus.tokens import Form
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
_AROUND_HOST = re.compile(r"https?://(?:www\.)?|\bwww\.|(?<=\w\.(?:com|org|net))/\S*")
_PATH = re.compile(r"(?:https?://|\bwww\.)[\w.-]+(\S*)")
_MARKS = {
    mark: sign
    for meaning, sign in (("yes", TICK), ("no", CROSS))
    for mark in words("corpus.extraction", "marks", meaning)
    # It is a tick in one table and a cross in another.
    if mark != "x"
}
# At the start of a line, a tick is only a bullet.
_MARK_IN_CELL = re.compile(rf"(?<=[:|] )(?:{'|'.join(sorted(_MARKS))})(?=\ufe0f?\.?(?: \||$))")
_HIDDEN_ADDRESS = re.compile(r"\[email protected\]")
_SIGNS = {sign: sign for sign in "&%,@$€£"} | {";": COMMA}
# After one of these, "'s" is no possessive.
_BEFORE_IS = frozenset(("it", "that", "there", "here", "what", "who"))
_SPELT = {*NUMBER_WORDS, "hundred", "thousand"}
_SMALLER_UNITS = {"year": (12, "month"), "week": (7, "day")}
_BRITISH_ENDING = re.compile(r"(?<=\w{3})is(?=(?:e[dsr]?|ing|ations?)$)")


class _Masked:
    """A sentence's text in lower case, with spaces over what is not compared. `instead` has words to put there."""

    def __init__(self, text: str) -> None:
        # "İ" is the one letter that grows in lower case, which would shift the offsets.
        self.text = text.replace("İ", "I").lower()
        self.instead: dict[int, list[str]] = {}

    def mask(self, pattern: re.Pattern[str], words: Callable[[re.Match[str]], list[str]] = lambda _: []) -> None:
        def spaces(match: re.Match[str]) -> str:
            self.instead.setdefault(match.start(), words(match))
            return " " * len(match[0])

        self.text = pattern.sub(spaces, self.text)


def plain_tokens(tokens: Sequence[Form]) -> list[str]:
    """Return a sentence's words and signs in lower case, without contractions, numbering and churn."""
    written = "".join([text for text, _ in tokens])
    masked = _masked(written.lstrip(), {text.strip().lower() for text, _ in tokens})
    plain: list[str] = []
    end, before = len(masked.text) - len(written), ""
    for text, lemma in tokens:
        start, end = end + len(text) - len(text.lstrip()), end + len(text)
        shown = masked.text[start:end].strip()
        if text and start in masked.instead:
            plain += masked.instead[start]
        if shown.isalpha():
            # In lower case, the country would be the operator.
            plain.append("usa" if text.strip() == "US" and not before.isupper() else shown)
        elif lemma in (EMAIL, URL, NUMBER) or len(shown) < len(text.strip()):
            plain += shown.strip(".,;:()[]/").split()
        elif lemma and lemma != END_OF_SENTENCE:
            plain.append(lemma.rstrip("."))
        elif shown in _SIGNS or (shown[1:] == "s" and before.strip().lower() in _BEFORE_IS):
            plain.append(_SIGNS.get(shown, "is"))
        before = text
    return plain


def _masked(text: str, words: Set[str]) -> _Masked:
    masked = _Masked(text)
    masked.mask(_MARK_IN_CELL, lambda mark: [_MARKS[mark[0]]])
    masked.mask(_HIDDEN_ADDRESS, lambda _: [HIDDEN_ADDRESS])
    masked.text = _PATH.sub(lambda link: link[0].removesuffix(link[1]).ljust(len(link[0])), masked.text)
    masked.mask(_AROUND_HOST)
    masked.mask(_NUMBERING)
    if _MAY_CHURN.search(masked.text):
        is_stamp = _STAMP.search(masked.text)
        masked.mask(_DATE, lambda date: [] if is_stamp or not date["deadline"] else _deadline(date))
        if not ends_sentence(masked.text.rstrip()) and VOICE.isdisjoint(words):
            masked.mask(_PRICES)
        masked.mask(_CHURN)
    return masked


def _deadline(date: re.Match[str]) -> list[str]:
    """Return a deadline's words. Its parts are sorted, since "1 May 2025" is "May 1, 2025"."""
    return [date["deadline"].strip(), *sorted(re.findall(r"\d+|\b[a-z]{3}", date["date"]))]


def comparable_words(tokens: Sequence[str]) -> Words:
    """Return lemmas in one spelling, with numbers in digits, one word for each set of synonyms, and no fillers."""
    lemmas = [_lemma(token) for token in _in_digits(tokens) if token not in _FILLERS]
    return tuple(_in_smaller_units(list(_without_synonyms([lemma for lemma in lemmas if lemma not in _FILLERS]))))


def listed_words(text: str) -> frozenset[str]:
    """Return the words of a list in a data file, each as it is compared."""
    return frozenset(word for entry in text.split() for word in comparable_words([entry]))


def is_number(word: str) -> bool:
    return word.replace(".", "").isdecimal()


@lru_cache(maxsize=50_000)
def _lemma(token: str) -> str:
    if token[0].isdigit():
        return token.replace(",", "")
    return _BRITISH_ENDING.sub("iz", ENGLISH.word_lemma(american_spellings().get(token, token)))


def _in_digits(tokens: Sequence[str]) -> Iterator[str]:
    """Write numbers in digits. Both "thirty" and "thirty (30)" become 30, and "a year" becomes "1 year"."""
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
    """Return each phrase with the one that stands for it, by its first word and with the longest first."""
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
