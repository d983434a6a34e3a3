"""Commands that fill the workspace and show what it holds."""

import re
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from policytopics.commands import output
from policytopics.commands.app import (
    DEFAULT_WORKSPACE,
    AllowPrivate,
    AsJson,
    Scheduler,
    TopicCount,
    Where,
    WorkspaceOption,
    app,
    forwarded,
    opened,
)
from policytopics.commands.output import note, say
from policytopics.corpus.errors import InputError
from policytopics.corpus.phrasing import counted
from policytopics.corpus.wordlists import language_names
from policytopics.models.summary import SUBTOPICS

if TYPE_CHECKING:
    from policytopics.corpus.store import Site
    from policytopics.operations.crawl import CrawlResult
    from policytopics.operations.update import EndedTopic, UpdateResult
    from policytopics.workspace import Workspace

Sites = Annotated[
    Path | None, typer.Argument(metavar="[SITES]", help="A site list. Without one, the sites added before.")
]
Force = Annotated[bool, typer.Option("--force", help="Fetch every site in full, due or not.")]
Retry = Annotated[list[str] | None, typer.Option(metavar="OUTCOME", help="Also fetch the sites with this outcome.")]
Budget = Annotated[str | None, typer.Option(metavar="TIME", help="Begin no site after this long: 90s, 45m or 2h.")]
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="ROLE=NAME", help="The column that has a role, such as url=Address. Repeatable."),
]


def column_roles(columns: list[str] | None) -> dict[str, str]:
    roles = {}
    for column in columns or ():
        role, _, name = map(str.strip, column.partition("="))
        if not name or role in roles:
            raise InputError(f"--column takes ROLE=NAME, such as url=Address, once for each role; not {column!r}")
        roles[role] = name
    return roles


def _seconds(budget: str | None) -> float | None:
    if budget is None:
        return None
    if not (match := re.fullmatch(r"(\d+(?:\.\d+)?) ?([smh]?)", budget.strip().lower())):
        raise InputError(f"--budget takes a time such as 90s, 45m or 2h, not {budget!r}")
    return float(match[1]) * {"m": 60, "h": 3600}.get(match[2], 1)


def _say_crawl(result: "CrawlResult") -> None:
    outcomes = ", ".join(f"{count:,} {outcome}" for outcome, count in result.outcomes.items())
    if result.attempted or result.remaining:
        say(f"Crawled {counted(result.attempted, 'site')}" + (outcomes and f": {outcomes}") + ".")
    elif not result.failed:
        say("No site is due; --force fetches all.")
    if result.remaining:
        say(f"That leaves {counted(result.remaining, 'site')} for the next crawl.")
    if result.left_list:
        say(f"No longer crawled, as no longer on the list: {counted(result.left_list, 'site')}. The history stays.")
    if result.not_on_list:
        say(
            f"Still crawled, from earlier lists: {counted(result.not_on_list, 'site')}. `policytopics pause` stops one."
        )
    if result.failed:
        say(f"{counted(result.failed, 'row')} of the site list could not be read.")


def _say_update(workspace: "Workspace", result: "UpdateResult") -> None:
    if result.changed:
        say(
            f"Generation {result.generation} learnt {counted(result.new_policies, 'policy')}, "
            f"{counted(result.new_segments, 'segment')} and {counted(result.new_terms, 'term')}"
            f"{' from scratch' * result.rebuilt}."
        )
    else:
        say(f"Nothing new to learn; generation {result.generation} stays current.")
    if result.not_english or result.not_policies:
        language = language_names()[result.language]
        say(f"Kept out of the models: {result.not_english:,} not {language}, {result.not_policies:,} not policies.")
    if result.new_topics:
        new = (f"{topic.id} ({topic.name})" for topic in workspace.topics() if topic.id in result.new_topics)
        say(f"New topics: {', '.join(new)}.")
    _say_ended(result.ended_topics)
    if result.new_themes:
        say(f"New themes: {'; '.join(result.new_themes)}. `policytopics topics emerging` shows them.")
    if result.rebuild_due:
        say(f"A rebuild is due (`update --rebuild`): {'; '.join(result.rebuild_due)}.")


