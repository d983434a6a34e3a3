"""Finds the promises and the conditions that were dropped, whatever they were about."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from policytopics.analysis.changes.claims import FINDINGS, WEIGHTS, Claim, Direction
from policytopics.analysis.changes.differences import is_negated, word_list
from policytopics.analysis.changes.sentences import ComparedSentence
from policytopics.analysis.changes.similarity import overlap
from policytopics.analysis.changes.words import Words
from policytopics.corpus.language import Matcher, parse_pattern
from policytopics.corpus.language import Words as MatchedWords
from policytopics.corpus.lemmas import Lemmas

# A sentence of the new version that has this share of a promise's stems may be that promise in other words.
_REWORDING_OVERLAP = 0.35
_WEIGHTY = 0.7
_REWRITTEN_WORDS, _CONDITION_WORDS = 3, 10
_DENIALS = FINDINGS["denials"]


def promise_claims(old: Direction, specific: Sequence[Claim]) -> Iterator[Claim]:
    """Yield the dropped promises and conditions.

    A promise needs no general claim if a weighty one among the `specific` is about it.
    """
    weighty = [claim for claim in specific if claim.weight >= _WEIGHTY or claim.kind == "reversed"]
    explained = {index for claim in weighty for index in claim.edits}
    explained |= {index for index, _ in old.edited(claim.before for claim in weighty if claim.before)}
    for index, edit in enumerate(old.edits):
        # An altered sentence that gains much is a rewrite, in which a "not" or a "consent" goes with the wording.
        if edit.old is None or len(edit.came) > _REWRITTEN_WORDS:
            continue
        promise = None if index in explained else _dropped_promise(edit.old, old.counterparts(index), index)
        if promise:
            yield promise
        elif edit.new and len(edit.went) <= _CONDITION_WORDS and not edit.new.in_table:
            yield from _dropped_condition(edit.went, edit.new.words, index)


def _dropped_promise(sentence: ComparedSentence, counterparts: Sequence[ComparedSentence], index: int) -> Claim | None:
    similar = [other for other in counterparts if overlap(sentence.words, other.words) >= _REWORDING_OVERLAP]
    # An item of "we never collect:" is a promise too, unless a similar one remains in some list.
    introduction = () if similar else sentence.list_name
    limited, duty = _denied_verb(introduction + sentence.words), _promised_verb(sentence.words)
    if limited and not any(is_negated(other.words + other.list_name) or "only" in other.words for other in similar):
        summary = f"The operator drops a promise that limited {FINDINGS['promises'][limited]}."
        return Claim("promise", summary, None, WEIGHTS["promise_dropped"], [index])
    if duty and not similar:
        summary = f"The operator drops a promise to {FINDINGS['duties'][duty]}."
        return Claim("promise", summary, None, WEIGHTS["duty_dropped"], [index])
    return None


def _denied_verb(words: Words) -> str | None:
    """Return the verb that a sentence denies. A denial with "knowingly" promises nothing."""
    if "knowingly" in words or not is_negated(words) or FINDINGS["promises"].keys().isdisjoint(words):
        return None
    opening = takewhile(lambda word: word not in _DENIALS["advice"].split(), words)
    following = []
    for text, place, last_words in ((words, "anywhere", slice(2, None)), ([".", *opening], "opening", slice(-1, None))):
        spans = Matcher(MatchedWords.as_given(Lemmas.of([text]))).find(map(parse_pattern, _DENIALS[place]))
        following += [word for start, end in zip(*spans, strict=True) for word in text[start:end][last_words]]
    return next((word for word in following if word in FINDINGS["promises"]), None)


def _promised_verb(words: Words) -> str | None:
    """Return the verb of a promise such as "we will notify"."""
    return next((verb for subject, verb in pairwise(words) if subject == "we" and verb in FINDINGS["duties"]), None)


def _dropped_condition(went: Words, remaining: Words, index: int) -> Iterator[Claim]:
    consent = word_list("consent")
    if word_list("conditions").isdisjoint(went):
        return
    if not consent.isdisjoint(went) and consent.isdisjoint(remaining):
        summary = "A statement no longer depends on people's consent."
        yield Claim("condition", summary, None, WEIGHTS["consent_dropped"], [index])
    elif "only" in went and "only" not in remaining and not is_negated(went + remaining):
        yield Claim("condition", "A statement is no longer limited by “only”.", None, WEIGHTS["only_dropped"], [index])
