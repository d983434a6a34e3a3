"""Finds a passage that shows what each topic is about."""

from dataclasses import dataclass

import numpy as np

from policytopics.analysis.themes.shares import topic_weights
from policytopics.corpus.language import Language
from policytopics.corpus.stages import stored_topic_lemmas
from policytopics.corpus.store import Store, admissions, documents, search
from policytopics.models.generations import FittedModels

_EXAMPLE_SAMPLE = 5000
_EXAMPLE_LEMMAS = range(25, 110)


@dataclass(frozen=True)
class Example:
    site: str
    text: str


def topic_examples(store: Store, models: FittedModels, language: Language) -> list[Example | None]:
    """For each NMF topic, a passage of readable length that it leads."""
    ids = admissions.sample(store, _EXAMPLE_SAMPLE)
    segments = stored_topic_lemmas(store, language, ids)
    lengths = np.diff(segments.bodies().offsets)
    readable = (lengths >= _EXAMPLE_LEMMAS.start) & (lengths < _EXAMPLE_LEMMAS.stop)
    weights = topic_weights(models, "nmf", models.terms.count(language.terms(segments)))
    weights = weights * np.where(readable, 1, 0.5)[:, None]
    examples: list[Example | None] = []
    for column in weights.T:
        segment = ids[int(column.argmax())]
        site = search.site_showing(store, segment) if column.any() else None
        examples.append(Example(site, documents.segments(store, [segment])[0].text) if site else None)
    return examples
