"""`models compare`: tries several numbers of topics, and changes nothing."""

from collections.abc import Sequence

from policytopics.corpus.store import Store
from policytopics.corpus.streams import sample_terms
from policytopics.models.algorithms import SAMPLE_ROWS
from policytopics.models.generations import Comparison, compare_topic_counts
from policytopics.operations.update import check_topics
from policytopics.storage import Folder


def compare_topics(folder: Folder, store: Store, counts: Sequence[int]) -> list[Comparison]:
    for count in counts:
        check_topics(count)
    models = folder.required_generation(store).models
    sample = sample_terms(store, folder.generation_language(store), SAMPLE_ROWS)
    return compare_topic_counts(models, sample, counts, folder.settings.seed)
