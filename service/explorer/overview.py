"""Gathers the corpus-wide tables and charts of the report."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from policytopics.analysis.history import Panel, Point, Trends
from policytopics.analysis.statistics import share_interval
from policytopics.corpus.store import Store, columns, labels
from policytopics.explorer.charts import Chart
from policytopics.operations.trends import TrendRequest, trends
from policytopics.storage import Folder

_GROUPS = 16
_MOST_PERIODS = 40


@dataclass(frozen=True)
class GroupCoverage:
    """For each group of sites, how many it has and the share, with its interval, in which each category was found."""

    column: str | None
    rows: list[tuple[str, int, list[tuple[float, float, float]]]]


def coverage(store: Store, policies: Mapping[str, int], categories: Sequence[str]) -> GroupCoverage:
    """By `sector` or, failing that, by the first column that sorts the sites into a few groups."""
    found = defaultdict(set)
    for document, category in labels.categories_by_document(store):
        found[category].add(document)
    groups, column = {"All sites": list(policies.values())}, None
    for name in sorted(columns.names(store), key=lambda name: name != "sector"):
        values = {site: value for site, value in columns.values(store, name).items() if site in policies}
        sizes = Counter(values.values())
        if sizes and (name == "sector" or 1 < len(sizes) <= min(_GROUPS, len(values) / 2)):
            column = name
            groups |= {
                value: [policies[s] for s in values if values[s] == value] for value, _ in sizes.most_common(_GROUPS)
            }
            break
    rows = []
    for group, ids in groups.items():
        counts = (sum(id_ in found[name] for id_ in ids) for name in categories)
        rows.append((group, len(ids), [(count / len(ids), *share_interval(count, len(ids))) for count in counts]))
    return GroupCoverage(column, rows)


def report_trends(folder: Folder, store: Store) -> Trends | None:
    """By the shortest period that gives a readable chart, once the corpus spans more than one."""
    panel = Panel.of(store)
    unit = panel.finest_unit(_MOST_PERIODS)
    return trends(folder, store, TrendRequest(by=unit)) if len(panel.by(unit).periods) > 1 else None


def charts(found: Trends) -> dict[str, list[Chart]]:
    """By kind. The first periods are left out while they have under a fifth of the sites, and swing by chance."""
    most, same = max((point.sites for point in found.points), default=0), _by_series(found.same_sites)
    by_kind = defaultdict(list)
    for (kind, name), own in _by_series(found.points).items():
        steady = [point for point in own if point.sites >= most / 5]
        shown = steady if len(steady) > 1 else own
        periods = {point.period for point in shown}
        by_kind[kind].append(Chart(shown, [point for point in same[kind, name] if point.period in periods]))
    return dict(by_kind)


def _by_series(points: Sequence[Point]) -> defaultdict[tuple[str, str], list[Point]]:
    series = defaultdict(list)
    for point in points:
        series[point.kind, point.name].append(point)
    return series
