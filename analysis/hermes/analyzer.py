"""Hermes (Stamey and Rossi 2009): one policy's ambiguities, typicality and neighbours, against a corpus."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.categories import CategoryModel, bundled_categories
from policytopics.analysis.hermes import neighbours, typicality
from policytopics.analysis.hermes.ambiguities import Ambiguity
from policytopics.analysis.hermes.evidence import CategoryEvidence, Passage
from policytopics.analysis.hermes.neighbours import Neighbour
from policytopics.analysis.hermes.percentiles import percentiles_of
from policytopics.analysis.hermes.relations import Lexicon
from policytopics.analysis.hermes.review import Review, review_documents
from policytopics.analysis.statements import (
    PracticeFinder,
    QuotedStatement,
    Span,
    StatedPractice,
    Statement,
    closest_spans,
    quoted_statements,
    stated_practices,
)
from policytopics.analysis.themes import LeadingTopics, TopicShares, leading_ids, positions_by_topic, topic_shares
from policytopics.corpus.document import Document
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import extract_text, is_policy
from policytopics.corpus.language import ENGLISH, UNKNOWN, Language, english_name, has_sentences
from policytopics.corpus.lemmas import WordCounts
from policytopics.corpus.phrasing import counted
from policytopics.corpus.store import Store
from policytopics.models.generations import Generation

REFERENCE = Path(__file__).parent / "data" / "reference"
MIN_WORDS = 20
SHORT_WORDS = 150
FIRST_AMBIGUITIES = 15
ENGLISH_ONLY = (
    "Practices, categories, ambiguities, vagueness and reading grade were made for English, and are left out."
)
CAVEAT = "Typical means common wording. It does not mean good, fair or lawful."


@dataclass(frozen=True)
class TopicShare:
    """A topic's part in one policy.

    :ivar id, name: The topic's.
    :ivar share: Its share of the policy's text, from 0 to 1.
    """

    id: int
    name: str
    share: float


@dataclass(frozen=True)
class Analysis:
    """What `analyze` says of one policy. If the text cannot be analysed, the scores are None and `warnings` says why.

    :ivar text: The extracted text. Offsets count in this, and not in the input.
    :ivar words: Its length.
    :ivar language: Its ISO 639-1 code, or `und` if that cannot be told.
    :ivar is_policy: The classifier's verdict, or None if it cannot judge the language.
    :ivar generation: The generation that it was compared with, or None for the bundled reference.
    :ivar warnings: Reasons to doubt the scores.
    :ivar typicality: How common the wording is, as a percentile from 0 to 100.
    :ivar signature_score: Stamey and Rossi's score, from 0 to 1, which mostly follows length.
    :ivar ambiguities: The ambiguous phrases, the most important first. `Workspace.analyze` gives 15 unless asked for
        all.
    :ivar ambiguity_count: The number of all ambiguous phrases.
    :ivar ambiguity_rate: Those that were not `discovered`, per 1,000 words.
    :ivar vagueness: The mean vagueness of the sentences, from 1 to 5.
    :ivar reading_grade: The Flesch-Kincaid grade.
    :ivar percentiles: Each measure's place in the corpus, from 0 to 100, by the name of its field.
    :ivar neighbours: The most similar policies.
    :ivar categories: The best evidence for each category.
    :ivar topics: The NMF topics, the largest share first.
    :ivar unusual: Up to three passages whose wording the corpus knows least.
    :ivar practices: The practices on which the policy is not silent.
    :ivar statements: Each statement of what is collected, shared, sold or kept, in the order of the text.
    """

    text: str
    words: int
    language: str
    is_policy: bool | None
    generation: int | None
    warnings: list[str]
    typicality: float | None = None
    signature_score: float | None = None
    ambiguities: list[Ambiguity] = field(default_factory=list)
    ambiguity_count: int = 0
    ambiguity_rate: float | None = None
    vagueness: float | None = None
    reading_grade: float | None = None
    percentiles: dict[str, float] = field(default_factory=dict)
    neighbours: list[Neighbour] = field(default_factory=list)
    categories: list[CategoryEvidence] = field(default_factory=list)
    topics: list[TopicShare] = field(default_factory=list)
    unusual: list[Passage] = field(default_factory=list)
    practices: list[StatedPractice] = field(default_factory=list)
    statements: list[QuotedStatement] = field(default_factory=list)


class PolicyTopics(NamedTuple):
    """By each NMF topic's id: its share of a policy, and the positions of the passages that it leads."""

    shares: Mapping[int, float]
    led: Mapping[int, Sequence[int]]


class PolicyReading(NamedTuple):
    """The `statements` of each of a policy's segments, and the `practices` on which those are not silent."""

    statements: Sequence[Sequence[Statement]]
    practices: list[StatedPractice]


