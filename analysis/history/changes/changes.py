"""Each site's changes from version to version, read in the light of its own history."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import groupby

from policytopics.analysis.history.changes.diffs import Diff, Diffs
from policytopics.analysis.history.changes.ranking import change_score, level_of
from policytopics.analysis.history.changes.records import COSMETIC, Change
from policytopics.analysis.history.changes.steps import version_steps
from policytopics.analysis.history.changes.subjects import THEME
from policytopics.corpus.runtime import Workers
from policytopics.corpus.store import Store, Version

_RECENT = timedelta(days=60)
# A sentence that came and went this often is the page's, and one that did so once may be a real retraction.
_FLIPS_OF_CHURN = 2


def find_changes(store: Store, diffs: Diffs, workers: Workers, site_id: int | None = None) -> Iterator[Change]:
    """Every change, site by site in order of time."""
    compared = diffs.of_steps(store, workers, version_steps(store, site_id))
    for _, history in groupby(compared, key=lambda pair: pair[0].new.site):
        past = _Past()
        for step, diff in history:
            change = _change(step.old, step.new, diff)
            excuse = step.excuse or past.excuse(change, diff)
            if excuse:
                yield replace(change, material=False, reason=excuse, score=0, level=COSMETIC, findings=[])
            else:
                yield past.without_returning_themes(change)
            past.add(change, diff)


def change_between(store: Store, diffs: Diffs, old: Version, new: Version) -> Change:
    """With all edits, those that change nothing too, in the order of the text."""
    return _change(old, new, diffs.whole(store, old.document, new.document))


class _Past:
    """What one site's earlier changes say about its next."""

    def __init__(self) -> None:
        self._left_at: dict[str, list[datetime]] = defaultdict(list)
        self._edited_at: dict[str, list[datetime]] = defaultdict(list)
        self._subjects: set[str | None] = set()

    def add(self, change: Change, diff: Diff) -> None:
        date = datetime.fromisoformat(change.date)
        self._left_at[diff.old_state].append(date)
        for sentence in _edited_sentences(change):
            self._edited_at[sentence].append(date)
        self._subjects.update(finding.subject for finding in change.findings)

    def excuse(self, change: Change, diff: Diff) -> str | None:
        since = datetime.fromisoformat(change.date) - _RECENT

        def recently(dates: list[datetime]) -> int:
            return sum(date >= since for date in dates)

        if not change.material:
            return None
        if recently(self._left_at[diff.new_state]):
            return "the page flipped back to a recent state"
        if all(recently(self._edited_at[sentence]) >= _FLIPS_OF_CHURN for sentence in _edited_sentences(change)):
            return "the same sentences keep coming and going"
        return None

    def without_returning_themes(self, change: Change) -> Change:
        kept = [one for one in change.findings if one.kind != THEME or one.subject not in self._subjects]
        return replace(change, findings=kept)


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
        reason=changed if material else "only churn, layout or spelling",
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
