"""Commands for one policy or one word."""

import sys
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from policytopics.commands import output
from policytopics.commands.app import AllowPrivate, AsJson, Top, WorkspaceOption, app, opened
from policytopics.commands.output import clipped, note, say
from policytopics.commands.practices import say_practice
from policytopics.corpus import limits
from policytopics.corpus.phrasing import counted

if TYPE_CHECKING:
    from policytopics.analysis.hermes import Analysis

_SCORES = {
    "words": "words",
    "reading_grade": "reading grade",
    "vagueness": "vagueness (1 to 5)",
    "ambiguity_rate": "ambiguities per 1,000 words",
}


@app.command()
def analyze(
    source: Annotated[
        str, typer.Argument(metavar="SOURCE", help="A file, a URL, a stored site, or - for standard input.")
    ],
    all_ambiguities: Annotated[
        bool, typer.Option("--all", help="List every ambiguity, not only the first 15.")
    ] = False,
    allow_private: AllowPrivate = False,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Show one policy's practices, ambiguities, typicality, categories and neighbours.

    Example: policytopics analyze policy.html
    """
    given = sys.stdin.buffer.read(limits.PAGE_BYTES + 1) if source == "-" else source
    result = opened(workspace).analyze(given, all_ambiguities=all_ambiguities, allow_private=allow_private)
    if result.typicality is None:
        if json:
            output.as_json(result)
        note(f"error: {source}: {result.warnings[0]}")
        raise typer.Exit(2)
    if result.generation is None:
        note("The workspace has no models, so this is measured against the bundled reference.")
    output.as_json(result) if json else _say_analysis(result)


def _say_analysis(result: "Analysis") -> None:
    from policytopics.analysis.hermes import CAVEAT

    for warning in result.warnings:
        say(f"Warning: {warning}")
    rows: list[tuple[object, ...]] = []
    for name, label in _SCORES.items():
        value, rank = getattr(result, name), result.percentiles.get(name)
        rows.append((label, value and f"{value:,g}", rank if rank is None else round(rank)))
    rows.append(("typicality", None, round(result.typicality or 0)))
    rows.append(("signature score (0 to 1)", f"{result.signature_score:.2f}", None))
    output.table(["", "value", "percentile"], rows)
    say(CAVEAT)
    if result.categories:
        _say_practices(result)
        _say_recipients(result)
        _say_ambiguities_and_categories(result)
    say("\nMost unusual passages")
    for passage in result.unusual:
        say(f"  - {clipped(passage.text)}")
    say("\nTopics")
    for topic in result.topics[:5]:
        say(f"  {topic.share:4.0%}  {topic.name}")
    say("\nMost similar policies")
    for neighbour in result.neighbours:
        copies = f" and {counted(neighbour.count - 1, 'copy')}" * (neighbour.count > 1)
        say(f"  {neighbour.similarity:.2f}  {neighbour.site}{copies}")


def _say_practices(result: "Analysis") -> None:
    """Print the practices. The kinds of data and the rights are many, so they go without their sentences."""
    from policytopics.analysis.statements import WORDING_ONLY, YES

    say("\nPractices")
    families = defaultdict(list)
    for stated in result.practices:
        family, _, name = stated.practice.rpartition(":")
        if family:
            families[family].append(name if stated.stance == YES else f"{name} ({stated.stance})")
        else:
            say_practice(f"  {name}", stated)
    for family, names in families.items():
        say(f"  {family}: {', '.join(names)}")
    say(f"  It is silent on the others, and --json has every sentence.\n  {WORDING_ONLY}")


def _say_recipients(result: "Analysis") -> None:
    from policytopics.analysis.statements import YES

    given: dict[str, dict[str, None]] = defaultdict(dict)
    for statement in result.statements:
        for party in statement.parties if statement.stance == YES else ():
            given[party.kind] |= dict.fromkeys(phrase.kind for phrase in statement.data)
    say("\nWho gets which data" if given else "\nIt names nobody who gets data.")
    for kind, data in given.items():
        say(f"  {kind}: {', '.join(data) or 'unnamed data'}")


def _say_ambiguities_and_categories(result: "Analysis") -> None:
    more = "; --all lists the rest" * (len(result.ambiguities) < result.ambiguity_count)
    say(f"\nAmbiguities ({len(result.ambiguities)} of {result.ambiguity_count}{more})")
    for number, found in enumerate(result.ambiguities, 1):
        say(f'{number:3}. "{found.phrase}" ({found.pattern}{", discovered" * found.discovered}). {found.why}')
        say(f"     {clipped(found.sentence, 400)}")
    say("\nCategories")
    for coverage in result.categories:
        passages = f"{counted(len(coverage.positions), 'passage')}, marked by: {', '.join(coverage.terms)}"
        say(f"  {coverage.category}: {passages if coverage.found else 'not found'}")
        say(f"     {'' if coverage.found else 'Closest: '}{clipped(coverage.sentence, 400)}")


@app.command()
def related(
    word: Annotated[str, typer.Argument(metavar="WORD")],
    top: Top = 10,
    depth: Annotated[int, typer.Option(help="Follow the relations this many steps, up to 3.")] = 1,
    graph: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw them in this PNG, SVG or PDF file.")] = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """List a word's latent relations.

    Example: policytopics related consent --depth 2 --graph consent.png
    """
    found = opened(workspace).related(word, top=top, depth=depth)
    if any(relation.latent is None for relation in found):
        note(
            "The workspace has no models, so these come from the bundled reference, which cannot tell which are latent."
        )
    if graph:
        from policytopics.explorer.drawings import draw_relations

        draw_relations(found, graph)
    rows = ((relation.word, relation.similarity, relation.source, relation.latent) for relation in found)
    output.as_json(found) if json else output.table(["word", "similarity", "near", "latent"], rows)


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 picks a free one.")] = 8000,
    accept_offers: Annotated[bool, typer.Option("--accept-offers", help="Let visitors offer policies.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Serve the explorer: the report's pages, a search, and the analysis of any policy."""
    opened(workspace).serve(host=host, port=port, accept_offers=accept_offers)
