"""Which English words exist, and how America spells them, from spaCy's lookup tables."""

from functools import cache
from typing import Any


def _table(name: str) -> Any:
    from spacy.util import load_language_data, registry

    return load_language_data(registry.lookups.get("en")[name])


@cache
def dictionary_words() -> frozenset[str]:
    """The lemmas of WordNet's nouns, verbs, adjectives and adverbs."""
    return frozenset(word for words in _table("lemma_index").values() for word in words)


@cache
def american_spellings() -> dict[str, str]:
    """Return the American spelling of each word that has one, such as "center" for "centre"."""
    return {word: usual for word, usual in _table("lexeme_norm").items() if word.isalpha() and len(word) > 4}
