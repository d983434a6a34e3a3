"""Judges a user's own practices: patterns find the mentions, the reader scores them, and examples correct it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from policytopics.analysis.statements import outputs
from policytopics.analysis.statements.catalogue import NEITHER, NO, YES, Practice
from policytopics.analysis.statements.outputs import ACT_HEADS, COLLECTS, EXCEPTIONS, NARROWING, ROLE_KINDS, SHARES
from policytopics.analysis.statements.passages import OWN, ReaderPassages
from policytopics.analysis.statements.phrases import Phrases, run_means
from policytopics.analysis.statements.practices import DATA_ACTS, OWN_MARK
from policytopics.analysis.statements.reader import OF_PASSAGES, OF_WORDS, STATES, Reader
from policytopics.analysis.statements.statements import Phrase, Statement
from policytopics.corpus.arrays import Flags, Floats, Ints
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import passage
from policytopics.corpus.language import ENGLISH, Matcher, parse_pattern

# An example is to lie this far on its side of even odds.
_MARGIN = 3.0
# The higher this is, the more like an example a mention must be to share its correction.
_SHARPNESS = 5.0
# That a user's pattern matches adds this to the log-odds that the practice is stated, and not only mentioned.
_MATCH_ODDS = 2.0
_RIDGE, _WORD_COLUMNS = 0.001, 512


class Mentions(NamedTuple):
    """The matches of a practice's patterns. Each has its passage, and log-odds that it affirms and that it denies.

    `features` are unit vectors of what the reader made of the match, and of its sentence's words. `exceptions` has the
    words that limit a denial, such as "without your consent".
    """

    passages: Ints
    is_in_sentence: Flags
    scores: Floats
    features: Floats
    exceptions: list[Sequence[Phrase]]


def own_statements(
    reader: Reader, practices: Sequence[Practice], passages: ReaderPassages
) -> Iterator[tuple[int, Statement]]:
    """Yield each statement on these practices, with the index of its segment."""
    (starts, ends), leads = passages.units.spans, passages.previous_starts()
    for practice, mentions in zip(practices, judged_mentions(reader, practices, passages), strict=True):
        for index, side in np.argwhere(mentions.scores > 0).tolist():
            row, margin = mentions.passages[index], round(float(mentions.scores[index, side]), 1)
            lead = int(starts[row] if mentions.is_in_sentence[index] else leads[row])
            place = int(starts[row]), int(ends[row]), margin, lead
            limits = mentions.exceptions[index] if side else ()
            yield (
                int(passages.units.owners[row]),
                Statement(OWN_MARK + practice.id, (YES, NO)[side], *place, limits=limits),
            )


def judged_mentions(reader: Reader, practices: Sequence[Practice], passages: ReaderPassages) -> Iterator[Mentions]:
    """Yield each practice's mentions, scored as its examples have taught."""
    matcher, positions = _matcher(passages)
    for practice in practices:
        mentions = _mentions(reader, practice, passages, matcher, positions)
        if practice.examples:
            features, weights = _corrections(reader, practice)
            mentions = mentions._replace(scores=mentions.scores + _likeness(mentions.features, features) @ weights)
        yield mentions


def _matcher(passages: ReaderPassages) -> tuple[Matcher, Ints]:
    """Return a matcher for which a sentence and each part of its context are texts apart, and its words' positions."""
    is_edge = (np.diff(passages.owners, prepend=-1) != 0) | (np.diff(passages.parts, prepend=-1) != 0)
    words, positions = passages.words(np.arange(len(is_edge)), np.cumsum(is_edge) - 1, int(is_edge.sum()))
    return Matcher(words), positions


def _mentions(
    reader: Reader, practice: Practice, passages: ReaderPassages, matcher: Matcher, positions: Ints
) -> Mentions:
    first, last = matcher.find(map(parse_pattern, practice.patterns))
    starts, ends = positions[first], positions[last - 1] + 1
    owners = passages.owners[starts]
    chosen, rows = np.unique(owners, return_inverse=True)
    read = passages.take(chosen)
    of_passages, of_words, states = reader.read(read, (OF_PASSAGES, OF_WORDS, STATES))
    shift = read.offsets[rows] - passages.offsets[owners]
    spans = starts + shift, ends + shift

    scores = _scores(practice, of_passages[rows], run_means(of_words, *spans))
    is_narrow, exceptions = _limits(read, of_words)
    scores[is_narrow[rows], 1] = -_MARGIN
    parts = (run_means(states, *spans), _hashed_words(reader, read)[rows])
    features = np.hstack([part / np.linalg.norm(part, axis=1, keepdims=True) for part in parts]) / np.sqrt(len(parts))
    return Mentions(owners, passages.parts[starts] == OWN, scores, features, [exceptions[row] for row in rows])


