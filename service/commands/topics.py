"""Commands for reading the topics, and for the themes that are new."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from policytopics.commands import output
from policytopics.commands.app import AsJson, Model, Since, Where, WorkspaceOption, app, group, inherited, opened
from policytopics.commands.output import clipped, say
from policytopics.corpus.phrasing import counted
from policytopics.models.summary import direction_label

if TYPE_CHECKING:
    from policytopics.analysis.trends import Point
    from policytopics.corpus.store import Match
    from policytopics.operations.emerging import EmergingTheme
    from policytopics.operations.topic_detail import TopicDetail

topics_app = group("List the topics, read or rename one, or find the themes that are new.")
app.add_typer(topics_app, name="topics")
TopicId = Annotated[int, typer.Argument(metavar="ID")]
OwnModel = Annotated[
    str, typer.Option(callback=inherited, show_default=False, help="nmf (the default), lda, lsi or guided.")
]
_SITES_SHOWN, _PERIODS_SHOWN, _TERMS_AT_AN_END = 8, 10, 5


@topics_app.callback(invoke_without_command=True)
def topics(
    context: typer.Context, model: Model = "nmf", workspace: WorkspaceOption = None, json: AsJson = False
) -> None:
    if context.invoked_subcommand:
        return
    found = opened(workspace).topics(model)
    if json:
        output.as_json(found)
    elif model == "lsi":
        end = slice(_TERMS_AT_AN_END)
        ends = (
            (direction_label(t), t.weight, t.stability, t.phrases[end], t.opposite_phrases[end] or None) for t in found
        )
        output.table(["direction", "singular value", "stability", "one end", "the other end"], ends)
    else:
        rows = ((t.id, t.name + " (new)" * t.new, t.weight, t.stability, t.phrases) for t in found)
        output.table(["id", "name", "share", "stability", "terms"], rows)


@topics_app.command()
def show(
    topic: TopicId,
    model: OwnModel = "",
    where: Where = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Show a topic's subtopics, categories, share over time and typical passages.

    Example: policytopics topics show 3
    """
    detail = opened(workspace).topic(topic, model=model, where=where)
    output.as_json(detail) if json else _say_topic(detail, model)


def _say_topic(topic: "TopicDetail", model: str) -> None:
    say(f"{topic.id}. {topic.name}" + f" (a subtopic of {topic.parent})" * (topic.parent is not None))
    say(f"Terms: {', '.join(topic.phrases)}")
    say(
        f"It is {topic.weight:.1%} of the text, and leads {counted(topic.passage_count, 'passage')}. "
        f"{topic.site_count:,} of {topic.sites:,} sites have one today."
    )
    if today := topic.prevalence:
        interval = "" if today.low is None else f" (95% interval {today.low:.1%} to {today.high:.1%})"
        say(f"Its prevalence, the mean share of a current policy, is {today.value:.1%}{interval}.")
    if topic.stability is not None:
        say(f"Stability: {topic.stability:.2f}")
    if topic.categories:
        say(f"Categories: {'; '.join(f'{name} {share:.0%}' for name, share in topic.categories.items())}")
    if topic.subtopics:
        say()
        output.table(
            ["id", "subtopic", "share", "terms"], ((t.id, t.name, t.weight, t.phrases) for t in topic.subtopics)
        )
    if len(topic.trend) > 1:
        say()
        _say_curve(topic.trend, topic.prevalence_trend)
    _say_quotations(topic.passages)
    say(f"\nFor the rest: policytopics search --topic {topic.id}" + f" --model {model}" * (model != "nmf"))


def _say_curve(points: Sequence["Point"], prevalence: Sequence["Point"] = ()) -> None:
    periods = [point.period for point in points[-_PERIODS_SHOWN:]]

    def row(title: str, own: Sequence["Point"], cell: Callable[["Point"], str]) -> list[str | None]:
        cells = {point.period: cell(point) for point in own}
        return [title, *map(cells.get, periods)]

    def estimates(title: str, own: Sequence["Point"], digits: int) -> list[list[str | None]]:
        def interval(point: "Point") -> str:
            return "-" if point.low is None else f"{100 * point.low:.{digits}f}-{point.high:.{digits}%}"

        return [row(title, own, lambda point: f"{point.value:.{digits}%}"), row("95% interval", own, interval)]

    rows = estimates("have it", points, 0) + (estimates("prevalence", prevalence, 1) if prevalence else [])
    rows.append(row("of sites", points, lambda point: f"{point.sites:,}"))
    rows.append(row("carried forward", points, lambda point: f"{point.carried:,}"))
    output.table(["", *periods], rows)


def _say_quotations(passages: Sequence["Match"]) -> None:
    for passage in passages:
        date = f", {passage.first_seen[:10]}" if passage.first_seen else ""
        say(f"\n  {passage.site}{date}: {clipped(passage.sentence or passage.text, 600)}")


@topics_app.command()
def emerging(
    since: Since = None,
    generation: Annotated[int | None, typer.Option(metavar="ID", help="In what was learnt after this one.")] = None,
    where: Where = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Find the themes that many sites have taken up, the strongest first.

    By default it looks at the last year of dated policies or, without dates, at what the last update learnt.

    Example: policytopics topics emerging --since 2023
    """
    found = opened(workspace).emerging(since=since, generation=generation, where=where)
    if json:
        return output.as_json(found)
    for number, theme in enumerate(found, 1):
        _say_theme(number, theme)
    return None if found else say("No new theme has risen beyond chance.")


def _say_theme(number: int, theme: "EmergingTheme") -> None:
    say("\n" * (number > 1) + f"{number}. {theme.name}")
    say(f"Terms: {', '.join(theme.phrases)}")
    joined = f" ({len(theme.joined):,} joined the corpus with it)" if theme.joined else ""
    rise = f", at {theme.rise:,g} times the earlier rate. {len(theme.earlier_sites):,} had it before"
    before = rise if theme.earlier_sites else ". None had it before"
    say(f"{counted(len(theme.sites), 'site')} took it up since {theme.since}{joined}{before}.")
    joined_sites = set(theme.joined)
    if added := [site for site in theme.sites if site not in joined_sites]:
        first, *later = added
        if theme.first_seen:
            say(f"First to add it: {first}, {theme.first_seen[:10]}." + f" Then: {_some(later)}." * bool(later))
        else:
            say(f"Added by: {_some(added)}.")
    if theme.joined:
        say(f"Had it when first seen: {_some(theme.joined)}.")
    _say_curve(theme.curve)
    _say_quotations(theme.passages)


def _some(sites: Sequence[str]) -> str:
    return ", ".join(sites[:_SITES_SHOWN]) + f" and {len(sites) - _SITES_SHOWN:,} more" * (len(sites) > _SITES_SHOWN)


@topics_app.command()
def rename(
    topic: TopicId,
    name: Annotated[str, typer.Argument(metavar="NAME")],
    model: OwnModel = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Name a topic or a subtopic. It keeps the name for as long as it keeps its meaning.

    Example: policytopics topics rename 3 "Children"
    """
    opened(workspace).rename_topic(topic, name, model=model)
