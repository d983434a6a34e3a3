"""How each site's policy changed from version to version, and how much that matters.

Start at `find_changes`. `edits` compares two texts sentence by sentence, the modules named `*_claims` say what the
edits mean, and `ranking` puts both in order. `training/changes` fits the model that scores an edit.
"""

from policytopics.analysis.changes.changes import change_between, find_changes, stored_edits
from policytopics.analysis.changes.diffs import Diffs, unrated_edits
from policytopics.analysis.changes.records import COSMETIC, LEVELS, MAJOR, MINOR, Change, Edit, Finding
from policytopics.analysis.changes.rows import rank_changes
from policytopics.analysis.changes.steps import version_steps
from policytopics.analysis.changes.words import comparable_words

__all__ = [
    "COSMETIC",
    "LEVELS",
    "MAJOR",
    "MINOR",
    "Change",
    "Diffs",
    "Edit",
    "Finding",
    "change_between",
    "comparable_words",
    "find_changes",
    "rank_changes",
    "stored_edits",
    "unrated_edits",
    "version_steps",
]
