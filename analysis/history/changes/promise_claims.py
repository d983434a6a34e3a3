"""Finds the promises and the conditions of consent that were dropped, whatever they were about."""

from collections.abc import Iterator, Sequence

from policytopics.analysis.history.changes.claims import FINDINGS, WEIGHTS, Claim, Direction
from policytopics.analysis.history.changes.differences import is_negated, word_list
from policytopics.analysis.history.changes.sentences import Sentence
from policytopics.analysis.history.changes.similarity import overlap
from policytopics.analysis.history.changes.words import Words

# A sentence of the new version that has this share of a promise's stems may be that promise in other words.
_REWORDING_OVERLAP = 0.35
_WORDS_TO_VERB, _REWRITTEN_WORDS, _CONDITION_WORDS = 3, 3, 10


def promise_claims(old: Direction, specific: Sequence[Claim]) -> Iterator[Claim]:
    """A promise that one of the `specific` claims is about needs no general one."""
    explained = {index for claim in specific for index in claim.edits}
    explained |= {index for index, _ in old.edited(claim.before for claim in specific if claim.before)}
    for index, edit in enumerate(old.edits):
        # An altered sentence that gains much is a rewrite, in which a "not" or a "consent" goes with the wording.
        if edit.old is None or len(edit.came) > _REWRITTEN_WORDS:
            continue
        verb = None if index in explained else _promised(edit.old)
        if verb and not any(_restates(one, edit.old) for one in old.counterparts(index)):
            summary = f"The operator drops a promise that limited {FINDINGS['promises'][verb]}."
            yield Claim("promise", summary, None, WEIGHTS["promise_dropped"], [index])
        elif edit.new and _loses_consent(edit.went, edit.new.words):
            summary = "A statement no longer depends on people's consent."
            yield Claim("consent", summary, None, WEIGHTS["consent_dropped"], [index])


def _restates(sentence: Sentence, promise: Sentence) -> bool:
    restricts = is_negated(sentence.words + sentence.list_name) or "only" in sentence.words
    return restricts and overlap(promise.words, sentence.words) >= _REWORDING_OVERLAP


def _promised(sentence: Sentence) -> str | None:
    """The verb of a promise such as "we do not share". "We do not knowingly collect" promises nothing."""
    words = sentence.words
    starts = (start for start, word in enumerate(words) if word == "we" and is_negated(words[start + 1 : start + 2]))
    following = (word for start in starts for word in words[start + 2 : start + 2 + _WORDS_TO_VERB])
    return None if "knowingly" in words else next((word for word in following if word in FINDINGS["promises"]), None)


def _loses_consent(went: Words, remaining: Words) -> bool:
    consent = word_list("consent")
    return len(went) <= _CONDITION_WORDS and not consent.isdisjoint(went) and consent.isdisjoint(remaining)