def _say_ended(topics: "list[EndedTopic]") -> None:
    """List the ended topics that are NMF's or that the user named, and count the others."""
    others = Counter[str]()
    for topic in topics:
        if topic.named or topic.model == "nmf":
            kind = {"nmf": "Topic", SUBTOPICS: "Subtopic"}.get(topic.model, f"The {topic.model} topic")
            say(f'{kind} {topic.id}, "{topic.name}", has ended: no topic has its meaning now, so none has its name.')
        else:
            others[topic.model] += 1
    if others:
        counts = ", ".join(
            f"{count} of the {model}{' topics' * (model != SUBTOPICS)}" for model, count in others.items()
        )
        say(f"Given way to others, which have new ids: {counts}.")


def _serve_tutorial(folder: Path) -> None:
    from policytopics.demo import tutorial_sites

    with tutorial_sites(folder, DEFAULT_WORKSPACE), suppress(KeyboardInterrupt):
        note(f"The fictional sites are being served. Go on in a second terminal, in the folder {folder}. Ctrl-C stops.")
        threading.Event().wait()


@app.command()
def demo(
    tutorial: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Only serve the sites, and put the tutorial's files in this new folder."),
    ] = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Crawl fictional sites on loopback, twice, and report.

    It needs no network. Unless a workspace is named, it uses ./policytopics-demo, apart from your real data.
    """
    if tutorial:
        return _serve_tutorial(tutorial.expanduser())
    chosen = opened(workspace, "policytopics-demo")
    path = chosen.demo().resolve()
    if json:
        return output.as_json({"report": str(path)})
    say(f"The report is at {path}")
    return say(f"Next, try: policytopics --workspace {chosen.path} changes")


@app.command()
def run(
    context: typer.Context,
    sites: Sites = None,
    force: Force = False,
    retry: Retry = None,
    allow_private: AllowPrivate = False,
    budget: Budget = None,
    columns: Columns = None,
    topics: TopicCount = None,
    scheduler: Scheduler = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Crawl, update and report: the line for cron.

    Example: policytopics run sites.txt --budget 2h
    """
    result = opened(workspace).run(**forwarded(context, budget=_seconds(budget), columns=column_roles(columns)))
    if json:
        output.as_json(result)
    else:
        if result.crawl:
            _say_crawl(result.crawl)
        if result.update:
            _say_update(opened(workspace), result.update)
        say(f"The report is at {result.report}")
        say(f"The feed of major changes is at {result.feed}")
    if result.exit_status:
        note(f"error: {result.errors[0]}")
    raise typer.Exit(result.exit_status)


