"""Finds the policies of one company or one template, which must stay on one side of a split."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from policytopics.corpus.document import Document
from policytopics.corpus.language import ENGLISH

# Two policies belong together if they share this much of the shorter one's long sentences.
_SHARED_SENTENCES, _SENTENCE_CHARACTERS = 0.3, 80


@cache
def _companies() -> dict[str, str]:
    listed = tomllib.loads((Path(__file__).parent / "data" / "companies.toml").read_text("utf-8"))
    return {site: company for company, sites in listed.items() for site in sites}


def company_of(site: str) -> str:
    return _companies().get(site, site)


def groups(documents: Sequence[Document], owners: Sequence[str]) -> list[int]:
    """A number for each document, which is equal for those with one owner or with much the same sentences."""
    by_sentence, by_owner, sizes = defaultdict(list), defaultdict(list), []
    for index, (document, owner) in enumerate(zip(documents, owners, strict=True)):
        sentences = {one for one in ENGLISH.sentences(document.text) if len(one) >= _SENTENCE_CHARACTERS}
        sizes.append(len(sentences))
        for sentence in sentences:
            by_sentence[sentence].append(index)
        by_owner[owner].append(index)
    shared = Counter(pair for indices in by_sentence.values() for pair in combinations(indices, 2))
    pairs = [(a, b) for (a, b), count in shared.items() if count >= max(3, _SHARED_SENTENCES * min(sizes[a], sizes[b]))]
    pairs += [pair for indices in by_owner.values() for pair in combinations(indices, 2)]
    links = sparse.coo_matrix((np.ones(len(pairs)), np.transpose(pairs)), shape=(len(documents),) * 2)
    return list(connected_components(links, directed=False)[1].tolist())
