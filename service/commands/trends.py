"""Commands that give figures for a paper: `trends` and `compare`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from policytopics.commands import output
from policytopics.commands.app import AsJson, Since, Until, Where, WorkspaceOption, app, forwarded, opened, say_none
from policytopics.commands.output import clipped, note, say
from policytopics.corpus.phrasing import counted

if TYPE_CHECKING:
    from policytopics.analysis.trends import Point, SiteContrast, Trends

_PERIODS_SHOWN, _ROWS_SHOWN = 10, 30
_HEADERS = {"measure": ["median (95%)", "quartiles", "mean (95%)"], "prevalence": ["mean share of a policy (95%)"]}

Phrases = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PHRASE...]", help="Each in quotes, with OR between alternatives. Default: an overview."),
]
Practices = Annotated[
    list[str] | None, typer.Option("--practice", metavar="ID", help="Each stance on this practice. Repeatable.")
]
Topics = Annotated[
    list[int] | None,
    typer.Option("--topic", metavar="ID", help="The sites that have this topic, and its prevalence. Repeatable."),
]
Only = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Only this of the overview: a measure, a category, a topic's id or a practice."),
]
By = Annotated[str, typer.Option(metavar="PERIOD", help="month, quarter or year.")]
GroupBy = Annotated[str | None, typer.Option(metavar="COLUMN", help="Split by one of the sites' own columns.")]
ConstantPanel = Annotated[bool, typer.Option("--constant-panel", help="Only the same sites throughout.")]
CarryDays = Annotated[
    int | None,
    typer.Option(metavar="N", help="Count only policies seen in a period, or up to N days before it. Default: all."),
]
OnePerFamily = Annotated[bool, typer.Option("--one-per-family", help="Count each template family once.")]
Method = Annotated[bool, typer.Option("--method", help="Add a statement of method.")]


def with_alternatives(arguments: Sequence[str] | None) -> list[str]:
    """Join `a OR b` into one phrase, which the shell passes as three arguments."""
    phrases: list[str] = []
    for before, argument in zip(["", *(arguments or ())], arguments or (), strict=False):
        phrases.append(f"{phrases.pop()} {argument}" if phrases and "OR" in (before, argument) else argument)
    for phrase in (phrase for phrase in phrases if " or " in phrase):
        note(f'In {phrase!r}, "or" is a word of the phrase. For alternatives, write OR.')
    return phrases


@app.command()
def trends(
    context: typer.Context,
    phrase: Phrases = None,
    practice: Practices = None,
    topic: Topics = None,
    only: Only = None,
    by: By = "year",
    group_by: GroupBy = None,
    constant_panel: ConstantPanel = False,
    carry_days: CarryDays = None,
    one_per_family: OnePerFamily = False,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    figure: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw them in this PNG, SVG or PDF.")] = None,
    method: Method = False,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Show shares and measures by period, with their intervals. `compare` tests a difference.

    Example: policytopics trends "privacy shield" "AI OR machine learning" --figure phrases.pdf
    """
    result = opened(workspace).trends(**forwarded(context, phrase=with_alternatives(phrase)))
    if figure:
        note(f"The figure is in {figure}")
    if json:
        return output.as_json(result)
    if not result.points:
        return say_none(workspace, "No site has a dated policy that counts in those periods.")
    _say_in_full(result) if phrase or practice or topic or only else _say_overview(result)
    return say(f"\n{result.method}") if method else None


def _number(point: "Point", value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.1%}" if point.median is None else f"{value:,.{0 if point.name == 'words' else 2}f}"


def _between(point: "Point", low: float | None, high: float | None) -> str:
    return "-" if low is None else f"{_number(point, low)} to {_number(point, high)}"


def _estimate(point: "Point") -> str:
    """Write the share, the prevalence or the median, with its interval."""
    low, value, high = point.estimate
    return f"{_number(point, value)} ({_between(point, low, high)})"


def _title(point: "Point") -> str:
    suffix = " (prevalence)" if point.kind == "prevalence" else ""
    return clipped(point.name.removesuffix(suffix), 45) + suffix + (f" [{point.group}]" if point.group else "")


def _say_in_full(result: "Trends") -> None:
    same = {(point.name, point.group, point.period): point for point in result.same_sites}
    lines = defaultdict(list)
    for point in result.points:
        lines[point.name, point.group].append(point)
    for (name, group), points in lines.items():
        alike = [same.get((name, group, point.period)) for point in points]
        header = _HEADERS.get(points[0].kind, ["have it", "share (95%)"])
        size = max((point.sites for point in alike if point), default=0)
        say(_title(points[0]))
        output.table(
            ["period", "sites", "carried", *header, f"the same {counted(size, 'site')}"],
            (
                [p.period, p.sites, p.carried, *_cells(p), twin and _estimate(twin)]
                for p, twin in zip(points, alike, strict=True)
            ),
        )
        say()
    say("A carried site's policy was seen only before the period; --carry-days limits that.")


