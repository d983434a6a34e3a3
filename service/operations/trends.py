"""`trends`: shares and measures by period, for all sites and for the same sites throughout."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace

from policytopics.analysis.trends import (
    Panel,
    PhraseTrend,
    Point,
    Series,
    Trends,
    days_after,
    moving_phrases,
    trend_points,
)
from policytopics.corpus.errors import InputError
from policytopics.corpus.phrasing import counted
from policytopics.corpus.sources import parse_bound
from policytopics.corpus.store import Store
from policytopics.operations.figures import INTERVALS, FigureRequest, counted_sites, requested_series, site_groups
from policytopics.operations.method import method_statement
from policytopics.storage import Folder, Table

_READABLE_PERIODS = 40


@dataclass(frozen=True)
class TrendRequest(FigureRequest):
    """A request for trends. Without `by`, periods are the shortest that give a readable chart."""

    by: str | None = "year"
    constant_panel: bool = False
    since: str | None = None
    until: str | None = None


@dataclass(frozen=True)
class TrendBook:
    """All that the answer to a request rests on. `panel` has the sites that count in each period, and `same` in all."""

    by: str
    panel: Panel
    same: Panel
    groups: Mapping[str, str] | None
    series: Sequence[Series]
    rising: list[PhraseTrend]
    fading: list[PhraseTrend]
    method: str

    def trends(self) -> Trends:
        return Trends(
            by=self.by,
            periods=[period.name for period in self.panel.periods],
            points=list(trend_points(self.panel, self.series, self.groups)),
            rising=self.rising,
            fading=self.fading,
            same_sites=list(trend_points(self.same, self.series, self.groups)),
            method=self.method,
        )


def trend_book(folder: Folder, store: Store, request: TrendRequest) -> TrendBook:
    since, until = parse_bound(request.since), parse_bound(request.until, end=True)
    if since and until and since > until:
        raise InputError(f"the periods would end ({request.until}) before they begin ({request.since})")
    panel, rules = counted_sites(folder, store, request)
    by = panel.finest_unit(_READABLE_PERIODS) if request.by is None else request.by
    panel = panel.by(by, since, until)
    undated = sum(not history[-1].first_seen for history in panel.histories.values())
    # Without a start, the first periods would leave only the few earliest sites.
    same = panel.same_sites(panel.periods if since else panel.established())
    if request.constant_panel:
        panel = same
    details = [*rules, *_counts(replace(request, by=by), panel, same, undated), INTERVALS]
    groups, series = site_groups(store, request), requested_series(folder, store, request, panel.documents())
    rising, fading = moving_phrases(store, folder.language(store), same) if request.is_overview else ([], [])
    return TrendBook(by, panel, same, groups, series, rising, fading, method_statement(folder, store, details))


def _counts(request: TrendRequest, panel: Panel, same: Panel, undated: int) -> Iterator[str]:
    yield f"Periods are {request.by}s in UTC" + (
        f", and groups are by {request.group_by}." if request.group_by else "."
    )
    if undated:
        yield f"Undated policies are in no period, which leaves out {counted(undated, 'site')}."
    if same.periods:
        first, last = same.periods[0], same.periods[-1]
        size = f"the {len(same.histories):,} that count in every {request.by} from {first.name} to {last.name}"
        yield f"Only the same sites are counted: {size}." if request.constant_panel else f"The same sites are {size}."
        policies = panel.in_force(last)
        sites, carried = int((policies.documents > 0).sum()), int(policies.carried.sum())
        if request.until:
            yield f"The last period ends on {days_after(str(last.end), -1)}."
        yield f"{last.name} rests on {counted(sites, 'site')}, with {carried:,} carried forward."


def trend_table(points: Sequence[Point], same_sites: Sequence[Point]) -> Table:
    """Return a row for each point. `panel` is `all` or `same`."""
    panels = (("all", points), ("same", same_sites))
    rows = ((panel, *vars(point).values()) for panel, own in panels for point in own)
    return ["panel", *(field.name for field in fields(Point))], rows
