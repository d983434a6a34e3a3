"""Finds the words that name the data which a retention period applies to."""

import re

from policytopics.corpus.document import Segment
from policytopics.corpus.language import block_at

_KEEPING = r"keep|retain|store|hold|maintain|preserve|save|delete|erase|destroy|remove|anonymi[sz]e|process"
_KEPT = (
    r"kept|retained|stored|held|maintained|preserved|saved|deleted|erased|destroyed|removed|purged|anonymi[sz]ed|"
    r"processed|set to expire"
)
_DATA = r"(?P<data>(?:(?!\b(?:if|but|will|until|unless)\b|, we )(?:[^.;:|]|\.\w)){2,160}?)"
_OPENING_CLAUSE = r"\b(?:if|when|once|after|to|in|for|as|by|however|more|\w+ly)\b[^,.;]{0,160}, "
_ADVERBS = r"(?: (?:\w+ly|also|only|not|then))*"
# "We keep DATA for ...".
_OBJECT = re.compile(
    rf"\b(?:{_KEEPING})(?:s|ing)? (?!or |for )(?:and \w+ )?{_DATA},?{_ADVERBS} "
    r"(?:for|until|within|after|up to|no (?:longer|more|later)|\d+)\b",
    re.IGNORECASE,
)
# "DATA will be kept ...", or "DATA expires ...".
_SUBJECT = re.compile(
    rf"(?:(?:^|[.;:|] )(?:{_OPENING_CLAUSE})?|, (?:and|while|but) ){_DATA}(?: will| shall| may| can| must)?{_ADVERBS} "
    rf"(?:(?:is|are|be){_ADVERBS} (?:{_KEPT})|expires?|lasts?|remains?|persists?)\b",
    re.IGNORECASE,
)
_LABEL = re.compile(r"(?P<data>[^.:|]{3,80}?)(?::| [-–—]) ")
# These name nothing by themselves.
_UNNAMED = re.compile(
    r"(?:(?:it|them|up to)\b.*|they|which|that|this|these|"
    r"(?:this|that|these|those|such|the) (?:personal |aforementioned )?(?:data|information)|"
    r"note|purposes?|lifetime|duration|expiry|retention(?: period)?|(?:\w+ )?\(?\d+\)? \w+|\W*)",
    re.IGNORECASE,
)
# A period, a table's cells, the rest of a phrase or a whole sentence is no name for data.
_NO_NAME = re.compile(r"\d\)? (?:minute|hour|day|week|month|year)|\||^of |\.$", re.IGNORECASE)
_LONGEST_CELL = 100
_CONTEXT_CHARACTERS = 400


def period_subject(segment: Segment, start: int, period: int, end: int) -> str | None:
    """Return the data that a sentence names last before its period, or else its label, row's name or heading."""
    first, block = max(start, period - _CONTEXT_CHARACTERS), block_at(segment, period)
    sentence = segment.text[first : min(end, period + _CONTEXT_CHARACTERS)]
    line = segment.text[block.start if block else segment.text.rfind("\n", 0, start) + 1 : end]
    matches = [*_SUBJECT.finditer(sentence), *_OBJECT.finditer(sentence)]
    # Those before the period come first, the nearest first.
    matches.sort(key=lambda match: (first + match.start("data") > period, abs(period - first - match.start("data"))))
    candidates = [match["data"] for match in (*matches[:1], _LABEL.match(line)) if match]
    if block and block.cell and len(block.cell.row_name) <= _LONGEST_CELL:
        candidates.append(block.cell.row_name)
    candidates.append(segment.heading.rpartition("\n")[2])
    names = (candidate.replace("**", "").strip(" *,|") for candidate in candidates)
    return next((name for name in names if not _UNNAMED.fullmatch(name) and not _NO_NAME.search(name)), None)
