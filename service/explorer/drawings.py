"""Draws the figures for a paper, as PNG, SVG or PDF: trends, numbers of topics, and a word's relations."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from policytopics.analysis.hermes import Relation
from policytopics.analysis.trends import MEASURE, PREVALENCE, Point, Trends, alternatives
from policytopics.corpus.errors import InputError
from policytopics.corpus.phrasing import counted
from policytopics.explorer.charts import axis_title, labelled_places
from policytopics.models.generations import Comparison
from policytopics.storage import refuse_workspace_file, replacing

# Each format's name for a description in its metadata.
_DESCRIPTION_KEYS = {"png": "Description", "svg": "Description", "pdf": "Subject"}
# Okabe and Ito's colours, which readers with any colour vision can tell apart. The markers do so in grey.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#777777")
_MARKERS = "osD^vPX*"
_MOST_PANELS, _MOST_TICKS = 12, 8
_MEASURE_LABELS = {"words": "Length in words", "reading_grade": "Reading grade", "vagueness": "Vagueness, 1 to 5"}
_SHARE_TITLES = {
    "phrase": "Policies with the phrase",
    "practice": "Policies that state the practice",
    "category": "Policies with the category",
    "topic": "Policies with the topic",
    PREVALENCE: "Prevalence of the topic",
}
_COMPARISON_TITLES = {
    "stability": "Stability",
    "coherence": "Coherence (NPMI)",
    "diversity": "Diversity",
    "explained_variance": "Held-out variance explained",
}
_INCHES_WIDE, _INCHES_A_PANEL, _INCHES_A_LINE = 7.5, 3.3, 0.13

# Each panel's lines by their labels, and each line's points.
_Panels = dict[str, dict[str, list[Point]]]


@contextmanager
def _saved_figure(path: Path, inches: tuple[float, float], description: str) -> Iterator[Figure]:
    """Yield a figure to draw in, which is saved when the block ends."""
    form = path.suffix.lower().removeprefix(".")
    if form not in _DESCRIPTION_KEYS or not path.parent.is_dir() or path.is_dir():
        raise InputError(f"cannot draw in {path}: it must be a .png, .svg or .pdf file in a folder that exists")
    refuse_workspace_file(path)
    # Text stays text: a dollar sign begins no formula, and an editor or a publisher's checker finds the fonts.
    with rc_context({"text.parse_math": False, "svg.fonttype": "none", "pdf.fonttype": 42, "font.size": 9}):
        figure = Figure(figsize=inches, layout="constrained")
        yield figure
        with replacing(path) as temporary:
            figure.savefig(temporary, format=form, dpi=200, metadata={_DESCRIPTION_KEYS[form]: description})


def draw_trends(trends: Trends, path: Path, *, only_measures: bool, with_method: bool) -> None:
    """Draw the trends in a file. Its metadata has the statement of method, and `with_method` a caption too."""
    panels, same = (_panels(points, only_measures) for points in (trends.points, trends.same_sites))
    _check_size(panels)
    columns = 1 + (len(panels) > 3)
    rows, width = math.ceil(len(panels) / columns), _INCHES_WIDE * (1 + 0.6 * (columns - 1))
    caption = textwrap.wrap(trends.method, int(width * 18)) if with_method else []
    height = rows * _INCHES_A_PANEL + len(caption) * _INCHES_A_LINE
    with _saved_figure(path, (width, height), trends.method) as figure:
        for number, (title, lines) in enumerate(panels.items(), 1):
            _draw_panel(figure.add_subplot(rows, columns, number), trends, title, lines, same.get(title, {}))
        if caption:
            figure.supxlabel("\n".join(caption), x=0.01, ha="left", fontsize=7, color="#444444")


def _panels(points: Sequence[Point], only_measures: bool) -> _Panels:
    """Sort the points into panels: one for each kind of share or measure or, with groups, for each series."""
    panels: _Panels = defaultdict(lambda: defaultdict(list))
    for point in points:
        name = point.name.removesuffix(f" ({PREVALENCE})")
        if point.kind == "phrase":
            name = " or ".join(f"“{phrase}”" for phrase in alternatives(point.name))
        if point.kind == MEASURE:
            panels[_MEASURE_LABELS[point.name]][point.group or "median"].append(point)
        elif not only_measures:
            title = _SHARE_TITLES[point.kind] + (f": {name}" if point.group else "")
            panels[title][point.group or name].append(point)
    return panels


def _check_size(panels: _Panels) -> None:
    if not panels:
        raise InputError("there is nothing to draw: no site counts in those periods")
    lines = max(map(len, panels.values()))
    if len(panels) > _MOST_PANELS or lines > len(_COLOURS):
        raise InputError(
            f"a figure takes {_MOST_PANELS} panels of {len(_COLOURS)} lines, and this would have {len(panels)} of "
            f"{lines}; ask for fewer phrases, or choose groups with --where"
        )


def _draw_panel(
    axes: Axes, trends: Trends, title: str, lines: dict[str, list[Point]], same: dict[str, list[Point]]
) -> None:
    periods = trends.periods
    [first, *_], *_ = lines.values()
    is_measure, legend = first.kind == MEASURE, []
    for (label, points), colour, marker in zip(lines.items(), _COLOURS, _MARKERS, strict=False):
        style = {"color": colour, "marker": marker, "markersize": 4 if len(periods) <= 40 else 0}
        last_size = f" ({points[-1].sites:,} in {points[-1].period})" if points[-1].group else ""
        legend.append((_draw_line(axes, periods, points, style), textwrap.fill(label + last_size, 24)))
    legend.append((Patch(color="#777777", alpha=0.2), "95% interval"))
    if is_measure and len(lines) == 1:
        legend += _draw_spread(axes, periods, *lines.values())
    if same and same != lines:
        for label, colour in zip(lines, _COLOURS, strict=False):
            values = _along(periods, same.get(label, []), "estimate.value")
            axes.plot(values, "--", color=colour, linewidth=1.2)
        size = max(_sites_by_period(same).values())
        label = f"the same {counted(size, 'site')}\n{'(median)' if is_measure else 'throughout'}"
        legend.append((Line2D([], [], color="#777777", linestyle="--"), label))
    axes.legend(*zip(*legend, strict=True), loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8)
    axes.set_title(textwrap.fill(title, 60), loc="left", fontsize=10)
    axes.set_ylabel(title if is_measure and len(lines) == 1 else axis_title(first.kind))
    axes.yaxis.set_major_formatter("{x:,g}" if is_measure else PercentFormatter(xmax=1))
    axes.set_ylim(bottom=None if is_measure else 0)
    _label_periods(axes, trends, _sites_by_period(lines))
    axes.grid(axis="y", color="#e5e5e5")
    axes.spines[["top", "right"]].set_visible(False)


def _along(periods: Sequence[str], points: Sequence[Point], field: str) -> list[float]:
    """Return one of the points' fields for each period. A line has a gap where that is NaN."""
    values = {point.period: attrgetter(field)(point) for point in points}
    return [math.nan if values.get(period) is None else values[period] for period in periods]


