"""`compare`: the same sites before and after a date, or groups of sites side by side."""

from dataclasses import dataclass, replace
from itertools import compress

from policytopics.analysis.trends import (
    Panel,
    Period,
    SiteContrast,
    before_and_after,
    between_groups,
    day_after,
    days_after,
)
from policytopics.corpus.errors import InputError
from policytopics.corpus.phrasing import counted
from policytopics.corpus.sources import parse_bound
from policytopics.corpus.store import Store, now, spans
from policytopics.operations.figures import INTERVALS, FigureRequest, counted_sites, requested_series, site_groups
from policytopics.operations.method import method_statement
from policytopics.storage import Folder

_MOST_DAYS = 36_500
_MOST_GROUPS = 100
_PAIRED_TESTS = (
    "Changes in shares have McNemar's exact test and the Agresti-Min interval, and changes in measures Wilcoxon's "
    "signed-rank test and the t interval of their mean. Changes in prevalence have the paired t test and its interval."
)
_GROUP_TESTS = (
    "Differences in shares have Fisher's exact test and Newcombe's interval, and differences in measures the "
    "Mann-Whitney test and Welch's interval for the means. Differences in prevalence have Welch's test and interval."
)
_ADJUSTMENT = "Tests are two-sided, and q-values are Benjamini and Hochberg's over all rows."


@dataclass(frozen=True)
class ContrastRequest(FigureRequest):
    around: str | None = None
    days: int = 365
    until: str | None = None


@dataclass(frozen=True)
class Contrasts:
    """The result of a comparison.

    :ivar rows: One for each figure and group.
    :ivar method: The statement of method.
    """

    rows: list[SiteContrast]
    method: str


def compare(folder: Folder, store: Store, request: ContrastRequest) -> Contrasts:
    if not (request.around or request.group_by):
        raise InputError("say what to compare: --around DATE for before and after, or --group-by COLUMN for groups")
    if request.around and request.until:
        raise InputError("--until is for groups; with --around, say how long to wait with --days")
    if not 1 <= request.days <= _MOST_DAYS:
        raise InputError(f"--days must be from 1 to {_MOST_DAYS:,}, not {request.days}")
    panel, rules = counted_sites(folder, store, request)
    rows, details = (_around_date if request.around else _of_groups)(folder, store, request, panel)
    return Contrasts(rows, method_statement(folder, store, [*rules, *details, _ADJUSTMENT, INTERVALS]))


def _around_date(
    folder: Folder, store: Store, request: ContrastRequest, panel: Panel
) -> tuple[list[SiteContrast], list[str]]:
    day, days = _checked_day(store, str(parse_bound(request.around))), request.days
    before, after = Period("before", days_after(day, -days), day), Period("after", day, days_after(day, days))
    panel = panel.same_sites([before, after])
    if not panel.histories:
        raise InputError(
            f"no site counts both before {day} and after it; `policytopics trends` shows which periods have any"
        )
    series = requested_series(folder, store, request, panel.documents())
    unseen = int(panel.in_force(after).carried.sum())
    details = [
        f"The comparison is of the {counted(days, 'day')} before {day}, and as many from then on.",
        f"It rests on {counted(len(panel.histories), 'site')} in both, with {unseen:,} carried forward past that day.",
        *([f"Groups are by {request.group_by}."] if request.group_by else []),
        _PAIRED_TESTS,
    ]
    return before_and_after(panel, series, site_groups(store, request)), details


def _checked_day(store: Store, time: str) -> str:
    _, first, last = spans.totals(store)
    if not (first and last):
        raise InputError("there is no dated policy, so there is no before and after; `import --date` gives a date")
    if not first < time[:10] <= last:
        raise InputError(f"the policies were seen from {first[:10]} to {last[:10]}, so --around must lie between")
    return time[:10]


def _of_groups(
    folder: Folder, store: Store, request: ContrastRequest, panel: Panel
) -> tuple[list[SiteContrast], list[str]]:
    period, groups = _one_period(store, request), site_groups(store, request) or {}
    panel = replace(panel, periods=[period])
    members = [groups.get(site) for site in compress(panel.histories, panel.in_force(period).documents)]
    names = set(members) - {None}
    if not 2 <= len(names) <= _MOST_GROUPS:
        raise InputError(
            f"the sites that count are in {counted(len(names), 'group')} by {request.group_by}, "
            f"and a comparison needs from 2 to {_MOST_GROUPS}"
        )
    series = requested_series(folder, store, request, panel.documents())
    details = [
        f"The period is the {counted(request.days, 'day')} up to {days_after(period.end, -1)}."
        if period.end
        else "The current policies are compared.",
        f"The comparison is by {request.group_by}, and rests on {counted(len(members) - members.count(None), 'site')}, "
        f"with {members.count(None):,} left out for lack of a value.",
        _GROUP_TESTS,
    ]
    return between_groups(panel, series, groups), details


def _one_period(store: Store, request: ContrastRequest) -> Period:
    """Return the period of so many days up to a date or, for the current policies, up to the last one seen."""
    until = parse_bound(request.until, end=True)
    if until is None:
        return Period("current", days_after(spans.totals(store)[2] or "1990-01-01", 1 - request.days), None)
    end = day_after(min(until, now()))
    return Period(str(request.until), days_after(end, -request.days), end)
