"""The stage that compares two versions of a policy, and stores their scored edits and their findings."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from policytopics.analysis.categories import CategoryModel, CategoryScores
from policytopics.analysis.changes.differences import marks
from policytopics.analysis.changes.edits import SentenceEdit, compare
from policytopics.analysis.changes.findings import findings_of
from policytopics.analysis.changes.model import DATA
from policytopics.analysis.changes.pairs import VersionPair
from policytopics.analysis.changes.ranking import edit_scores, varied_scores
from policytopics.analysis.changes.records import Edit, Finding
from policytopics.analysis.changes.sentences import ComparableText, comparable_texts
from policytopics.analysis.changes.steps import Step, version_steps
from policytopics.analysis.changes.versions import AnnotatedVersion, annotated_versions, bare_version
from policytopics.analysis.measures import MeasureSums
from policytopics.analysis.statements import PracticeFinder, SegmentStatements, practice_statements, unpacked_practices
from policytopics.corpus.document import Document, Segment, digest, distinct_segments
from policytopics.corpus.extraction import ends_sentence, is_sentence
from policytopics.corpus.language import ENGLISH, Language, Sentences
from policytopics.corpus.runtime import Workers, batched
from policytopics.corpus.stages import Stage, load_structured
from policytopics.corpus.store import Store, documents, lemmas, results
from policytopics.corpus.tokens import Tokens
from policytopics.corpus.wordlists import language_names, wordlist

# Raise this when the code changes any comparison, so that stored ones are made again.
_VERSION = 6
_CHURN_EDITS = 20
_STEPS_IN_MEMORY = 2000
# A list's item of this length is understood without its introduction.
_WHOLE_SENTENCE_WORDS = 12


@dataclass(frozen=True)
class Diff:
    """The comparison of two versions. They have the same state if their policy text is the same."""

    old_state: str
    new_state: str
    vagueness_shift: float | None
    edits: list[Edit]
    findings: list[Finding]

    @property
    def may_lack_edits(self) -> bool:
        """Whether edits may be missing. Where none alters the meaning, only the first few are stored."""
        return len(self.edits) == _CHURN_EDITS and not any(edit.score for edit in self.edits)


class _Chunk(NamedTuple):
    """Some pairs of documents.

    `rows` says where each segment's `tokens` and `statements` are. A text that was never admitted has neither.
    """

    pairs: list[tuple[int, int]]
    documents: Mapping[int, Document]
    rows: Mapping[Segment, int]
    tokens: Tokens
    statements: list[str | None]

    def tokens_of(self, segments: Sequence[Segment]) -> Tokens:
        return self.tokens.take(np.array([self.rows[segment] for segment in segments], np.int64))


@dataclass(frozen=True)
class Diffs(Stage):
    """Compares the pairs of documents that some site showed in turn. A pair's id is made of the two ids."""

    categories: CategoryModel
    finder: PracticeFinder

    name = "diffs"
    activity = "Comparing versions"
    chunk_size = 60
    item_kind = "pair"

    @property
    def version(self) -> str:
        languages = {code: Language(code).version for code in language_names()}
        lists = repr((wordlist("analysis.categories", "importance"), languages)).encode()
        checksum = digest(lists, *(path.read_bytes() for path in sorted(DATA.iterdir()))).hex()[:12]
        stages = (CategoryScores(self.categories), MeasureSums(ENGLISH), SegmentStatements(self.finder))
        return "-".join([str(_VERSION), checksum, *(stage.version for stage in stages)])

    def missing(self, store: Store) -> Sequence[int]:
        finished = results.finished(store, self.name)
        return [id_ for id_ in dict.fromkeys(map(step_id, version_steps(store))) if id_ not in finished]

    def read(self, store: Store, ids: Sequence[int]) -> _Chunk:
        pairs = [divmod(id_, 2**32) for id_ in ids]
        by_id = load_structured(store, sorted({id_ for pair in pairs for id_ in pair}))
        places = (zip(by_id[id_].segments, documents.segment_ids(store, id_), strict=True) for id_ in by_id)
        segment_ids = dict(chain.from_iterable(places))
        rows, distinct = {segment: row for row, segment in enumerate(segment_ids)}, list(segment_ids.values())
        statements = SegmentStatements(self.finder).stored(store, distinct)
        return _Chunk(pairs, by_id, rows, lemmas.tokens_of(store, distinct), statements)

    def compute(self, chunk: _Chunk) -> list[str]:
        """Return each pair's edits that alter the meaning, the weightiest first, or else a few of the others."""
        diffs = (_diff(pair, pair.edits or pair.all_edits[:_CHURN_EDITS]) for pair in self.compared(chunk))
        return [json.dumps(_weightiest_first(diff), default=vars) for diff in diffs]

    def whole(self, store: Store, old: int, new: int) -> Diff:
        """Compare any two documents, with all edits in the order of the text. Nothing is stored."""
        [pair] = self.compared(self.read(store, [_pair_id(old, new)]))
        return _diff(pair, pair.all_edits)

    def compared(self, chunk: _Chunk) -> Iterator[VersionPair]:
        """Yield each pair with its edits. Two documents are annotated only if they differ in meaning."""
        texts: dict[int, ComparableText] = {}
        for language in {document.language for document in chunk.documents.values()}:
            own = {id_: document for id_, document in chunk.documents.items() if document.language == language}
            stored = chunk.tokens_of(distinct_segments(own.values()))
            texts.update(zip(own, comparable_texts(list(own.values()), stored), strict=True))
        all_edits = [compare(texts[old], texts[new]) for old, new in chunk.pairs]
        english = {id_ for id_, text in texts.items() if text.document.language == ENGLISH.code and text.sentences}
        readable = [
            any(edit.differences for edit in edits) and english.issuperset(ids)
            for ids, edits in zip(chunk.pairs, all_edits, strict=True)
        ]
        wanted = sorted(set(chain.from_iterable(compress(chunk.pairs, readable))))
        versions = dict(zip(wanted, self._annotated(chunk, [texts[id_] for id_ in wanted]), strict=True))
        for ids, is_read, edits in zip(chunk.pairs, readable, all_edits, strict=True):
            old, new = (versions[id_] if is_read else bare_version(texts[id_]) for id_ in ids)
            yield VersionPair(old, new, edits, self.finder)

    def _annotated(self, chunk: _Chunk, texts: Sequence[ComparableText]) -> list[AnnotatedVersion]:
        """Annotate some English texts. The statements of one that was never admitted are found now."""
        if not texts:
            return []
        segments = distinct_segments(text.document for text in texts)
        tokens = ENGLISH.completed(segments, chunk.tokens_of(segments))
        packed = [chunk.statements[chunk.rows[segment]] for segment in segments]
        found = {segment: unpacked_practices(own) for segment, own in zip(segments, packed, strict=True) if own}
        if rows := [row for row, own in enumerate(packed) if own is None]:
            unread = Sentences.of([segments[row] for row in rows], tokens.take(np.array(rows)))
            fresh = map(practice_statements, self.finder.statements(unread))
            found.update(zip(unread.segments, fresh, strict=True))
        statements = [[found[segment] for segment in text.document.segments] for text in texts]
        return annotated_versions(self.categories, self.finder.practices, texts, tokens, statements)

    def of_steps(self, store: Store, workers: Workers, steps: Iterable[Step]) -> Iterator[tuple[Step, Diff]]:
        for batch in batched(steps, _STEPS_IN_MEMORY):
            found = self.results(store, list(map(step_id, batch)), workers)
            for step, diff in zip(batch, map(json.loads, found), strict=True):
                edits = [Edit(**edit | {"marks": list(map(tuple, edit["marks"]))}) for edit in diff["edits"]]
                yield (
                    step,
                    Diff(**diff | {"edits": edits, "findings": [Finding(**finding) for finding in diff["findings"]]}),
                )


