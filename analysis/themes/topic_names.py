"""Gives a generation's topics their default names, and their terms as the policies write them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from policytopics.analysis.themes.names import Namer
from policytopics.analysis.themes.wording import Wording
from policytopics.corpus.arrays import Floats, Ints, highest
from policytopics.corpus.language import Language
from policytopics.corpus.stages import stored_tokens
from policytopics.corpus.store import Store, admissions
from policytopics.corpus.streams import segment_terms
from policytopics.models.generations import FittedModels
from policytopics.models.summary import MODELS, SUBTOPICS, Topic, owning_model
from policytopics.models.terms import Matrix

_SAMPLE = 10_000
_PASSAGES_EACH = 80
_WEIGHED_TERMS = 30
_TERMS_OF_AN_END = 3
# A subtopic often stands under the same headings as its siblings.
_SUBTOPIC_HEADINGS = 0.2
Topics = Mapping[str, Sequence[Topic]]


def named_topics(
    store: Store, language: Language, models: FittedModels, topics: Topics, guides: Sequence[str], keep: Topics
) -> dict[str, list[Topic]]:
    """Return the topics with their names.

    A guided topic has its guide's name, and one whose id is in `keep` has the name and the phrases given there.
    """
    # The topics choose their names before their subtopics do.
    named = {model: _with_kept_names(topics[model], keep.get(model, ())) for model in (*MODELS, SUBTOPICS)}
    if all(topic.name for listed in named.values() for topic in listed):
        return named
    ids = np.array(admissions.sample(store, _SAMPLE))
    weights = _passage_weights(models, models.terms.count(segment_terms(store, language, ids)))
    passages = {
        (model, row): _strongest(weights[model][:, row], model)
        for model, listed in named.items()
        for row, topic in enumerate(listed)
        if not topic.name
    }
    read = np.unique(np.concatenate(list(passages.values())))
    wording = Wording(language, stored_tokens(store, language, ids[read]))
    namer = Namer(wording, admissions.origins(store, ids[read]))
    components = {model: models.components(model, len(listed)) for model, listed in named.items()}
    for (model, row), own in passages.items():
        topic, rivals = named[model][row], (other for other in named if owning_model(other) == owning_model(model))
        taken = {other.name for rival in rivals for other in named[rival]}
        name = guides[row] if model == "guided" and row < len(guides) else None
        if model == "lsi":
            named[model][row] = _named_direction(topic, wording)
            continue
        if name is None:
            rows, telling = np.searchsorted(read, own).tolist(), _telling(models, model, components[model][row])
            if model == SUBTOPICS:
                name = namer.name(rows, telling, taken, _SUBTOPIC_HEADINGS)
            else:
                # Headings weigh much here, and must not bring in a name that has none of the terms shown beside it.
                name = namer.name(rows, telling, taken, 1, required=topic.words)
        phrases = wording.written(topic.words)
        named[model][row] = replace(topic, name=name or next(iter(phrases), "(empty)"), phrases=phrases)
    return named


def _named_direction(topic: Topic, wording: Wording) -> Topic:
    """Name one of LSI's directions by the first terms of its two ends. It contrasts policies, and is no subject."""
    ends = [[wording.as_word(word) for word in words] for words in (topic.words, topic.opposite_words)]
    one, other = (", ".join(words[:_TERMS_OF_AN_END]) for words in ends)
    name = f"{one} versus {other}" if other else f"what the policies share: {one}"
    return replace(topic, name=name, phrases=ends[0], opposite_phrases=ends[1])


def _with_kept_names(topics: Sequence[Topic], keep: Sequence[Topic]) -> list[Topic]:
    kept = {topic.id: topic for topic in keep}
    return [
        replace(topic, name=old.name, phrases=old.phrases, opposite_phrases=old.opposite_phrases)
        if (old := kept.get(topic.id)) and bool(old.opposite_words) == bool(topic.opposite_words)
        else topic
        for topic in topics
    ]


def _passage_weights(models: FittedModels, counts: Matrix) -> dict[str, Floats]:
    """Return each model's weights, with a row for each segment and a column for each topic."""
    weights = {model: models.topic_weights(model, counts) for model in ("nmf", "lda", "guided")}
    weights["lsi"] = models.topic_weights("lsi", counts[:, models.terms.word_columns])
    heaviest, weight = models.subtopics.heaviest(models.weighted("nmf", counts), weights["nmf"])
    weights[SUBTOPICS] = (heaviest[:, None] == np.arange(len(models.subtopics.parents))) * weight[:, None]
    return weights


def _strongest(weights: Floats, model: str) -> Ints:
    if model == "lsi":
        # These only show how the terms at a direction's two ends are spelt.
        return highest(np.abs(weights), _PASSAGES_EACH // 4)
    rows = highest(weights, _PASSAGES_EACH)
    return rows[weights[rows] > 0]


def _telling(models: FittedModels, model: str, component: Floats) -> dict[str, float]:
    """A topic's strongest terms, with less weight for those that are common everywhere."""
    terms, idf = models.terms_of(model), models.segment_sums.idf
    return {
        term: float(component[terms.columns[term]] * idf[models.terms.columns[term]])
        for term in terms.top(component, _WEIGHED_TERMS)
    }
