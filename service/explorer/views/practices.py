"""What the policies say: all practices with their shares, and the sites behind each."""

from collections import Counter, defaultdict
from statistics import median

from markupsafe import Markup

from policytopics.analysis.practices import MIXED, NO, SILENT, YES
from policytopics.explorer import addresses
from policytopics.explorer.listing import Column
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import MeasuredPolicy, Snapshot, Source, once_per_snapshot
from policytopics.explorer.views.columns import Quotation, Tally, policy_listing
from policytopics.explorer.wording import practice_groups
from policytopics.operations.practice_accuracy import practice_info
from policytopics.operations.practices import stored_practices

_ORDER = (YES, MIXED, NO, SILENT)
_AFFIRMED = "yes-or-mixed"
_CHOICES = {YES: YES, MIXED: MIXED, _AFFIRMED: "yes or mixed", NO: NO, SILENT: SILENT}


@once_per_snapshot
def stance_tallies(snapshot: Snapshot) -> dict[str, dict[str, Tally]]:
    """By practice and stance."""
    tallies = {}
    for id_, stances in snapshot.stances.items():
        counts = Counter(stances)
        total = len(stances) - counts[None]
        tallies[id_] = {stance: Tally(counts[stance], total) for stance in _ORDER}
        tallies[id_][_AFFIRMED] = Tally(counts[YES] + counts[MIXED], total)
    return tallies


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
    lengths = defaultdict(list)
    for policy, stance in zip(snapshot.policies.values(), snapshot.stances[id_], strict=True):
        lengths[stance].append(policy.words)

    def quote(policy: MeasuredPolicy, stance: str) -> Quotation | None:
        if stance not in (YES, NO, MIXED):
            return None
        [stated] = stored_practices(source.store, policy.document, [id_])
        return stated.evidence[0].position, stated.evidence[0].text

    stances = Column(
        "stance", "Stance", snapshot.stances[id_], _tag, "short", choices=_CHOICES, keys=_keys, order=_ORDER.index
    )
    context = {
        "snapshot": snapshot,
        "practice": practice_info(snapshot.folder, finder, practice),
        "tallies": {stance: stance_tallies(snapshot)[id_][stance] for stance in _ORDER},
        "median_words": {stance: median(words) for stance, words in lengths.items()},
        "trend": snapshot.trend("practice", id_),
    }
    listing = policy_listing(source, f"practice-{addresses.slug(id_)}", stances, quote, {"sort": "stance"})
    return View("practice.html", context, listing)


def _tag(stance: str) -> Markup:
    return Markup('<span class="tag {0}">{0}</span>').format(stance)


def _keys(stance: str) -> list[str]:
    return [stance, _AFFIRMED] if stance in (YES, MIXED) else [stance]
