"""Recognises the notices that a site shows in its policy's place, such as a consent wall or "back soon".

Patterns find most of them, and a classifier guesses at the other short English pages.
"""

import json
import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from importlib.resources import files

import numpy as np

from policytopics.corpus.characters import fold
from policytopics.corpus.document import Document
from policytopics.corpus.extraction.lines import plain_words, word_count
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.wordlists import wordlist

MOST_NOTICE_WORDS = 250
# A consent wall lists its purposes, and has buttons.
MOST_WALL_WORDS, _LEAST_WALL_CUES, _WORDS_PER_CUE = 700, 2, 250
_TITLE_CHARACTERS = 70
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|[\n。]")
NO_NOTICE = "none"
_STEM_LETTERS = 6
_LEAST_PROBABILITY = 0.5


class Notice(StrEnum):
    """The kinds of notice. A text that fits several is the first of them."""

    CHALLENGE = "challenge"
    PARKED = "parked"
    REGION = "region"
    CONSENT_WALL = "consent_wall"
    MOVED = "moved"
    MISSING = "missing"
    UNAVAILABLE = "unavailable"


@cache
def _pattern(key: str) -> re.Pattern[str]:
    return re.compile("|".join(map(fold, wordlist("corpus.extraction", "notices")[key])))


def notice_in(text: str) -> Notice | None:
    """Return the kind of notice that a short text is, if any."""
    words = word_count(text) + text.count("\n")
    if words > MOST_WALL_WORDS:
        return None
    text = fold(text)
    for notice in Notice:
        if notice is Notice.CONSENT_WALL:
            if _is_consent_wall(text, words):
                return notice
        elif words <= MOST_NOTICE_WORDS and _is_announced(_pattern(notice), text):
            return notice
    return None


def _is_announced(cue: re.Pattern[str], text: str) -> bool:
    """Whether a text has the cue and discloses little else. A short policy may mention maintenance or regions too."""
    if not cue.search(text):
        return False
    sentences = list(filter(None, _SENTENCE_END.split(text)))
    is_title = len(sentences[0]) <= _TITLE_CHARACTERS and cue.search(sentences[0]) is not None
    others = (sentence for sentence in sentences if not cue.search(sentence))
    disclosures = sum(_pattern("disclosure").search(sentence) is not None for sentence in others)
    return disclosures < 1 + 2 * is_title


def _is_consent_wall(text: str, words: int) -> bool:
    """Whether a text only asks for consent. A banner above a policy has the same cues, so a longer text needs more."""
    if not _pattern("tracking").search(text) or len(set(_pattern("policy_parts").findall(text))) >= 2:
        return False
    cues = set(_pattern(Notice.CONSENT_WALL).findall(text))
    return len(cues) >= _LEAST_WALL_CUES + words // _WORDS_PER_CUE


def stems(document: Document) -> set[str]:
    return {word[:_STEM_LETTERS] for word in plain_words(document.text)}


def may_be_notice(document: Document) -> bool:
    return document.language == ENGLISH.code and document.words <= MOST_NOTICE_WORDS


@dataclass(frozen=True)
class NoticeClassifier:
    """Logistic regression on which stems occur, at unit length. A stem has a weight for each of the `kinds`."""

    kinds: list[str]
    weights: dict[str, list[float]]
    intercepts: list[float]

    def guess(self, document: Document) -> Notice | None:
        if not may_be_notice(document):
            return None
        known = [self.weights[stem] for stem in stems(document) if stem in self.weights]
        if not known:
            return None
        odds = np.exp(np.sum(known, axis=0) / np.sqrt(len(known)) + self.intercepts)
        kind = self.kinds[odds.argmax()]
        return Notice(kind) if kind != NO_NOTICE and odds.max() >= _LEAST_PROBABILITY * odds.sum() else None


@cache
def _bundled() -> NoticeClassifier:
    return NoticeClassifier(**json.loads((files(__package__) / "data" / "notice-classifier.json").read_bytes()))


def guess_notice(document: Document) -> Notice | None:
    """Guess what kind of notice a page is. That keeps it from being stored as a policy, but its links are followed."""
    return _bundled().guess(document)
