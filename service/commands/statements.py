"""The command for who gets which data, and why."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from policytopics.commands import output
from policytopics.commands.app import AsJson, Where, WorkspaceOption, app, opened
from policytopics.commands.output import clipped, say
from policytopics.corpus.phrasing import counted

if TYPE_CHECKING:
    from policytopics.analysis.statements import QuotedStatement
    from policytopics.operations.statements import FlowCount, SiteStatement


@app.command()
def statements(
    site: Annotated[str | None, typer.Argument(metavar="[SITE]", help="Only this site.")] = None,
    act: Annotated[str | None, typer.Option("--act", metavar="ACT", help="collects, shares, sells or keeps.")] = None,
    data: Annotated[str | None, typer.Option(metavar="KIND", help="Only this data, such as location.")] = None,
    party: Annotated[str | None, typer.Option(metavar="KIND", help="Only this recipient, such as advertiser.")] = None,
    purpose: Annotated[str | None, typer.Option(metavar="KIND", help="Only this purpose, such as marketing.")] = None,
    stance: Annotated[str | None, typer.Option("--stance", metavar="STANCE", help="yes or no.")] = None,
    where: Where = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Show which data the policies say is collected, shared, sold or kept, who gets it, and why.

    Example: policytopics statements --data location --party advertiser
    """
    from policytopics.analysis.statements import WORDING_ONLY

    wanted = {"act": act, "data": data, "party": party, "purpose": purpose, "stance": stance}
    if json:
        return output.as_json(opened(workspace).statements(site, **wanted, where=where))
    if site or any(wanted.values()):
        _say_statements(opened(workspace).statements(site, **wanted, where=where))
    else:
        _say_counts(opened(workspace).flows(where=where))
    return say(f"\n{WORDING_ONLY}")


def _say_statements(found: Sequence["SiteStatement"]) -> None:
    """Print each sentence once, and under it what it says."""
    for site, of_site in groupby(found, lambda statement: statement.site):
        say(site)
        for (introduction, text), own in groupby(of_site, lambda statement: (statement.introduction, statement.text)):
            say(f'  "{clipped(f"{introduction} {text}" if introduction else text, 400)}"')
            for statement in own:
                say(f"      {_summary(statement)}")
    sites = len({statement.site for statement in found})
    say(f"\n{counted(len(found), 'statement')} of {counted(sites, 'site')}." if found else "No statement says that.")


def _summary(statement: "QuotedStatement") -> str:
    parts = [f"{statement.act}: {statement.stance}"]
    for name in ("data", "parties", "purposes", "limits"):
        if kinds := dict.fromkeys(phrase.kind for phrase in getattr(statement, name)):
            parts.append(f"{name}: {', '.join(kinds)}")
    if statement.period:
        parts.append(f"period: {clipped(statement.period, 80)}")
    return "; ".join(parts)


def _say_counts(counts: Sequence["FlowCount"]) -> None:
    from policytopics.analysis.statements import ACT, ANY_DATA, COLUMN_TITLES

    if not counts:
        return say("No current policy has a statement.")
    sites = {(count.data, count.field, count.kind): count.sites for count in counts}
    kinds, acts = dict.fromkeys(count.data for count in counts), COLUMN_TITLES[ACT]
    output.table(["data", *acts], ([data, *(sites.get((data, ACT, act), 0) for act in acts)] for data in kinds))
    for field, title in (("parties", "party"), ("purposes", "purpose")):
        say()
        output.table([title, "sites"], ([kind, sites.get((ANY_DATA, field, kind), 0)] for kind in COLUMN_TITLES[field]))
    whole = counted(counts[0].of_sites, "site")
    return say(f"\nThese count how many of the {whole} affirm each. Name a SITE or a kind to see the sentences.")
