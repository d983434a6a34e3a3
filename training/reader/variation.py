"""Varies an example in ways that keep its label true: other data, other names, and context that says nothing."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from policytopics.analysis.statements import outputs
from policytopics.analysis.statements.passages import HEADING, INTRODUCTION, OWN, PREVIOUS
from policytopics.analysis.statements.vocabulary import NAME, UNKNOWN, ReaderVocabulary
from policytopics.corpus.arrays import Ints
from training.reader.examples import Example

_DATA = outputs.HAS_ROLE.start + outputs.ROLES.index(outputs.DATA)
_DATA_KINDS = slice(outputs.HAS_KIND.start, outputs.HAS_KIND.start + len(outputs.KINDS[outputs.DATA]))
# Other data in place of these would change what a sentence says, or make nonsense of it.
_FIXED_KINDS = [list(outputs.KINDS[outputs.DATA]).index(kind) for kind in ("cookies", "anonymous")]
_OTHER_DATA, _OTHER_CONTEXT, _NAME_AS_WORD, _NAME_FOR_WE, _FORGOTTEN_WORD, _CAPITALS = 0.3, 0.5, 0.15, 0.06, 0.02, 0.02
_SELF_CONTAINED_WORDS = 6


class Variation:
    """Draws its other data and its other context from some labelled examples."""

    def __init__(self, examples: Sequence[Example], vocabulary: ReaderVocabulary) -> None:
        self._random = random.Random(0)
        self._numbers = vocabulary.numbers
        by_kind = defaultdict(list)
        self._context: dict[int, list[Example]] = defaultdict(list)
        for example in examples:
            for start, end in _data_phrases(example):
                by_kind[example.word_targets[start, _DATA_KINDS].argmax()].append(_part(example, slice(start, end)))
            for part in (HEADING, INTRODUCTION, PREVIOUS):
                if not example.is_written and (in_part := example.tags // 2 == part).any():
                    self._context[part].append(_unmarked(_part(example, in_part)))
        self._data = list(by_kind.values())

    def __call__(self, example: Example) -> Example:
        if self._random.random() < _OTHER_DATA * (1 + example.is_written):
            example = self._with_other_data(example)
        if example.is_written and self._random.random() < _OTHER_CONTEXT:
            example = self._with_context(example)
        words, tags = example.words.copy(), example.tags.copy()
        if self._random.random() < _NAME_AS_WORD:
            # Many companies are named after an ordinary word.
            words[words == self._numbers[NAME]] = self._random.randrange(len(self._numbers))
        if self._random.random() < _NAME_FOR_WE:
            is_we = words == self._numbers["we"]
            words[is_we], tags[is_we] = self._numbers[NAME], tags[is_we] | 1
        if self._random.random() < _FORGOTTEN_WORD * len(words):
            place = self._random.randrange(len(words))
            if example.word_targets[place, outputs.HAS_ROLE].any():
                words[place] = self._numbers[UNKNOWN]
        if self._random.random() < _CAPITALS:
            tags |= 1
        return example._replace(words=words, tags=tags)

    def _with_other_data(self, example: Example) -> Example:
        pieces, done = [], 0
        for start, end in _data_phrases(example):
            if self._random.random() < 0.7:
                other = self._random.choice(self._random.choice(self._data))
                targets = other.word_targets.copy()
                targets[:, outputs.BELONGS.start :] = example.word_targets[start, outputs.BELONGS.start :]
                tags = example.tags[start] // 2 * 2 + other.tags % 2
                pieces += _part(example, slice(done, start)), other._replace(tags=tags, word_targets=targets)
                done = end
        return _joined(example, [*pieces, _part(example, slice(done, None))])

    def _with_context(self, example: Example) -> Example:
        """Put a real heading, and perhaps a sentence or an introduction, before a text that needs no context."""
        parts = example.tags // 2
        states_something = (example.passage_targets > 0).any()
        if (parts == HEADING).any() or ((parts == OWN).sum() < _SELF_CONTAINED_WORDS and not states_something):
            return example
        added = [HEADING]
        if (parts == OWN).all() and states_something:
            added += self._random.choice([[], [], [PREVIOUS], [PREVIOUS], [INTRODUCTION]])
        return _joined(example, [*(self._random.choice(self._context[part]) for part in added), example])


def _data_phrases(example: Example) -> Iterator[tuple[int, int]]:
    """Yield where each phrase of data that may be exchanged starts and ends."""
    targets = example.word_targets
    is_data = targets[:, _DATA] > 0.5
    edges = np.flatnonzero(
        np.diff(is_data, prepend=False, append=False) | np.append(targets[:, outputs.BEGINS.start] > 0.5, 0)
    )
    for start, end in pairwise(edges.tolist()):
        if is_data[start] and targets[start, _DATA_KINDS].argmax() not in _FIXED_KINDS:
            yield start, end


def _part(example: Example, chosen: slice | Ints) -> Example:
    return Example(example.words[chosen], example.tags[chosen], example.word_targets[chosen], example.passage_targets)


def _unmarked(example: Example) -> Example:
    targets = np.full_like(example.word_targets, np.nan)
    targets[:, outputs.HAS_ROLE] = 0
    return example._replace(word_targets=targets)


def _joined(example: Example, pieces: Sequence[Example]) -> Example:
    words, tags, word_targets = (np.concatenate([piece[field] for piece in pieces]) for field in range(3))
    return example._replace(words=words, tags=tags, word_targets=word_targets)
