"""Keeps any one site, or template family, from outweighing the corpus that the topics learn."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from policytopics.corpus.arrays import Floats
from policytopics.corpus.store import Selection, Store, admissions, lemmas

# A family's due is the mean family's size, or this share of the corpus, or this many segments: whichever is most.
_SHARE, _SEGMENTS = 0.005, 120
_HASH_RANGE = 2**20


def balanced(store: Store, selection: Selection, families: Sequence[int], learnt_up_to: int) -> Selection:
    """The selection with only a random part of the segments of each family that has more than its due.

    `families` has a number for each of the selection's documents. What a site brought up to the position
    `learnt_up_to` counts toward its size, so one that rewrites its policy every week is learnt less and less.
    """
    # Sites' ids are positive, and a site without new text is a family by itself.
    family_of = {site: -1 - number for site, number in zip(selection.sites, families, strict=True)}
    owners = [family_of.get(site, site) for site in selection.origins]
    sizes = Counter(owners)
    for site, count in admissions.template_counts(store, learnt_up_to).items():
        sizes[family_of.get(site, site)] += count
    total = sizes.total()
    most = max(total / max(1, len(sizes)), _SHARE * total, _SEGMENTS)
    kept = [
        template % _HASH_RANGE < _HASH_RANGE * most / sizes[family]
        for family, template in zip(owners, lemmas.templates(store, selection.segments), strict=True)
    ]
    segments, origins = (list(compress(column, kept)) for column in (selection.segments, selection.origins))
    return replace(selection, segments=segments, origins=origins)


def policy_weights(store: Store, selection: Selection, families: Sequence[int], learnt_up_to: int) -> Floats:
    """How much each of the selection's documents counts in the LSI of whole policies, from 0 to 1.

    The documents of one site count once together, and so do those of one family. What was learnt up to the position
    `learnt_up_to` does not count again, so a later copy of a template adds only the part that is its own.
    """
    of_site, of_family = Counter(selection.sites), Counter(families)
    sharers = [max(of_site[site], of_family[family]) for site, family in zip(selection.sites, families, strict=True)]
    new_shares = admissions.new_shares(store, selection.documents, learnt_up_to) if learnt_up_to else 1
    weights: Floats = np.divide(new_shares, sharers)
    return weights
