"""`AnnotatedVersion`: one version's sentences with all that is known about them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.categories import CategoryModel, passage_importance
from policytopics.analysis.changes.mentions import mentions_in
from policytopics.analysis.changes.sentences import ComparableText, ComparedSentence, compared_units
from policytopics.analysis.changes.similarity import stems
from policytopics.analysis.statements import Practice, PracticeStatement
from policytopics.corpus.document import distinct_segments
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.tokens import Tokens

_UNREAD_IMPORTANCE = 0.6
Mentioned = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class AnnotatedVersion:
    """A version with its annotations. `importance`, `categories` and `statements` have an entry for each segment.

    `mentions_by_text` gives the practices and the subjects that a sentence mentions, each with its possible values.
    """

    text: ComparableText
    vagueness: float | None
    importance: Sequence[float]
    categories: Sequence[list[str]]
    statements: Sequence[Sequence[PracticeStatement]]
    mentions_by_text: Mapping[str, Mentioned]

    def mentions(self, sentence: ComparedSentence) -> Mentioned:
        return self.mentions_by_text.get(sentence.text, {})

    def statements_of(self, sentence: ComparedSentence) -> list[PracticeStatement]:
        end = sentence.start + len(sentence.text)
        of_segment = () if sentence.is_heading else self.statements[sentence.position]
        return [statement for statement in of_segment if statement.start < end and sentence.start < statement.end]

    def statements_on(self, practice: str, sentence: ComparedSentence | None) -> list[PracticeStatement]:
        """Return a sentence's statements on one practice. An edit's missing side has none."""
        return (
            [statement for statement in self.statements_of(sentence) if statement.practice == practice]
            if sentence
            else []
        )

    @cached_property
    def mentioning(self) -> Mapping[str, list[ComparedSentence]]:
        """The sentences that mention each practice or subject."""
        found = defaultdict(list)
        for sentence in self.text.sentences:
            for name in self.mentions(sentence):
                found[name].append(sentence)
        return dict(found)

    @cached_property
    def stating(self) -> Mapping[tuple[str, str], list[ComparedSentence]]:
        """The sentences that take each stance on each practice."""
        found = defaultdict(list)
        for sentence in self.text.sentences:
            for key in dict.fromkeys(
                (statement.practice, statement.stance) for statement in self.statements_of(sentence)
            ):
                found[key].append(sentence)
        return dict(found)

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(stem for sentence in self.text.sentences for stem in stems(sentence.words))


def bare_version(text: ComparableText) -> AnnotatedVersion:
    """Return a version without annotations, for a text that the models cannot read, or need not."""
    count = len(text.document.segments)
    return AnnotatedVersion(text, None, [_UNREAD_IMPORTANCE] * count, [[]] * count, [()] * count, {})


def annotated_versions(
    model: CategoryModel,
    practices: Sequence[Practice],
    texts: Sequence[ComparableText],
    tokens: Tokens,
    statements: Sequence[Sequence[Sequence[PracticeStatement]]],
) -> list[AnnotatedVersion]:
    """Annotate English texts, none empty, given their distinct segments' tokens and each segment's statements."""
    documents = [text.document for text in texts]
    batch = AnnotatedDocuments.of(model, ENGLISH, documents, tokens)
    importance = passage_importance(model.categories, batch.probabilities).tolist()
    names = [list(compress(model.categories, holds)) for holds in batch.holds.tolist()]
    units = compared_units(distinct_segments(documents), tokens)
    mentions = dict(zip(units.texts, mentions_in(practices, units), strict=True))
    return [
        AnnotatedVersion(
            text,
            batch.measures(index).vagueness,
            importance[batch.rows(index)],
            names[batch.rows(index)],
            statements[index],
            mentions,
        )
        for index, text in enumerate(texts)
    ]
