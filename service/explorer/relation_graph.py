"""Draws a word's relations as a radial tree."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from policytopics.analysis.hermes import Relation
from policytopics.corpus.errors import InputError
from policytopics.explorer.figure_files import saved_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def draw_relations(relations: Sequence[Relation], path: Path) -> None:
    if not relations:
        raise InputError("the word has no relations to draw")
    inches, root = 3 + 3.5 * relations[-1].depth, relations[0].source
    with saved_figure(path, (inches, inches), f"The words that privacy policies use like {root}") as figure:
        _draw_tree(figure.subplots(), root, relations)


def _draw_tree(axes: "Axes", root: str, relations: Sequence[Relation]) -> None:
    places = {root: (0.0, 0.0)}

    def spread(source: str, start: float, end: float) -> None:
        children = [relation for relation in relations if relation.source == source]
        for index, child in enumerate(children):
            step = (end - start) / len(children)
            angle = start + (index + 0.5) * step
            places[child.word] = child.depth * math.cos(angle), child.depth * math.sin(angle)
            colour, style = ("#b4501e", "--") if child.latent else ("#7a8794", "-")
            xs, ys = zip(places[source], places[child.word], strict=True)
            axes.plot(xs, ys, style, color=colour, linewidth=0.5 + 2.5 * child.similarity)
            spread(child.word, start + index * step, start + (index + 1) * step)

    spread(root, 0, 2 * math.pi)
    for word, (x, y) in places.items():
        box = {"boxstyle": "round", "facecolor": "white", "edgecolor": "#c9d1d9"}
        axes.text(x, y, word, ha="center", va="center", bbox=box, weight=700 if word == root else 400)
    axes.set_axis_off()
    axes.set_title("Thicker lines are closer. Dashed relations are latent.", fontsize=9)
