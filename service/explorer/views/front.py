"""The front page, which says what is new, and the page of definitions."""

from datetime import date, timedelta

from policytopics.analysis.changes import Change
from policytopics.corpus.outcomes import UNATTEMPTED
from policytopics.corpus.store import memoized
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot, Source
from policytopics.explorer.views.changes import level_counts
from policytopics.explorer.views.practices import experimental_ids, stance_tallies
from policytopics.explorer.views.sites import outcome_counts, standing_counts
from policytopics.explorer.wording import practice_groups
from policytopics.operations.models import list_generations

_RECENT = timedelta(days=90)
_FINDINGS = 5


@memoized
def _latest(snapshot: Snapshot) -> tuple[str | None, list[Change]]:
    """Return the start of the last 90 days of changes, and their weightiest. A long history would bury them."""
    material = [change for change in snapshot.changes if change.material and not change.same_as]
    if not material:
        return None, []
    since = (date.fromisoformat(max(change.date for change in material)[:10]) - _RECENT).isoformat()
    return since, [change for change in material if change.date >= since][:_FINDINGS]


def front_page(snapshot: Snapshot) -> View:
    sites = snapshot.sites.values()
    since, latest = _latest(snapshot)
    outcomes = outcome_counts(snapshot)
    context = {
        "snapshot": snapshot,
        "hermes": snapshot.hermes,
        "since": since,
        "latest": latest,
        "levels": level_counts(snapshot),
        "outcomes": {outcome: count for outcome, count in outcomes.items() if outcome not in UNATTEMPTED},
        "standings": standing_counts(snapshot),
        "attempted": max((site.attempted or "" for site in sites), default=""),
        "fictional": any("fictional" in site.columns for site in sites),
        "practices": practice_groups(snapshot.hermes.finder)[0].titles,
        "experimental": experimental_ids(snapshot),
        "tallies": stance_tallies(snapshot),
    }
    return View("front.html", context)


def definitions_page(source: Source) -> View:
    context = {"snapshot": source.snapshot, "generations": list_generations(source.store, pruned=True)[::-1]}
    return View("definitions.html", context)
