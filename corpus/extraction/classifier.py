"""Tells privacy policies from terms, cookie notices, error pages and the rest, with a bundled linear model."""

import json
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from operator import mul

from policytopics.corpus.document import Document
from policytopics.corpus.extraction.lines import plain_words
from policytopics.corpus.extraction.notices import MOST_WALL_WORDS, guess_notice, notice_in
from policytopics.corpus.language import ENGLISH

MIN_WORDS = 20
_SAMPLED_SEGMENTS = 40
# Counts that say much when set against each other, which a bag of words cannot do.
_CONTRASTS = (
    (("cookie", "cookies"), ("information", "data")),
    (("shall", "processor", "agreement"), ("you", "your")),
    (("liability", "liable", "warranties", "rights"), ("collect", "personal", "privacy")),
)


def word_counts(document: Document) -> Counter[str]:
    """Count the words of a sample of the sentences. Those of the opening and the headings also count on their own."""
    prose = [s for s in document.segments if len(s.text) > 50 * (1 + s.text.count("\n"))] or list(document.segments)
    sample = prose[:: len(prose) // _SAMPLED_SEGMENTS + 1]
    opening = " ".join(f"{segment.heading} {segment.text[:250]}" for segment in prose[:2])
    words = plain_words(" ".join(segment.text for segment in sample))
    words += map("opening:".__add__, plain_words(opening))
    words += map("heading:".__add__, plain_words(" ".join({segment.heading for segment in sample})))
    return Counter(words)


def shape(document: Document, counts: Mapping[str, int]) -> list[float]:
    """Return what a normalised bag of words hides: the length, and the `_CONTRASTS`."""
    logs = ([math.log1p(sum(counts.get(word, 0) for word in side)) for side in contrast] for contrast in _CONTRASTS)
    return [min(math.log1p(document.words), 6) / 3, *(max(0, first - second + 0.5) / 2 for first, second in logs)]


@dataclass(frozen=True)
class PolicyClassifier:
    """Logistic regression on the square roots of the counts, at unit length, and on the shape."""

    weights: dict[str, float]
    shape_weights: list[float]
    intercept: float

    def probability(self, document: Document) -> float:
        counts = word_counts(document)
        weights = list(map(self.weights.get, counts))
        found = [count for count, weight in zip(counts.values(), weights, strict=True) if weight is not None]
        known = [weight for weight in weights if weight is not None]
        # The square roots of the counts are a vector whose squared length is the sum of the counts.
        by_words = math.fsum(map(mul, map(math.sqrt, found), known)) / math.sqrt(sum(found) or 1)
        by_shape = sum(map(mul, shape(document, counts), self.shape_weights))
        score = by_words + (self.intercept + by_shape)
        return 1 / (1 + math.exp(-score))

    def verdict(self, document: Document) -> bool | None:
        is_english = document.language == ENGLISH.code
        if document.words < MIN_WORDS or (is_english and self.probability(document) < 0.5):
            return False
        if document.words <= MOST_WALL_WORDS and (notice_in(document.text) or guess_notice(document)):
            return False
        return is_english or None


@cache
def _bundled() -> PolicyClassifier:
    return PolicyClassifier(**json.loads((files(__package__) / "data" / "policy-classifier.json").read_bytes()))


def is_policy(document: Document) -> bool | None:
    """Tell a privacy policy from terms of service, cookie notices and other pages.

    :param document: What `extract` returned.
    :returns: True or False, or None for a language other than English, which the classifier cannot judge. A notice
        that stands in for a policy, such as a consent wall, is False in any language in which it is recognised.

    Example::

        print(is_policy(extract(Path("examples/policy.md").read_bytes())))
    """
    return _bundled().verdict(document)
