"""Commands for generations and categories."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from policytopics.commands import output
from policytopics.commands.app import AsJson, Model, Top, WorkspaceOption, app, group, opened
from policytopics.commands.output import note, say
from policytopics.corpus.phrasing import counted

if TYPE_CHECKING:
    from policytopics.analysis.categories import Evaluation
    from policytopics.operations.models import GenerationInfo

models_app = group("List the generations, roll back, prune, or compare numbers of topics.")
categories_app = group("Show, train or evaluate the category model.")
app.add_typer(models_app, name="models")
app.add_typer(categories_app, name="categories", no_args_is_help=True)

Labelled = Annotated[Path, typer.Argument(metavar="PATH", help="OPP-115, or a table with `text` and `label`.")]


@models_app.callback(invoke_without_command=True)
def models(context: typer.Context, workspace: WorkspaceOption = None, json: AsJson = False) -> None:
    if context.invoked_subcommand:
        return
    chosen = opened(workspace)
    found = chosen.models()
    if json:
        output.as_json(found)
    elif not found:
        say(f"There are no models: {chosen.status().next_step}.")
    else:
        header = ["id", "current", "created", "kind", "topics", "policies", "terms", "coherence", "diversity", "moved"]
        output.table(header, map(_cells, found))


def _cells(info: "GenerationInfo") -> list[object]:
    sizes, quality = (info.topics, info.policies, info.terms), (info.coherence["nmf"], info.diversity["nmf"])
    return [str(info.id), info.current, info.created[:16], info.kind, *sizes, *quality, info.moved]


@models_app.command()
def rollback(
    generation: Annotated[int | None, typer.Argument(metavar="[ID]", help="Default: the current one's parent.")] = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Make another generation current."""
    current = opened(workspace).rollback(generation)
    output.as_json({"generation": current}) if json else say(f"Generation {current} is current.")


@models_app.command()
def prune(
    keep: Annotated[int, typer.Option(metavar="N", help="How many to keep, the current one among them.")] = 1,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Delete old generations."""
    pruned = opened(workspace).prune(keep)
    output.as_json({"pruned": pruned}) if json else say(f"Deleted {counted(len(pruned), 'generation')}.")


@models_app.command()
def compare(
    counts: Annotated[list[int], typer.Argument(metavar="K...")],
    figure: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw them in this PNG, SVG or PDF.")] = None,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Try NMF with several numbers of topics, and say which to choose. It changes nothing.

    Example: policytopics models compare 12 24 48
    """
    found = opened(workspace).compare_topics(counts, figure=figure)
    if figure:
        note(f"The figure is in {figure}")
    if json:
        return output.as_json(found)
    header = ["topics", "coherence", "diversity", "held-out variance explained", "stability", "chosen"]
    output.table(header, (list(vars(row).values()) for row in found))
    [chosen] = (row.topics for row in found if row.chosen)
    say(f"\nOf these, {chosen} is the largest number whose topics are nearly as stable as any.")
    say("The choice goes by stability alone: more topics are finer, but depend more on which sites there are.")
    return say(f"To use it: policytopics update --topics {chosen} --rebuild")


@categories_app.callback()
def categories(workspace: WorkspaceOption = None) -> None:
    pass


@categories_app.command()
def vocabulary(top: Top = 10, workspace: WorkspaceOption = None, json: AsJson = False) -> None:
    """Print the terms that mark each category."""
    found = opened(workspace).vocabulary(top)
    output.as_json(found) if json else output.table(["category", "terms"], found.items())


def _say_evaluation(result: "Evaluation") -> None:
    rows = ((number, *vars(row).values()) for number, row in enumerate(result.categories, 1))
    output.table(["", "category", "positives", "precision", "recall", "F1"], rows)
    say("\nOf the segments in the row's category, the percentage that are in the column's too:")
    shares = [(number, *(round(100 * share) for share in row)) for number, row in enumerate(result.co_occurrence, 1)]
    output.table(["", *(str(row[0]) for row in shares)], shares)
    say(f"\nFive folds by policy over {result.segments:,} segments, with 95% intervals:")
    for name, f1, (low, high) in (
        ("micro", result.micro_f1, result.micro_interval),
        ("macro", result.macro_f1, result.macro_interval),
    ):
        say(f"{name} F1 {f1:.3f} ({low:.3f} to {high:.3f})")


@categories_app.command()
def train(path: Labelled, workspace: WorkspaceOption = None, json: AsJson = False) -> None:
    """Fit this workspace's own category model, and label its policies with it."""
    result = opened(workspace).train_categories(path)
    output.as_json(result) if json else _say_evaluation(result)
    note("The workspace now uses this model. The next `update` rebuilds the topics, to guide them by it.")


@categories_app.command()
def evaluate(path: Labelled, workspace: WorkspaceOption = None, json: AsJson = False) -> None:
    """Cross-validate the category model on labelled segments."""
    result = opened(workspace).evaluate_categories(path)
    output.as_json(result) if json else _say_evaluation(result)


@app.command()
def align(
    model: Model = "nmf",
    top: Top = 10,
    subtopics: Annotated[bool, typer.Option("--subtopics", help="A category also matches if a subtopic does.")] = False,
    workspace: WorkspaceOption = None,
    json: AsJson = False,
) -> None:
    """Align the categories with the topics, by their strongest words."""
    result = opened(workspace).align(model, top=top, subtopics=subtopics)
    if json:
        return output.as_json(result)
    topics = {topic.id: topic for topic in result.topics}
    columns = [str(topic.id) for topic in result.topics if topic.parent is None]
    say(f"Jaccard similarity of the {top} strongest words, in percent:")
    cells = (
        [name, *(round(100 * x) or "." for x in row[: len(columns)])]
        for name, row in zip(result.categories, result.jaccard, strict=True)
    )
    output.table(["category", *columns], cells)
    for mapping in result.mappings:
        say(f"\n{mapping.category}: {mapping.kind}")
        for link in mapping.topics:
            topic = topics[link.topic]
            test = f"cosine {link.cosine:.2f}, p = {link.p_value:.4f}, q = {link.q_value:.3f}"
            kind = "topic" if topic.parent is None else "subtopic"
            say(f"  {kind} {topic.id} ({topic.name}): {', '.join(link.shared_words)} ({test})")
    unmatched = [f"  topic {id_}: {topics[id_].name}" for id_ in result.unmatched_topics]
    say("\n".join(["\nTopics that match no category:", *(unmatched or ["  none"])]))
    has_gaps = model == "nmf" and not subtopics and not all(mapping.topics for mapping in result.mappings)
    return note("A category without a topic may have a subtopic: try --subtopics.") if has_gaps else None
