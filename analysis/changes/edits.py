"""Compares two documents sentence by sentence, and tells the edits that alter the meaning from the others.

Sentences are compared as sets, so that moving, merging or repeating a paragraph is no edit.
"""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from scipy import sparse

from policytopics.analysis.changes.differences import (
    Difference,
    Shift,
    differences,
    is_reordered_list,
    shift_of,
)
from policytopics.analysis.changes.sentences import ComparableText, ComparedSentence
from policytopics.analysis.changes.similarity import nearest, sentence_vectors
from policytopics.analysis.changes.words import VOICE, Words

_LEAST_COSINE = 0.4
# Two sentences that stand in the same place need to be this much less alike to be a pair.
_SAME_PLACE = 0.22


@dataclass(frozen=True)
class SentenceEdit:
    """A sentence that was removed, added or altered. It has `differences` only if it alters the meaning.

    `near` are the sentences of the other version that are most like it, and `cosine` says how like the first is.
    """

    old: ComparedSentence | None
    new: ComparedSentence | None
    differences: Sequence[Difference]
    near: Sequence[ComparedSentence]
    cosine: float

    @property
    def sentence(self) -> ComparedSentence:
        """The new one, if there is one."""
        sentence = self.new or self.old
        assert sentence is not None
        return sentence

    @property
    def changed_lists(self) -> bool:
        """Whether it is an item that only went to another list."""
        return bool(self.old and self.new and self.old.words == self.new.words and self.differences)

    @cached_property
    def came(self) -> Words:
        return tuple(word for difference in self.differences for word in difference.new)

    @cached_property
    def went(self) -> Words:
        return tuple(word for difference in self.differences for word in difference.old)

    def texts(self) -> tuple[str, str]:
        """Return the text before and after. An item that only went to another list is shown with what introduces it."""
        return self._text(self.old), self._text(self.new)

    def _text(self, side: ComparedSentence | None) -> str:
        if side is None:
            return ""
        return f"{side.introduction} {side.text}".lstrip() if self.changed_lists else side.text


class _Side(NamedTuple):
    """One version, and its `missing` sentences, which the other lacks to the letter.

    For each of those, `places` has the index in the new version of the last sentence before it that both have.
    """

    text: ComparableText
    missing: list[ComparedSentence]
    rows: list[int]
    places: list[int]
    run_on: str
    wordings: set[Words]


def compare(old: ComparableText, new: ComparableText) -> list[SentenceEdit]:
    """Return the edits from one text to another, in the order of the new version."""
    lists = old.items.keys() & new.items.keys()
    index_in_new = {_key(sentence, lists): index for index, sentence in reversed(list(enumerate(new.sentences)))}
    before, after = _side(old, new, lists, index_in_new), _side(new, old, lists, index_in_new)
    if not (before.missing or after.missing):
        return []
    vectors = sentence_vectors([sentence.words for sentence in (*old.sentences, *new.sentences)])
    old_vectors, new_vectors = vectors[: len(old.sentences)], vectors[len(old.sentences) :]
    removed, added = old_vectors[before.rows], new_vectors[after.rows]
    partners = _partners(removed, added, before.places, after.places)
    paired, placed = set(partners.values()), []
    for index, (near, cosine) in enumerate(_near(removed, new_vectors, new)):
        if index not in paired:
            sentence = before.missing[index]
            found = _whole(sentence, after, Difference(sentence.words, ()))
            placed.append((before.places[index], SentenceEdit(sentence, None, found, near, cosine)))
    for index, (near, cosine) in enumerate(_near(added, old_vectors, old)):
        sentence = after.missing[index]
        partner = before.missing[partners[index]] if index in partners else None
        if partner:
            found = _altered(partner, sentence, before, after, lists)
        else:
            found = _whole(sentence, before, Difference((), sentence.words))
        placed.append((after.places[index], SentenceEdit(partner, sentence, found, near, cosine)))
    return [edit for _, edit in sorted(placed, key=lambda pair: pair[0])]


def _key(sentence: ComparedSentence, lists: Set[Words]) -> tuple[str, Words]:
    """Return what a sentence is compared by.

    An item of a list that both versions have is the same only in that list.
    """
    return sentence.text, sentence.list_name if sentence.list_name in lists else ()


