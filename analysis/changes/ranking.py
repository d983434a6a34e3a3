"""Scores the edits of a change, and the change by its weightiest edits."""

from collections.abc import Sequence

from policytopics.analysis.changes.differences import Shift, shift_of
from policytopics.analysis.changes.edits import SentenceEdit
from policytopics.analysis.changes.model import all_features, bundled_models
from policytopics.analysis.changes.pairs import VersionPair
from policytopics.analysis.changes.records import COSMETIC, MAJOR, MINOR
from policytopics.analysis.changes.similarity import stems
from policytopics.corpus.extraction import ends_clause

_LEAST_SCORE = 0.001
_MAJOR_SCORE = 0.65
# What the first, the second and the third edit add to a change. No number of rewordings makes up for one reversal.
_EDIT_SHARES = (1, 0.3, 0.15)

# Real histories have too few one-word edits for the model to learn them, so they have scores of their own.
_SMALL_EDIT_WORDS, _FLIPPED_WORDS = 3, 2
_SMALL_EDIT_SCORES = {Shift.REVERSAL: 1.0, Shift.PERIOD: 0.8, Shift.LIMIT: 0.72, Shift.NUMBER: 0.68, Shift.OTHER: 0.65}
# How fast each loses its score among other edits. A word swapped alone is meant, and one of a hundred is style.
_DILUTION = {Shift.REVERSAL: 0.12, Shift.PERIOD: 0.12, Shift.LIMIT: 0.35, Shift.NUMBER: 0.2, Shift.OTHER: 0.4}
# This much of the score depends on the passage's category. A label or a statistic has only a share of a sentence's.
_PLACE_SHARE, _LABEL_SHARE = 0.3, 0.6
_SMALL_EDIT_CLAIM_DILUTION, _CLAIM_DILUTION = 0.05, 0.2

_COMPARED_FOR_VARIETY = 20
_REPEAT_LOSS = 0.6


def edit_scores(pair: VersionPair) -> list[float]:
    """Score each edit by itself."""
    lawyers, model = bundled_models()
    learnt = (model.score(all_features(lawyers, pair, index)) for index in range(len(pair.edits)))
    return [
        max(score, _small_edit_score(pair, index), _claimed_score(pair, index), _LEAST_SCORE)
        for index, score in enumerate(learnt)
    ]


def _is_small_edit(edit: SentenceEdit) -> bool:
    is_altered = edit.old is not None and edit.new is not None
    return edit.changed_lists or (is_altered and max(len(edit.came), len(edit.went)) <= _SMALL_EDIT_WORDS)


def _small_edit_score(pair: VersionPair, index: int) -> float:
    edit = pair.edits[index]
    if not _is_small_edit(edit):
        return 0
    sentence, shift = edit.sentence, shift_of(edit.differences)
    place = 1 - _PLACE_SHARE * (1 - pair.new.importance[sentence.position])
    # A negation that goes with other words, as from "without a fee" to "for free", may be a matter of style.
    is_flip = shift is Shift.REVERSAL and (edit.changed_lists or len(edit.came + edit.went) <= _FLIPPED_WORDS)
    is_statement = ends_clause(sentence.text) or sentence.introduction or sentence.in_table
    form = 1 if is_statement or is_flip else _LABEL_SHARE
    dilution = _DILUTION[Shift.LIMIT if shift is Shift.REVERSAL and not is_flip else shift]
    return float(_SMALL_EDIT_SCORES[shift] * place * form / pair.reworded**dilution)


def _claimed_score(pair: VersionPair, index: int) -> float:
    """The weight of the edit's findings. They are less sure in a rewrite, where the model has the last word."""
    dilution = _SMALL_EDIT_CLAIM_DILUTION if _is_small_edit(pair.edits[index]) else _CLAIM_DILUTION
    return float(pair.claim_weight(index) / pair.reworded**dilution)


def varied_scores(pair: VersionPair, scores: Sequence[float]) -> list[float]:
    """Lower each edit's score by how much it repeats a weightier one, in its words or its findings."""
    varied = list(scores)
    leaders: list[tuple[set[str], set[str]]] = []
    for index in sorted(range(len(scores)), key=lambda index: -scores[index]):
        edit = pair.edits[index]
        words = edit.came + edit.went
        own = set(stems(words) or words), {claim.summary for claim in pair.claims_of[index]}
        overlaps = (
            len(mine & its) / len(mine) for leader in leaders for mine, its in zip(own, leader, strict=True) if mine
        )
        varied[index] = max(scores[index] * (1 - _REPEAT_LOSS * max(overlaps, default=0) ** 2), _LEAST_SCORE)
        if len(leaders) < _COMPARED_FOR_VARIETY:
            leaders.append(own)
    return varied


def change_score(scores: Sequence[float]) -> float:
    return round(
        sum(share * score for share, score in zip(_EDIT_SHARES, sorted(scores, reverse=True), strict=False)), 3
    )


def level_of(score: float) -> str:
    return MAJOR if score >= _MAJOR_SCORE else MINOR if score else COSMETIC
