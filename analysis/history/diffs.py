"""The stage that compares two versions of a policy, and scores each edit by what its passage is about."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.categories import CategoryModel, CategoryScores, passage_importance
from policytopics.analysis.history.edits import SentenceEdit, compare, marks
from policytopics.analysis.history.sentences import ComparableText
from policytopics.analysis.history.steps import Step, version_steps
from policytopics.analysis.measures import MeasureSums
from policytopics.corpus.document import Document, digest
from policytopics.corpus.language import ENGLISH, Language
from policytopics.corpus.runtime import Workers, batched
from policytopics.corpus.stages import Stage
from policytopics.corpus.store import Store, documents, results
from policytopics.corpus.wordlists import language_names, wordlist

# Raise this when the code changes any comparison, so that stored ones are made again.
_VERSION = 3
_CHURN_EDITS = 20
# How much an edit matters in a passage that the category model cannot read.
_UNLABELLED_IMPORTANCE = 0.6
_STEPS_IN_MEMORY = 2000


@dataclass(frozen=True)
class Edit:
    """One sentence. `marks` are runs of words, each `same`, `removed` or `added`.

    `position` is its segment's number in the new version or, for a removed sentence, in the old.
    """

    heading: str
    position: int
    marks: list[tuple[str, str]]
    categories: list[str]
    score: float

    def marked(self) -> str:
        """As `git diff --word-diff` writes it."""
        forms = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
        return " ".join(forms[kind].format(text) for kind, text in self.marks)


@dataclass(frozen=True)
class Diff:
    """Two versions have the same state if their policy text is the same. `edits` has the weightiest first."""

    old_state: str
    new_state: str
    vagueness_shift: float | None
    edits: list[Edit]


class _Chunk(NamedTuple):
    pairs: list[tuple[int, int]]
    documents: Mapping[int, Document]


class _Side(NamedTuple):
    """One version's vagueness and, for each of its segments, the importance and the categories."""

    vagueness: float | None
    importance: list[float]
    categories: list[list[str]]


@dataclass(frozen=True)
class Diffs(Stage):
    """The items are the pairs of documents that some site showed in turn. A pair's id is made of the two ids."""

    categories: CategoryModel

    name = "diffs"
    activity = "Comparing versions"
    chunk_size = 60

    @property
    def version(self) -> str:
        lists = wordlist("analysis.history", "changes"), wordlist("analysis.categories", "importance")
        languages = {code: Language(code).version for code in language_names()}
        checksum = digest(repr((lists, languages)).encode()).hex()[:12]
        return f"{_VERSION}-{checksum}-{CategoryScores(self.categories).version}-{MeasureSums(ENGLISH).version}"

    def missing(self, store: Store) -> Sequence[int]:
        finished = results.finished(store, self.name)
        return [id_ for id_ in dict.fromkeys(map(_pair_id, version_steps(store))) if id_ not in finished]

    def read(self, store: Store, ids: Sequence[int]) -> _Chunk:
        pairs = [divmod(id_, 2**32) for id_ in ids]
        return _Chunk(pairs, {id_: documents.load(store, id_) for id_ in {id_ for pair in pairs for id_ in pair}})

    def compute(self, chunk: _Chunk) -> list[str]:
        texts = {id_: ComparableText(document) for id_, document in chunk.documents.items()}
        sides = _sides(self.categories, chunk.documents)
        diffs = (_diff(texts[old], texts[new], sides.get(old), sides.get(new)) for old, new in chunk.pairs)
        return [json.dumps(diff, default=vars) for diff in diffs]

    def of_steps(self, store: Store, workers: Workers, steps: Iterable[Step]) -> Iterator[tuple[Step, Diff]]:
        for batch in batched(steps, _STEPS_IN_MEMORY):
            found = self.results(store, [_pair_id(step) for step in batch], workers)
            for step, diff in zip(batch, map(json.loads, found), strict=True):
                edits = [Edit(**edit | {"marks": list(map(tuple, edit["marks"]))}) for edit in diff["edits"]]
                yield step, Diff(**diff | {"edits": edits})


def _pair_id(step: Step) -> int:
    return step.old.document * 2**32 + step.new.document


def _sides(model: CategoryModel, by_id: Mapping[int, Document]) -> dict[int, _Side]:
    """For each of the documents that the category model can read."""
    readable = {id_: one for id_, one in by_id.items() if one.language == ENGLISH.code and one.segments}
    if not readable:
        return {}
    batch = AnnotatedDocuments.of(model, ENGLISH, list(readable.values()))
    importance = passage_importance(model.categories, batch.probabilities).tolist()
    names = [list(compress(model.categories, holds)) for holds in batch.holds.tolist()]
    return {
        id_: _Side(batch.measures(index).vagueness, importance[batch.rows(index)], names[batch.rows(index)])
        for index, id_ in enumerate(readable)
    }


def _diff(old: ComparableText, new: ComparableText, old_side: _Side | None, new_side: _Side | None) -> Diff:
    """The edits that alter the meaning or, if there are none, a few of the others."""
    found = compare(old, new)
    material = [edit for edit in found if edit.weight]
    shift = None
    if not (material and old_side and new_side):
        old_side = new_side = None
    elif old_side.vagueness and new_side.vagueness:
        shift = round(new_side.vagueness - old_side.vagueness, 3)
    edits = [
        _scored(edit, new.document, new_side) if edit.new else _scored(edit, old.document, old_side)
        for edit in material or found[:_CHURN_EDITS]
    ]
    return Diff(old.state, new.state, shift, sorted(edits, key=lambda edit: -edit.score))


def _scored(edit: SentenceEdit, document: Document, side: _Side | None) -> Edit:
    sentence = edit.new or edit.old
    assert sentence is not None
    position = sentence.position
    importance = side.importance[position] if side else _UNLABELLED_IMPORTANCE
    categories = side.categories[position] if side else []
    score = round(edit.weight * importance, 3)
    return Edit(document.segments[position].heading, position, marks(*edit.texts()), categories, score)
