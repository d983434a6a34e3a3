"""Which documents have a phrase. Every figure on a phrase is counted in this one way."""

import re
from collections.abc import Sequence

import numpy as np

from policytopics.corpus.errors import InputError
from policytopics.corpus.language import Language
from policytopics.corpus.runtime import batched
from policytopics.corpus.store import Store, documents, eligible, lemmas, search
from policytopics.corpus.streams import SEGMENTS_PER_CHUNK


def alternatives(phrase: str) -> list[str]:
    """The phrases that `OR`, or a bar, stands between."""
    found = [one.strip() for one in re.split(r"(?<!\S)OR(?!\S)|\|", phrase)]
    if len(found) > 1 and not all(found):
        raise InputError(f"OR must stand between two phrases, as in 'AI OR machine learning'; not {phrase!r}")
    return found


def documents_with_phrases(store: Store, phrases: Sequence[str]) -> list[set[int]]:
    """For each phrase, the documents in which its words stand together, in any inflection."""
    found = [search.documents_with(store, phrase) for phrase in phrases]
    if eligible.is_english(store) or not phrases:
        return found
    # The search index knows English inflections only.
    runs = [run.split() for run in Language(eligible.language(store)).phrase_lemmas(phrases)]
    for ids in batched(lemmas.prose_segments(store), SEGMENTS_PER_CHUNK):
        segments = lemmas.of_segments(store, ids)
        for having, run in zip(found, runs, strict=True):
            if run:
                having |= documents.containing(store, np.array(ids)[np.unique(segments.rows[segments.starts_of(run)])])
    return found