def unrated_edits(old: Document, new: Document) -> list[Edit]:
    """Return all edits in the order of the text, without scores or categories, which take longer to find."""
    before, after = (bare_version(*comparable_texts([document])) for document in (old, new))
    return [_edit(edit, after if edit.new else before, 0) for edit in compare(before.text, after.text)]


def step_id(step: Step) -> int:
    return _pair_id(step.old.document, step.new.document)


def _pair_id(old: int, new: int) -> int:
    return old * 2**32 + new


def _diff(pair: VersionPair, shown: Sequence[SentenceEdit]) -> Diff:
    """Score a pair. `shown` are the edits to list. The pair's own are all among them, in their order."""
    scores = edit_scores(pair)
    varied = varied_scores(pair, scores)
    remaining = iter(varied)
    edits = [_edit(edit, pair.sides(edit)[0], next(remaining) if edit.differences else 0) for edit in shown]
    before, after = pair.old.vagueness, pair.new.vagueness
    shift = round(after - before, 3) if before and after else None
    return Diff(pair.old.text.state, pair.new.text.state, shift, edits, findings_of(pair, scores, varied))


def _weightiest_first(diff: Diff) -> Diff:
    diff.edits.sort(key=lambda edit: -edit.score)
    return diff


def _edit(edit: SentenceEdit, version: AnnotatedVersion, score: float) -> Edit:
    position, text = edit.sentence.position, edit.sentence.text
    heading = version.text.document.segments[position].heading
    is_whole = len(edit.sentence.words) >= _WHOLE_SENTENCE_WORDS or (ends_sentence(text) and is_sentence(text))
    stands_alone = edit.changed_lists or (text[:1].isupper() and is_whole)
    introduction = None if stands_alone else edit.sentence.introduction or None
    return Edit(heading, position, marks(*edit.texts()), version.categories[position], round(score, 3), introduction)
