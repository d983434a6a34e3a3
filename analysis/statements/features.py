"""What the model sees of a mention: the words around it, its context, and the order of the signals near it.

Every feature is a hash. It counts once with weights that a family of questions shares, such as all of `shares:`, and
once with the question's own, so that a rare practice borrows from the common ones. The order of the signals, which
carries the stance, counts a third time with weights that all questions share.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from policytopics.analysis.statements.reading import Reading, Signals
from policytopics.corpus.arrays import Floats, Ints, offsets_of, ranges
from policytopics.models.terms import Matrix

HASH_BITS = 21
_NEAR, _FAR, _CONTEXT = 6, 30, 24


class Mentions(NamedTuple):
    """Runs of tokens, each with the hashes of the question that is asked about it and of that question's family."""

    starts: Ints
    ends: Ints
    questions: Ints
    families: Ints


class _Block(NamedTuple):
    """The features of mention `i` are `hashes[offsets[i]:offsets[i + 1]]`, and each has the value `values[i]`."""

    hashes: Ints
    offsets: Ints
    values: Floats
    is_universal: bool = False


def feature_matrices(reading: Reading, mentions: Mentions, *, only_own: bool = False) -> Iterator[Matrix]:
    """Matrices with a row for each mention. Their sum is the features, but it is quicker to multiply them apart."""
    for number, block in enumerate(_blocks(reading, mentions.starts, mentions.ends), 1):
        hashes, lengths = _mixed(block.hashes, np.uint32(number)), np.diff(block.offsets)
        values = np.repeat(block.values.astype(np.float32), lengths)
        offsets = block.offsets.astype(np.int32)
        yield _matrix(hashes ^ np.repeat(mentions.questions, lengths), values, offsets)
        if not only_own:
            yield _matrix(hashes ^ np.repeat(mentions.families, lengths), values, offsets)
            yield from [_matrix(hashes, values, offsets)] if block.is_universal else []


def feature_matrix(reading: Reading, mentions: Mentions, *, only_own: bool = False) -> Matrix:
    """Return a row of features for each mention.

    `only_own` leaves out the features whose weights other questions share.
    """
    parts = [part.tocoo() for part in feature_matrices(reading, mentions, only_own=only_own)]
    values, rows, columns = (np.concatenate([getattr(part, name) for part in parts]) for name in ("data", "row", "col"))
    return sparse.csr_matrix((values, (rows, columns)), shape=parts[0].shape)


def _matrix(hashes: Ints, values: Floats, offsets: Ints) -> Matrix:
    columns = (hashes >> np.uint32(32 - HASH_BITS)).view(np.int32)
    return sparse.csr_matrix((values, columns, offsets), shape=(len(offsets) - 1, 2**HASH_BITS))


def _mixed(first: Ints, *others: Ints | np.uint32) -> Ints:
    """One 32-bit hash of several, in which their order matters."""
    mixed = first.astype(np.uint32)
    for other in others:
        mixed = ((mixed ^ (mixed >> np.uint32(15))) * np.uint32(0x85EBCA6B) + other) * np.uint32(0x9E3779B1)
    return mixed


