"""Finds the practices that were added, dropped or reversed.

The practice model may read two wordings of one statement differently, so a stance is new only if the words are too.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from policytopics.analysis.changes.claims import WEIGHTS, Claim, Direction
from policytopics.analysis.changes.differences import is_negated, word_list
from policytopics.analysis.changes.edits import SentenceEdit
from policytopics.analysis.changes.sentences import ComparedSentence
from policytopics.analysis.changes.similarity import overlap, stems
from policytopics.analysis.changes.versions import AnnotatedVersion
from policytopics.analysis.changes.words import CROSS, TICK, listed_words
from policytopics.analysis.statements import NO, YES, PracticeFinder, PracticeStatement, presentation_of

_OPPOSITE = {YES: NO, NO: YES}
# A sentence that has this share of another's stems may be a rewording of it.
_REWORDING_OVERLAP = 0.4
# A denial with this many more stems than another is taken to be about a part of it.
_NARROWING_STEMS = 2
_FLIP_WORDS = 4
_PART_SHARE = 0.7


class _Wording(NamedTuple):
    practice: str
    clauses: dict[str, str]
    weight: float
    known_from: str
    needed_words: frozenset[str]


@cache
def _wording(practice: str) -> _Wording | None:
    shown = presentation_of(practice)
    clauses = dict(zip((YES, NO), shown.clauses, strict=False))
    needed_words = listed_words(shown.finding_words)
    return _Wording(practice, clauses, shown.weight, shown.known_from, needed_words) if clauses else None


def stance_claims(new: Direction, old: Direction, finder: PracticeFinder) -> Iterator[Claim]:
    wordings = (_wording(practice.id) for practice in finder.practices)
    flips = [index for index, edit in enumerate(new.edits) if _is_flip(edit)]
    for wording in filter(None, wordings):
        if flipped := list(_flipped(wording, new, flips)):
            yield from flipped
            continue
        for stance in (YES, NO):
            yield from _claims(wording, stance, new, old)
        yield from _one_denial_dropped(wording, new, old)
        yield from _exception_added(wording, new)


def _is_flip(edit: SentenceEdit) -> bool:
    """Whether little changed but a negation or a table's mark."""
    turns = is_negated(edit.came) != is_negated(edit.went) or not {TICK, CROSS}.isdisjoint(edit.came + edit.went)
    return bool(edit.old and edit.new) and turns and len(edit.came + edit.went) <= _FLIP_WORDS


def _flipped(wording: _Wording, new: Direction, flips: Sequence[int]) -> Iterator[Claim]:
    """Yield a claim where one statement turned into its opposite. That counts whatever the rest of the policy says."""
    shown = defaultdict(list)
    for index in flips:
        after, before = new.sides(index)
        denies, denied = bool(_denials(wording, new.own, after)), bool(_denials(wording, new.other, before))
        # The denial decides. "We may sell your location" implies collecting it, but its negation denies only the sale.
        if denies != denied:
            shown[NO if denies else YES].append(index)
    return (_reversal(wording, stance, edits, None) for stance, edits in shown.items())


def _denials(
    wording: _Wording, version: AnnotatedVersion, sentence: ComparedSentence | None
) -> list[PracticeStatement]:
    return [statement for statement in version.statements_on(wording.practice, sentence) if statement.stance == NO]


def _reversal(wording: _Wording, stance: str, edits: Sequence[int], before: ComparedSentence | None) -> Claim:
    summary = (
        f"The operator said that {wording.clauses[_OPPOSITE[stance]]}, and now says that {wording.clauses[stance]}."
    )
    weight = WEIGHTS["reversed" if stance == YES else "denied"]
    return Claim("reversed", summary, wording.practice, weight * wording.weight, edits, before)


