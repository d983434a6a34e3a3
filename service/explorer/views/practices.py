"""What the policies say: all practices with their shares, and the sites behind each."""

import numpy as np
from markupsafe import Markup

from policytopics.analysis.statements import MIXED, NO, SILENT, YES
from policytopics.corpus.arrays import Ints
from policytopics.explorer import addresses
from policytopics.explorer.listing import Coded, Column
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import STANCE_ORDER, MeasuredPolicy, Snapshot, Source, once_per_snapshot
from policytopics.explorer.views.columns import Quotation, Tally, policy_listing
from policytopics.explorer.wording import practice_groups
from policytopics.operations.practice_accuracy import practice_info
from policytopics.operations.practices import stored_practices

_AFFIRMED = "yes-or-mixed"
_CHOICES = {YES: YES, MIXED: MIXED, _AFFIRMED: "yes or mixed", NO: NO, SILENT: SILENT}


@once_per_snapshot
def stance_tallies(snapshot: Snapshot) -> dict[str, dict[str, Tally]]:
    """By practice and stance."""
    tallies = {}
    for id_, stances in snapshot.stances.items():
        counts = {stance: int((stances == code).sum()) for code, stance in enumerate(STANCE_ORDER)}
        total = sum(counts.values())
        tallies[id_] = {stance: Tally(counts[stance], total) for stance in STANCE_ORDER}
        tallies[id_][_AFFIRMED] = Tally(counts[YES] + counts[MIXED], total)
    return tallies


@once_per_snapshot
def _words(snapshot: Snapshot) -> Ints:
    return np.array([policy.words for policy in snapshot.policies.values()])


def experimental_ids(snapshot: Snapshot) -> set[str]:
    finder = snapshot.hermes.finder
    return {one.id for one in finder.practices if practice_info(snapshot.folder, finder, one).experimental}


def practices_page(source: Source) -> View:
    snapshot, finder = source.snapshot, source.snapshot.hermes.finder
    context = {
        "snapshot": snapshot,
        "groups": practice_groups(finder.practices),
        "tallies": stance_tallies(snapshot),
        "experimental": experimental_ids(snapshot),
    }
    return View("practices.html", context)


def practice_page(source: Source, id_: str) -> View:
    snapshot, finder = source.snapshot, source.snapshot.hermes.finder
    [practice] = (one for one in finder.practices if one.id == id_)
    codes = snapshot.stances[id_]
    lengths = {stance: _words(snapshot)[codes == code] for code, stance in enumerate(STANCE_ORDER)}

    def quote(policy: MeasuredPolicy, stance: str) -> Quotation | None:
        if stance not in (YES, NO, MIXED):
            return None
        [stated] = stored_practices(source.store, policy.document, [id_])
        return stated.evidence[0].position, stated.evidence[0].text

    stances = Column("stance", "Stance", Coded(STANCE_ORDER, codes), _tag, "short", choices=_CHOICES, keys=_keys)
    context = {
        "snapshot": snapshot,
        "practice": practice_info(snapshot.folder, finder, practice),
        "tallies": {stance: stance_tallies(snapshot)[id_][stance] for stance in STANCE_ORDER},
        "median_words": {stance: float(np.median(words)) for stance, words in lengths.items() if len(words)},
        "trend": snapshot.trend("practice", id_),
    }
    listing = policy_listing(source, f"practice-{addresses.slug(id_)}", stances, quote, {"sort": "stance"})
    return View("practice.html", context, listing)


def _tag(stance: str) -> Markup:
    return Markup('<span class="tag {0}">{0}</span>').format(stance)


def _keys(stance: str) -> list[str]:
    return [stance, _AFFIRMED] if stance in (YES, MIXED) else [stance]
