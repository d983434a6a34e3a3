"""The questions that the model is asked, and the mentions in a text that it is asked them about."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from policytopics.analysis.statements.catalogue import Practice
from policytopics.analysis.statements.features import Mentions
from policytopics.analysis.statements.reading import Reading
from policytopics.analysis.statements.values import FINDERS
from policytopics.corpus.arrays import Ints
from policytopics.corpus.language import Sentences, Spans, parse_pattern

_FAMILIES = ("collects", "shares", "right")


@dataclass(frozen=True)
class Question:
    """Does a match of the practice's patterns affirm or deny it? Or, if `of_values`, is this one of its values?"""

    practice: Practice
    of_values: bool = False

    @property
    def id(self) -> str:
        return f"{self.practice.id}/values" if self.of_values else self.practice.id

    @property
    def family(self) -> str:
        """The questions of a family share weights."""
        prefix = self.practice.id.partition(":")[0]
        return self.id if self.of_values else prefix if prefix in _FAMILIES else "general"


@dataclass(frozen=True)
class Found:
    """Some `mentions`, each with its index among the questions `asked`, its unit, and any values."""

    mentions: Mentions
    asked: Ints
    units: Ints
    values: list[tuple[str, ...]]


def questions_of(practices: Sequence[Practice]) -> list[Question]:
    by_patterns = [Question(practice) for practice in practices if practice.patterns]
    return by_patterns + [Question(practice, of_values=True) for practice in practices if practice.id in FINDERS]


def find_mentions(reading: Reading, questions: Sequence[Question]) -> Found:
    matches: dict[tuple[str, ...], Spans] = {}
    spans: list[Spans] = []
    values: list[tuple[str, ...]] = []
    for question in questions:
        patterns = question.practice.patterns
        if question.of_values:
            found = list(FINDERS[question.practice.id](reading))
            spans.append(Spans(*np.array([value[:2] for value in found], np.int64).reshape(-1, 2).T))
            values += (value.values for value in found)
        else:
            if patterns not in matches:
                matches[patterns] = reading.matcher.find(map(parse_pattern, patterns))
            spans.append(matches[patterns])
            values += [()] * len(spans[-1].starts)
    asked = np.repeat(np.arange(len(questions)), [len(span.starts) for span in spans])
    starts, ends = np.concatenate(spans, axis=1)
    ids = _hashes([question.id for question in questions])
    families = _hashes([f"family {question.family}" for question in questions])
    return Found(Mentions(starts, ends, ids[asked], families[asked]), asked, reading.words.lemmas.rows[starts], values)


def mentions_in(practices: Sequence[Practice], sentences: Sentences) -> list[dict[str, list[str]]]:
    """Return the ids of the practices that each sentence mentions, each with what may be its values there."""
    reading, questions = Reading.of(sentences), questions_of(practices)
    found = find_mentions(reading, questions)
    by_sentence: list[dict[str, list[str]]] = [{} for _ in range(len(sentences))]
    indices = reading.sentences_at(found.mentions.starts)
    for asked, index, values in zip(found.asked.tolist(), indices.tolist(), found.values, strict=True):
        by_sentence[index].setdefault(questions[asked].practice.id, []).extend(values)
    return by_sentence


def _hashes(names: Sequence[str]) -> Ints:
    return np.array([zlib.crc32(name.encode()) for name in names], np.uint32)
