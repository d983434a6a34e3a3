"""Guesses what kind of notice a short English page is, where its wording fits none of the patterns in `notices`.

The guess is less sure than a pattern. It keeps a page from being stored as a policy, but the page's links are
still followed.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from policytopics.corpus.document import Document
from policytopics.corpus.extraction.lines import plain_words
from policytopics.corpus.extraction.notices import MOST_NOTICE_WORDS, Notice
from policytopics.corpus.language import ENGLISH

NO_NOTICE = "none"
_STEM_LETTERS = 6
_LEAST_PROBABILITY = 0.5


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
    return _bundled().guess(document)
