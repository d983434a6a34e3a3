"""Lists the topics of fitted models with their terms, their weights, and the ids that earlier generations hand on.

Naming them is left to the caller.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Self

import numpy as np

from policytopics.corpus.arrays import Floats
from policytopics.models.generations.generation import FittedModels, Generation
from policytopics.models.generations.identity import Meaning, carried_over, predecessors
from policytopics.models.summary import MODELS, SUBTOPICS, Summary, Topic, owning_model
from policytopics.models.terms import Matrix, Vocabulary, unit


@dataclass(frozen=True)
class Lineage:
    """What ids are handed on from. For each model, `free_ids` yields unused ones and `names` has the user's.

    `listed` are the parent's topics as its summary has them, which must do if the `parent` itself cannot be read.
    `ended` are earlier ones that may come back.
    """

    parent: Generation | None
    listed: Mapping[str, Sequence[Topic]]
    ended: Mapping[str, Sequence[Topic]]
    free_ids: Mapping[str, Iterator[int]]
    names: Mapping[str, Mapping[int, str]]

    @classmethod
    def of(
        cls,
        parent: Generation | None,
        current: Summary | None,
        history: Sequence[Summary],
        names: Mapping[str, Mapping[int, str]],
        *,
        revive_named: bool,
    ) -> Self:
        """Read the `history` of all generations. No id is used twice, even after a rollback, so no name goes astray.

        With `revive_named`, the ended topics that the user had named may come back, as they last were.
        """
        listed = current.topics if current else {}
        last_ids = dict.fromkeys(MODELS, 0)
        ended: defaultdict[str, dict[int, Topic]] = defaultdict(dict)
        for summary in history:
            for model, topics in summary.topics.items():
                owner = owning_model(model)
                last_ids[owner] = max([last_ids[owner], *(topic.id for topic in topics)])
                if revive_named:
                    wanted = names[owner].keys() - {topic.id for topic in listed.get(model, ())}
                    ended[model] |= {topic.id: topic for topic in topics if topic.id in wanted and topic.words}
        free_ids = {model: count(last + 1) for model, last in last_ids.items()}
        return cls(parent, listed, {model: list(topics.values()) for model, topics in ended.items()}, free_ids, names)


def describe_topics(
    models: FittedModels, counts: Matrix, lineage: Lineage
) -> tuple[dict[str, list[Topic]], dict[str, dict[int, Meaning]]]:
    """List each model's topics, and what their ids stand for. `counts` is a sample of segments, for the weights."""
    weights, topics, meanings = _weights(models, counts), {}, {}
    for model in (*MODELS, SUBTOPICS):
        topics[model], meanings[model] = _identified(model, models, weights[model], lineage)
    parents = (topics["nmf"][row].id for row in models.subtopics.parents)
    topics[SUBTOPICS] = [replace(topic, parent=id_) for topic, id_ in zip(topics[SUBTOPICS], parents, strict=True)]
    return topics, meanings


def _weights(models: FittedModels, counts: Matrix) -> dict[str, Floats]:
    """Return shares of the text, or singular values. A topic's share is divided among its subtopics."""
    found = {"lsi": models.lsi.singular_values[: len(models.nmf.components)]}
    by_segment = {name: models.topic_weights(name, counts) for name in MODELS if name != "lsi"}
    for name, weights in by_segment.items():
        found[name] = weights.sum(axis=0) / max(float(weights.sum()), 1e-12)
    parents = models.subtopics.parents
    rows, _ = models.subtopics.heaviest(models.weighted("nmf", counts), by_segment["nmf"])
    sizes = np.bincount(rows[rows >= 0], minlength=len(parents))
    with_siblings = np.bincount(parents, sizes)[parents]
    return found | {SUBTOPICS: found["nmf"][parents] * sizes / np.maximum(with_siblings, 1)}


def _meanings(model: str, models: FittedModels, components: Floats) -> list[Meaning]:
    # The other models' terms were weighted before they were learnt.
    idf = models.segment_sums.idf if model == "lda" else None
    return [Meaning.of(component, models.terms_of(model), idf) for component in components]


def _identified(
    model: str, models: FittedModels, weights: Floats, lineage: Lineage
) -> tuple[list[Topic], dict[int, Meaning]]:
    terms, components = models.terms_of(model), models.components(model, len(weights))
    own = _meanings(model, models, components)
    series = owning_model(model)
    earlier_ids, earlier, earlier_components = _earlier(model, lineage, models)
    ended_ids, ended, ended_components = _from_listing(lineage.ended.get(model, ()), lineage.names[series], terms)
    # Only the parent's own weights say how far a topic has moved.
    measured = len(earlier_ids) if lineage.parent else 0
    earlier_ids, earlier = earlier_ids + ended_ids, earlier + ended
    cosines = unit(components) @ np.vstack([earlier_components, ended_components.astype(earlier_components.dtype)]).T
    matches = predecessors(own, earlier, cosines)
    topics, meanings = [], {}
    for row, component in enumerate(components):
        if row in matches:
            id_, meaning = earlier_ids[matches[row]], earlier[matches[row]]
            moved = round(max(0.0, 1 - float(cosines[row, matches[row]])), 4) if matches[row] < measured else None
        else:
            id_, meaning, moved = next(lineage.free_ids[series]), own[row], None
        is_new = bool(lineage.listed) and row not in matches
        topic = Topic(id_, "", terms.top(component), round(float(weights[row]), 4), moved, is_new, phrases=[])
        # The first direction is what all policies share. Anything at its other end is a rounding error.
        topics.append(replace(topic, opposite_words=terms.top(-component)) if model == "lsi" and row else topic)
        meanings[id_] = meaning
    return topics, meanings


def _earlier(model: str, lineage: Lineage, models: FittedModels) -> tuple[list[int], list[Meaning], Floats]:
    """Return the parent's topics: their ids, what those stand for, and their weights over the terms of `models`."""
    terms, parent, names = models.terms_of(model), lineage.parent, lineage.names[owning_model(model)]
    if parent is None:
        return _from_listing(lineage.listed.get(model, ()), names, terms)
    ids = [topic.id for topic in parent.summary.topics[model]]
    components = parent.models.components(model, len(ids))
    meanings = []
    for id_, latest in zip(ids, _meanings(model, parent.models, components), strict=True):
        recorded = parent.meanings.get(model, {}).get(id_)
        # A user who names a topic means it as it is then.
        name = names.get(id_)
        meanings.append(recorded if recorded and recorded.name == name else replace(latest, name=name))
    return ids, meanings, carried_over(components, parent.models.terms_of(model), terms)


def _from_listing(
    topics: Sequence[Topic], names: Mapping[int, str], terms: Vocabulary
) -> tuple[list[int], list[Meaning], Floats]:
    """Return what `_earlier` does, from the topics' strongest terms alone."""
    meanings = [Meaning.of_ranks(topic.words, names.get(topic.id)) for topic in topics]
    components = np.zeros((len(topics), len(terms)))
    for row, meaning in enumerate(meanings):
        for word in meaning.weights.keys() & terms.columns.keys():
            components[row, terms.columns[word]] = meaning.weights[word]
    return [topic.id for topic in topics], meanings, components
