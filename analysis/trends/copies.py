"""Recognises a text that is stored already, whatever format it came in.

Formats differ in their line breaks, bullets, numbering and page headers, so texts are compared by runs of words.
"""

import unicodedata
from collections import Counter

from policytopics.corpus.document import Document
from policytopics.corpus.store import Store, documents, search
from policytopics.corpus.store.search_query import fts_phrase, words_of

_RUN = 3
# A copy has at least this share of its runs from the other text.
_COPIED_SHARE = 0.9
_PROBES, _PROBE_WORDS, _CANDIDATES = 24, 6, 20


def word_runs(text: str) -> set[tuple[str, ...]]:
    """Return the runs of the text's words. Numbers are left out, since formats number items and pages differently."""
    words = [word for word in words_of(unicodedata.normalize("NFKC", text)) if word.isalpha()]
    return {tuple(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1)}


def is_copy(runs: set[tuple[str, ...]], of_text: str) -> bool:
    return bool(runs) and len(runs & word_runs(of_text)) >= _COPIED_SHARE * len(runs)


def is_stored(store: Store, document: Document) -> bool:
    runs = word_runs(document.text)
    return any(is_copy(runs, documents.load(store, id_).text) for id_ in _candidates(store, document))


def _candidates(store: Store, document: Document) -> list[int]:
    """The stored documents that have the most of some phrases from all over the text, and then the nearest length."""
    words = words_of(document.text)
    starts = range(0, len(words), max(_PROBE_WORDS, len(words) // _PROBES))
    probes = (fts_phrase(words[start : start + _PROBE_WORDS]) for start in starts)
    votes = Counter(id_ for probe in probes for id_ in search.documents_of(store, search.latest(store, probe)))
    lengths = documents.word_counts(store, votes)
    return sorted(votes, key=lambda id_: (-votes[id_], abs(lengths[id_] - document.words)))[:_CANDIDATES]