class AnalysedPolicy(NamedTuple):
    """A policy with its analysis, which has all ambiguities. `led` has the passages that each topic leads.

    Unless the policy has been read for practices, it has no `statements`, and no `closest` sentence to each practice.
    """

    document: Document
    analysis: Analysis
    led: Mapping[int, Sequence[int]]
    statements: Sequence[Sequence[Statement]]
    closest: Mapping[str, Span]

    def result(self, *, all_ambiguities: bool = False) -> Analysis:
        """Return the analysis as `analyze` gives it, which is with the first few ambiguities unless asked for all."""
        listed = self.analysis.ambiguities
        return replace(self.analysis, ambiguities=listed if all_ambiguities else listed[:FIRST_AMBIGUITIES])


def refusal(document: Document, language: Language) -> str | None:
    """Say why a document cannot be analysed against a corpus in this language, if it cannot."""
    name = language.name
    if not document.segments:
        return "The text is empty."
    if document.words < MIN_WORDS and len(document.text) < 10 * MIN_WORDS:
        return f"The text is too short to analyse: {counted(document.words, 'word')}, where it takes {MIN_WORDS}."
    if document.language == language.code:
        return None
    if not has_sentences(document.text):
        return "The text has no sentences to analyse. It may be a menu or a sign-in page."
    found = "" if document.language == UNKNOWN else f" (it looks like {english_name(document.language)})"
    return f"The text is not {name}{found}, and only {name} can be analysed here."


