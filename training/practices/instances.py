"""Finds the mentions in the labelled policies, and gives each its label."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from policytopics.analysis.statements.catalogue import NO, YES
from policytopics.analysis.statements.features import Mentions, feature_matrix
from policytopics.analysis.statements.model import may_deny
from policytopics.analysis.statements.questions import Question, find_mentions
from policytopics.analysis.statements.reading import Reading
from policytopics.analysis.statements.values import operators
from policytopics.corpus.arrays import Flags, Ints, offsets_of
from policytopics.corpus.language import ENGLISH
from policytopics.models.terms import Matrix
from training.practices import policies
from training.practices.labels import DOUBTFUL, EXAMPLES, UNCERTAIN, Labels
from training.practices.sample import sentence_id

_WEIGHTS = {EXAMPLES: 3, UNCERTAIN: 2}
# Annotators mark a practice once and pass over its repeats, so an unmarked mention is weak evidence in such a policy.
_UNMARKED_WEIGHT = 0.3
_LEAST_CHARACTERS = 12


@dataclass
class Case:
    """The mentions of one question in one labelled policy, as `rows` of the features.

    A bag is the rows within one labelled passage, of which at least one takes its stance. `silent` rows take none.
    """

    labels: Labels
    rows: list[int]
    bags: list[tuple[str, list[int]]] = field(default_factory=list)
    silent: list[int] = field(default_factory=list)
    weight: float = 1
    silent_weight: float = 1


@dataclass(frozen=True)
class Instances:
    """Each array and list has an entry for each row of `features`."""

    cases: list[Case]
    features: Matrix
    has_negation: Flags
    values: list[tuple[str, ...]]
    texts: list[str]


def instances(labelled: Sequence[Labels], questions: Sequence[Question]) -> Instances:
    documents = {labels.policy: policies.document(labels.policy).segments for labels in labelled}
    policy_of_segment = [policy for policy, segments in documents.items() for _ in segments]
    reading = Reading.of(ENGLISH.read([segment for segments in documents.values() for segment in segments]))
    own_names = dict(
        zip(documents, operators(reading.sentences.tokens, offsets_of(list(map(len, documents.values())))), strict=True)
    )
    found = find_mentions(reading, questions)
    sentences = reading.units.take(found.units)
    mentions_of = defaultdict(list)
    for index, (segment, asked) in enumerate(zip(sentences.owners.tolist(), found.asked.tolist(), strict=True)):
        mentions_of[policy_of_segment[segment], questions[asked].id].append(index)
    kept: list[int] = []
    cases = []
    for labels in labelled:
        indices = mentions_of[labels.policy, labels.question]
        if labels.data_set == UNCERTAIN:
            indices = [index for index in indices if sentence_id(sentences.texts[index]) in (labels.sentences or ())]
        if labels.question == "names-parties/values":
            indices = [index for index in indices if own_names[labels.policy].isdisjoint(found.values[index])]
        rows, weight = list(range(len(kept), len(kept) + len(indices))), _WEIGHTS.get(labels.data_set, 1)
        cases.append(Case(labels, rows, weight=weight, silent_weight=weight))
        kept += indices
    texts, values = [sentences.texts[index] for index in kept], [found.values[index] for index in kept]
    for case in cases:
        if case.labels.sentences is None:
            _label_by_passages(case, texts)
        else:
            _label_by_sentences(case, case.labels.sentences, texts, values)
    mentions = _taken(found.mentions, np.array(kept))
    return Instances(cases, feature_matrix(reading, mentions), may_deny(reading, mentions), values, texts)


def _taken(mentions: Mentions, rows: Ints) -> Mentions:
    return Mentions(*(column[rows] for column in mentions))


@cache
def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def _overlap(passage: str, sentence: str) -> bool:
    """The data sets cut their passages in other places than we cut sentences."""
    shorter, longer = sorted((_squeezed(passage), _squeezed(sentence)), key=len)
    if len(shorter) < _LEAST_CHARACTERS:
        return bool(shorter) and _squeezed(sentence) in _squeezed(passage)
    return shorter in longer or (len(shorter) > 60 and (shorter[:60] in longer or shorter[-60:] in longer))


def _label_by_passages(case: Case, texts: Sequence[str]) -> None:
    marked = set()
    for passage, stance in dict.fromkeys(case.labels.passages):
        inside = [row for row in case.rows if _overlap(passage, texts[row])]
        marked.update(inside)
        if inside and stance != DOUBTFUL:
            case.bags.append((stance, inside))
    case.silent = [row for row in case.rows if row not in marked]
    if YES in case.labels.truth:
        case.silent_weight = _UNMARKED_WEIGHT


def _label_by_sentences(
    case: Case, answers: dict[str, list[str]], texts: Sequence[str], values: Sequence[tuple[str, ...]]
) -> None:
    by_sentence = defaultdict(list)
    for row in case.rows:
        by_sentence[sentence_id(texts[row])].append(row)
    for id_, rows in by_sentence.items():
        if id_ not in answers:
            continue
        if case.labels.question.endswith("/values"):
            right = [row for row in rows if set(map(value_key, values[row])) & set(map(value_key, answers[id_]))]
            case.bags += ((YES, [row]) for row in right)
            case.silent += (row for row in rows if row not in right)
        elif answers[id_]:
            case.bags += ((stance, rows) for stance in (YES, NO) if stance in answers[id_])
        else:
            case.silent += rows


def value_key(value: str) -> str:
    """Equal for two spellings of a company's name."""
    return _squeezed(value.removesuffix(" Corp"))
