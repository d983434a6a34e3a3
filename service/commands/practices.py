"""Commands for what the policies say, and for how far that can be trusted."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup

from policytopics.commands import output
from policytopics.commands.app import AsJson, PracticeId, Stance, Where, WorkspaceOption, app, group, opened
from policytopics.commands.output import clipped, note, say
from policytopics.corpus.errors import InputError
from policytopics.corpus.phrasing import counted

if TYPE_CHECKING:
    from policytopics.analysis.statements import Accuracy, Evidence, Share, StatedPractice
    from policytopics.operations.practice_accuracy import PracticeInfo
    from policytopics.operations.practices import SitePractice


class _ShowByDefault(TyperGroup):
    """`practices SITE` means `practices show SITE`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        names = (arg for before, arg in zip(["", *args], args, strict=False) if before != "--workspace")
        first = next((name for name in names if not name.startswith("--workspace")), "")
        return super().parse_args(ctx, args if first in (*self.commands, "--help") else ["show", *args])


practices_app = group("Show what the policies say: that they sell data, train AI on it, keep it, and more.")
app.add_typer(practices_app, name="practices", cls=_ShowByDefault)


@practices_app.callback()
def practices(workspace: WorkspaceOption = None) -> None:
    pass


@practices_app.command()
def show(
    site: Annotated[str | None, typer.Argument(metavar="[SITE]", help="Only this site.")] = None,
    practice: PracticeId = None,
    stance: Stance = None,
    where: Where = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Show each site's stance, with the sentence that shows it. The word `show` may be left out.

    Example: policytopics practices --practice sells --stance yes
    """
    from policytopics.analysis.statements import WORDING_ONLY

    if json:
        return output.as_json(opened(workspace).practices(site, practice=practice, stance=stance, where=where))
    listed = opened(workspace).list_practices(where=where)
    if not (site or practice or stance) and listed[0].sites:
        _say_counts(listed)
    else:
        found = opened(workspace).practices(site, practice=practice, stance=stance, where=where)
        _say_stances(found, listed, is_one_site=bool(site), lists_silent=bool(stance or (site and practice)))
    return say(f"\n{WORDING_ONLY}")


def _say_stances(
    found: Sequence["SitePractice"], listed: Sequence["PracticeInfo"], *, is_one_site: bool, lists_silent: bool
) -> None:
    from policytopics.analysis.statements import SILENT

    titles = {info.id: _title(info) for info in listed}
    silent = []
    for row in found:
        if row.stance == SILENT and not lists_silent:
            silent.append(row.practice)
        else:
            say_practice(titles[row.practice] if is_one_site else f"{row.site}  {titles[row.practice]}", row)
            if row.closest:
                say(f'    closest: "{clipped(row.closest.text, 400)}"')
    if not found:
        say("No site takes that stance.")
    elif silent and is_one_site:
        say(f"Silent: {', '.join(silent)}")
    elif silent:
        say(f"{len(silent):,} more are silent; --stance silent lists them.")


def _title(practice: "PracticeInfo") -> str:
    return f"{practice.id} (experimental)" if practice.experimental else practice.id


def _say_counts(listed: Sequence["PracticeInfo"]) -> None:
    rows = ((info.id, *(info.sites or {}).values(), "experimental" if info.experimental else "") for info in listed)
    output.table(["practice", "yes", "no", "mixed", "silent", ""], rows)
    sites = counted(sum((listed[0].sites or {}).values()), "site")
    say(f"\nThese count the {sites} with a current policy. Name a SITE or a --practice to see the sentences.")


def say_practice(subject: str, found: "StatedPractice | SitePractice") -> None:
    """Print the stance, and the best sentence on each side or, for periods, for each of those."""
    values = f" ({', '.join(found.values)})" if found.values else ""
    say(f"{subject}: {found.stance}{values}")
    best: dict[tuple[str, str | None], Evidence] = {}
    for evidence in found.evidence:
        if evidence.values or not found.values:
            best.setdefault((evidence.stance, evidence.applies_to), evidence)
    for evidence in best.values():
        side = f"{evidence.stance}: " if evidence.stance != found.stance else ""
        exception = "with an exception: " if evidence.has_exception else ""
        period = f"{', '.join(evidence.values)} for {clipped(evidence.applies_to, 60)}: " if evidence.applies_to else ""
        say(f'    {side}{exception}{period}"{clipped(evidence.introduced(), 400)}"')


@practices_app.command("list")
def list_(where: Where = None, workspace: WorkspaceOption = None, json: AsJson = False) -> None:
    """List the practices, each with its definition and its measured accuracy."""
    from policytopics.analysis.statements import WORDING_ONLY

    listed = opened(workspace).list_practices(where=where)
    if json:
        return output.as_json(listed)
    for info in listed:
        say(f"{_title(info)}: {info.definition}" + (" (your own)" if info.is_own else ""))
        for accuracy in info.accuracy:
            figures = f"precision {_shown(accuracy.precision)}, recall {_shown(accuracy.recall)}"
            say(f"    {accuracy.stance}: {figures}, on {accuracy.positives:,} in {accuracy.data}")
        if not info.accuracy:
            say(f"    Not measured; see `policytopics practices audit --practice {info.id}`.")
    return say(f"\nIntervals are 95%. A practice is experimental if its precision is under 0.8.\n{WORDING_ONLY}")


@practices_app.command()
def evaluate(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A table with the columns text, practice and stance.")
    ] = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Give precision and recall on your own labelled texts or, without any, on each set of test data."""
    found = opened(workspace).evaluate_practices(file)
    output.as_json(found) if json else _say_accuracy(found)


@practices_app.command()
def audit(
    checked: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="Read back this checked sample.")] = None,
    practice: Annotated[
        list[str] | None, typer.Option("--practice", metavar="ID", help="Draw for this practice. Default: for all.")
    ] = None,
    size: Annotated[int, typer.Option(metavar="N", help="How many sites for each stance.")] = 25,
    file: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write the sample here. Default: audit.csv.")
    ] = None,
    where: Where = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Write a random sample to check in a spreadsheet, or read one back and give precision and recall.

    Example: policytopics practices audit --practice sells --output sells.csv
    """
    if checked and (practice or file or where):
        raise InputError(f"FILE is a checked sample to read; to write a new one there, use --output {checked}")
    if checked:
        found = opened(workspace).read_audit(checked)
        return output.as_json(found) if json else _say_accuracy(found)
    file = file or (None if json else Path("audit.csv"))
    rows = opened(workspace).draw_audit(practice or (), size=size, output=file, where=where)
    if file:
        note(f"Wrote {counted(len(rows), 'row')} to {file}. Fill in `true_stance`, then run `practices audit {file}`.")
    return output.as_json(rows) if json else None


def _say_accuracy(found: Sequence["Accuracy"]) -> None:
    rows = ((a.practice, a.stance, _shown(a.precision), _shown(a.recall), a.positives, a.data) for a in found)
    output.table(["practice", "stance", "precision (95%)", "recall (95%)", "positives", "data"], rows)


def _shown(share: "Share | None") -> str:
    return f"{share.value:.2f} ({share.low:.2f} to {share.high:.2f})" if share else "-"