def _claims(wording: _Wording, stance: str, new: Direction, old: Direction) -> Iterator[Claim]:
    """Yield the claims in which `stance` comes, or its opposite goes."""
    now, formerly = wording.clauses[stance], wording.clauses[_OPPOSITE[stance]]
    came, went = _only_here(wording, stance, new), _only_here(wording, _OPPOSITE[stance], old)
    if came and went:
        in_one_edit = [index for index in came if index in went]
        before = None if in_one_edit else old.sides(went[0])[0]
        yield _reversal(wording, stance, in_one_edit or came, before)
    elif came and not (stance == NO and _only_here(wording, YES, new)):
        weight = WEIGHTS["affirmed" if stance == YES else "denied"]
        yield Claim("added", f"The operator now says that {now}.", wording.practice, weight * wording.weight, came)
    elif went and (stance == YES or wording.practice not in new.own.mentioning):
        # A permission has many wordings, so it counts as dropped only if the matter is not mentioned at all.
        weight = WEIGHTS["denial_dropped" if stance == YES else "affirmation_dropped"]
        summary = f"The operator no longer says that {formerly}."
        if (wording.practice, stance) in old.own.stating:
            # It said both, so the statement that went was about a part.
            weight, summary = weight * _PART_SHARE, f"The operator drops a limited statement that {formerly}."
        yield Claim("dropped", summary, wording.practice, weight * wording.weight, went)


def _only_here(wording: _Wording, stance: str, side: Direction) -> list[int]:
    """The edits in which this version takes a stance that the other does not."""
    key = wording.practice, stance
    if key not in side.own.stating or key in side.other.stating:
        return []
    opposed = side.other.stating.get((wording.practice, _OPPOSITE[stance]), [])
    mentions = side.other.mentioning.get(wording.practice, [])
    unread = [other for other in mentions if other.counts and other not in opposed and _denies(other) >= (stance == NO)]
    if unread and wording.known_from == "any":
        return []
    edited = side.edited(side.own.stating[key])
    if len(edited) < len(side.own.stating[key]):
        # The other version has one of these sentences too, and the model overlooked it there.
        return []
    if any(_is_reworded(wording, sentence, index, side) for index, sentence in edited):
        return []
    needed = wording.needed_words
    return [index for index, sentence in edited if not needed or needed.intersection(sentence.words)]


def _denies(sentence: ComparedSentence) -> bool:
    return is_negated(sentence.words + sentence.list_name) or CROSS in sentence.words


def _is_reworded(wording: _Wording, sentence: ComparedSentence, index: int, side: Direction) -> bool:
    """Whether a similar sentence of the other version has the practice's words, and is as negative or as positive."""
    own_stems, partner = set(stems(sentence.words)), side.sides(index)[1]
    if partner and own_stems <= set(stems(partner.words)):
        return _denies(sentence) == _denies(partner)
    practice, sharing = wording.practice, word_list("sharing")
    for other in side.counterparts(index):
        if wording.known_from == "edited" and side.own.text.has(other):
            continue
        is_similar = overlap(sentence.words, other.words) >= _REWORDING_OVERLAP
        only_one_shares = sharing.isdisjoint(sentence.words) != sharing.isdisjoint(other.words)
        differs = _denies(sentence) != _denies(other) or (practice.startswith("shares:") and only_one_shares)
        if is_similar and practice in side.other.mentions(other) and not differs:
            return True
    return False


def _one_denial_dropped(wording: _Wording, new: Direction, old: Direction) -> Iterator[Claim]:
    """Yield a claim if a denial is gone, and only longer ones that were there already remain."""
    key = wording.practice, NO
    remaining = new.own.stating.get(key, [])
    if not remaining or new.edited(remaining):
        return
    shortest = min(len(set(stems(sentence.words))) for sentence in remaining)
    went = [
        index
        for index, sentence in old.edited(old.own.stating.get(key, []))
        if len(set(stems(sentence.words))) + _NARROWING_STEMS <= shortest
        and not ((partner := old.sides(index)[1]) and _denies(partner))
    ]
    if went:
        summary = f"The operator drops its plainest statement that {wording.clauses[NO]}."
        yield Claim("dropped", summary, wording.practice, WEIGHTS["one_denial_dropped"] * wording.weight, went)


def _exception_added(wording: _Wording, new: Direction) -> Iterator[Claim]:
    shown = []
    for index, sentence in new.edited(new.own.stating.get((wording.practice, NO), [])):
        now = {statement.has_exception for statement in _denials(wording, new.own, sentence)}
        formerly = {statement.has_exception for statement in _denials(wording, new.other, new.sides(index)[1])}
        if now == {True} and formerly == {False}:
            shown.append(index)
    if shown:
        summary = f"The operator adds an exception to its statement that {wording.clauses[NO]}."
        yield Claim("exception", summary, wording.practice, WEIGHTS["exception_added"] * wording.weight, shown)
