"""What the policies say: all practices with their shares, and the sites behind each."""

import numpy as np

from policytopics.analysis.statements import MIXED, NO, SILENT, YES
from policytopics.corpus.arrays import Ints
from policytopics.corpus.store import memoized
from policytopics.explorer import addresses
from policytopics.explorer.fragments import tag
from policytopics.explorer.listing import Coded, Column
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import MeasuredPolicy, Snapshot, Source
from policytopics.explorer.views.columns import Quotation, Tally, policy_listing
from policytopics.explorer.wording import practice_groups
from policytopics.operations.practice_accuracy import practice_info
from policytopics.operations.practices import STANCE_ORDER, stored_practices

_AFFIRMED = "yes-or-mixed"
_CHOICES = {YES: YES, MIXED: MIXED, _AFFIRMED: "yes or mixed", NO: NO, SILENT: SILENT}


@memoized
def stance_tallies(snapshot: Snapshot) -> dict[str, dict[str, Tally]]:
    """Count the current policies by practice and stance."""
    tallies = {}
    for id_ in snapshot.stances.by_document:
        counts = snapshot.stances.counts(id_, snapshot.documents)
        tallies[id_] = {stance: Tally(counts[stance], sum(counts.values())) for stance in STANCE_ORDER}
    return tallies


@memoized
def _words(snapshot: Snapshot) -> Ints:
    return np.array([policy.words for policy in snapshot.policies.values()])


def experimental_ids(snapshot: Snapshot) -> set[str]:
    finder = snapshot.hermes.finder
    return {
        practice.id for practice in finder.practices if practice_info(snapshot.folder, finder, practice).experimental
    }


def practices_page(source: Source) -> View:
    snapshot, finder = source.snapshot, source.snapshot.hermes.finder
    context = {
        "snapshot": snapshot,
        "groups": practice_groups(finder),
        "tallies": stance_tallies(snapshot),
        "experimental": experimental_ids(snapshot),
    }
    return View("practices.html", context)


def practice_page(source: Source, id_: str) -> View:
    snapshot, finder = source.snapshot, source.snapshot.hermes.finder
    [practice] = (practice for practice in finder.practices if practice.id == id_)
    codes = snapshot.stances.codes(id_, snapshot.documents)
    lengths = {stance: _words(snapshot)[codes == code] for code, stance in enumerate(STANCE_ORDER)}

    def quote(policy: MeasuredPolicy, stance: str) -> list[Quotation]:
        if stance not in (YES, NO, MIXED):
            return []
        [stated] = stored_practices(source.store, policy.document, [id_])
        quotations = []
        for side in (YES, NO) if stance == MIXED else (stance,):
            best = next(evidence for evidence in stated.evidence if evidence.stance == side)
            lead = f"{side.capitalize()}: {best.introduction or ''}".strip() if stance == MIXED else best.introduction
            quotations.append(Quotation(best.position, best.text, lead))
        return quotations

    stances = Column("stance", "Stance", Coded(STANCE_ORDER, codes), tag, "short", choices=_CHOICES, keys=_keys)
    context = {
        "snapshot": snapshot,
        "practice": practice_info(snapshot.folder, finder, practice),
        "tallies": stance_tallies(snapshot)[id_],
        "median_words": {stance: float(np.median(words)) for stance, words in lengths.items() if len(words)},
        "trend": snapshot.trend("practice", id_),
    }
    listing = policy_listing(source, f"practice-{addresses.slug(id_)}", stances, quote, {"sort": "stance"})
    return View("practice.html", context, listing)


def _keys(stance: str) -> list[str]:
    return [stance, _AFFIRMED] if stance in (YES, MIXED) else [stance]
