"""Finds how a text spells a run of lemmas: "regarding the collection" for `regard the collection`."""

from collections import Counter

import numpy as np

from policytopics.corpus.arrays import Ints
from policytopics.corpus.tokens import Tokens

# Capitals open sentences and mark defined terms, so a spelling without any counts this many times.
_LOWER_CASE = 4
_WITHIN_WORD = frozenset("-‑.@")


def usual_spelling(spellings: Counter[str]) -> str:
    return max(spellings, key=lambda text: spellings[text] * (_LOWER_CASE if text.islower() else 1))


def word_starts(tokens: Tokens) -> Ints:
    """Return the first token of each written word or sign. "Third-party" and "don't" are one word of several tokens."""
    follows_directly = ~tokens.text_flags(lambda text: text.startswith(" ")) & ~tokens.is_mark
    is_letters = tokens.is_word | tokens.text_flags(lambda text: text[1:] == "s")
    goes_on = follows_directly & is_letters
    is_joint = tokens.text_flags(_WITHIN_WORD.__contains__) & np.roll(is_letters, 1) & np.roll(goes_on, -1)
    return np.flatnonzero(~(is_joint | (goes_on & np.roll(is_letters | is_joint, 1))))


def spelling_of(lemmas: str, tokens: Tokens) -> str:
    """Return the commonest way in which some segments write these lemmas, in whole words, or else the lemmas."""
    run, places = lemmas.split(), np.flatnonzero(tokens.lemma_flags(bool))
    positions, edges = tokens.as_lemmas().starts_of(run), word_starts(tokens)
    firsts = edges[np.searchsorted(edges, places[positions], side="right") - 1]
    lasts = edges[np.searchsorted(edges, places[positions + len(run) - 1], side="right")]
    runs = (tokens.numbers[first:last].tolist() for first, last in zip(firsts, lasts, strict=True))
    spellings = Counter("".join(tokens.texts[number] for number in numbers).strip() for numbers in runs)
    return usual_spelling(spellings) if spellings else lemmas
