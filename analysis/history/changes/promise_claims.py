"""Finds the promises and the conditions of consent that were dropped, whatever they were about."""

from collections.abc import Iterator

from policytopics.analysis.history.changes.claims import WEIGHTS, Claim, Direction
from policytopics.analysis.history.changes.differences import is_negated, word_list
from policytopics.analysis.history.changes.sentences import Sentence
from policytopics.analysis.history.changes.similarity import overlap
from policytopics.analysis.history.changes.words import Words

# A sentence of the new version that has this share of a promise's stems may be that promise in other words.
_REWORDING_OVERLAP = 0.35
_WORDS_TO_VERB, _REWRITTEN_WORDS = 3, 3


def promise_claims(old: Direction) -> Iterator[Claim]:
    for index, edit in enumerate(old.edits):
        # An altered sentence that gains much is a rewrite, in which a "not" or a "consent" goes with the wording.
        if edit.old is None or len(edit.came) > _REWRITTEN_WORDS:
            continue
        if _is_promise(edit.old) and not any(_restates(one, edit.old) for one in old.counterparts(index)):
            summary = "The operator drops a promise about what it does not do."
            yield Claim("promise", summary, None, WEIGHTS["promise_dropped"], [index])
        elif edit.new and _has_consent(edit.went) and not _has_consent(edit.new.words):
            summary = "A statement no longer depends on people's consent."
            yield Claim("consent", summary, None, WEIGHTS["consent_dropped"], [index])


def _restates(sentence: Sentence, promise: Sentence) -> bool:
    restricts = is_negated(sentence.words + sentence.list_name) or "only" in sentence.words
    return restricts and overlap(promise.words, sentence.words) >= _REWORDING_OVERLAP


def _is_promise(sentence: Sentence) -> bool:
    """As "we do not share" is. "We do not knowingly collect" promises nothing."""
    words = sentence.words
    after_denials = (
        words[start + 2 : start + 2 + _WORDS_TO_VERB]
        for start, word in enumerate(words)
        if word == "we" and is_negated(words[start + 1 : start + 2])
    )
    return "knowingly" not in words and any(word_list("promised").intersection(after) for after in after_denials)


def _has_consent(words: Words) -> bool:
    return not word_list("consent").isdisjoint(words)
