"""Tells privacy policies from terms, cookie notices, error pages and the rest, with a bundled linear model."""

import json
import math
import string
from collections import Counter
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from policytopics.corpus.document import Document
from policytopics.corpus.text.language import ENGLISH

MIN_WORDS = 20
_SPACES = bytes(byte if chr(byte) in string.ascii_lowercase else 32 for byte in range(256))
_SAMPLED_SEGMENTS = 80


def _tokens(text: str) -> list[str]:
    return text.encode(errors="replace").lower().translate(_SPACES).decode().split()


def features(document: Document) -> dict[str, float]:
    """Word counts on a log scale, with the words of the opening and of the headings as features of their own."""
    prose = [s for s in document.segments if len(s.text) > 50 * (1 + s.text.count("\n"))] or list(document.segments)
    sample = prose[:: len(prose) // _SAMPLED_SEGMENTS + 1]
    counts = Counter(_tokens(" ".join(segment.text for segment in sample)))
    opening = " ".join(f"{segment.heading} {segment.text[:250]}" for segment in prose[:2])
    counts.update(f"opening:{token}" for token in _tokens(opening))
    counts.update(f"heading:{token}" for token in _tokens(" ".join({segment.heading for segment in sample})))
    return {feature: 1 + math.log(count) for feature, count in counts.items()}


def shape(document: Document, found: dict[str, float]) -> list[float]:
    """What a normalised bag of words hides: the length, and how far cookies outweigh everything else."""
    cookies, policy = (
        max(found.get(word, 0) for word in group) for group in (("cookie", "cookies"), ("information", "data"))
    )
    return [min(math.log(1 + document.words), 6) / 3, max(0, cookies - policy + 0.5) / 2]


@dataclass(frozen=True)
class PolicyClassifier:
    weights: dict[str, float]
    shape_weights: list[float]
    intercept: float

    def probability(self, document: Document) -> float:
        found = features(document)
        known = found.keys() & self.weights.keys()
        length = math.sqrt(math.fsum(found[feature] ** 2 for feature in known)) or 1
        score = self.intercept + math.fsum(found[feature] * self.weights[feature] for feature in known) / length
        score += sum(value * weight for value, weight in zip(shape(document, found), self.shape_weights, strict=True))
        return 1 / (1 + math.exp(-score))

    def verdict(self, document: Document) -> bool | None:
        if document.words < MIN_WORDS and document.text.isascii():
            return False
        return self.probability(document) >= 0.5 if document.language == ENGLISH else None


@cache
def _bundled() -> PolicyClassifier:
    return PolicyClassifier(**json.loads((files(__package__) / "data" / "policy-classifier.json").read_bytes()))


def is_policy(document: Document) -> bool | None:
    """Whether the document is a privacy policy. None in any language but English, which it cannot judge."""
    return _bundled().verdict(document)
