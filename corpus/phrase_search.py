"""Finds the segments that have some words and phrases. Search and every count of a phrase ask here.

SQLite's index gives the candidates. It knows no sentences, and finds "third party cookies" in "to third parties.
Cookies are". So the matcher reads the sentences of each candidate in which punctuation parts a phrase's words.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, islice, pairwise

from policytopics.corpus.characters import fold
from policytopics.corpus.language import Matcher, PatternStep, Sentences, Words, language_for
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.stages import stored_tokens
from policytopics.corpus.store import SearchQuery, Store, documents, eligible, search
from policytopics.corpus.store.search_query import SearchTerm, fts_expression, words_of

_BATCH = 5000


def confirmed(store: Store, query: SearchQuery, candidates: Iterable[int]) -> Iterable[int]:
    """Return the candidates that answer the query, in order. If it has choices, the index must have found them."""
    # The index has left out the other excluded terms.
    if excluded := [term for term in query.excluded if term.needs_sentences or not query.choices]:
        candidates = filterfalse(set(segments_with(store, excluded)).__contains__, candidates)
    for terms in query.choices:
        candidates = _within_sentences(store, terms, candidates)
    return candidates


def segments_with(store: Store, terms: Sequence[SearchTerm]) -> Iterator[int]:
    """Yield the segments that have any of the terms."""
    return _within_sentences(store, terms, search.latest(store, fts_expression(terms)))


def _within_sentences(store: Store, terms: Sequence[SearchTerm], candidates: Iterable[int]) -> Iterator[int]:
    """Yield the candidates, less those in which the index found the terms only across the end of a sentence."""
    pairs = {pair for term in terms if term.needs_sentences for phrase in term.phrases for pair in pairwise(phrase)}
    candidates = iter(candidates)
    if not pairs:
        yield from candidates
        return
    firsts, seconds = ("|".join({fold(word) for word in words}) for words in zip(*pairs, strict=True))
    parted = re.compile(rf"(?:{firsts})(?:[^\w -]|[ -]\W)\W*(?:{seconds})")
    while batch := list(islice(candidates, _BATCH)):
        doubtful = [id_ for id_, text in search.texts_of(store, batch) if parted.search(fold(text))]
        absent = set(doubtful) - _having(store, terms, doubtful) if doubtful else set()
        yield from filterfalse(absent.__contains__, batch)


def _having(store: Store, terms: Sequence[SearchTerm], ids: list[int]) -> set[int]:
    """Return the segments in whose sentences the matcher finds any of the terms, word by word as the index does."""
    tokens = stored_tokens(store, language_for(eligible.language(store)), ids)
    sentences = Sentences.of(documents.segments(store, ids), tokens, with_headings=True)
    by_sentence = Lemmas.of(words_of(fold(text)) for text in sentences.texts)
    found = set()
    for term in terms:
        texts = by_sentence.joined(sentences.owners, len(ids)) if term.may_span_sentences else by_sentence
        patterns = (tuple(PatternStep(frozenset([fold(word)])) for word in phrase) for phrase in term.phrases)
        starts, _ = Matcher(Words.as_given(texts)).find(patterns)
        found.update(sentences.owners[by_sentence.rows[starts]].tolist())
    return {ids[row] for row in found}