@app.command()
def crawl(
    context: typer.Context,
    sites: Sites = None,
    force: Force = False,
    retry: Retry = None,
    allow_private: AllowPrivate = False,
    budget: Budget = None,
    columns: Columns = None,
    scheduler: Scheduler = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Add sites, and fetch the policies of those that are due.

    Example: policytopics crawl sites.txt --retry timeout
    """
    result = opened(workspace).crawl(**forwarded(context, budget=_seconds(budget), columns=column_roles(columns)))
    output.as_json(result) if json else _say_crawl(result)
    if result.all_failed:
        hint = "; pass --allow-private for local sites" * ("private_address" in result.outcomes)
        note(f"error: no policy was found on any site; `policytopics sites` says why{hint}")
    raise typer.Exit(1 if result.all_failed else 2 if result.failed else 0)


@app.command("import")
def import_(
    context: typer.Context,
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files, folders and zips.")],
    site: Annotated[str | None, typer.Option(metavar="NAME", help="The site of files and rows that name none.")] = None,
    date: Annotated[
        str | None, typer.Option("--date", metavar="DATE", help="The date of those that give none.")
    ] = None,
    day_first: Annotated[bool | None, typer.Option("--day-first/--month-first", help="How to read 01/02/2024.")] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="That of text which is not Unicode, such as mac_roman or cp1251.")
    ] = None,
    columns: Columns = None,
    scheduler: Scheduler = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Import documents (HTML, PDF, Word, text), tables (CSV, xlsx, JSON, Parquet), WARC and WET files, or OPP-115.

    A table needs the columns `text` and `site` or `url`, and may have `date`. Importing twice adds nothing.

    Example: policytopics import policies.csv --column text=Body --column date=Retrieved
    """
    result = opened(workspace).import_(paths, **forwarded(context, paths=None, columns=column_roles(columns)))
    if json:
        output.as_json(result)
    else:
        say(
            f"Imported {result.added:,}; {result.known:,} already stored; "
            f"{result.empty:,} empty; {result.failed:,} not read."
        )
        if result.sites_with_new_columns:
            say(f"The columns of {counted(result.sites_with_new_columns, 'stored site')} were added to or changed.")
        if result.not_policies:
            say(f"Left out as no policies: {counted(result.not_policies, 'other page')} of the web archives.")
        if result.skipped:
            say(f"Skipped {counted(len(result.skipped), 'file')}.")
        if result.import_id:
            say(f"`policytopics remove --import {result.import_id}` undoes this import.")
    raise typer.Exit(2 if result.failed else 0)


@app.command()
def update(
    topics: TopicCount = None,
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Fit afresh on each site's current policy.")] = False,
    scheduler: Scheduler = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Prepare new text and train the models on it."""
    result = opened(workspace).update(topics=topics, rebuild=rebuild, scheduler=scheduler)
    output.as_json(result) if json else _say_update(opened(workspace), result)


@app.command()
def status(where: Where = None, workspace: WorkspaceOption = None, json: AsJson = False) -> None:
    """Count what the workspace holds, and say what comes next."""
    from policytopics.operations.status import empty_status

    chosen = opened(workspace)
    # Someone who has named no workspace cannot have misspelt one, and is asking how to begin.
    is_first_use = chosen.path == Path(DEFAULT_WORKSPACE) and not chosen.path.exists()
    result = empty_status(chosen.path) if is_first_use else chosen.status(where=where)
    if json:
        return output.as_json(result)
    labels = {"not_english": f"not {language_names()[result.language]}", "not_policies": "not policies"}
    counts = [(labels.get(name, name), value) for name, value in vars(result).items() if name != "next_step"]
    output.table(["workspace", str(chosen.path)], counts)
    if result.offers:
        say(f"\nOffers wait in {chosen.path / 'inbox'}. `policytopics import FILE` admits one; delete it to refuse it.")
    return say(f"\nNext: {result.next_step}.") if result.next_step else None


@app.command()
def sites(
    outcome: Annotated[
        str | None, typer.Option("--outcome", metavar="OUTCOME", help="Only the sites with this outcome.")
    ] = None,
    where: Where = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """List the sites, each with the outcome of its last crawl."""
    chosen = opened(workspace)
    found = chosen.sites(outcome=outcome, where=where)
    if json:
        output.as_json(found)
    elif found:
        output.table(["site", "outcome", "versions", "policy", "last seen", "address or detail"], map(_cells, found))
    else:
        wanted = "No site matches." if where else "No site has that outcome."
        say(wanted if outcome or where else f"There are no sites: {chosen.status().next_step}.")


def _cells(site: "Site") -> list[object]:
    outcome = site.outcome + (" (left its list)" if site.left_list else " (paused)" * site.paused)
    is_policy, last_seen = "lapsed" if site.lapsed else site.is_policy, site.last_seen and site.last_seen[:10]
    return [site.site, outcome, site.versions, is_policy, last_seen, site.detail or site.policy_url]


@app.command()
def show(
    site: Annotated[str, typer.Argument(metavar="SITE")],
    version: Annotated[int | None, typer.Option(metavar="N", help="An earlier version, counted from 1.")] = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Print a site's policy."""
    document = opened(workspace).show(site, version=version)
    if json:
        segments = [{"heading": segment.heading, "text": segment.text} for segment in document.segments]
        output.as_json({"site": site, "language": document.language, "text": document.text, "segments": segments})
    else:
        say(document.text)
