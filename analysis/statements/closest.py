"""Finds the sentence of a policy that comes closest to a practice, which shows a reader why the policy is silent."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse

from policytopics.analysis.statements.catalogue import Practice, bundled_catalogue
from policytopics.analysis.statements.reader import FOLDER
from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.document import Segment
from policytopics.corpus.language import Matcher, Sentences, Words, parse_pattern
from policytopics.models.terms import Matrix

PRACTICE_WORDS = "practice_words.json"
# A sentence of this many tokens counts half as much as a very short one with the same words.
_HALVING_TOKENS = 120
# The position of a sentence's segment, and where it starts and ends in that.
Span = tuple[int, int, int]


@dataclass(frozen=True)
class ClosestPassage:
    """The sentence that has most of a practice's words, in a policy that is silent on it.

    :ivar text, heading, position: As in an `Evidence`.
    """

    text: str
    heading: str
    position: int

    @classmethod
    def at(cls, segments: Sequence[Segment], span: Span) -> Self:
        position, start, end = span
        return cls(segments[position].text[start:end], segments[position].heading, position)


def closest_spans(own: Sequence[Practice], sentences: Sentences, offsets: Ints) -> list[dict[str, Span]]:
    """Return each policy's closest sentence to each practice, the user's `own` too, unless it has none of its words.

    Policy `i` has the segments from `offsets[i]` up to the next offset.
    """
    ids, scores = [practice.id for practice in (*bundled_catalogue(), *own)], closeness(own, sentences)
    found = []
    for first_segment, (first, last) in zip(
        offsets, pairwise(np.searchsorted(sentences.owners, offsets)), strict=False
    ):
        columns = np.flatnonzero(scores[first:last].any(axis=0))
        best = first + scores[first:last, columns].argmax(axis=0) if len(columns) else columns
        spans = np.column_stack([sentences.owners[best] - first_segment, *(ends[best] for ends in sentences.spans)])
        found.append({ids[column]: tuple(span) for column, span in zip(columns.tolist(), spans.tolist(), strict=True)})
    return found


def closeness(own: Sequence[Practice], sentences: Sentences) -> Floats:
    """Score each sentence for each bundled practice by its words, and then for each of the user's by its patterns."""
    numbers, weights = _word_weights()
    columns = [lemmas_in(sentences, numbers) @ weights]
    if own:
        words = Words.of(sentences.tokens, sentences.first, sentences.last)
        matcher = Matcher(words)
        for practice in own:
            matched = words.lemmas.rows[matcher.find(map(parse_pattern, practice.patterns)).starts]
            columns.append(np.bincount(matched, minlength=len(sentences)).astype(np.float32))
    scores: Floats = np.column_stack(columns) / (1 + (sentences.last - sentences.first)[:, None] / _HALVING_TOKENS)
    return scores


def lemmas_in(sentences: Sentences, numbers: dict[str, int]) -> Matrix:
    """Return a row for each sentence, with a 1 in the column of each of the numbered lemmas that it has."""
    tokens = sentences.tokens
    columns = np.array([numbers.get(lemma, -1) for lemma in tokens.lemmas], np.int32).take(tokens.numbers)
    places = np.flatnonzero(columns >= 0)
    rows = sentences.containing(places)
    # Headings lie between the sentences, and before the first.
    is_inside = places < np.append(sentences.last, 0)[rows]
    cells = np.ones(is_inside.sum(), bool), (rows[is_inside], columns[places[is_inside]])
    return sparse.csr_matrix(cells, (len(sentences), len(numbers))).astype(np.float32)


@cache
def _word_weights() -> tuple[dict[str, int], Floats]:
    """Return a number for each lemma that marks any practice, and each one's weight for each practice."""
    by_practice = json.loads((FOLDER / PRACTICE_WORDS).read_bytes())
    lemmas = sorted({lemma for own in by_practice.values() for lemma in own})
    weights = [[by_practice[practice.id].get(lemma, 0) for practice in bundled_catalogue()] for lemma in lemmas]
    return {lemma: number for number, lemma in enumerate(lemmas)}, np.array(weights, np.float32)