def _draw_line(axes: Axes, periods: Sequence[str], points: Sequence[Point], style: dict[str, Any]) -> object:
    low, high = _along(periods, points, "estimate.low"), _along(periods, points, "estimate.high")
    if len(points) > 1:
        axes.fill_between(range(len(periods)), low, high, color=style["color"], alpha=0.15, linewidth=0)
    else:
        axes.vlines(range(len(periods)), low, high, color=style["color"], alpha=0.25, linewidth=8)
    return axes.plot(_along(periods, points, "estimate.value"), **style)[0]


def _draw_spread(axes: Axes, periods: Sequence[str], points: Sequence[Point]) -> list[tuple[object, str]]:
    for quartile in ("lower_quartile", "upper_quartile"):
        [quartiles] = axes.plot(_along(periods, points, quartile), ":", color=_COLOURS[0], linewidth=1)
    [mean] = axes.plot(_along(periods, points, "value"), color=_COLOURS[1], linewidth=1)
    return [(quartiles, "quartiles"), (mean, "mean")]


def _sites_by_period(lines: dict[str, list[Point]]) -> dict[str, int]:
    sizes = {(point.period, point.group): point.sites for points in lines.values() for point in points}
    totals: defaultdict[str, int] = defaultdict(int)
    for (period, _), size in sizes.items():
        totals[period] += size
    return totals


