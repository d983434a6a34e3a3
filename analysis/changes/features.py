"""Describes an edit to the model: what its words say, how new they are, and whether it reads as a statement."""

import math
import re
from collections.abc import Iterable
from functools import cache
from itertools import pairwise

from policytopics.analysis.changes.differences import is_negated, shift_of
from policytopics.analysis.changes.edits import SentenceEdit
from policytopics.analysis.changes.pairs import VersionPair
from policytopics.analysis.changes.sentences import ComparedSentence
from policytopics.analysis.changes.similarity import stems
from policytopics.analysis.changes.subjects import bundled_subjects
from policytopics.analysis.changes.words import PACKAGE, Words
from policytopics.analysis.statements import NO, bundled_catalogue, presentation_of
from policytopics.corpus.extraction import ends_sentence
from policytopics.corpus.wordlists import wordlist

Features = dict[str, float]
_Stems = tuple[set[str], set[str]]
# The name of a feature that is a quantity begins so. Any other is a term that is present.
QUANTITY = "#"
_POINTER = re.compile(wordlist(PACKAGE, "wording")["patterns"]["pointer"])
_DAMPING_TERMS = 4


def term_features(prefix: str, terms: Iterable[str]) -> Features:
    """Return a feature for each term. The more there are, the less each counts."""
    distinct = [prefix + term for term in dict.fromkeys(terms)]
    return dict.fromkeys(distinct, 1 / math.sqrt(len(distinct) + _DAMPING_TERMS))


def words_and_pairs(words: Words) -> list[str]:
    return [*words, *map(" ".join, pairwise(words))]


def edit_features(pair: VersionPair, index: int) -> Features:
    edit = pair.edits[index]
    fresh_stems, fresh_mentions = _fresh_stems(edit), _fresh_mentions(pair, edit)
    quantities = _setting(pair, index) | _novelty(pair, edit, fresh_stems)
    quantities |= _practices(pair, edit, fresh_mentions) | _form(edit.sentence)
    features = {QUANTITY + name: float(value) for name, value in quantities.items()}
    for name, terms in _terms(pair, index, fresh_stems, fresh_mentions).items():
        features |= term_features(f"{name} ", terms)
    return features


def _terms(pair: VersionPair, index: int, fresh_stems: _Stems, fresh_mentions: list[str]) -> dict[str, Iterable[str]]:
    edit, claims = pair.edits[index], pair.claims_of[index]
    own, _ = pair.sides(edit)
    came, went = fresh_stems
    stances = [statement.practice + statement.stance for statement in own.statements_of(edit.sentence)]
    return {
        "sentence": words_and_pairs(edit.sentence.words),
        "changed": words_and_pairs(edit.came + edit.went),
        "went": edit.went,
        "unknown": sorted((came - pair.old.stems) | (went - pair.new.stems)),
        "mention": fresh_mentions,
        "claim": [claim.kind for claim in claims]
        + [f"{claim.kind} {claim.practice or claim.subject}" for claim in claims],
        "about": own.categories[edit.sentence.position] + stances,
    }


def _setting(pair: VersionPair, index: int) -> Features:
    """The kind of edit, and where it stands."""
    edit = pair.edits[index]
    own, _ = pair.sides(edit)
    kind = "added" if edit.old is None else "removed" if edit.new is None else shift_of(edit.differences).value
    return {
        kind: 1,
        "removed denial": edit.new is None and is_negated(edit.sentence.words),
        "edits": math.log(len(pair.edits)),
        "passage": own.importance[edit.sentence.position],
        "claim": pair.claim_weight(index),
    }


def _practices(pair: VersionPair, edit: SentenceEdit, fresh: list[str]) -> Features:
    """How much the practices and the subjects matter that the sentence states or mentions."""
    own, other = pair.sides(edit)
    statements = own.statements_of(edit.sentence)
    new_stances = [statement for statement in statements if (statement.practice, statement.stance) not in other.stating]
    return {
        "statement": _weightiest(statement.practice for statement in statements),
        "denial": _weightiest(statement.practice for statement in statements if statement.stance == NO),
        "fresh statement": _weightiest(statement.practice for statement in statements if statement.practice in fresh),
        "new stance": _weightiest(statement.practice for statement in new_stances),
        "mention": _weightiest(own.mentions(edit.sentence)),
        "fresh mention": _weightiest(fresh),
        "rise": max((_weight(name) * _rise(pair, name) for name in fresh), default=0),
        "fresh mentions": math.log1p(sum(map(_weight, fresh))),
    }


def _fresh_stems(edit: SentenceEdit) -> _Stems:
    """Return the stems that came and those that went, less any that the sentences most like it have."""
    nearby = {stem for sentence in edit.near for stem in stems(sentence.words)}
    came, went = set(stems(edit.came)), set(stems(edit.went))
    if edit.old and edit.new:
        return came - nearby - set(stems(edit.old.words)), went - set(stems(edit.new.words))
    return came - nearby, went - nearby


def _novelty(pair: VersionPair, edit: SentenceEdit, fresh_stems: _Stems) -> Features:
    came, went = fresh_stems
    # These are nowhere in the other version.
    unknown, gone = came - pair.old.stems, went - pair.new.stems
    size = max(1, len(set(stems(edit.sentence.words))))
    counts = {
        "words came": len(edit.came),
        "words went": len(edit.went),
        "stems came": len(came),
        "stems went": len(went),
        "stems unknown": len(unknown),
        "stems gone": len(gone),
        "fresh share": len(came | went) / size,
        "unknown share": len(unknown | gone) / size,
        "differences": len(edit.differences),
        "repeats": min(pair.repeats[difference.old, difference.new] for difference in edit.differences),
    }
    return {name: math.log1p(count) for name, count in counts.items()} | {"cosine": edit.cosine}


def _form(sentence: ComparedSentence) -> Features:
    text = sentence.text
    written = text.split()
    return {
        "length": math.log1p(len(sentence.words)),
        "we": "we" in sentence.words,
        "negated": is_negated(sentence.words),
        "item": bool(sentence.introduction),
        "row": sentence.in_table,
        "full stop": ends_sentence(text),
        "introduces": text.endswith((":", "?")),
        "lower case": text[:1].islower(),
        "capitals": sum(word[0].isupper() for word in written) / max(1, len(written)),
        "pointer": _POINTER.search(text.lower()) is not None,
    }


def _fresh_mentions(pair: VersionPair, edit: SentenceEdit) -> list[str]:
    """The practices and subjects that only one side of the edit speaks of."""
    own, other = pair.sides(edit)
    mentioned = own.mentions(edit.sentence).keys()
    nearby = {name for sentence in edit.near for name in other.mentions(sentence)}
    before = other.mentions(edit.old).keys() if edit.old and edit.new else set()
    return sorted((mentioned - nearby - before) | (before - mentioned))


def _rise(pair: VersionPair, name: str) -> float:
    """How much more, or less, the new version speaks of something."""
    before, after = (len(version.mentioning.get(name, ())) + 1 for version in (pair.old, pair.new))
    return abs(math.log(after / before))


@cache
def _weights() -> dict[str, float]:
    """Return how much each bundled practice and subject matters."""
    practices = {practice.id: presentation_of(practice.id).weight for practice in bundled_catalogue()}
    return practices | {subject.name: subject.weight for subject in bundled_subjects()}


def _weight(name: str) -> float:
    return _weights().get(name, 0)


def _weightiest(names: Iterable[str]) -> float:
    return max(map(_weight, names), default=0)
