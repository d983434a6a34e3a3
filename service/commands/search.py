"""The command `search`."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from policytopics.commands import output
from policytopics.commands.app import (
    AsJson,
    PracticeId,
    Since,
    Stance,
    Until,
    Where,
    WorkspaceOption,
    app,
    forwarded,
    opened,
    say_none,
)
from policytopics.commands.output import clipped, note, say
from policytopics.corpus.errors import InputError
from policytopics.corpus.phrasing import counted, some_of

if TYPE_CHECKING:
    from policytopics.corpus.store import Match, MatchCount

_SHOWN_CHARACTERS, _LEAD_CHARACTERS = 600, 150


# So that `-word` is a part of the query.
@app.command(context_settings={"ignore_unknown_options": True})
def search(
    context: typer.Context,
    query: Annotated[
        list[str] | None, typer.Argument(metavar="[QUERY...]", help='Words, "phrases", a OR b, and -unwanted.')
    ] = None,
    topic: Annotated[int | None, typer.Option(metavar="ID", help="Only this topic's or subtopic's passages.")] = None,
    model: Annotated[str, typer.Option(help="Whose topic that is: nmf, lda or guided.")] = "nmf",
    category: Annotated[str | None, typer.Option(metavar="NAME", help="Only passages in this category.")] = None,
    practice: PracticeId = None,
    stance: Stance = None,
    site: Annotated[str | None, typer.Option("--site", metavar="SITE", help="Only this site's passages.")] = None,
    current: Annotated[bool, typer.Option("--current", help="Only passages that a site shows today.")] = False,
    since: Since = None,
    until: Until = None,
    where: Where = None,
    limit: Annotated[int, typer.Option(metavar="N", help="How many passages.")] = 20,
    count: Annotated[bool, typer.Option("--count", help="Only count the passages and their sites.")] = False,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Search the passages of all versions, by their words, their topic or a practice.

    Example: policytopics search '"we sell" OR "we rent" -not' --current
    """
    filters = forwarded(context, query=None, limit=None, count=None)
    chosen, text = opened(workspace), _query_text(query or [])
    for hint in _hints(text, query or []):
        note(hint)
    if count:
        total = chosen.count_matches(text, **filters)
        return output.as_json(total) if json else say(_in_words(total))
    found = chosen.search(text, limit=limit, **filters)
    if json:
        return output.as_json(found)
    if not found:
        return say_none(workspace, "No passage matches.")
    for match in found:
        _say_match(match)
    total = chosen.count_matches(text, **filters)
    return say(_in_words(total) + f" These are the first {len(found):,}." * (len(found) < total.passages))


def _query_text(arguments: Sequence[str]) -> str:
    """Join the arguments, and put back the quotes that the shell took from `"we sell" OR "we rent"`."""
    parts = []
    for index, argument in enumerate(arguments):
        if re.match(r"--[a-z]", argument):
            raise InputError(f"`search` has no option {argument}; `policytopics search --help` lists them")
        minus = "-" * argument.startswith("-")
        is_operand = len(arguments) > 1 and (minus or "OR" in arguments[max(0, index - 1) : index + 2])
        was_quoted = is_operand and " " in argument and '"' not in argument
        parts.append(f'{minus}"{argument.removeprefix(minus)}"' if was_quoted else argument)
    return " ".join(parts)


def _hints(text: str, arguments: Sequence[str]) -> Iterator[str]:
    """Yield hints on what other search engines, or the shell, lead users to expect."""
    for argument in arguments:
        if re.fullmatch(r"\w+(?: \w+)+", argument) and "OR" not in argument.split() and f'"{argument}"' not in text:
            yield f"These words may stand apart. For the phrase, write '\"{argument}\"'."
    unquoted = re.sub('"[^"]*"', "", text)
    if "NOT" in unquoted.split():
        yield "NOT is searched for as a word. To leave out a word, write -word."
    if "*" in text:
        yield "There is no wildcard. Write a whole word, which is found in any inflection."


def _in_words(total: "MatchCount") -> str:
    matches = f"{counted(total.passages, 'passage')} on {counted(total.sites, 'site')}"
    return f"Found {matches}. Sites that still show one: {total.current_sites:,}."


def _say_match(match: "Match") -> None:
    others = f" and {match.sites - 1:,} more" * (match.sites > 1)
    elsewhere = f" here, current on {counted(match.current_sites, 'other site')}" * bool(match.current_sites)
    state = "current" if match.current else f"SUPERSEDED{elsewhere}"
    first_seen = f"version {match.version}, first seen {(match.first_seen or 'undated')[:10]}"
    say(f"{match.site}{others}  {first_seen}  {state}  {'; '.join(match.categories)}".rstrip())
    if len(match.shown_at) > 1:
        say(
            f"  Also on {some_of([place.site + ' (superseded)' * (not place.current) for place in match.shown_at[1:]])}"
        )
    if match.heading:
        say(f"  {_excerpt(' > '.join(match.heading.splitlines()), match.matched)}")
    shown = f"{match.stance}: {match.sentence}" if match.sentence else match.text
    say(f"    {_excerpt(shown, match.matched)}\n")


def _excerpt(text: str, matched: Sequence[str]) -> str:
    """Put the matched words in `[[brackets]]`, and begin a long text a little before the first of them."""
    if matched:
        longest_first = sorted(matched, key=len, reverse=True)
        text = re.sub(rf"(?<![^\W_])(?:{'|'.join(map(re.escape, longest_first))})(?![^\W_])", r"[[\g<0>]]", text)
    start = text.find("[[") - _LEAD_CHARACTERS
    if start > 0 and len(text) > _SHOWN_CHARACTERS:
        text = "... " + text[start:].split(None, 1)[-1]
    return clipped(text, _SHOWN_CHARACTERS)
