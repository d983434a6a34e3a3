"""What a policy says that its operator does: a stance on each practice, with the sentences that show it.

Start at `PracticeFinder`. A sentence with its context is a passage, the reader scores the passages that its screen lets
through, and the scores become statements. Stances and flows are queries over those. `training/reader` makes the reader.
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
from policytopics.analysis.statements.closest import ClosestPassage, Span, closeness, closest_spans
from policytopics.analysis.statements.durations import parsed_duration, spoken_duration
from policytopics.analysis.statements.finder import PracticeFinder
from policytopics.analysis.statements.flows import (
    ACT,
    ANY_DATA,
    BITS,
    COLUMN_TITLES,
    ROW_TITLES,
    FlowCell,
    Placed,
    owners_by_cell,
    statements_by_cell,
)
from policytopics.analysis.statements.practices import PracticeStatement, practice_statements
from policytopics.analysis.statements.quotes import QuotedStatement, quoted_statements
from policytopics.analysis.statements.stages import (
    DocumentPractices,
    SegmentStatements,
    unpacked_practices,
    unpacked_stance,
    unpacked_statements,
)
from policytopics.analysis.statements.stances import (
    WORDING_ONLY,
    Evidence,
    StatedPractice,
    introduction_of,
    stated_practices,
)
from policytopics.analysis.statements.statements import Statement
from policytopics.analysis.statements.values import ages, companies, periods

__all__ = [
    "ACT",
    "ANY_DATA",
    "BITS",
    "COLUMN_TITLES",
    "MIXED",
    "NO",
    "ROW_TITLES",
    "SILENT",
    "STANCES",
    "WORDING_ONLY",
    "YES",
    "Accuracy",
    "ClosestPassage",
    "DocumentPractices",
    "Evidence",
    "FlowCell",
    "Placed",
    "Practice",
    "PracticeFinder",
    "PracticeStatement",
    "QuotedStatement",
    "SegmentStatements",
    "Share",
    "Span",
    "StatedPractice",
    "Statement",
    "ages",
    "audited_accuracy",
    "bundled_accuracy",
    "bundled_catalogue",
    "closeness",
    "closest_spans",
    "companies",
    "group_titles",
    "introduction_of",
    "is_experimental",
    "labelled_accuracy",
    "overall_accuracy",
    "owners_by_cell",
    "parsed_duration",
    "periods",
    "practice_statements",
    "presentation_of",
    "quoted_statements",
    "spoken_duration",
    "stated_practices",
    "statements_by_cell",
    "unpacked_practices",
    "unpacked_stance",
    "unpacked_statements",
]