def _hashed_words(reader: Reader, passages: ReaderPassages) -> Floats:
    """Return a row for each passage, with a 1 for each word of its sentence."""
    (words, _), is_own = reader.vocabulary.encode(passages), passages.parts == OWN
    bags = np.zeros((len(passages), _WORD_COLUMNS), np.float32)
    bags[passages.owners[is_own], words[is_own] % _WORD_COLUMNS] = 1
    return bags


def _scores(practice: Practice, of_passages: Floats, of_matches: Floats) -> Floats:
    """Return the log-odds that each match is affirmed, and that it is denied."""
    act, _, kind = practice.id.partition(":")
    if kind and act in (COLLECTS, SHARES):
        by_head = np.minimum(of_passages[:, : len(ACT_HEADS)], of_matches[:, outputs.BELONGS])
        sides = ([DATA_ACTS.get(head) == act and head[1] == stance for head in ACT_HEADS] for stance in (YES, NO))
        return np.column_stack([by_head[:, heads].max(axis=1) for heads in sides])
    denied, only_mentioned = of_matches[:, outputs.POLARITY].T
    scores: Floats = np.minimum(np.column_stack([-denied, denied]), _MATCH_ODDS - only_mentioned[:, None])
    return scores


def _limits(passages: ReaderPassages, of_words: Floats) -> tuple[Flags, list[list[Phrase]]]:
    """Return whether a denial in each passage would be a narrow one, and its exceptions."""
    phrases = Phrases.of(passages, of_words)
    texts, owners = passages.texts(phrases.starts, phrases.ends), passages.owners[phrases.starts]
    is_denied = phrases.belongs[:, [stance == NO for _, stance in ACT_HEADS]].max(axis=1) > 0
    is_narrow = np.zeros(len(passages), bool)
    exceptions: list[list[Phrase]] = [[] for _ in range(len(passages))]
    for index, column in np.argwhere(phrases.kinds).tolist():
        role, kind = ROLE_KINDS[column]
        if (role == outputs.LIMITS and kind in NARROWING) or (role == outputs.PURPOSES and is_denied[index]):
            is_narrow[owners[index]] = True
        elif role == outputs.LIMITS and kind in EXCEPTIONS:
            exceptions[owners[index]].append((kind, texts[index]))
    return is_narrow, exceptions


def _likeness(features: Floats, others: Floats) -> Floats:
    likeness: Floats = np.exp(_SHARPNESS * (features @ others.T - 1))
    return likeness


@lru_cache(maxsize=200)
def _corrections(reader: Reader, practice: Practice) -> tuple[Floats, Floats]:
    """Return the examples' features, and the weights of a kernel ridge regression on what the reader leaves wanting."""
    passages = _example_passages(practice)
    mentions = _mentions(reader, practice, passages, *_matcher(passages))
    stances = np.array([stance for _, stance in practice.examples])[passages.units.owners[mentions.passages]]
    scores = mentions.scores
    wanted = np.where(stances[:, None] == [YES, NO], np.maximum(scores, _MARGIN), np.minimum(scores, -_MARGIN))
    # A match in the context of an example's later sentence need state nothing.
    wanted = np.where(mentions.is_in_sentence[:, None] | (wanted < 0), wanted, scores)
    likeness = _likeness(mentions.features, mentions.features) + _RIDGE * np.eye(len(scores))
    return mentions.features, np.linalg.solve(likeness, wanted - scores)


def _example_passages(practice: Practice) -> ReaderPassages:
    return ReaderPassages.of(ENGLISH.read([passage(text) for text, _ in practice.examples]))


@lru_cache(maxsize=200)
def check_examples(practice: Practice, source: Path) -> None:
    """Refuse an example that could never come out as it is labelled."""
    if not practice.examples:
        return
    passages = _example_passages(practice)
    matcher, positions = _matcher(passages)
    starts = positions[matcher.find(map(parse_pattern, practice.patterns)).starts]
    matched = passages.units.owners[passages.owners[starts]]
    for number, (text, stance) in enumerate(practice.examples):
        if stance != NEITHER and number not in matched:
            raise InputError(
                f"{source}: the `{stance}` example {text!r} of `{practice.id}` matches none of its patterns"
            )
