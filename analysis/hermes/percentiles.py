"""Where a policy's scores stand among those of the corpus."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.categories import CategoryModel
from policytopics.analysis.hermes.review import Scores, score_documents
from policytopics.corpus.arrays import Floats
from policytopics.corpus.language import Language
from policytopics.corpus.runtime import batched
from policytopics.corpus.store import Store
from policytopics.models.generations import FittedModels, Generation

QUANTILE_SAMPLE = 400


def quantiles_of(values: Sequence[float] | Floats) -> list[float]:
    return [round(float(value), 5) for value in np.percentile(values, range(101))] if len(values) else []


def percentile(value: float, table: Sequence[float]) -> float:
    """Return where `value` stands among the corpus's quantiles. Among equals it stands in the middle."""
    value = round(value, 5)
    low, high = bisect_left(table, value), bisect_right(table, value)
    if low < high:
        return (low + high - 1) / 2
    if low in (0, len(table)):
        return 100.0 if low else 0.0
    return round(low - 1 + (value - table[low - 1]) / (table[low] - table[low - 1]), 1)


def percentiles_of(generation: Generation, scores: Mapping[str, float | None]) -> dict[str, float]:
    tables = generation.quantiles
    return {name: percentile(x, tables[name]) for name, x in scores.items() if x is not None and tables.get(name)}


def percentile_sample(policies: Iterable[int], size: int = QUANTILE_SAMPLE) -> list[int]:
    """The documents that percentiles are measured on. They stay much the same as the corpus grows."""
    # A multiplicative hash puts the ids in a fixed order that looks random.
    return sorted(policies, key=lambda id_: id_ * 2654435761 % 2**32)[:size]


def corpus_quantiles(
    store: Store,
    models: FittedModels,
    categories: CategoryModel,
    language: Language,
    policies: Sequence[int],
    size: int = QUANTILE_SAMPLE,
) -> dict[str, list[float]]:
    """Return each score's quantiles in the `percentile_sample`."""
    scores: list[Scores] = []
    for ids in batched(percentile_sample(policies, size), 100):
        scores += score_documents(models, AnnotatedDocuments.stored(categories, language, store, ids))
    return {name: quantiles_of([x for row in scores if (x := row[name]) is not None]) for name in scores[0]}
