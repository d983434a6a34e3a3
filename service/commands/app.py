"""The Typer application, and the options that all commands share."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from policytopics.commands.output import say

if TYPE_CHECKING:
    from policytopics.workspace import Workspace

DEFAULT_WORKSPACE = "policytopics-data"


def group(description: str) -> typer.Typer:
    # Plain help: drawing it with Rich would double the time that `--help` takes.
    return typer.Typer(help=description, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)


app = group("Crawl privacy policies, model their topics and watch them change. Start with `policytopics demo`.")


def inherited(context: typer.Context, option: typer.CallbackParam, value: Any) -> Any:
    """Return the last value of an option that may stand before or after a command's name."""
    return value or (context.parent.params.get(option.name or "", value) if context.parent else value)


WorkspaceOption = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        metavar="FOLDER",
        callback=inherited,
        help=f"The workspace. Default: $POLICYTOPICS_WORKSPACE, else ./{DEFAULT_WORKSPACE}.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", callback=inherited, help="Print the result as JSON.")]
Model = Annotated[str, typer.Option(help="nmf, lda, lsi or guided.")]
Top = Annotated[int, typer.Option(help="How many terms.")]
TopicCount = Annotated[
    int | None, typer.Option("--topics", metavar="K", help="The number of topics. Default: as before, or 24.")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Send the work to this Dask scheduler.")]
AllowPrivate = Annotated[bool, typer.Option("--allow-private", help="Allow private and loopback addresses.")]
PracticeId = Annotated[str | None, typer.Option("--practice", metavar="ID", help="Only this practice, such as sells.")]
Stance = Annotated[str | None, typer.Option(metavar="S", help="Only this stance, such as yes or no.")]
Since = Annotated[str | None, typer.Option(metavar="DATE", help="From this year, month or day on, as in 2024-05.")]
Until = Annotated[str | None, typer.Option(metavar="DATE", help="Up to the end of this year, month or day.")]
Where = Annotated[
    list[str] | None,
    typer.Option(
        metavar="COLUMN=VALUE", help="Only sites with this in a column of yours; also !=, < and >. Repeatable."
    ),
]


def opened(workspace: Path | None, default: str = DEFAULT_WORKSPACE) -> "Workspace":
    from policytopics.workspace import Workspace

    return Workspace(workspace or os.environ.get("POLICYTOPICS_WORKSPACE") or default)


def forwarded(context: typer.Context, **parsed: object) -> dict[str, Any]:
    """Return a command's options as arguments for the `Workspace` method, whose own have the same names.

    `parsed` replaces those that the method takes in another form. Any that is None or empty is left out.
    """
    options = {name: value for name, value in context.params.items() if name not in ("workspace", "json")}
    return {name: value for name, value in (options | parsed).items() if value not in (None, (), [])}


def say_none(workspace: Path | None, text: str) -> None:
    """Say that nothing was found or, of an empty workspace, what to do first."""
    status = opened(workspace).status()
    say(text if status.documents else f"The workspace has no policies: {status.next_step}.")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"policytopics {version('policytopics')}")
        raise typer.Exit


@app.callback(no_args_is_help=True)
def root(
    workspace: WorkspaceOption = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass
