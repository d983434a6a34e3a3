"""Topics as users see them, with ids that outlive updates and rebuilds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.corpus.arrays import Floats
from policytopics.models.summary import Topic
from policytopics.models.terms import Vocabulary, unit

_SAME_TOPIC = 0.5


@dataclass(frozen=True)
class Predecessors:
    """The topics of the generation before, over the new generation's terms."""

    topics: Sequence[Topic]
    components: Floats


def carried_over(components: Floats, old: Vocabulary, new: Vocabulary) -> Floats:
    """Unit-length topics with their weights moved to the columns of `new`."""
    moved = np.zeros((len(components), len(new)), np.float32)
    columns = np.array([new.columns.get(name, -1) for name in old.names], dtype=np.int64)
    moved[:, columns[columns >= 0]] = unit(components)[:, columns >= 0]
    return moved


def default_name(words: Sequence[str]) -> str:
    """The first three terms that share no word, a word giving way to a pair that holds it."""
    chosen: list[str] = []
    for term in words:
        term = next((pair for pair in words[:6] if term in pair.split() and len(set(pair.split())) > 1), term)
        if all(set(term.split()).isdisjoint(other.split()) for other in chosen):
            chosen.append(term)
    return ", ".join(chosen[:3]) or "(empty)"


def _best_matches(cosines: Floats) -> dict[int, int]:
    """Pair the rows one to one with the columns, leaving out those that are not alike enough."""
    from scipy.optimize import linear_sum_assignment

    alike = cosines >= _SAME_TOPIC
    rows, columns = linear_sum_assignment(cosines * alike, maximize=True)
    return {row: column for row, column in zip(rows, columns, strict=True) if alike[row, column]}


def describe_topics(
    components: Floats,
    terms: Vocabulary,
    weights: Floats,
    before: Predecessors | None,
    next_id: int,
    *,
    in_place: bool,
    names: Sequence[str] = (),
) -> list[Topic]:
    """Each topic takes the id of its predecessor: the topic `in_place`, or else its match by cosine."""
    matches: dict[int, int] = {}
    cosines = np.zeros((0, 0))
    if before:
        cosines = unit(components) @ before.components.T
        matches = {row: row for row in range(len(components))} if in_place else _best_matches(cosines)
    topics = []
    for row, component in enumerate(components):
        words = terms.top(component)
        if before and row in matches:
            id_, moved = before.topics[matches[row]].id, round(max(0.0, 1 - float(cosines[row, matches[row]])), 4)
        else:
            id_, moved, next_id = next_id, None, next_id + 1
        name = names[row] if row < len(names) else default_name(words)
        topics.append(
            Topic(id_, name, words, round(float(weights[row]), 4), moved, before is not None and moved is None)
        )
    return topics