def _blocks(reading: Reading, starts: Ints, ends: Ints) -> Iterator[_Block]:
    hashes, units = reading.hashes, reading.words.lemmas.rows[starts]
    first, last = reading.bounds(units)
    lead_start, lead_end = reading.lead_bounds(starts)
    heading_start, heading_end = reading.bounds(reading.headings[units])
    pairs = _mixed(hashes, np.roll(hashes, -1))
    yield _fixed(_close_words(reading, starts, ends, first, last), 0.5)
    yield _bag(hashes, starts, ends, 1)
    yield _bag(hashes, np.maximum(first, starts - _NEAR), starts, 0.8)
    yield _bag(hashes, ends, np.minimum(last, ends + _NEAR), 0.8)
    yield _bag(hashes, np.maximum(first, starts - _FAR), np.minimum(last, ends + _FAR), 1.5)
    yield _bag(pairs, np.maximum(first, starts - 2 * _NEAR), np.minimum(last, ends + _NEAR) - 1, 1.2)
    yield _bag(pairs, first, np.minimum(starts, first + 2 * _NEAR), 1)
    yield _bag(hashes, np.maximum(lead_start, lead_end - _CONTEXT), lead_end, 1)
    yield _bag(hashes, np.maximum(heading_start, heading_end - 2 * _NEAR), heading_end, 0.8)
    kinds, before = reading.signals
    runs = [(first, starts), (starts, ends), (ends, last), (lead_start, lead_end), (heading_start, heading_end)]
    runs += [reading.bounds(reading.units.previous[units]), reading.bounds(reading.following[units])]
    for start, end in runs:
        yield _bag(kinds, before[start], np.minimum(before[end], before[start] + _CONTEXT), 0.8)
    kind_pairs = _mixed(kinds, np.roll(kinds, -1))
    for start, end in ((first, starts), (ends, last), (lead_start, lead_end)):
        yield _bag(kind_pairs, before[start], np.minimum(before[end] - 1, before[start] + 2 * _NEAR), 1.2)
    for signals in (reading.signals, reading.scope_signals):
        left = _signals_before(signals, starts, first, lead_start, lead_end)
        right = _signals_after(signals, starts + 1, last)
        orders = [_mixed(*left[:count]) for count in range(1, len(left) + 1)]
        orders += [_mixed(*right[:count]) for count in range(1, len(right) + 1)]
        orders += [_mixed(left[0], right[0]), _mixed(left[0], left[1], right[0])]
        yield _fixed(orders, 0.4)._replace(is_universal=True)


def _close_words(reading: Reading, starts: Ints, ends: Ints, first: Ints, last: Ints) -> list[Ints]:
    """The words beside the mention and at the head of its sentence, and its capitals, which mark a link's name."""

    def at(values: Ints, places: Ints) -> Ints:
        return values.take(places, mode="clip") * ((places >= first) & (places < last))

    hashes, capitals = reading.hashes, reading.capitalised.astype(np.uint32)
    word, before, after = hashes[starts], at(hashes, starts - 1), at(hashes, ends)
    further_before, further_after = at(hashes, starts - 2), at(hashes, ends + 1)
    opening = _mixed(hashes[first], at(hashes, first + 1))
    capitalisation = _mixed(*(at(capitals, places) for places in (starts - 1, starts, ends, ends + 1)))
    length = np.log2(last - first).astype(np.uint32)
    return [
        *(before, after, _mixed(before, word), _mixed(word, after)),
        *(_mixed(further_before, before), _mixed(after, further_after)),
        *(hashes[first], opening, hashes[last - 1], capitalisation, length),
        # Two constants, which are the intercepts.
        *np.zeros((2, len(starts)), np.uint32),
    ]


def _signals_before(signals: Signals, starts: Ints, first: Ints, lead_start: Ints, lead_end: Ints) -> list[Ints]:
    """The nearest four, going on into the lead where the sentence has fewer."""
    kinds, before = signals
    own = before[starts] - before[first]
    in_lead = before[lead_end] - before[lead_start]
    places = (np.where(step <= own, before[starts] - step, before[lead_end] - step + own) for step in range(1, 5))
    return [kinds.take(place, mode="clip") * (step <= own + in_lead) for step, place in enumerate(places, 1)]


def _signals_after(signals: Signals, starts: Ints, last: Ints) -> list[Ints]:
    kinds, before = signals
    places = (before[starts] + step for step in range(3))
    return [kinds.take(place, mode="clip") * (place < before[last]) for place in places]


def _fixed(columns: list[Ints], value: float) -> _Block:
    """A feature from each column, for every mention."""
    hashes = np.column_stack([_mixed(column, np.uint32(number)) for number, column in enumerate(columns)])
    return _Block(hashes.ravel(), np.arange(len(hashes) + 1) * len(columns), np.full(len(hashes), value))


def _bag(hashes: Ints, starts: Ints, ends: Ints, norm: float) -> _Block:
    """A feature for each item of a run, in any order. A long run weighs no more than a short one."""
    lengths = np.maximum(ends - starts, 0)
    return _Block(hashes.take(ranges(starts, lengths)), offsets_of(lengths), norm / np.sqrt(lengths + 2))
