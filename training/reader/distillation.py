"""Chooses the texts that the teacher labels for the student."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from policytopics.analysis.statements.outputs import HEADS
from policytopics.analysis.statements.passages import ReaderPassages
from policytopics.analysis.statements.vocabulary import ReaderVocabulary
from policytopics.corpus.arrays import Floats
from training.reader.examples import Encoded, Example

# How many passages are drawn for each head, for the common heads, and at random.
_FOR_EACH, _AT_RANDOM = 1200, 12_000
_COMMON = {("collects", "yes"): 8000, ("shares", "yes"): 9000, ("keeps", "yes"): 4000, ("collects", "no"): 2500}
_COMMON |= {("shares", "no"): 2500, ("sells", "yes"): 2500, ("sells", "no"): 2000}
_LEAST_SCORE, _LONGEST, _ENDING = -4.0, 110, 12
_NEIGHBOURS, _LEAST_LETTERS, _REWORDED_SHARE = 6, 4, 0.25


def drawn_passages(pool: ReaderPassages, scores: Floats, vocabulary: ReaderVocabulary) -> Iterator[Example]:
    """Yield passages in which a first student's `scores` suspect each head, and some others. None ends like another."""
    encoded, generator, seen = Encoded(pool, vocabulary), np.random.default_rng(0), set()
    is_short = np.diff(pool.offsets) <= _LONGEST
    draws = [(scores[:, column] > _LEAST_SCORE, _COMMON.get(head, _FOR_EACH)) for column, head in enumerate(HEADS)]
    for is_wanted, count in (*draws[::-1], (is_short, _AT_RANDOM)):
        enough = len(seen) + count
        for index in generator.permutation(np.flatnonzero(is_wanted & is_short)).tolist():
            ending = encoded.words[slice(*pool.offsets[index : index + 2])][-_ENDING:].tobytes()
            if ending not in seen:
                seen.add(ending)
                yield encoded.unlabelled(index)
            if len(seen) == enough:
                break


def reworded(examples: Sequence[Example], vectors: Tensor, vocabulary: ReaderVocabulary) -> Iterator[Example]:
    """Yield each example without its labels, and with some words exchanged for like ones."""
    unit = torch.nn.functional.normalize(vectors)
    neighbours = torch.cat([(part @ unit.T).topk(_NEIGHBOURS + 1).indices[:, 1:] for part in unit.split(2000)]).tolist()
    generator = random.Random(0)
    for example in examples:
        words = example.words.copy()
        for place, word in enumerate(words.tolist()):
            spelt = vocabulary.words[word]
            if spelt.isalpha() and len(spelt) >= _LEAST_LETTERS and generator.random() < _REWORDED_SHARE:
                words[place] = generator.choice(neighbours[word])
        yield example._replace(words=words, passage_targets=np.full_like(example.passage_targets, np.nan))
