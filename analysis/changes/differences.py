"""What differs between two wordings of a sentence, and what kind of difference that is."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from enum import Enum
from functools import cache
from itertools import groupby, product
from typing import NamedTuple

from policytopics.analysis.changes.words import (
    COMMA,
    CROSS,
    HIDDEN_ADDRESS,
    PACKAGE,
    TICK,
    Words,
    comparable_words,
    is_number,
    listed_words,
)
from policytopics.corpus import limits
from policytopics.corpus.language import ENGLISH, dictionary_words
from policytopics.corpus.wordlists import wordlist

DAYS_IN = {"minute": 1 / 1440, "hour": 1 / 24, "day": 1, "week": 7, "month": 365 / 12, "year": 365}
# "30 days" is "one month".
_SAME_LENGTH = 0.02
_NEGATING = ("un", "non", "in", "im", "il", "ir", "dis", "de")
_SEPARATORS = (COMMA, "and", "or")
_LONGEST_ITEM, _SHORT_WORD = 8, 5
# A shorter phrase, such as "only", may mean something else in another place.
_MOVABLE_WORDS = 3


class Difference(NamedTuple):
    """The `old` words became the `new`. `following` are the two words after them."""

    old: Words
    new: Words
    following: Words = ()


class Shift(Enum):
    """What a few changed words do to a sentence."""

    REVERSAL = "reversal"
    PERIOD = "period"
    LIMIT = "limit"
    NUMBER = "number"
    OTHER = "other"


@cache
def word_list(name: str) -> frozenset[str]:
    return listed_words(wordlist(PACKAGE, "wording")[name])


@cache
def _opposites() -> frozenset[tuple[str, str]]:
    sides = ([listed_words(side) for side in line.split("|")] for line in wordlist(PACKAGE, "wording")["opposites"])
    return frozenset(pair for left, right in sides for pair in (*product(left, right), *product(right, left)))


def is_negated(words: Words) -> bool:
    return not word_list("negations").isdisjoint(words)


def _runs(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[bool, slice, slice]]:
    """Stretches of the two that are equal, or not."""
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        yield tag == "equal", slice(a, b), slice(c, d)


def differences(old: Words, new: Words) -> list[Difference]:
    """Return what differs between two wordings, less what changes nothing and a phrase that only moved."""
    found = [Difference(old[a], new[b], new[b.stop : b.stop + 2]) for equal, a, b in _runs(old, new) if not equal]
    moved = {difference.old for difference in found if not difference.new} & {
        difference.new for difference in found if not difference.old
    }
    moved = {words for words in moved if len(words) >= _MOVABLE_WORDS and not is_negated(words)}
    return [
        difference
        for difference in found
        if difference.old + difference.new not in moved and not _is_harmless(difference)
    ]


def _is_harmless(difference: Difference) -> bool:
    old, new, following = difference
    if old and new and "".join(old).removesuffix("s") == "".join(new).removesuffix("s"):
        return not (is_number(old[0]) and is_number(new[0]))
    if _reverses(difference):
        return False
    if _is_same_period(difference):
        return True
    is_doubled_word = old + new == following[:1]
    is_hidden_address = HIDDEN_ADDRESS in old + new and all(any("@" in word for word in side) for side in (old, new))
    is_typo = len(old) == len(new) and all(map(_is_typo, old, new))
    return is_doubled_word or is_hidden_address or is_typo or word_list("slight").issuperset(old + new)


def _is_same_period(difference: Difference) -> bool:
    """Return whether both sides are one period, as "72 hours" and "3 days" are, or "399 days" and "398 days"."""
    old, new = (_days(side + difference.following[: len(side) % 2]) for side in difference[:2])
    return old is not None and new is not None and is_same_length(old, new)


def is_same_length(days: float, other_days: float) -> bool:
    return math.isclose(days, other_days, rel_tol=_SAME_LENGTH)


def _days(words: Words) -> float | None:
    if len(words) == 2 and words[0].isdecimal() and words[1] in DAYS_IN:
        return float(words[0]) * DAYS_IN[words[1]]
    return None


def _is_typo(old: str, new: str) -> bool:
    """Return whether two words differ by a letter or two, and one is no word. "Austria" and "Australia" both are."""
    if not (old + new).isalpha() or abs(len(old) - len(new)) > 1 or len(old) > limits.TOKEN_CHARACTERS:
        return False
    if len(old) > _SHORT_WORD and old.replace("ll", "l") == new.replace("ll", "l"):
        # British and American spelling, as in "enrolment".
        return True
    if all(word in dictionary_words() or word in ENGLISH.rules.stop_words for word in (old, new)):
        return False
    return sorted(old) == sorted(new) or SequenceMatcher(None, old, new).ratio() >= 0.8


def _reverses(difference: Difference) -> bool:
    """Whether a word became its opposite."""
    if len(difference.old) != 1 or len(difference.new) != 1:
        return False
    [old], [new] = difference.old, difference.new
    return (old, new) in _opposites() or _negates(old, new) or _negates(new, old)


def _negates(word: str, other: str) -> bool:
    """Return whether a prefix makes a word negate another, as "unencrypted" does the lemma "encrypt"."""
    rests = (word.removeprefix(prefix) for prefix in _NEGATING if word.startswith(prefix))
    return any(rest and comparable_words([rest]) == (other,) for rest in rests)


def shift_of(found: Sequence[Difference]) -> Shift:
    old, new = ([word for difference in found for word in difference[side]] for side in (0, 1))
    # A word that only moved within the sentence is on both sides.
    changed = set(old) ^ set(new)
    if is_negated(tuple(old)) != is_negated(tuple(new)) or changed & {TICK, CROSS} or all(map(_reverses, found)):
        return Shift.REVERSAL
    if any(map(_changes_period, found)):
        return Shift.PERIOD
    if changed & word_list("limits"):
        return Shift.LIMIT
    return Shift.NUMBER if any(map(is_number, changed)) else Shift.OTHER


def _changes_period(difference: Difference) -> bool:
    old, new, following = difference
    units = word_list("units")
    changes_number = any(map(is_number, set(old) ^ set(new))) and not units.isdisjoint(old + new + following)
    changes_unit = all(units.intersection(side) - set(other) for side, other in ((old, new), (new, old)))
    return changes_number or changes_unit


def is_reordered_list(old_plain: Words, new_plain: Words) -> bool:
    """Whether the two differ only in the order of a list's items, as "a, b and c" and "c, a and b" do."""
    old, new = comparable_words(old_plain), comparable_words(new_plain)
    same_start = _common_length(old, new)
    same_end = _common_length(old[same_start:][::-1], new[same_start:][::-1])
    # The first and the last item may begin and end alike, so the list may reach into what is the same.
    starts, ends = (range(max(0, same - _LONGEST_ITEM), same + 1) for same in (same_start, same_end))
    return any(
        _items(old[start : len(old) - end]) == _items(new[start : len(new) - end])
        for start, end in product(starts, ends)
    )


def _common_length(old: Words, new: Words) -> int:
    return next((index for index, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), 0)


def _items(words: Words) -> Counter[Words]:
    return Counter(tuple(item) for is_gap, item in groupby(words, _SEPARATORS.__contains__) if not is_gap)


def marks(old: str, new: str) -> list[tuple[str, str]]:
    """The edit word by word, as runs that are `same`, `removed` or `added`."""
    before, after = old.split(), new.split()
    runs = []
    for equal, a, b in _runs(before, after):
        sides = [("same", before[a])] if equal else [("removed", before[a]), ("added", after[b])]
        runs += [(kind, " ".join(side)) for kind, side in sides if side]
    return runs
