"""Aligns topics with category vocabularies (Liu et al. 2016), and tests each alignment against chance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.analysis.categories.model import CategoryModel
from policytopics.analysis.statistics import false_discovery_rates
from policytopics.corpus.arrays import Flags, Floats
from policytopics.models.generations import carried_over
from policytopics.models.summary import Topic
from policytopics.models.terms import Vocabulary, unit

SIGNIFICANCE = 0.05
# The least p-value is 1 in 2,000, which leaves room for the correction.
_PERMUTATIONS = 1999
_STRATUM = 200


@dataclass(frozen=True)
class TopicMatch:
    """A topic that matches a category.

    :ivar topic: Its id.
    :ivar shared_words: The strongest words that both have.
    :ivar jaccard, cosine, p_value, q_value: Their cells of the `Alignment`.
    """

    topic: int
    shared_words: list[str]
    jaccard: float
    cosine: float
    p_value: float
    q_value: float


@dataclass(frozen=True)
class CategoryMapping:
    """The topics that one category matches.

    :ivar category: Its name.
    :ivar kind: `one-to-one`, `one-to-many`, `many-to-one`, `many-to-many` or `none`, counting categories first.
    :ivar topics: The matches.
    :ivar best_topic: The id of its partner in the best one-to-one assignment by cosine.
    """

    category: str
    kind: str
    topics: list[TopicMatch]
    best_topic: int | None


@dataclass(frozen=True)
class Alignment:
    """How the categories match one model's topics. Each matrix has a row for each category and a column for each topic.

    :ivar model: The topic model, such as `nmf`.
    :ivar categories: The rows' names.
    :ivar topics: The columns' topics.
    :ivar jaccard: The share of the two lists of strongest words that is in both.
    :ivar cosine: The cosine of the category's vocabulary and the topic, over all terms.
    :ivar p_values: The chance of so high a cosine when the vocabulary is permuted.
    :ivar q_values: Those adjusted for the number of cells, by Benjamini and Hochberg's method.
    :ivar mappings: Each category's matches.
    :ivar unmatched_topics: The ids of the topics that match no category, even through a subtopic.
    """

    model: str
    categories: list[str]
    topics: list[Topic]
    jaccard: list[list[float]]
    cosine: list[list[float]]
    p_values: list[list[float]]
    q_values: list[list[float]]
    mappings: list[CategoryMapping]
    unmatched_topics: list[int]


def vocabulary_vectors(categories: CategoryModel, terms: Vocabulary) -> Floats:
    return carried_over(categories.vocabularies, Vocabulary(categories.vocabulary_terms), terms)


def align_topics(
    model: str,
    topics: Sequence[Topic],
    components: Floats,
    terms: Vocabulary,
    frequency: Floats,
    categories: CategoryModel,
    top: int,
) -> Alignment:
    """Link a category and a topic if they share a fifth of their `top` words and their cosine is no accident."""
    from scipy.optimize import linear_sum_assignment

    category_terms = Vocabulary(categories.vocabulary_terms)
    vocabularies = [category_terms.top_words(row, top) for row in categories.vocabularies]
    topic_words = [terms.top_words(row, top) for row in components]
    shared = [[[word for word in words if word in other] for other in topic_words] for words in vocabularies]
    sizes = np.array([[len(words) for words in row] for row in shared])
    vocabulary_sizes, topic_sizes = list(map(len, vocabularies)), list(map(len, topic_words))
    unions = np.add.outer(vocabulary_sizes, topic_sizes) - sizes
    jaccard = sizes / np.maximum(unions, 1)
    vectors, components = vocabulary_vectors(categories, terms), unit(components)
    cosine = vectors @ components.T
    p_values = _p_values(vectors, components, frequency, cosine)
    q_values = np.reshape(false_discovery_rates(p_values.ravel().tolist()), p_values.shape)
    linked = (q_values <= SIGNIFICANCE) & (sizes >= max(1, top // 5))
    partners = dict(zip(*linear_sum_assignment(cosine, maximize=True), strict=True))
    matrices = (jaccard, cosine, p_values, q_values)
    jaccard, cosine, p_values, q_values = (matrix.astype(float).round(4).tolist() for matrix in matrices)
    mappings = [
        CategoryMapping(
            category,
            _kind(linked, row),
            [
                TopicMatch(
                    topics[column].id,
                    shared[row][column],
                    jaccard[row][column],
                    cosine[row][column],
                    p_values[row][column],
                    q_values[row][column],
                )
                for column in sorted(np.flatnonzero(linked[row]).tolist(), key=lambda column: -jaccard[row][column])
            ],
            topics[partners[row]].id if row in partners else None,
        )
        for row, category in enumerate(categories.categories)
    ]
    matched = [topic for column, topic in enumerate(topics) if linked[:, column].any()]
    matched_ids = {id_ for topic in matched for id_ in (topic.id, topic.parent)}
    unmatched = [topic.id for topic in topics if topic.id not in matched_ids and topic.parent is None]
    return Alignment(
        model, list(categories.categories), list(topics), jaccard, cosine, p_values, q_values, mappings, unmatched
    )


def _kind(linked: Flags, row: int) -> str:
    if not linked[row].any():
        return "none"
    categories = linked[:, linked[row]].any(axis=1).sum()
    return f"{'many' if categories > 1 else 'one'}-to-{'many' if linked[row].sum() > 1 else 'one'}"


def _p_values(vectors: Floats, components: Floats, frequency: Floats, observed: Floats) -> Floats:
    """How often a vocabulary with its weights moved to other terms is as close to the topic.

    Terms are permuted among those of like frequency, since topics and vocabularies both favour common terms.
    """
    by_frequency = np.argsort(-frequency, kind="stable")
    strata = np.empty(len(frequency), np.int64)
    strata[by_frequency] = np.arange(len(frequency)) // _STRATUM
    # Only the strata that hold some vocabulary's term need to be shuffled.
    used = np.flatnonzero(vectors.any(axis=0))
    involved = np.flatnonzero(np.isin(strata, strata[used]))
    involved = involved[np.argsort(strata[involved], kind="stable")]
    places = np.flatnonzero(np.isin(involved, used))
    weights, by_term = vectors[:, involved[places]], np.ascontiguousarray(components.T)
    generator, as_close = np.random.default_rng(0), np.zeros(observed.shape)
    for _ in range(_PERMUTATIONS):
        # A random fraction added to each term's stratum shuffles the terms within the strata.
        sort_keys = strata[involved] + generator.random(len(involved))
        stand_ins = involved[np.argsort(sort_keys)][places]
        as_close += weights @ by_term[stand_ins] >= observed
    return (as_close + 1) / (_PERMUTATIONS + 1)
