"""Each site's changes from version to version, ranked by how much they matter."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.categories import CategoryModel, passage_importance
from policytopics.analysis.history.edits import VERSION, compare, marks
from policytopics.analysis.history.sentences import ComparableText
from policytopics.analysis.measures import bundled_vagueness
from policytopics.corpus.document import Document
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.runtime import Progress, Workers, batched
from policytopics.corpus.store import Store, Version, documents, observations
from policytopics.corpus.store import diffs as cache

RECENT = timedelta(days=60)
_CHURN_EDITS = 20
_Pair = tuple[int, int]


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
class Change:
    """The step to a site's version number `version` from its `previous`. `edits` has the weightiest first."""

    site: str
    date: str
    material: bool
    reason: str
    score: float
    version: int
    previous: int
    url: str | None
    categories: list[str]
    vagueness_shift: float | None
    edit_count: int
    edits: list[Edit]


def _version(model: CategoryModel) -> str:
    return f"{VERSION}-{model.version}-{bundled_vagueness().version}"


def _diff(model: CategoryModel, old: ComparableText, new: ComparableText) -> dict[str, Any]:
    found, sides = compare(old, new), (old.document, new.document)
    material = [edit for edit in found if edit.weight]
    labelled = shift = None
    if material and all(side.language == ENGLISH and side.segments for side in sides):
        labelled = AnnotatedDocuments.of(model, sides).labelled
        matters = passage_importance(model.categories, labelled.probabilities)
        before, after = (labelled.grade_and_vagueness(side)[1] for side in (0, 1))
        shift = round(after - before, 3) if before and after else None
    edits = []
    for edit in material or found[:_CHURN_EDITS]:
        side, sentence = (1, edit.new) if edit.new else (0, edit.old)
        assert sentence is not None
        score, names = 0.6 * edit.weight, []
        if labelled:
            row = labelled.rows(side).start + sentence.position
            score = edit.weight * float(matters[row])
            names = [name for name, holds in zip(model.categories, labelled.holds[row], strict=True) if holds]
        runs = marks(*edit.texts())
        edits.append(
            Edit(sides[side].segments[sentence.position].heading, sentence.position, runs, names, round(score, 3))
        )
    edits.sort(key=lambda edit: -edit.score)
    return {"states": [old.state, new.state], "shift": shift, "edits": list(map(asdict, edits))}


def _diff_chunk(model: CategoryModel, chunk: tuple[list[_Pair], dict[int, Document]]) -> list[tuple[int, int, str]]:
    comparable = {id_: ComparableText(document) for id_, document in chunk[1].items()}
    return [(old, new, json.dumps(_diff(model, comparable[old], comparable[new]))) for old, new in chunk[0]]


def _steps(store: Store, history: Sequence[Version]) -> Iterator[tuple[Version, Version, str | None]]:
    """Each version with the one that it is compared to, and why it is no version of the policy, if it is not.

    An error page or a translation among imported versions is passed over: the next is compared to the one before.
    """
    facts = [documents.facts(store, version.document) for version in history]
    base = 0
    for index in range(1, len(history)):
        (old_language, old_words, was_policy), (language, words, is_policy) = facts[base], facts[index]
        excuse = None
        if was_policy is not False and is_policy is False and words < old_words / 2:
            yield history[base], history[index], "the page is not a policy"
            continue
        if language != old_language:
            excuse = "the page is in another language"
        elif was_policy is False and is_policy and old_words < words / 10:
            excuse = "the page before was not a policy"
        yield history[base], history[index], excuse
        if language == old_language or all(later[0] != old_language for later in facts[index + 1 : index + 4]):
            base = index


def _missing_diffs(
    store: Store, model: CategoryModel, workers: Workers, histories: Sequence[Sequence[Version]]
) -> Iterator[list[tuple[int, int, str]]]:
    known = cache.known(store, _version(model))
    steps = (step for history in histories for step in _steps(store, history))
    pairs = [pair for pair in dict.fromkeys((old.document, new.document) for old, new, _ in steps) if pair not in known]
    if not pairs:
        return
    chunks = (
        (chunk, {id_: documents.load(store, id_) for id_ in {id_ for pair in chunk for id_ in pair}})
        for chunk in batched(pairs, 60)
    )
    with Progress("Comparing versions", len(pairs)) as progress:
        for rows in workers.map(partial(_diff_chunk, model), chunks):
            yield rows
            progress.advance(len(rows))


def _histories(store: Store, site_id: int | None = None) -> list[list[Version]]:
    return [history for history in observations.histories(store, site_id) if len(history) > 1]


def cache_diffs(store: Store, model: CategoryModel, workers: Workers) -> None:
    for rows in _missing_diffs(store, model, workers, _histories(store)):
        cache.add(store, _version(model), rows)


def find_changes(store: Store, model: CategoryModel, workers: Workers, site_id: int | None = None) -> Iterator[Change]:
    """Every change, site by site in order of time. What `update` has not compared yet is compared now, and not kept."""
    histories, version = _histories(store, site_id), _version(model)
    fresh = {(old, new): diff for rows in _missing_diffs(store, model, workers, histories) for old, new, diff in rows}
    for history in histories:
        left_at: dict[str, datetime] = {}
        for old, new, excuse in _steps(store, history):
            pair, date = (old.document, new.document), datetime.fromisoformat(new.first_seen or "")
            diff = json.loads(fresh.get(pair) or cache.get(store, version, *pair) or "")
            change = _change(old, new, diff)
            before, after = diff["states"]
            if change.material and not excuse and after in left_at and date - left_at[after] <= RECENT:
                excuse = "the page flipped back to a recent state"
            left_at[before] = date
            yield replace(change, material=False, reason=excuse, score=0) if excuse else change


def _change(old: Version, new: Version, diff: dict[str, Any]) -> Change:
    edits = [Edit(**edit | {"marks": list(map(tuple, edit["marks"]))}) for edit in diff["edits"]]
    scores = [edit.score for edit in edits if edit.score]
    # The weightiest edit leads, so that one reversal outranks a long run of rewordings.
    score = scores[0] + 0.5 * math.log1p(sum(scores[1:])) if scores else 0
    reason = (
        f"{len(scores):,} sentence{'s' * (len(scores) > 1)} changed" if scores else "only churn, layout or spelling"
    )
    categories = list(dict.fromkeys(name for edit in edits for name in edit.categories))
    return Change(
        new.site, new.first_seen or "", bool(scores), reason, round(score, 3), new.number, old.number, new.url,
        categories, diff["shift"], len(edits), edits,
    )  # fmt: skip


def rank_changes(found: Iterator[Change], edits: int | None) -> list[Change]:
    """The weightiest first, each with only its first `edits`."""
    shortened = (replace(change, edits=change.edits[:edits]) for change in found)
    return sorted(sorted(shortened, key=lambda change: change.date, reverse=True), key=lambda change: -change.score)
