"""Each site's changes from version to version, read in the light of its own history."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import groupby

from policytopics.analysis.changes.diffs import Diff, Diffs
from policytopics.analysis.changes.ranking import change_score, level_of
from policytopics.analysis.changes.records import COSMETIC, Change, Edit
from policytopics.analysis.changes.steps import Step, version_steps
from policytopics.analysis.changes.subjects import THEME
from policytopics.corpus.runtime import Workers
from policytopics.corpus.store import Store, Version

_RECENT = timedelta(days=60)
# A sentence that came and went this often is the page's, and one that did so once may be a real retraction.
_FLIPS_OF_CHURN = 2
# A site that leads with an edit a second time probably shows two policies in turn.
_REPEAT_SHARE = 0.8


def find_changes(store: Store, diffs: Diffs, workers: Workers, site_id: int | None = None) -> Iterator[Change]:
    """Yield every change, site by site in order of time."""
    compared = diffs.of_steps(store, workers, version_steps(store, site_id))
    for _, history in groupby(compared, key=lambda pair: pair[0].new.site):
        past = _Past()
        for step, diff in history:
            past.add(_change(step.old, step.new, diff), diff, step.cosmetic_reason)
        yield from past.changes


def change_between(store: Store, diffs: Diffs, old: Version, new: Version) -> Change:
    """Compare two versions. The change has all edits, even those that alter nothing, in the order of the text."""
    return _change(old, new, diffs.whole(store, old.document, new.document))


def stored_edits(store: Store, diffs: Diffs, old: Version, new: Version) -> list[Edit]:
    """Return the edits that alter the meaning, the weightiest first. If none does, all of the others."""
    [(_, diff)] = diffs.of_steps(store, Workers(1), [Step(old, new, None)])
    return diffs.whole(store, old.document, new.document).edits if diff.may_lack_edits else diff.edits


class _Past:
    """One site's `changes`, each judged by what the earlier ones say about it."""

    def __init__(self) -> None:
        self.changes: list[Change] = []
        # The indices of the changes that left each state, and that edited each sentence.
        self._leaving: dict[str, list[int]] = defaultdict(list)
        self._editing: dict[str, list[int]] = defaultdict(list)
        self._subjects: set[str | None] = set()
        self._leading_edits: set[tuple[str, str]] = set()

    def add(self, change: Change, diff: Diff, cosmetic_reason: str | None) -> None:
        if change.material and not cosmetic_reason:
            cosmetic_reason = self._flip_back(change, diff) or self._churn(change)
        if cosmetic_reason:
            judged = replace(change, material=False, reason=cosmetic_reason, score=0, level=COSMETIC, findings=[])
        else:
            judged = self._without_repeats(change)
        self._leaving[diff.old_state].append(len(self.changes))
        for sentence in _edited_sentences(change):
            self._editing[sentence].append(len(self.changes))
        self._subjects.update(finding.subject for finding in change.findings)
        self._leading_edits.update(edit.sides() for edit in change.edits[:1])
        self.changes.append(judged)

    def _recent(self, indices: list[int], change: Change) -> list[int]:
        since = datetime.fromisoformat(change.date) - _RECENT
        return [index for index in indices if datetime.fromisoformat(self.changes[index].date) >= since]

    def _flip_back(self, change: Change, diff: Diff) -> str | None:
        """Return a reason if the change undoes a recent one.

        That one gets a note, since this one will not be listed.
        """
        recent = self._recent(self._leaving[diff.new_state], change)
        if not recent:
            return None
        if (undone := self.changes[recent[-1]]).material:
            self.changes[recent[-1]] = replace(undone, reason=f"{undone.reason}, undone on {change.date[:10]}")
        return "the page flipped back to a recent state"

    def _churn(self, change: Change) -> str | None:
        flips = (len(self._recent(self._editing[sentence], change)) for sentence in _edited_sentences(change))
        return "the same sentences keep coming and going" if min(flips) >= _FLIPS_OF_CHURN else None

    def _without_repeats(self, change: Change) -> Change:
        kept = [
            finding for finding in change.findings if finding.kind != THEME or finding.subject not in self._subjects
        ]
        is_repeat = change.material and change.edits[0].sides() in self._leading_edits
        score = round(change.score * _REPEAT_SHARE, 3) if is_repeat else change.score
        return replace(change, findings=kept, score=score, level=level_of(score))


def _edited_sentences(change: Change) -> set[str]:
    return {side for edit in change.edits if edit.score for side in edit.sides() if side}


def _change(old: Version, new: Version, diff: Diff) -> Change:
    material = [edit for edit in diff.edits if edit.score]
    score = change_score([edit.score for edit in material])
    changed = f"{len(material):,} sentence{'s' * (len(material) > 1)} changed"
    return Change(
        site=new.site,
        date=new.first_seen or "",
        material=bool(material),
        reason=changed if material else "only dates, counters, layout or spelling",
        score=score,
        version=new.number,
        previous=old.number,
        url=new.url,
        categories=list(dict.fromkeys(name for edit in material for name in edit.categories)),
        vagueness_shift=diff.vagueness_shift,
        edit_count=len(diff.edits),
        edits=diff.edits,
        level=level_of(score),
        findings=diff.findings,
    )
