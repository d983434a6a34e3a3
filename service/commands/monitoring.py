"""Commands for the corpus as a whole: families, exports and the report."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from policytopics.commands import output, trends
from policytopics.commands.app import AsJson, Since, Until, Where, WorkspaceOption, app, forwarded, opened
from policytopics.commands.output import note, say
from policytopics.corpus.phrasing import counted


@app.command()
def families(where: Where = None, workspace: WorkspaceOption = None, json: AsJson = False) -> None:
    """List the sites whose policies are near-copies of each other."""
    found = opened(workspace).families(where=where)
    rows = ((family.size, family.sites[:6] + ["..."] * (family.size > 6)) for family in found)
    output.as_json(found) if json else output.table(["size", "sites"], rows)


@app.command()
def export(
    context: typer.Context,
    table: Annotated[
        str,
        typer.Argument(
            metavar="TABLE",
            help="sites, outcomes, versions, segments, labels, topics, ambiguities, changes, practices or trends.",
        ),
    ],
    phrase: trends.Phrases = None,
    file: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: standard output.")
    ] = None,
    form: Annotated[
        str | None, typer.Option("--format", help="csv or jsonl. Default: by the file's name, else csv.")
    ] = None,
    matrix: Annotated[bool, typer.Option("--matrix", help="For practices: a row a site, a column a practice.")] = False,
    where: Where = None,
    method: trends.Method = False,
    practice: trends.Practices = None,
    topic: trends.Topics = None,
    only: trends.Only = None,
    by: trends.By = "year",
    group_by: trends.GroupBy = None,
    constant_panel: trends.ConstantPanel = False,
    carry_days: trends.CarryDays = None,
    one_per_family: trends.OnePerFamily = False,
    since: Since = None,
    until: Until = None,
    workspace: WorkspaceOption = None,
    json: Annotated[bool, typer.Option("--json", help="The same as --format jsonl.")] = False,
) -> None:
    """Write a table as CSV or JSON Lines. PHRASE, and the options from --practice to --until, are for `trends`.

    Example: policytopics export labels --output labels.csv
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    arguments = forwarded(context, phrase=trends.with_alternatives(phrase), file=None, form=None)
    count = opened(workspace).export(output=file or sys.stdout, format="jsonl" if json else form, **arguments)
    if file:
        note(f"Wrote {counted(count, 'row')} to {file}")


@app.command()
def report(
    where: Where = None,
    folder: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FOLDER", help="Write it in this folder.")
    ] = None,
    renew: Annotated[bool, typer.Option("--renew", help="Make every site's page again, not only the changed.")] = False,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Write the offline HTML report, reports/index.html. One on a subset gets a folder of its own."""
    path = opened(workspace).report(where=where, output=folder, renew=renew).resolve()
    output.as_json({"report": str(path)}) if json else say(f"The report is at {path}")
