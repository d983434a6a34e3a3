"""Trains, describes and saves a generation of models, and keeps the topics' ids from one to the next.

Start at `Trainer` and `Generation`.
"""

from policytopics.models.generations.assessment import keep_signs, summarise
from policytopics.models.generations.comparison import Comparison, compare_topic_counts
from policytopics.models.generations.description import Lineage, describe_topics
from policytopics.models.generations.generation import FittedModels, Generation, PolicyVectors
from policytopics.models.generations.identity import carried_over
from policytopics.models.generations.stability import STABILITY_SITES, topic_stability
from policytopics.models.generations.storage import DamagedModelError, load_arrays, save_arrays
from policytopics.models.generations.training import Trainer, TrainingSettings, project_policies

__all__ = [
    "STABILITY_SITES",
    "Comparison",
    "DamagedModelError",
    "FittedModels",
    "Generation",
    "Lineage",
    "PolicyVectors",
    "Trainer",
    "TrainingSettings",
    "carried_over",
    "compare_topic_counts",
    "describe_topics",
    "keep_signs",
    "load_arrays",
    "project_policies",
    "save_arrays",
    "summarise",
    "topic_stability",
]
