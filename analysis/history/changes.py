"""Each site's changes from version to version, ranked by how much they matter."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import groupby

from policytopics.analysis.categories import CategoryModel
from policytopics.analysis.history.diffs import Diff, Diffs, Edit
from policytopics.analysis.history.steps import Step, version_steps
from policytopics.corpus.runtime import Workers
from policytopics.corpus.store import Store

RECENT = timedelta(days=60)


@dataclass(frozen=True)
class Change:
    """The step to a site's version number `version` from its `previous`. `edits` has the weightiest first."""

    site: str
    date: str
    material: bool
    reason: str
    score: float
    version: int
    previous: int
    url: str | None
    categories: list[str]
    vagueness_shift: float | None
    edit_count: int
    edits: list[Edit]


def find_changes(store: Store, model: CategoryModel, workers: Workers, site_id: int | None = None) -> Iterator[Change]:
    """Every change, site by site in order of time."""
    compared = Diffs(model).of_steps(store, workers, version_steps(store, site_id))
    for _, history in groupby(compared, key=lambda pair: pair[0].new.site):
        left_at: dict[str, datetime] = {}
        for step, diff in history:
            change, excuse = _change(step, diff), step.excuse
            date = datetime.fromisoformat(change.date)
            flipped_back = diff.new_state in left_at and date - left_at[diff.new_state] <= RECENT
            if change.material and flipped_back and not excuse:
                excuse = "the page flipped back to a recent state"
            left_at[diff.old_state] = date
            yield replace(change, material=False, reason=excuse, score=0) if excuse else change


def _change(step: Step, diff: Diff) -> Change:
    scores = [edit.score for edit in diff.edits if edit.score]
    # The weightiest edit leads, so that one reversal outranks a long run of rewordings.
    score = scores[0] + 0.5 * math.log1p(sum(scores[1:])) if scores else 0
    changed = f"{len(scores):,} sentence{'s' * (len(scores) > 1)} changed"
    return Change(
        site=step.new.site,
        date=step.new.first_seen or "",
        material=bool(scores),
        reason=changed if scores else "only churn, layout or spelling",
        score=round(score, 3),
        version=step.new.number,
        previous=step.old.number,
        url=step.new.url,
        categories=list(dict.fromkeys(name for edit in diff.edits for name in edit.categories)),
        vagueness_shift=diff.vagueness_shift,
        edit_count=len(diff.edits),
        edits=diff.edits,
    )


def rank_changes(found: Iterator[Change], edits: int | None) -> list[Change]:
    """The weightiest first, each with only its first `edits`."""
    shortened = (replace(change, edits=change.edits[:edits]) for change in found)
    return sorted(sorted(shortened, key=lambda change: change.date, reverse=True), key=lambda change: -change.score)
