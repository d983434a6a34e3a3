"""Commands for watching the corpus: trends, families, search, exports and the report."""

import io
import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from policytopics.commands import output
from policytopics.commands.app import AsJson, PracticeId, Since, Stance, Until, WorkspaceOption, app, opened, say_none
from policytopics.commands.output import clipped, note, say

if TYPE_CHECKING:
    from policytopics.analysis.history import Trends

_PERIODS_SHOWN = 10


@app.command()
def trends(
    phrase: Annotated[
        str | None, typer.Argument(metavar="[PHRASE]", help="Without one: categories, topics and more.")
    ] = None,
    practice: PracticeId = None,
    by: Annotated[str, typer.Option(metavar="PERIOD", help="month, quarter or year.")] = "year",
    group_by: Annotated[str | None, typer.Option(metavar="COLUMN", help="Split by a column of the site list.")] = None,
    constant_panel: Annotated[bool, typer.Option("--constant-panel", help="Only sites present throughout.")] = False,
    since: Since = None,
    until: Until = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Show shares of sites by period, and the phrases that rise and fade.

    Example: policytopics trends "privacy shield" --by quarter
    """
    result = opened(workspace).trends(
        phrase, by=by, group_by=group_by, constant_panel=constant_panel, since=since, until=until, practice=practice
    )
    if json:
        output.as_json(result)
    elif not result.points:
        say_none(workspace, "There is no dated policy in those periods; undated imports make no trend.")
    elif phrase:
        rows = ((f"{p.period} {p.group or ''}", p.count, p.sites, f"{p.value:.1%}") for p in result.points)
        output.table(["period", "with the phrase", "sites", "share"], rows)
    else:
        _say_trends(result)


def _say_trends(result: "Trends") -> None:
    periods = result.periods[-_PERIODS_SHOWN:]
    cells: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for point in result.points:
        group = f" [{point.group}]" if point.group else ""
        cells[f"sites{group}"][point.period] = f"{point.sites:,}"
        shown = f"{point.value:,.{0 if point.value >= 100 else 2}f}" if point.count is None else f"{point.value:.0%}"
        cells[clipped(point.name, 45) + group][point.period] = shown
    output.table(["", *periods], ([name, *map(row.get, periods)] for name, row in cells.items()))
    for title, phrases in (("Rising", result.rising), ("Fading", result.fading)):
        if phrases:
            say(f"\n{title}, on the {phrases[0].sites:,} sites present in both periods")
            rows = ((trend.written, f"{trend.share_before:.0%}", f"{trend.share_after:.0%}") for trend in phrases)
            output.table(["phrase", phrases[0].start, phrases[0].end], rows)


@app.command()
def families(workspace: WorkspaceOption = None, json: AsJson = False) -> None:
    """List the sites whose policies are near-copies of each other."""
    found = opened(workspace).families()
    rows = ((family.size, family.sites[:6] + ["..."] * (family.size > 6)) for family in found)
    output.as_json(found) if json else output.table(["size", "sites"], rows)


@app.command()
def search(
    query: Annotated[
        list[str] | None, typer.Argument(metavar="[QUERY...]", help='Words, and "phrases" in quotes.')
    ] = None,
    topic: Annotated[int | None, typer.Option(metavar="ID", help="Only this topic's or subtopic's passages.")] = None,
    model: Annotated[str, typer.Option(help="Whose topic that is: nmf, lda or guided.")] = "nmf",
    category: Annotated[str | None, typer.Option(metavar="NAME", help="Only passages in this category.")] = None,
    practice: PracticeId = None,
    stance: Stance = None,
    site: Annotated[str | None, typer.Option("--site", metavar="SITE", help="Only this site's passages.")] = None,
    since: Since = None,
    until: Until = None,
    limit: Annotated[int, typer.Option(metavar="N", help="How many passages.")] = 20,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Search the passages of all versions, by their words, their topic or a practice.

    Example: policytopics search '"sell your" opt-out' --category sharing
    """
    found = opened(workspace).search(
        " ".join(query or ()),
        topic=topic,
        model=model,
        category=category,
        practice=practice,
        stance=stance,
        site=site,
        since=since,
        until=until,
        limit=limit,
    )
    if json:
        return output.as_json(found)
    for match in found:
        others = f" and {match.sites - 1:,} more" * (match.sites > 1)
        say(f"{match.site}{others}  first seen {(match.first_seen or 'undated')[:10]}  {'; '.join(match.categories)}")
        shown = f"{match.stance}: {match.sentence}" if match.sentence else match.text
        say(f"  {clipped(shown, 600)}\n")
    return None if found else say_none(workspace, "No passage matches.")


@app.command()
def export(
    table: Annotated[
        str,
        typer.Argument(
            metavar="TABLE",
            help="sites, outcomes, versions, segments, labels, topics, ambiguities, changes or practices.",
        ),
    ],
    file: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
    form: Annotated[
        str | None, typer.Option("--format", help="csv or jsonl. Default: by the file's name, else csv.")
    ] = None,
    matrix: Annotated[bool, typer.Option("--matrix", help="For practices: a row a site, a column a practice.")] = False,
    workspace: WorkspaceOption = None,
    json: Annotated[bool, typer.Option("--json", help="The same as --format jsonl.")] = False,
) -> None:
    """Write a table as CSV or JSON Lines.

    Example: policytopics export labels --output labels.csv
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    count = opened(workspace).export(table, file or sys.stdout, format="jsonl" if json else form, matrix=matrix)
    if file:
        note(f"Wrote {count:,} rows to {file}")


@app.command()
def report(workspace: WorkspaceOption = None, json: AsJson = False) -> None:
    """Write the offline HTML report, reports/index.html."""
    path = opened(workspace).report().resolve()
    output.as_json({"report": str(path)}) if json else say(f"The report is at {path}")