@dataclass(frozen=True)
class Hermes:
    """`sites` names those that show each of the generation's policies, and `names` are the user's for its topics."""

    generation: Generation
    language: Language
    categories: CategoryModel
    sites: Mapping[int, Sequence[str]]
    names: Mapping[int, str] = field(default_factory=dict)
    read_counts: Callable[[list[int]], WordCounts] | None = None
    is_reference: bool = False
    finder: PracticeFinder = field(default_factory=PracticeFinder)

    @cached_property
    def lexicon(self) -> Lexicon:
        return Lexicon(self.generation.models, self.language)

    @cached_property
    def compared_sites(self) -> int:
        """How many sites a policy's neighbours are chosen from."""
        learnt = self.generation.models.policy_vectors.documents.tolist()
        return sum(len(self.sites.get(document, ())) for document in learnt)

    def analyze(
        self, document: Document, leave_out: Collection[str] = (), verdict: bool | None = None
    ) -> AnalysedPolicy:
        """Analyse a text afresh. `leave_out` names its own sites, and `verdict` stands in for the classifier's."""
        verdict = is_policy(document) if verdict is None else verdict
        if reason := refusal(document, self.language):
            return AnalysedPolicy(document, self._unscored(document, verdict, [reason]), {}, (), {})
        batch = AnnotatedDocuments.of(self.categories, self.language, [document])
        readings = None
        if self.language.is_english:
            statements = self.finder.statements(batch.sentences)
            readings = [PolicyReading(statements, stated_practices(self.finder, batch.sentences, statements))]
        return self.analyze_batch(batch, self.infer_topics(batch), readings, [verdict], leave_out)[0]

    def analyze_batch(
        self,
        batch: AnnotatedDocuments,
        topics: Sequence[PolicyTopics],
        readings: Sequence[PolicyReading] | None,
        verdicts: Sequence[bool | None],
        leave_out: Collection[str] = (),
        *,
        in_full: bool = True,
    ) -> list[AnalysedPolicy]:
        """Analyse each document from its topics, its reading and its verdict, which may be stored or fresh.

        Unless `in_full`, the slow parts that a site's page does not show are left out: the neighbours, the signature
        score, the categories' terms and the quoted statements.
        """
        reviews = review_documents(self.generation.models, self.lexicon.discovered, batch, with_terms=in_full)
        closest: Sequence[Mapping[str, Span]] = [{}] * len(batch)
        if readings:
            offsets = np.searchsorted(batch.owners, range(len(batch) + 1))
            closest = closest_spans(self.finder.own, batch.sentences, offsets)
        analysed = []
        for index, document in enumerate(batch.documents):
            statements, practices = readings[index] if readings else PolicyReading((), [])
            analysis = self._scored(document, reviews[index], topics[index], practices, verdicts[index])
            if in_full:
                quoted = list(quoted_statements(document.segments, statements)) if statements else []
                analysis = self._with_neighbours(replace(analysis, statements=quoted), batch, index, leave_out)
            analysed.append(AnalysedPolicy(document, analysis, topics[index].led, statements, closest[index]))
        return analysed

    def _scored(
        self,
        document: Document,
        review: Review,
        topics: PolicyTopics,
        practices: list[StatedPractice],
        verdict: bool | None,
    ) -> Analysis:
        ranks = percentiles_of(self.generation, review.scores)
        return replace(
            self._unscored(document, verdict, self._warnings(document, verdict, ranks["typicality"])),
            typicality=ranks["typicality"],
            ambiguities=review.ambiguities,
            ambiguity_count=len(review.ambiguities),
            ambiguity_rate=review.scores["ambiguity_rate"],
            vagueness=review.scores["vagueness"],
            reading_grade=review.scores["reading_grade"],
            percentiles=ranks,
            categories=review.categories,
            topics=self.topic_mix(topics.shares),
            unusual=review.unusual,
            practices=practices,
        )

    def _unscored(self, document: Document, verdict: bool | None, warnings: list[str]) -> Analysis:
        generation = None if self.is_reference else self.generation.id
        return Analysis(document.text, document.words, document.language, verdict, generation, warnings)

    def _with_neighbours(
        self, analysis: Analysis, batch: AnnotatedDocuments, index: int, leave_out: Collection[str]
    ) -> Analysis:
        models, counts, read = self.generation.models, batch.word_counts(index), self.read_counts
        [vector] = models.project(counts)
        refine = (lambda ids: neighbours.wording_similarities(models, counts, read(ids))) if read else None
        return replace(
            analysis,
            # The paper's division by S₁ cancels against the maximum's.
            signature_score=round(float(np.clip(vector[0] / models.policy_vectors.largest_projection, 0, 1)), 4),
            neighbours=neighbours.nearest(vector, models.policy_vectors, self.sites, leave_out, refine),
        )

    def infer_topics(self, batch: AnnotatedDocuments) -> list[PolicyTopics]:
        """Infer the topics of documents that have none stored."""
        models, ids = self.generation.models, [topic.id for topic in self.generation.summary.topics["nmf"]]
        weights = models.topic_weights("nmf", models.terms.count(batch.terms))
        shares = topic_shares(weights[batch.prose], batch.owners[batch.prose], len(batch))
        leaders = leading_ids(weights, ids, models.leading_weight("nmf")) * batch.prose
        return [
            PolicyTopics(dict(zip(ids, row, strict=True)), positions_by_topic(leaders[batch.rows(index)]))
            for index, row in enumerate(shares.tolist())
        ]

    def stored_topics(self, store: Store, ids: Sequence[int]) -> list[PolicyTopics]:
        """Read the topics as `update` stored them, so that they agree with the trends and the topics' passages."""
        stored = TopicShares.of(self.generation, self.language).of_documents(store, ids)
        led = LeadingTopics.of(self.generation, self.language).led_positions(store, ids)
        return [PolicyTopics(mix.shares["nmf"], positions) for mix, positions in zip(stored, led, strict=True)]

    def topic_mix(self, shares: Mapping[int, float]) -> list[TopicShare]:
        """List the NMF topics that have a share, with their names, the largest first."""
        mix = (
            TopicShare(topic.id, self.names.get(topic.id, topic.name), round(shares[topic.id], 4))
            for topic in self.generation.summary.topics["nmf"]
            if shares[topic.id]
        )
        return sorted(mix, key=lambda topic: -topic.share)

    def _warnings(self, document: Document, verdict: bool | None, typical: float) -> list[str]:
        warnings = []
        if not self.language.is_english:
            warnings.append(ENGLISH_ONLY)
        if verdict is False:
            warnings.append("This does not look like a privacy policy. It is scored as if it were one.")
        if document.words < SHORT_WORDS:
            warnings.append(f"The text is short ({document.words} words), so its scores are rough.")
        if typical < typicality.WARNING_PERCENTILE:
            warnings.append(f"The wording is less typical than {100 - typicality.WARNING_PERCENTILE}% of the corpus.")
        return warnings


@cache
def reference() -> Hermes:
    names = json.loads((REFERENCE / "sites.json").read_bytes())
    sites = {row: [name] for row, name in enumerate(names)}
    return Hermes(Generation.read(REFERENCE), ENGLISH, bundled_categories(), sites, is_reference=True)


def analyze(text: str) -> Analysis:
    """Analyse one policy against the bundled reference. `Workspace.analyze` uses a corpus of your own.

    :param text: Plain text, Markdown or HTML. For the bytes of a page or a PDF, pass `extract(data).text`.

    Example::

        analysis = analyze(Path("examples/policy.md").read_text())
        print(analysis.typicality, [found.phrase for found in analysis.ambiguities])
    """
    if not isinstance(text, str):
        raise InputError(f"`analyze` takes text, not {type(text).__name__}; for a page, pass `extract(data).text`")
    return reference().analyze(extract_text(text)).result()