def _side(
    text: ComparableText, other: ComparableText, lists: Set[Words], index_in_new: dict[tuple[str, Words], int]
) -> _Side:
    spare = Counter(_key(sentence, lists) for sentence in other.sentences)
    rows, places, place = [], [], -1
    for row, sentence in enumerate(text.sentences):
        key = _key(sentence, lists)
        spare[key] -= 1
        if spare[key] >= 0:
            place = index_in_new[key]
        elif spare[key] == -1:
            # Further copies are the same edit.
            rows.append(row)
            places.append(place)
    missing = [text.sentences[row] for row in rows]
    run_on = " ".join(word for sentence in missing for word in _without_and(sentence.words))
    return _Side(text, missing, rows, places, f" {run_on} ", {_without_and(sentence.words) for sentence in missing})


def _partners(
    removed: sparse.csr_array, added: sparse.csr_array, old_places: Sequence[int], new_places: Sequence[int]
) -> dict[int, int]:
    """Map each added sentence to the removed one whose place it took. The most similar are paired first."""
    found = nearest(added, removed)
    candidates = [
        (-round(cosine + _SAME_PLACE * (old_places[old] == new_places[new]), 4), old, new)
        for new, (indices, cosines) in enumerate(zip(found.indices.tolist(), found.cosines.tolist(), strict=True))
        for old, cosine in zip(indices, cosines, strict=True)
    ]
    partners: dict[int, int] = {}
    taken: set[int] = set()
    for negative_cosine, old, new in sorted(candidates):
        if -negative_cosine >= _LEAST_COSINE and new not in partners and old not in taken:
            partners[new] = old
            taken.add(old)
    return partners


def _near(
    asked: sparse.csr_array, among: sparse.csr_array, text: ComparableText
) -> Iterator[tuple[list[ComparedSentence], float]]:
    found = nearest(asked, among)
    for indices, cosines in zip(found.indices.tolist(), found.cosines.tolist(), strict=True):
        yield [text.sentences[index] for index in indices], max(cosines, default=0)


def _is_kept(sentence: ComparedSentence, other: _Side) -> bool:
    """Whether the other version has it too, perhaps within sentences that are broken in other places."""
    is_rebroken = (
        sentence.list_name not in other.text.items and f" {' '.join(_without_and(sentence.words))} " in other.run_on
    )
    return is_rebroken or other.text.has(sentence)


def _whole(sentence: ComparedSentence, other: _Side, difference: Difference) -> list[Difference]:
    return [difference] if sentence.counts and not _is_kept(sentence, other) else []


def _altered(
    old: ComparedSentence, new: ComparedSentence, before: _Side, after: _Side, lists: Set[Words]
) -> list[Difference]:
    if old.words == new.words and old.list_name != new.list_name and {old.list_name, new.list_name} <= lists:
        has_moved = not after.text.has(old) and not before.text.has(new)
        return [Difference(old.list_name, new.list_name)] if has_moved else []
    found = [difference for difference in differences(old.words, new.words) if not _is_joint(difference, before, after)]
    if not found or (_is_kept(old, after) and _is_kept(new, before)):
        return []
    if sorted(old.words) == sorted(new.words) and is_reordered_list(old.plain, new.plain):
        return []
    # A heading is not policy text, unless it is reversed.
    is_reversed_heading = new.is_heading and not VOICE.isdisjoint(new.words) and shift_of(found) is Shift.REVERSAL
    return found if old.counts or new.counts or is_reversed_heading else []


def _is_joint(difference: Difference, before: _Side, after: _Side) -> bool:
    """Whether the words are whole sentences of the other version, joined to this one or split off."""
    old, new = _without_and(difference.old), _without_and(difference.new)
    return (not old and _is_made_of(new, before.wordings)) or (not new and _is_made_of(old, after.wordings))


def _is_made_of(words: Words, wordings: Set[Words]) -> bool:
    start = 0
    for end in range(1, len(words) + 1):
        if words[start:end] in wordings:
            start = end
    return start == len(words)


def _without_and(words: Words) -> Words:
    """Leave out "and", which comes and goes as sentences are joined and split."""
    return tuple(word for word in words if word != "and")