def _label_periods(axes: Axes, trends: Trends, sites: dict[str, int]) -> None:
    ticks = labelled_places(len(trends.periods), _MOST_TICKS)
    names = (trends.periods[tick] for tick in ticks)
    axes.set_xticks(ticks, [f"{name}\n({sites.get(name, 0):,})" for name in names], fontsize=8)
    axes.set_xlabel(f"{trends.by.capitalize()} (number of sites)")


def draw_comparisons(comparisons: Sequence[Comparison], path: Path) -> None:
    """Draw how NMF does with each number of topics, with the chosen number marked."""
    rows = sorted(comparisons, key=lambda row: row.topics)
    counts, [chosen] = [row.topics for row in rows], [row.topics for row in rows if row.chosen]
    with _saved_figure(path, (_INCHES_WIDE, 5), f"NMF by its number of topics; {chosen} is chosen") as figure:
        for axes, (field, title) in zip(figure.subplots(2, 2).flat, _COMPARISON_TITLES.items(), strict=True):
            axes.plot(counts, [getattr(row, field) for row in rows], color=_COLOURS[0], marker="o")
            line = axes.axvline(chosen, color=_COLOURS[1], linestyle="--", linewidth=1)
            axes.set_title(title, loc="left", fontsize=10)
            axes.set_xticks([counts[place] for place in labelled_places(len(counts), _MOST_TICKS)])
            axes.grid(axis="y", color="#e5e5e5")
            axes.spines[["top", "right"]].set_visible(False)
        figure.supxlabel("Number of topics", fontsize=9)
        figure.legend([line], [f"chosen: {chosen} topics"], loc="outside upper right", frameon=False)


def draw_relations(relations: Sequence[Relation], path: Path) -> None:
    if not relations:
        raise InputError("the word has no relations to draw")
    inches, root = 3 + 3.5 * relations[-1].depth, relations[0].source
    with _saved_figure(path, (inches, inches), f"The words that privacy policies use like {root}") as figure:
        _draw_tree(figure.subplots(), root, relations)


def _draw_tree(axes: Axes, root: str, relations: Sequence[Relation]) -> None:
    places = {root: (0.0, 0.0)}

    def spread(source: str, start: float, end: float) -> None:
        children = [relation for relation in relations if relation.source == source]
        for index, child in enumerate(children):
            step = (end - start) / len(children)
            angle = start + (index + 0.5) * step
            places[child.word] = child.depth * math.cos(angle), child.depth * math.sin(angle)
            colour, style = ("#b4501e", "--") if child.latent else ("#7a8794", "-")
            xs, ys = zip(places[source], places[child.word], strict=True)
            axes.plot(xs, ys, style, color=colour, linewidth=0.5 + 2.5 * child.similarity)
            spread(child.word, start + index * step, start + (index + 1) * step)

    spread(root, 0, 2 * math.pi)
    for word, (x, y) in places.items():
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": "#c9d1d9"}
        axes.text(x, y, word, ha="center", va="center", bbox=box, weight=700 if word == root else 400)
    axes.set_axis_off()
    axes.set_title("Thicker lines are closer. Dashed relations are latent.", fontsize=9)
