"""Commands that show how policies changed: `changes` and `diff`."""

from collections.abc import Sequence
from itertools import groupby, islice
from typing import TYPE_CHECKING, Annotated

import typer

from policytopics.commands import output
from policytopics.commands.app import AsJson, Since, Until, Where, WorkspaceOption, app, forwarded, opened, say_none
from policytopics.commands.output import clipped, note, say

if TYPE_CHECKING:
    from policytopics.analysis.changes import Change, Edit, Finding

_ROWS_SHOWN, _EDITS_SHOWN, _SITES_SHOWN = 20, 3, 8
_LONGEST_QUOTATION, _LONGEST_INTRODUCTION = 600, 120


@app.command()
def changes(
    context: typer.Context,
    site: Annotated[str | None, typer.Argument(metavar="[SITE]", help="Only this site, with all of its edits.")] = None,
    all_changes: Annotated[bool, typer.Option("--all", help="Include the changes that are not material.")] = False,
    level: Annotated[
        str | None, typer.Option("--level", metavar="LEVEL", help="Only major, minor or cosmetic.")
    ] = None,
    category: Annotated[str | None, typer.Option(metavar="NAME", help="Only edits in this category.")] = None,
    practice: Annotated[str | None, typer.Option(metavar="ID", help="Only findings on this practice.")] = None,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N", help=f"How many rows, or 0 for all. Default: {_ROWS_SHOWN}, and no limit with --json."
        ),
    ] = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """List material changes with their findings, the weightiest first.

    Example: policytopics changes --level major --since 2026-01
    """
    found = opened(workspace).changes(**forwarded(context, limit=limit if json else limit or 0))
    if json:
        return output.as_json(found)
    shown = found[:_ROWS_SHOWN] if limit is None else found
    for change in shown:
        _say_title(change)
        for edit, findings in islice(change.explained_edits(), None if site else _EDITS_SHOWN):
            _say_findings(findings) if findings else say(f"  - {clipped(_marked(edit), _LONGEST_QUOTATION * 2)}")
        say()
    if len(shown) < len(found):
        note(f"These are the first {len(shown)} of {len(found):,} rows. --limit 0 lists all of them.")
    elif not found and (level or category or practice or since or until or where):
        say_none(workspace, "No change matches." if all_changes or level else "No material change matches.")
    elif not found:
        say_none(workspace, "No changes." if all_changes else "No material changes; --all lists the others.")
    return None


@app.command()
def diff(
    site: Annotated[str, typer.Argument(metavar="SITE", help="The site's name or address.")],
    start: Annotated[
        str | None, typer.Argument(metavar="[FROM]", help="A version's number or a date. Default: the one before TO.")
    ] = None,
    end: Annotated[str | None, typer.Argument(metavar="[TO]", help="The same. Default: the current version.")] = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Show the findings and all edits between two versions of a site's policy.

    A date stands for the version that was in force at the end of that year, month or day.

    Example: policytopics diff example.com 2023 2025-06
    """
    change = opened(workspace).diff(site, start, end)
    if json:
        return output.as_json(change)
    if not change.edits:
        return say(f"{change.site}: version {change.version} has the same sentences as version {change.previous}.")
    _say_title(change)
    _say_findings(change.findings)
    for heading, edits in groupby(change.edits, key=lambda edit: edit.heading):
        say(f"\n{' > '.join(heading.splitlines()) or '(no heading)'}")
        for edit in edits:
            say(f"  - {_marked(edit)}{'' if edit.score else '  (cosmetic)'}")
    return None


def _say_title(change: "Change") -> None:
    shift = f", vagueness {change.vagueness_shift:+.2f}" if abs(change.vagueness_shift or 0) >= 0.005 else ""
    kind = f"{change.level}, score {change.score:.2f}" if change.material else "not material"
    versions = f"version {change.previous} to {change.version}"
    say(f"{change.site}  {change.date[:10] or 'undated'}  {versions}  ({kind}: {change.reason}{shift})")
    if others := change.other_sites:
        more = f" and {len(others) - _SITES_SHOWN:,} more" * (len(others) > _SITES_SHOWN)
        say(f"  Also on {', '.join(others[:_SITES_SHOWN])}{more}")


def _say_findings(findings: Sequence["Finding"]) -> None:
    for (before, after), with_same_words in groupby(findings, key=lambda finding: (finding.before, finding.after)):
        for finding in with_same_words:
            say(f"  * {finding.summary}")
        for label, text in (("Before:", before), ("After: ", after)):
            if text:
                say(f"      {label} {clipped(text, _LONGEST_QUOTATION)}")


def _marked(edit: "Edit") -> str:
    introduction = f"{clipped(edit.introduction, _LONGEST_INTRODUCTION)} " if edit.introduction else ""
    return introduction + edit.marked()
