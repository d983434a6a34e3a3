"""Which documents have a phrase. Every figure on a phrase is counted in this one way."""

import re

from policytopics.corpus.errors import InputError
from policytopics.corpus.phrase_search import segments_with
from policytopics.corpus.store import Store, search


def alternatives(phrase: str) -> list[str]:
    """The phrases that `OR`, or a bar, stands between."""
    found = [part.strip() for part in re.split(r"(?<!\S)OR(?!\S)|\|", phrase)]
    if len(found) > 1 and not all(found):
        raise InputError(f"OR must stand between two phrases, as in 'AI OR machine learning'; not {phrase!r}")
    return found


def documents_with_phrase(store: Store, phrase: str) -> set[int]:
    """Return the documents that have any of the phrase's alternatives within a sentence, in any inflection."""
    terms = [search.parse_term(store, alternative) for alternative in alternatives(phrase)]
    return search.documents_of(store, segments_with(store, terms))
