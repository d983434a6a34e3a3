"""Commands that correct the corpus and keep the workspace safe."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from policytopics.commands import output
from policytopics.commands.app import AsJson, WorkspaceOption, app, opened
from policytopics.commands.collection import Columns, column_roles
from policytopics.commands.output import note, say
from policytopics.corpus.errors import InputError
from policytopics.corpus.phrasing import counted, some_of

if TYPE_CHECKING:
    from policytopics.operations.remove import Removal

SiteNames = Annotated[list[str], typer.Argument(metavar="SITE...")]


@app.command()
def overrule(
    sites: SiteNames,
    is_policy: Annotated[bool, typer.Option("--policy/--not-policy", help="What the page is.")] = True,
    version: Annotated[int | None, typer.Option(metavar="N", help="This version, not the last page seen.")] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Correct the classifier on the page last seen on a site."""
    if version is not None and len(sites) > 1:
        raise InputError("--version needs exactly one site")
    for site in sites:
        opened(workspace).overrule(site, is_policy=is_policy, version=version)
    note("The next `update` takes this into account. What the models learnt or left out before needs `--rebuild`.")


@app.command()
def columns(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table with `site`, `domain` or `url`, and others.")],
    roles: Columns = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Attach a table's columns to the stored sites, for --where and --group-by. An empty cell changes nothing.

    Example: policytopics columns sectors.csv
    """
    result = opened(workspace).columns(file, columns=column_roles(roles))
    if json:
        output.as_json(result)
    else:
        say(f"Matched {counted(result.matched, 'site')}, and changed {result.changed:,}.")
        if result.columns:
            say(f"Columns: {', '.join(result.columns)}. Stored sites without a row: {result.sites_without_row:,}.")
    if result.unmatched:
        note(f"warning: no stored site for {counted(len(result.unmatched), 'row')}: {some_of(result.unmatched)}")
    raise typer.Exit(2 if result.failed or not result.matched else 0)


@app.command()
def imports(workspace: WorkspaceOption = None, json: AsJson = False) -> None:
    """List the imports that `remove --import` can undo."""
    found = opened(workspace).imports()
    if json:
        return output.as_json(found)
    header = ["id", "time", "observations", "sites", "sites given columns", "from"]
    rows = ((str(i.id), i.time[:16], i.observations, i.sites, i.sites_with_columns, some_of(i.sources)) for i in found)
    return output.table(header, rows) if found else say("There is no import to undo.")


@app.command()
def remove(
    sites: Annotated[list[str] | None, typer.Argument(metavar="[SITE...]")] = None,
    version: Annotated[int | None, typer.Option(metavar="N", help="Only this version of one site.")] = None,
    undo_import: Annotated[
        str | None, typer.Option("--import", metavar="ID", help="Undo this import, or the `last`.")
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Remove sites, one version or an import for good. To keep a site's history and stop crawling it, use `pause`.

    Example: policytopics remove example.com --version 3
    """
    chosen, names = opened(workspace), sites or []
    if not yes:
        plan = chosen.remove(names, version=version, undo_import=undo_import, dry_run=True)
        note("\n".join(["This will remove, for good:", *_described(plan)]))
        _confirm()
        undo_import = str(plan.import_id) if plan.import_id else None
    result = chosen.remove(names, version=version, undo_import=undo_import)
    output.as_json(result) if json else say("\n".join(["Removed:", *_described(result)]) if yes else "Removed.")
    if listed := [site for site in result.crawled if site in result.sites]:
        note(f"A crawl of a site list that still has {some_of(listed)} adds it again.")
    if result.rebuild_due:
        note("The models have learnt removed text. `policytopics update --rebuild` makes them forget it.")


def _described(removal: "Removal") -> list[str]:
    dates = sorted({time[:10] for time in (removal.first_seen, removal.last_seen) if time})
    seen = f", seen {' to '.join(dates)}" if dates else ""
    lines = [
        removal.sites and f"{counted(len(removal.sites), 'site')}: {some_of(removal.sites)}",
        removal.shortened and f"a part of the history of {some_of(removal.shortened)}",
        f"{counted(removal.versions, 'version')} and {counted(removal.observations, 'observation')}{seen}",
        f"{counted(removal.documents, 'text')}"
        + f"; another site or version keeps {removal.shared_documents:,} more" * bool(removal.shared_documents),
        removal.passed_on and f"not {counted(removal.passed_on, 'observation')} that a later import gave too",
        removal.columns_restored and f"the columns that it gave to {counted(removal.columns_restored, 'other site')}",
    ]
    return [f"  {line}" for line in lines if line]


def _confirm() -> None:
    print("Remove it? [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if not answer:
        note("")
        raise InputError("there was no answer, so nothing is removed; pass --yes to remove without asking")
    if answer.strip().lower() not in ("y", "yes"):
        note("Nothing is removed.")
        raise typer.Exit(1)


@app.command()
def pause(sites: SiteNames, workspace: WorkspaceOption = None) -> None:
    """Stop crawling sites, even if the site list has them. Their history stays."""
    opened(workspace).pause(sites)
    note(f"No crawl fetches {some_of(sites)} until `policytopics resume`.")


@app.command()
def resume(sites: SiteNames, workspace: WorkspaceOption = None) -> None:
    """Crawl paused sites again."""
    opened(workspace).resume(sites)


@app.command()
def check(workspace: WorkspaceOption = None, json: AsJson = False) -> None:
    """Read the whole workspace, and name any damage with its remedy. Nothing is changed."""
    result = opened(workspace).check()
    if json:
        output.as_json(result)
    else:
        say("\n".join([*(result.problems or ["The workspace is sound."]), *(f"Note: {text}" for text in result.notes)]))
    raise typer.Exit(0 if result.ok else 1)


@app.command()
def backup(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A new folder, which becomes a workspace.")],
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Copy the workspace as it is at one moment, even during a crawl or an update, and check the copy.

    Example: policytopics backup ../policies-2026-05-31
    """
    result = opened(workspace).backup(folder)
    output.as_json(result) if json else say(f"The backup is at {result.path} ({result.size / 1e6:,.1f} MB).")
    if result.problems:
        note("\n".join([*result.problems, "error: the copy is not sound; run `policytopics check` on the workspace"]))
        raise typer.Exit(1)
