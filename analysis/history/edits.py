"""Compares two documents sentence by sentence, and tells edits that matter from a page's churn.

Sentences are compared as sets, after noise is blanked, so that moving, merging or repeating a paragraph is no edit.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from policytopics.analysis.history.sentences import SIGNALS, VOICE, ComparableText, Sentence, Words
from policytopics.corpus import limits
from policytopics.corpus.extraction import BULLET
from policytopics.corpus.wordlists import words

_REVERSAL = 4.0
_HEDGES = words("analysis.history", "changes", "hedges")
_FILLERS = words("analysis.history", "changes", "fillers")
_NEGATING = ("un", "non", "in", "im", "il", "ir", "dis", "de", "ex", "en")


@dataclass(frozen=True)
class SentenceEdit:
    """`weight` is 0 for churn and cosmetics, and highest for an edit that may reverse a promise."""

    old: Sentence | None
    new: Sentence | None
    weight: float

    def texts(self) -> tuple[str, str]:
        """Both sides. An item that only went to another list is shown with what introduces it."""
        if self.old and self.new and self.old.text == self.new.text:
            old, new = (f"{' '.join(side.lead)}: {side.text}" for side in (self.old, self.new))
            return old, new
        return self.old.text if self.old else "", self.new.text if self.new else ""


def compare(old: ComparableText, new: ComparableText) -> list[SentenceEdit]:
    leads = old.items.keys() & new.items.keys()
    removed, added = _missing(old.sentences, new.sentences, leads), _missing(new.sentences, old.sentences, leads)
    edits = []
    for before, after in _paired(removed, added):
        changed = (before is not None and not new.has(before)) or (after is not None and not old.has(after))
        if before and after:
            moved = before.lead != after.lead and {before.lead, after.lead} <= leads
            weight = _REVERSAL if moved else _weight(before.words, after.words)
            # A heading is not policy text, unless it is reversed.
            counts = before.counts or after.counts or (after.is_heading and _reverses(before.words, after.words))
        else:
            sentence = before or after
            assert sentence is not None
            weight, counts = min(1, 0.3 + len(sentence.words) / 25), sentence.counts
        edits.append(SentenceEdit(before, after, weight * counts * changed))
    return edits


def _reverses(old: Words, new: Words) -> bool:
    return not VOICE.isdisjoint(new) and not SIGNALS.isdisjoint(set(old) ^ set(new))


def _missing(sentences: Sequence[Sentence], others: Sequence[Sentence], leads: Set[Words]) -> list[Sentence]:
    """The sentences that `others` lacks to the letter, or lacks in the same one of the lists that `leads` introduce."""

    def key(sentence: Sentence) -> tuple[str, Words]:
        return sentence.text, sentence.lead if sentence.lead in leads else ()

    spare, missing = Counter(map(key, others)), []
    for sentence in sentences:
        spare[key(sentence)] -= 1
        if spare[key(sentence)] < 0:
            missing.append(sentence)
    return missing


def _paired(
    removed: Sequence[Sentence], added: Sequence[Sentence]
) -> Iterator[tuple[Sentence | None, Sentence | None]]:
    """Pair the most similar sentences first, by the pairs of words that they share."""
    # Unlike a set, a dict keeps its order, so ties fall the same way in every process.
    old_pairs = [dict.fromkeys(pairwise(("", *sentence.words, ""))).keys() for sentence in removed]
    new_pairs = [dict.fromkeys(pairwise(("", *sentence.words, ""))).keys() for sentence in added]
    holders = defaultdict(list)
    for index, pairs in enumerate(old_pairs):
        for pair in pairs:
            holders[pair].append(index)
    candidates = []
    for new, pairs in enumerate(new_pairs):
        shared = Counter(old for pair in pairs for old in holders.get(pair, ())[:50])
        for old, _ in shared.most_common(4):
            similarity = 2 * len(pairs & old_pairs[old]) / (len(pairs) + len(old_pairs[old]))
            if similarity >= 0.35:
                candidates.append((-similarity, old, new))
    partner: dict[int, int] = {}
    taken: set[int] = set()
    for _, old, new in sorted(candidates):
        if new not in partner and old not in taken:
            partner[new] = old
            taken.add(old)
    yield from ((removed[partner[new]] if new in partner else None, after) for new, after in enumerate(added))
    yield from ((before, None) for old, before in enumerate(removed) if old not in taken)


def _differences(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[bool, Sequence[str], Sequence[str]]]:
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        yield tag == "equal", old[a:b], new[c:d]


def _weight(old: Words, new: Words) -> float:
    changed: list[str] = []
    for equal, *sides in _differences(old, new):
        before, after = ([word for word in side if word not in _FILLERS] for side in sides)
        if not equal and not _respelt(before, after):
            changed += before + after
    if not changed:
        return 0
    # In a rewritten sentence, a "not" or a "may" comes and goes with the wording.
    pointed = len(changed) <= 4
    if any(word in SIGNALS or word[0].isdigit() for word in changed):
        return _REVERSAL if pointed else 1.5
    return 1.5 if pointed and not _HEDGES.isdisjoint(changed) else min(1, 0.3 + len(changed) / 10)


def _respelt(old: Sequence[str], new: Sequence[str]) -> bool:
    """A hyphen, a typo or a British spelling, but not "able" to "unable" or "30" to "90"."""
    before, after = "".join(old), "".join(new)
    if before == after or len(before) > limits.TOKEN_CHARACTERS:
        return before == after
    if (
        len(old) != 1
        or len(new) != 1
        or not (before + after).isalpha()
        or abs(len(before) - len(after)) > 1
        or SIGNALS & {before, after}
    ):
        return False
    negated = before[:2] != after[:2] and any(word.startswith(_NEGATING) for word in (before, after))
    return not negated and (sorted(before) == sorted(after) or SequenceMatcher(None, before, after).ratio() >= 0.8)


def marks(old: str, new: str) -> list[tuple[str, str]]:
    """The edit word by word, as runs that are `same`, `removed` or `added`."""
    runs = []
    for equal, before, after in _differences(old.removeprefix(BULLET).split(), new.removeprefix(BULLET).split()):
        sides = [("same", before)] if equal else [("removed", before), ("added", after)]
        runs += [(kind, " ".join(side)) for kind, side in sides if side]
    return runs
