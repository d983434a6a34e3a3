"""Scores the bundled reader: by policy, on plain statements, and on phrases that people have marked."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from policytopics.analysis.statements import (
    MIXED,
    NO,
    SILENT,
    YES,
    PracticeFinder,
    StatedPractice,
    Statement,
    stated_practices,
)
from policytopics.analysis.statements.accuracy import VALUES
from policytopics.corpus.document import Segment
from policytopics.corpus.extraction import extract_text
from policytopics.corpus.language import ENGLISH
from training import datasets
from training.reader import policies, public_labels
from training.reader.public_labels import Truth

# The sets of policies that models read whole, with their files.
WHOLE_POLICIES = {"model-labelled test": "whole_test.tsv", "model-labelled tuning": "whole_tuning.tsv"}
_VALUE_COLUMNS = {"retention": "periods", "minimum-age": "ages", "names-parties": "companies"}
_PIEXTRACT = {"collects": "COLLECT", "keeps": "COLLECT", "shares": "SHARE", "sells": "SHARE"}
_POLICYIE = {"parties": "data-receiver", "purposes": "purpose-argument"}
# spaCy's stop words will not do, since "name" and "third" are among them.
_FUNCTION_WORDS = frozenset(
    """a about all an and any are as at be by certain for from has have her his in including is it its may not of on or
    other our s some such than that the their these this those to us we when which who will with you your""".split()  # noqa: SIM905
)


class Counts(NamedTuple):
    """How many answers were rightly given, were given, and are true."""

    right: int
    said: int
    true: int


def _read(segments: Sequence[Segment]) -> dict[str, StatedPractice]:
    return {stated.practice: stated for stated in stated_practices(PracticeFinder(), ENGLISH.read(segments))}


@cache
def practices_of(policy: str) -> dict[str, StatedPractice]:
    return _read(policies.document(policy).segments)


def test_truths() -> list[Truth]:
    public = (public_labels.app350("TEST"), public_labels.gdpr(), public_labels.ccpa(), public_labels.opp115())
    return [truth for truths in (*public, *map(whole_policies, WHOLE_POLICIES)) for truth in truths]


def whole_policies(data_set: str) -> Iterator[Truth]:
    """Yield the labels of one set of policies that models read whole."""
    for row in datasets.read_tsv(policies.LABELS / WHOLE_POLICIES[data_set]):
        for id_ in (practice.id for practice in PracticeFinder().practices):
            if id_ not in ("minimum-age", "names-parties"):
                yield Truth(data_set, row["policy"], id_, {side for side in (YES, NO) if id_ in row[side].split()})
            if column := _VALUE_COLUMNS.get(id_):
                yield Truth(data_set, row["policy"], id_, set(filter(None, row[column].split(";"))), True)


def answers_for(truth: Truth) -> set[str]:
    """Return our stances, or our values, where the data set has its own."""
    if not (stated := practices_of(truth.policy).get(truth.practice)):
        return set()
    return set(stated.values) if truth.of_values else {YES, NO} if stated.stance == MIXED else {stated.stance}


def policy_counts(truths: Iterable[Truth]) -> dict[tuple[str, str, str], Counts]:
    """Count by practice, data set, and `yes`, `no` or `values`."""
    counted: dict[tuple[str, str, str], list[int]] = defaultdict(lambda: [0, 0, 0])
    for truth in truths:
        ours = answers_for(truth)
        for column, answers in enumerate((ours & truth.answers, ours, truth.answers)):
            for answer in answers:
                counted[truth.practice, truth.data_set, VALUES if truth.of_values else answer][column] += 1
    return {key: Counts(*row) for key, row in sorted(counted.items())}


def plain_answers(name: str) -> Iterator[tuple[dict[str, str], str]]:
    """Yield each row of a file of plain statements, with our stance."""
    for row in datasets.read_tsv(policies.LABELS / name):
        stated = _read(extract_text(row["text"].replace(" ¶ ", "\n")).segments).get(row["practice"])
        yield row, stated.stance if stated else SILENT


def phrase_scores(part: str) -> dict[str, tuple[float, float]]:
    """Return the precision and the recall of our phrases, on the `train` or the `test` part of the two data sets.

    Two phrases match if they share a content word and, for data, the act and the stance.
    """
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for name, _, ours, theirs in marked_phrases(part):
        for key, own, others in (("ours", ours, theirs), ("theirs", theirs, ours)):
            tallies[name][key] += len(own)
            tallies[name][f"matched {key}"] += sum(any(is_match(one, other) for other in others) for one in own)
    return {
        name: (tally["matched ours"] / tally["ours"], tally["matched theirs"] / tally["theirs"])
        for name, tally in tallies.items()
    }


def marked_phrases(part: str) -> Iterator[tuple[str, str, set[tuple[str, str]], set[tuple[str, str]]]]:
    """Yield what is scored, a sentence, our phrases and people's. A phrase is a label and its text."""
    for row, statements in _read_rows("piextract", "validation" if part == "test" else part):
        acts = (statement for statement in statements if statement.act in _PIEXTRACT)
        ours = {("NOT_" * (one.stance == NO) + _PIEXTRACT[one.act], text) for one in acts for _, text in one.data}
        yield "data", row["text"], ours, {(span["label"], span["text"]) for span in row["spans"]}
    for row, statements in _read_rows("policyie", part):
        for name, label in _POLICYIE.items():
            ours = {(label, text) for statement in statements for _, text in getattr(statement, name)}
            yield (
                name,
                row["text"],
                ours,
                {(label, one["text"]) for one in row["spans"] if one["label"].startswith(label)},
            )


def _read_rows(data_set: str, split: str) -> Iterator[tuple[datasets.Row, list[Statement]]]:
    rows = [row for row in datasets.rows(f"statements/{data_set}.jsonl.xz") if row["split"] == split]
    sentences = ENGLISH.read([Segment("", row["text"]) for row in rows])
    return zip(rows, PracticeFinder().statements(sentences), strict=True)


def is_match(first: tuple[str, str], second: tuple[str, str]) -> bool:
    words, others = (set(re.findall(r"\w+", text.lower())) - _FUNCTION_WORDS for _, text in (first, second))
    return first[0] == second[0] and not words.isdisjoint(others)
