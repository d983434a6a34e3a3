"""Chooses the words to quote: a statement's sentence, and the data that a retention period applies to."""

import re
from bisect import bisect_right
from functools import lru_cache
from itertools import accumulate

from policytopics.analysis.statements.sentences import PlacedSentence
from policytopics.analysis.statements.words import lemmas_of
from policytopics.corpus.document import Segment
from policytopics.corpus.extraction import BULLET, CELL_BREAK
from policytopics.corpus.language import ENGLISH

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
# A table's row is read whole, but past this length just one of its sentences is quoted.
_LONGEST_ROW = 400


def quoted_span(sentence: PlacedSentence, token: int) -> tuple[int, int]:
    """The offsets in its segment of the sentence or, in a long row, of the part that has this token."""
    text = sentence.text
    if len(text) <= _LONGEST_ROW or CELL_BREAK not in text:
        return sentence.start, sentence.start + len(text)
    offset = token_offset(text, token)
    start, end = next(span for span in _sentence_spans(text) if span[1] > offset)
    return sentence.start + end - len(text[start:end].lstrip("| ")), sentence.start + end


def token_offset(text: str, token: int) -> int:
    """Where the word that holds this token starts."""
    starts, tokens_so_far = _pieces(text)
    return starts[bisect_right(tokens_so_far, token)]


# A long row has many mentions.
_sentence_spans = lru_cache(maxsize=256)(ENGLISH.sentence_spans)


@lru_cache(maxsize=256)
def _pieces(text: str) -> tuple[list[int], list[int]]:
    pieces = list(re.finditer(r"\S+", text))
    return [piece.start() for piece in pieces], list(accumulate(len(lemmas_of(piece[0])) for piece in pieces))


def period_subject(segment: Segment, start: int, period: int, end: int) -> str | None:
    """The data that a sentence names last before its period, or else its label, its row's name or its heading."""
    first = max(start, period - _LONGEST_ROW)
    sentence = segment.text[first : min(end, period + _LONGEST_ROW)].replace(BULLET, "| ")
    line = segment.text[segment.text.rfind("\n", 0, start) + 1 : end].removeprefix(BULLET)
    matches = [*_SUBJECT.finditer(sentence), *_OBJECT.finditer(sentence)]
    # Those before the period come first, the nearest first.
    matches.sort(key=lambda match: (first + match.start("data") > period, abs(period - first - match.start("data"))))
    candidates = [match["data"] for match in (*matches[:1], _LABEL.match(line)) if match]
    if 0 < line.find(CELL_BREAK) <= min(_LONGEST_CELL, len(line) - (end - period)):
        candidates.append(line.partition(CELL_BREAK)[0])
    candidates.append(segment.heading.rpartition("\n")[2])
    names = (candidate.replace("**", "").strip(" *,|") for candidate in candidates)
    return next((name for name in names if not _UNNAMED.fullmatch(name) and not _NO_NAME.search(name)), None)
