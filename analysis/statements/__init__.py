"""What a policy says that its operator does: a stance on each practice, with the sentences that show it.

Start at `PracticeFinder`. A catalogue's patterns find the mentions of a practice, a linear model judges each mention,
and `stances_of` sums up a policy's statements. `training/practices` fits the model.
"""

from policytopics.analysis.statements.accuracy import (
    Accuracy,
    Share,
    audited_accuracy,
    bundled_accuracy,
    is_experimental,
    labelled_accuracy,
    overall_accuracy,
)
from policytopics.analysis.statements.catalogue import (
    MIXED,
    NO,
    SILENT,
    STANCES,
    YES,
    Practice,
    bundled_catalogue,
    group_titles,
    presentation_of,
)
from policytopics.analysis.statements.durations import parsed_duration, spoken_duration
from policytopics.analysis.statements.questions import mentions_in
from policytopics.analysis.statements.stages import (
    DocumentPractices,
    SegmentStatements,
    unpacked_stance,
    unpacked_statements,
)
from policytopics.analysis.statements.stances import WORDING_ONLY, Evidence, StatedPractice, stated_practices
from policytopics.analysis.statements.statements import PracticeFinder, Statement

__all__ = [
    "MIXED",
    "NO",
    "SILENT",
    "STANCES",
    "WORDING_ONLY",
    "YES",
    "Accuracy",
    "DocumentPractices",
    "Evidence",
    "Practice",
    "PracticeFinder",
    "SegmentStatements",
    "Share",
    "StatedPractice",
    "Statement",
    "audited_accuracy",
    "bundled_accuracy",
    "bundled_catalogue",
    "group_titles",
    "is_experimental",
    "labelled_accuracy",
    "mentions_in",
    "overall_accuracy",
    "parsed_duration",
    "presentation_of",
    "spoken_duration",
    "stated_practices",
    "unpacked_stance",
    "unpacked_statements",
]
