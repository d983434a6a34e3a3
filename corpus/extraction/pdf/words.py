"""Judges and mends the words of a PDF's text."""

import re
from collections.abc import Callable
from functools import partial

from policytopics.corpus.wordlists import words

_PREFIXES = words("corpus.extraction", "marks", "hyphenated_prefixes")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<!\w)(\w{1,40})([-\xad‐])\n(\w{1,40})")
# Two words of at least this many letters seldom make a third without a hyphen.
_COMPOUND_PART = 4
# What a word looks like: capitals only at its start or throughout, and a vowel. Other scripts are not judged.
_LATIN_WORD = re.compile(r"(?=.*[AEIOUYaeiouyÀ-ÿ])(?:[A-ZÀ-Þ]?[a-zß-ÿ]+|[A-ZÀ-Þ]+)")
_OTHER_SCRIPT = re.compile(r"(?![\x00-\xff])[^\W\d]")
_PART = re.compile(r"[^\s\d.,:;()“”\"'’/-]{3,}")
_JUDGED_WORDS = 30


def word_mender(text: str) -> Callable[[str], str]:
    """Return a function that joins "infor-" and "mation", but keeps the hyphen of "third-party", as `text` suggests."""
    whole = set(_WORD.findall(_BROKEN.sub(" ", text).lower()))

    def mended(broken: re.Match[str]) -> str:
        first, hyphen, second = broken.groups()
        return first + ("-" if hyphen != "\xad" and _keeps_hyphen(first, second, whole) else "") + second

    return partial(_BROKEN.sub, mended)


def _keeps_hyphen(first: str, second: str, whole: set[str]) -> bool:
    if f"{first}-{second}".lower() in whole:
        return True
    if f"{first}{second}".lower() in whole:
        return False
    if not (first.isalpha() and second.isalpha()) or (second[0].isupper() and not first.isupper()):
        return True
    are_words = all(len(part) >= _COMPOUND_PART and part.lower() in whole for part in (first, second))
    return are_words or first.lower() in _PREFIXES


def is_gibberish(text: str) -> bool:
    parts = _PART.findall(text)
    readable = sum(bool(_OTHER_SCRIPT.search(part) or _LATIN_WORD.fullmatch(part)) for part in parts)
    return len(parts) >= _JUDGED_WORDS and readable < len(parts) / 2
