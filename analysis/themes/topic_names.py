"""Gives a generation's topics their default names, and their terms as the policies write them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from policytopics.analysis.themes.names import Namer
from policytopics.analysis.themes.wording import Wording
from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.language import Language
from policytopics.corpus.stages import stored_tokens
from policytopics.corpus.store import Store, admissions
from policytopics.corpus.streams import segment_terms
from policytopics.models.generations import FittedModels
from policytopics.models.summary import SUBTOPICS, Topic, owning_model
from policytopics.models.terms import Matrix

_SAMPLE = 10_000
_PASSAGES_EACH = 80
_WEIGHED_TERMS = 30
# A subtopic often stands under the same headings as its siblings.
_SUBTOPIC_HEADINGS = 0.2
Topics = Mapping[str, Sequence[Topic]]


def named_topics(
    store: Store, language: Language, models: FittedModels, topics: Topics, guides: Sequence[str], keep: Topics
) -> dict[str, list[Topic]]:
    """Return the topics with their names.

    A guided topic has its guide's name, and one whose id is in `keep` has the name and the phrases given there.
    """
    named = {model: _with_kept_names(listed, keep.get(model, ())) for model, listed in topics.items()}
    if all(topic.name for listed in named.values() for topic in listed):
        return named
    ids = np.array(admissions.sample(store, _SAMPLE))
    weights = _passage_weights(models, models.terms.count(segment_terms(store, language, ids)))
    passages = {
        (model, row): ids[_strongest(weights[model][:, row])]
        for model, listed in named.items()
        for row, topic in enumerate(listed)
        if not topic.name
    }
    read = np.unique(np.concatenate(list(passages.values())))
    wording = Wording(language, stored_tokens(store, language, read))
    namer = Namer(wording, admissions.origins(store, read))
    components = {model: models.components(model, len(listed)) for model, listed in named.items()}
    for (model, row), own in passages.items():
        topic, rivals = named[model][row], (other for other in named if owning_model(other) == owning_model(model))
        taken = {other.name.lower() for rival in rivals for other in named[rival]}
        name = guides[row] if model == "guided" and row < len(guides) else None
        if name is None:
            rows, telling = np.searchsorted(read, own).tolist(), _telling(models, model, components[model][row])
            name = namer.name(rows, telling, taken, _SUBTOPIC_HEADINGS if model == SUBTOPICS else 1)
        phrases = wording.written(topic.words)
        named[model][row] = replace(topic, name=name or next(iter(phrases), "(empty)"), phrases=phrases)
    return named


def _with_kept_names(topics: Sequence[Topic], keep: Sequence[Topic]) -> list[Topic]:
    kept = {topic.id: topic for topic in keep}
    return [replace(t, name=kept[t.id].name, phrases=kept[t.id].phrases) if t.id in kept else t for t in topics]


def _passage_weights(models: FittedModels, counts: Matrix) -> dict[str, Floats]:
    """Return each model's weights, with a row for each segment and a column for each topic."""
    weights = {model: models.topic_weights(model, counts) for model in ("nmf", "lda", "guided")}
    weights["lsi"] = models.topic_weights("lsi", counts[:, models.terms.word_columns])
    heaviest, weight = models.subtopics.heaviest(models.weighted("nmf", counts), weights["nmf"])
    weights[SUBTOPICS] = (heaviest[:, None] == np.arange(len(models.subtopics.parents))) * weight[:, None]
    return weights


def _strongest(weights: Floats) -> Ints:
    rows = np.argsort(-weights, kind="stable")[:_PASSAGES_EACH]
    return rows[weights[rows] > 0]


def _telling(models: FittedModels, model: str, component: Floats) -> dict[str, float]:
    """A topic's strongest terms, with less weight for those that are common everywhere."""
    terms, idf = models.terms_of(model), models.segment_sums.idf
    return {
        term: float(component[terms.columns[term]] * idf[models.terms.columns[term]])
        for term in terms.top(component, _WEIGHED_TERMS)
    }
