"""Finds how a text spells a run of lemmas: "regarding the collection" for `regard the collection`."""

import re
from collections import Counter
from collections.abc import Sequence

from policytopics.corpus.document import Segment
from policytopics.corpus.language import Language

# Capitals open sentences and mark defined terms, so a spelling without any counts this many times.
_LOWER_CASE = 4
# A lemma such as "opt-out" may be written as two words.
_SPARE_WORDS = 2
_OUTER_PUNCTUATION = re.compile(r"^\W+|(?<!\.\w)\W+$|(?<=\.\w\.)\W+$")


def usual_spelling(spellings: Counter[str]) -> str:
    return max(spellings, key=lambda text: spellings[text] * (_LOWER_CASE if text.islower() else 1))


def spelling_of(language: Language, lemmas: str, segments: Sequence[Segment]) -> str:
    """The commonest of the shortest runs of words in the segments that have these lemmas, or else the lemmas."""
    lines = [line.split() for one in segments for line in f"{one.heading}\n{one.text}".splitlines()]
    words = list(dict.fromkeys(word for line in lines for word in line))
    first = lemmas.split()[0]
    lemmatized = zip(words, language.lemmatize(words), strict=True)
    openers = {word for word, found in lemmatized if any(map(first.startswith, found))}
    runs = [
        _OUTER_PUNCTUATION.sub("", " ".join(line[start : start + length]))
        for line in lines
        for start, word in enumerate(line)
        if word in openers
        for length in range(1, len(lemmas.split()) + _SPARE_WORDS + 1)
    ]
    having = [
        (len(found), run)
        for run, found in zip(runs, language.lemmatize(runs), strict=True)
        if f" {lemmas} " in f" {' '.join(found)} "
    ]
    shortest = min((length for length, _ in having), default=0)
    return usual_spelling(Counter(run for length, run in having if length == shortest)) if having else lemmas
