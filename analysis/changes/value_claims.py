"""Finds the retention periods, minimum ages and named companies that changed."""

from collections.abc import Iterable, Iterator, Sequence, Set

from policytopics.analysis.changes.claims import WEIGHTS, Claim, Direction
from policytopics.analysis.changes.differences import DAYS_IN, is_same_length, word_list
from policytopics.analysis.changes.sentences import ComparedSentence
from policytopics.analysis.changes.similarity import stems
from policytopics.analysis.changes.versions import AnnotatedVersion
from policytopics.analysis.changes.words import is_number
from policytopics.analysis.statements import YES, parsed_duration, spoken_duration

_RETENTION, _AGE, _PARTIES = "retention", "minimum-age", "names-parties"
_AGE_WORDS = frozenset(("age", "old", "young", "child", "minor", "under", "over"))
# An age beside these is the one below which they need consent.
_CONSENT_PRACTICES = frozenset(("sells", "targeted-ads"))
# A sentence that keeps less of its stems than this may now be about other data.
_SAME_DATA = 0.6
_MOST_LISTED = 4


def value_claims(new: Direction, old: Direction) -> Iterator[Claim]:
    changed = list(_changed_periods(new))
    yield from changed
    for side in (new, old):
        yield from _lone_periods(side, {claim.edits[0] for claim in changed})
        yield from _companies(side)
    yield from _ages(new)


def _stated(version: AnnotatedVersion, sentence: ComparedSentence | None, practice: str) -> list[str]:
    """The values that the model accepts. A table's row is one statement, and may be several sentences."""
    accepted = {value for statement in version.statements_on(practice, sentence) for value in statement.values}
    return [value for value in _written(version, [sentence], practice) if value in accepted]


def _written(version: AnnotatedVersion, sentences: Iterable[ComparedSentence | None], practice: str) -> list[str]:
    """Return all that looks like a value, whatever the model makes of it."""
    return list(
        dict.fromkeys(
            value for sentence in sentences if sentence for value in version.mentions(sentence).get(practice, ())
        )
    )


def _days(duration: str) -> float:
    number, unit = parsed_duration(duration)
    return number * DAYS_IN[unit]


def _unmatched(periods: Iterable[str], others: Iterable[str]) -> list[str]:
    lengths = list(map(_days, others))
    return [period for period in periods if not any(is_same_length(_days(period), length) for length in lengths)]


def _changed_periods(new: Direction) -> Iterator[Claim]:
    for index, edit in enumerate(new.edits):
        if not (edit.old and edit.new and _is_about_same_data(edit.old, edit.new)):
            continue
        stated = _stated(new.own, edit.new, _RETENTION) + _stated(new.other, edit.old, _RETENTION)
        now, formerly = _written(new.own, [edit.new], _RETENTION), _written(new.other, [edit.old], _RETENTION)
        came, went = _unmatched(now, formerly), _unmatched(formerly, now)
        is_endless = not came and not word_list("endless").isdisjoint(edit.came)
        if went and (came or is_endless) and set(stated) & {*came, *went}:
            kind = "longer" if is_endless or _days(came[0]) > _days(went[0]) else "shorter"
            period = "no limit" if is_endless else spoken_duration(came[0])
            summary = f"A retention period is {kind}: {period} instead of {spoken_duration(went[0])}."
            yield Claim(kind, summary, _RETENTION, WEIGHTS["period_changed"], [index])


def _is_about_same_data(old: ComparedSentence, new: ComparedSentence) -> bool:
    before, after = ({stem for stem in stems(sentence.words) if not is_number(stem)} for sentence in (old, new))
    return len(before & after) >= _SAME_DATA * len(before)


def _lone_periods(side: Direction, changed: Set[int]) -> Iterator[Claim]:
    """Periods that only one version states. The edits in which one period `changed` for another are left out."""
    reworded = _written(side.other, (side.sides(index)[1] for index in range(len(side.edits))), _RETENTION)
    for index, sentence in side.edited(side.own.stating.get((_RETENTION, YES), [])):
        nearby = _written(side.other, side.counterparts(index), _RETENTION)
        periods = _unmatched(_stated(side.own, sentence, _RETENTION), nearby + reworded)
        if periods and index not in changed:
            kind, verb = ("added", "adds") if side.is_new else ("dropped", "drops")
            summary = (
                f"The policy {verb} a statement that data is kept for {_listed(list(map(spoken_duration, periods)))}."
            )
            yield Claim(kind, summary, _RETENTION, WEIGHTS["period_added_or_dropped"], [index])


def _ages(new: Direction) -> list[Claim]:
    changed, added = [], []
    about_age = [
        sentence for sentence in new.other.mentioning.get(_AGE, []) if not _AGE_WORDS.isdisjoint(sentence.words)
    ]
    earlier = _written(new.other, about_age, _AGE)
    for index, sentence in new.edited(new.own.stating.get((_AGE, YES), [])):
        partner = new.sides(index)[1]
        came = [age for age in _stated(new.own, sentence, _AGE) if age not in _written(new.other, [partner], _AGE)]
        went = [age for age in _stated(new.other, partner, _AGE) if age not in _written(new.own, [sentence], _AGE)]
        if came and went:
            summary = f"The minimum age {'rises' if came[0] > went[0] else 'falls'} from {went[0]} to {came[0]}."
            changed.append(Claim("age", summary, _AGE, WEIGHTS["age_changed"], [index]))
        elif came and came[0] not in earlier and _CONSENT_PRACTICES.isdisjoint(new.own.mentions(sentence)):
            summary = f"The policy names a new minimum age, {came[0]}."
            added.append(Claim("age", summary, _AGE, WEIGHTS["age_added"], [index]))
    return changed or added


def _companies(side: Direction) -> Iterator[Claim]:
    known = _written(side.other, side.other.mentioning.get(_PARTIES, []), _PARTIES)
    for index, sentence in side.edited(side.own.stating.get((_PARTIES, YES), [])):
        if names := [name for name in _stated(side.own, sentence, _PARTIES) if name not in known]:
            kind, verb = ("recipient", "now names") if side.is_new else ("dropped", "no longer names")
            weight = WEIGHTS["company_added" if side.is_new else "company_dropped"]
            summary = f"The policy {verb} {_listed(names)} among those that get or process data."
            yield Claim(kind, summary, _PARTIES, weight, [index])


def _listed(names: Sequence[str]) -> str:
    """Join names as in "a, b and c"."""
    if len(names) > _MOST_LISTED:
        names = [*names[: _MOST_LISTED - 1], f"{len(names) - _MOST_LISTED + 1} others"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
