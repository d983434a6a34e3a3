"""Gathers the corpus-wide tables and charts of the report."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from policytopics.analysis.history import Panel, Point, Trends
from policytopics.corpus.store import Store, labels, sites
from policytopics.explorer.charts import Chart
from policytopics.operations.trends import trends
from policytopics.storage import Folder

_GROUPS = 16
_MOST_PERIODS = 40


@dataclass(frozen=True)
class GroupCoverage:
    """For each group of sites, how many it has and the share in which each category was found."""

    column: str | None
    rows: list[tuple[str, int, list[float]]]


def coverage(store: Store, policies: Mapping[str, int], categories: Sequence[str]) -> GroupCoverage:
    """By `sector` or, failing that, by the first column that sorts the sites into a few groups."""
    found = defaultdict(set)
    for document, category in labels.categories_by_document(store):
        found[category].add(document)
    groups, column = {"All sites": list(policies.values())}, None
    for name in sorted(sites.column_names(store), key=lambda name: name != "sector"):
        values = {site: value for site, value in sites.column_values(store, name).items() if site in policies}
        sizes = Counter(values.values())
        if sizes and (name == "sector" or 1 < len(sizes) <= min(_GROUPS, len(values) / 2)):
            column = name
            groups |= {
                value: [policies[s] for s in values if values[s] == value] for value, _ in sizes.most_common(_GROUPS)
            }
            break
    rows = [
        (group, len(ids), [sum(id_ in found[name] for id_ in ids) / len(ids) for name in categories])
        for group, ids in groups.items()
    ]
    return GroupCoverage(column, rows)


def report_trends(folder: Folder, store: Store) -> Trends | None:
    """By the shortest period that gives a readable chart, once the corpus spans more than one."""
    panel = Panel.finest(store, _MOST_PERIODS)
    return trends(folder, store, by=panel.by) if len(panel.periods) > 1 else None


def charts(points: Sequence[Point]) -> dict[str, list[Chart]]:
    """By kind. The first periods are left out while they have under a fifth of the sites, and swing by chance."""
    series = defaultdict(list)
    most = max((point.sites for point in points), default=0)
    for point in points:
        series[point.kind, point.name].append(point)
    by_kind = defaultdict(list)
    for (kind, _), own in series.items():
        steady = [point for point in own if point.sites >= most / 5]
        by_kind[kind].append(Chart(steady if len(steady) > 1 else own))
    return dict(by_kind)
