"""The list of stages that `update` runs. Each may read the results of those before it."""

from policytopics.analysis.categories import CategoryModel, CategoryScores, Labels
from policytopics.analysis.changes import Diffs
from policytopics.analysis.hermes import AmbiguityRates, Typicality
from policytopics.analysis.measures import DocumentMeasures, MeasureSums
from policytopics.analysis.statements import DocumentPractices, PracticeFinder, SegmentStatements
from policytopics.analysis.themes import LeadingTopics, TopicShares
from policytopics.analysis.trends import FamilySignatures
from policytopics.corpus.language import Language
from policytopics.corpus.stages import DocumentWordCounts, PipelineLemmas, SegmentTokens, Stage
from policytopics.models.generations import Generation


def text_stages(language: Language, categories: CategoryModel, finder: PracticeFinder) -> list[Stage]:
    """Return the stages that need only the text, and run before the models are fitted."""
    for_english = [CategoryScores(categories), Labels(categories), SegmentStatements(finder), DocumentPractices(finder)]
    return [
        SegmentTokens(language),
        PipelineLemmas(language),
        DocumentWordCounts(language),
        FamilySignatures(language),
        *(for_english if language.is_english else []),
        MeasureSums(language),
        DocumentMeasures(language),
        *([AmbiguityRates()] if language.is_english else []),
        Diffs(categories, finder),
    ]


def model_stages(language: Language, generation: Generation) -> list[Stage]:
    """Return the stages that need the current generation, and run after it is made."""
    return [
        TopicShares.of(generation, language),
        LeadingTopics.of(generation, language),
        Typicality.of(generation, language),
    ]
