"""Turns a short run of lemmas into a whole phrase: "Share My Personal Information" for `share my personal`."""

import re
from collections.abc import Sequence

import numpy as np

from policytopics.analysis.themes import spelling_of
from policytopics.corpus.arrays import Ints
from policytopics.corpus.language import Language
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.stages import stored_lemmas, stored_tokens
from policytopics.corpus.store import Store, lemmas

_LONGEST = 5
# A run is cut short if at least this share of its occurrences have one and the same term beside them.
_USUAL = 0.7
_SPELLING_SEGMENTS = 20
# Lemmas do not show punctuation, and words that it parts are no phrase.
_INNER_PUNCTUATION = re.compile(r"[,;:()“”\"|•]")


class PhraseFinder:
    """Holds the lemmas of some documents' distinct prose segments."""

    def __init__(self, store: Store, language: Language, document_ids: Sequence[int]) -> None:
        self._store, self._language = store, language
        prose = lemmas.contents(store, document_ids).only_prose()
        # For each place at which a segment stands in a document: the segment's row, and the document's place.
        self._segment_ids, self._rows = np.unique(prose.segment_ids, return_inverse=True)
        self._ids, self._owners = np.array(document_ids), prose.owners
        self._lemmas = stored_lemmas(store, language, self._segment_ids)

    def policies(self) -> Lemmas:
        """Return each document's prose as one text."""
        return self._lemmas.take(self._rows).joined(self._owners, len(self._ids))

    def whole_phrase(self, run: Sequence[str]) -> tuple[str, Ints] | None:
        """Return the phrase that holds the run, as it is written, and the documents that have it."""
        for candidate in reversed(self._lengthenings(run)):
            rows = np.unique(self._lemmas.rows[self._lemmas.starts_of(candidate)])
            some = self._segment_ids[rows[:: len(rows) // _SPELLING_SEGMENTS + 1]]
            written = spelling_of(" ".join(candidate), stored_tokens(self._store, self._language, some))
            if not _INNER_PUNCTUATION.search(written):
                return written, self._ids[np.unique(self._owners[np.isin(self._rows, rows)])]
        return None

    def _lengthenings(self, run: Sequence[str]) -> list[list[str]]:
        """Return the run, and then the run with each further term that mostly stands by it. One word is left alone."""
        runs = [latest := list(run)]
        while 1 < len(latest) < _LONGEST:
            starts = self._lemmas.starts_of(latest)
            # Every segment ends with a mark, so there is a token on both sides and no phrase reaches into the next.
            if word := self._usual_term(starts + len(latest)):
                latest = [*latest, word]
            elif word := self._usual_term(starts - 1):
                latest = [word, *latest]
            else:
                break
            runs.append(latest)
        return runs

    def _usual_term(self, positions: Ints) -> str | None:
        copies = np.bincount(self._rows)[self._lemmas.rows[positions]]
        counts = np.bincount(self._lemmas.tokens[positions], copies)
        word = self._lemmas.words[counts.argmax()]
        return word if counts.max() >= _USUAL * counts.sum() and self._language.can_be_term(word) else None