def _cells(point: "Point") -> list[object]:
    if point.count is not None:
        return [point.count, _estimate(point)]
    if point.median is None:
        return [_estimate(point)]
    mean = f"{_number(point, point.value)} ({_between(point, point.low, point.high)})"
    return [_estimate(point), _between(point, point.lower_quartile, point.upper_quartile), mean]


def _say_overview(result: "Trends") -> None:
    periods = result.periods[-_PERIODS_SHOWN:]
    same = {(point.name, point.group, point.period): point for point in result.same_sites}
    cells: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for point in result.points:
        group, twin = f" [{point.group}]" if point.group else "", same.get((point.name, point.group, point.period))
        cells[f"sites{group}"][point.period] = f"{point.sites:,}"
        cells[f"  carried forward{group}"][point.period] = f"{point.carried:,}"
        cells[f"  the same throughout{group}"][point.period] = f"{twin.sites:,}" if twin else "-"
        if point.median is None:
            cells[_title(point)][point.period] = f"{point.value:.{int(point.count is None)}%}"
            continue
        measures = {
            "median": point.median,
            "mean": point.value,
            "median of the same sites": twin.median if twin else None,
        }
        for label, value in measures.items():
            cells[f"{_title(point)}, {label}"][point.period] = _number(point, value)
    output.table(["", *periods], ([name, *map(row.get, periods)] for name, row in cells.items()))
    say("\nFor intervals, quartiles and the same sites, name a row with --only or --topic, or use `export trends`.")
    for title, phrases in (("Rising", result.rising), ("Fading", result.fading)):
        if phrases:
            say(f"\n{title}, on the same {phrases[0].sites:,} sites, with 95% intervals")
            rows = (
                (
                    trend.written,
                    f"{trend.share_before:.0%} ({trend.low_before:.0%} to {trend.high_before:.0%})",
                    f"{trend.share_after:.0%} ({trend.low_after:.0%} to {trend.high_after:.0%})",
                )
                for trend in phrases
            )
            output.table(["phrase", phrases[0].start, phrases[0].end], rows)


@app.command()
def compare(
    context: typer.Context,
    phrase: Phrases = None,
    around: Annotated[
        str | None, typer.Option(metavar="DATE", help="Compare each site with itself, before and after this day.")
    ] = None,
    days: Annotated[int, typer.Option(metavar="N", help="The length of a period: after is N days on.")] = 365,
    group_by: GroupBy = None,
    until: Annotated[
        str | None, typer.Option(metavar="DATE", help="Compare the groups as they were then. Default: today.")
    ] = None,
    practice: Practices = None,
    topic: Topics = None,
    only: Only = None,
    carry_days: CarryDays = None,
    one_per_family: OnePerFamily = False,
    where: Where = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Test the change in the same sites around a date, or the difference between groups.

    Example: policytopics compare --around 2023-01-01 --only words --only right:correct
    """
    result = opened(workspace).compare(**forwarded(context, phrase=with_alternatives(phrase)))
    if json:
        return output.as_json(result)
    is_cut = len(result.rows) > _ROWS_SHOWN
    rows = sorted(result.rows, key=lambda row: row.p_value)[:_ROWS_SHOWN] if is_cut else result.rows
    if around:
        header = ["", "sites", "before", "after", "rose", "fell", "change (95%)", "p", "q"]
        output.table(header, map(_paired_cells, rows))
    else:
        header = ["", "sites", "value", "against", "sites", "value", "difference (95%)", "p", "q"]
        output.table(header, map(_group_cells, rows))
    if is_cut:
        note(f"These are the {_ROWS_SHOWN} of {len(result.rows):,} rows with the lowest p. --json has all of them.")
    return say(f"\n{result.method}")


def _paired_cells(row: "SiteContrast") -> list[object]:
    before, after = row.first, row.second
    return [_title(after), after.sites, _level(before), _level(after), row.rose, row.fell, *_test(row)]


def _group_cells(row: "SiteContrast") -> list[object]:
    others, own = row.first, row.second
    return [_title(own), own.sites, _level(own), others.group, others.sites, _level(others), *_test(row)]


def _level(point: "Point") -> str:
    value = _number(point, point.value)
    return value if point.median is None else f"median {_number(point, point.median)}, mean {value}"


def _test(row: "SiteContrast") -> tuple[str, str, str]:
    """Word the difference, p and q. Shares and prevalence differ in percentage points, and measures by their means."""
    is_share = row.second.median is None
    scale, digits = (100, 1 + (row.second.count is None)) if is_share else (1, 0 if row.name == "words" else 3)
    value, low, high = (
        "-" if end is None else f"{scale * end:+,.{digits}f}" for end in (row.difference, row.low, row.high)
    )
    interval = "" if row.low is None else f" ({low} to {high})"
    difference = f"{value} points{interval}" if is_share else f"mean {value}{interval}"
    return difference, f"{row.p_value:.2g}", f"{row.q_value:.2g}"
