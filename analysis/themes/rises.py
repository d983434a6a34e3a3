"""Measures how much more often policies take up a term than they used to.

The unit is the template family, which counts once however many sites and passages it has. A rate is the number of
families that mention something, over the amount of text that they wrote before they did. So neither longer policies
nor more sites make anything rise.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self, TypeVar

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import betainc, xlogy

from policytopics.analysis.themes.windows import Window
from policytopics.corpus.arrays import Flags, Floats, Ints
from policytopics.corpus.language import Language
from policytopics.corpus.runtime import batched
from policytopics.corpus.stages import stored_topic_lemmas
from policytopics.corpus.store import Store, lemmas
from policytopics.corpus.streams import SEGMENTS_PER_CHUNK, segment_terms, term_ids
from policytopics.models.terms import Matrix, TermUsage, Vocabulary, term_names

# Fewer families than this make no theme.
MIN_FAMILIES = 5
# At most this many of the sites with new text are read. So are twice as many of the others, but at least the fewest.
_FEWEST_SITES, _MOST_SITES = 1000, 5000
# Sites that join a corpus may be of another kind, and their subjects are then no news. So they are left out, unless
# there are so many for each site that changed that they are all there is to go on.
_JOINED_PER_CHANGED = 3
# Wording that a site had once is not new when it comes back, so this many of its earlier versions are read.
_VERSIONS = 4
# A site and one of its documents.
_Policy = tuple[str, int]
_Item = TypeVar("_Item")
# A number for each of some documents, which near-copies share.
FamilyNumbers = Callable[[Sequence[int]], Sequence[int]]


class Rises(NamedTuple):
    """For each of some columns: the families that took it up, the ratio of the new rate to the old, the G
    statistic of the difference, which is negative for a fall, and the chance of so many adopters by luck alone.
    """

    adopters: Floats
    ratios: Floats
    strengths: Floats
    chances: Floats


@dataclass(frozen=True)
class Passages:
    """Prose segments, once for each family that has them. `terms` has a 1 for each term of each."""

    segments: Ints
    families: Ints
    family_count: int
    terms: Matrix
    lengths: Ints

    @cached_property
    def _owners(self) -> Matrix:
        rows = np.arange(len(self.families))
        return sparse.csr_matrix((np.ones(len(rows)), (self.families, rows)), shape=(self.family_count, len(rows)))

    @cached_property
    def _by_term(self) -> sparse.csc_matrix:
        return self.terms.tocsc()

    def only(self, kept: Flags) -> Self:
        segments, families, lengths = self.segments[kept], self.families[kept], self.lengths[kept]
        return replace(self, segments=segments, families=families, terms=self.terms[kept], lengths=lengths)

    def totals(self, weights: Floats | Flags) -> Floats:
        """Sum the terms' weights in each passage. It reads only the few terms that have one."""
        weighted = np.flatnonzero(weights)
        totals: Floats = self._by_term[:, weighted] @ weights[weighted]
        return totals

    def sizes(self, counted: Flags) -> Floats:
        """Count each family's terms in the passages that are `counted`."""
        sizes: Floats = self._owners @ (self.lengths * counted)
        return sizes

    def by_family(self, columns: Matrix) -> Matrix:
        """Turn a row for each passage into a row for each family, with a 1 where any of its passages has something."""
        return (self._owners @ columns > 0).astype(np.float64)


@dataclass(frozen=True)
class Contrast:
    """The passages of some of the sites' policies `before`, and those that are `new` to their families in the latest.

    The terms are those of several families' new passages, and need not be the topic models'. The sizes are each
    family's numbers of terms: in its last policies before, and in what is new.
    """

    vocabulary: Vocabulary
    before: Passages
    new: Passages
    sizes_before: Floats
    sizes_new: Floats

    @classmethod
    def of(cls, store: Store, language: Language, window: Window, family_numbers: FamilyNumbers) -> Self:
        earlier, latest = _sampled_policies(window)
        last = dict(earlier).items()
        family_of = _families([*last, *latest], family_numbers)
        before = _passages(store, earlier, family_of)
        new = np.setdiff1d(_passages(store, latest, family_of), before)
        vocabulary, count = _shared_terms(store, language, new), 1 + max(family_of.values())
        old_passages, new_passages = (_counted(store, language, vocabulary, side, count) for side in (before, new))
        old_sizes = old_passages.sizes(np.isin(before, _passages(store, list(last), family_of)))
        new_sizes = new_passages.sizes(np.ones(len(new), bool))
        # An edited passage is new only in part, which is told by the pairs of words that its family had not used.
        is_pair = np.array([" " in name for name in vocabulary.names], dtype=np.float64)
        had, has = old_passages.by_family(old_passages.terms), new_passages.by_family(new_passages.terms)
        freshness = ((has - has.multiply(had)) @ is_pair + 1) / (has @ is_pair + 1)
        return cls(vocabulary, old_passages, new_passages, old_sizes, new_sizes * freshness)

    @cached_property
    def passage_counts(self) -> Floats:
        """How many passages have each term, on both sides."""
        counts: Floats = np.asarray(self.before.terms.sum(axis=0) + self.new.terms.sum(axis=0))[0]
        return counts

    def rises(self, in_before: Matrix, in_new: Matrix) -> Rises:
        """Measure the rises.

        Each argument has a row for each of those passages, and a column for each thing that they may have.
        """
        had, has = self.before.by_family(in_before), self.new.by_family(in_new)
        gained = has - has.multiply(had)
        old_count, new_count = (np.asarray(side.sum(axis=0))[0] for side in (had, gained))
        # A family that mentions something has written, on average, half of its text by then.
        old_text = self.sizes_before.sum() - had.T @ self.sizes_before / 2 + 1
        new_text = self.sizes_new.sum() - had.T @ self.sizes_new - gained.T @ self.sizes_new / 2 + 1
        old_rate, new_rate = old_count / old_text, new_count / new_text
        pooled_rate = np.maximum((old_count + new_count) / (old_text + new_text), 1e-12)
        statistic = 2 * (xlogy(old_count, old_rate / pooled_rate) + xlogy(new_count, new_rate / pooled_rate))
        ratios = new_rate / ((old_count + 0.5) / old_text)
        # The exact tail of the binomial. With a handful of families, G understates it tenfold.
        chances = betainc(new_count, old_count + 1, new_text / (old_text + new_text))
        return Rises(new_count, ratios, statistic * np.sign(new_rate - old_rate), chances)


def _sampled_policies(window: Window) -> tuple[list[_Policy], list[_Policy]]:
    """Choose some policies from before, in order, and the latest.

    A site with new text always brings its earlier ones.
    """
    changed = [site for site in window.since if site in window.before]
    if len(window.since) - len(changed) > _JOINED_PER_CHANGED * len(changed):
        changed = list(window.since)
    changed = _evenly(changed, _MOST_SITES)
    others = [site for site in window.before if site not in window.since]
    others = _evenly(others, min(_MOST_SITES, max(_FEWEST_SITES, 2 * len(changed))))
    versions = (version for site in changed + others for version in _evenly(window.before.get(site, []), _VERSIONS))
    earlier = [(version.site, version.document) for version in versions]
    return earlier, [(site, window.since[site][-1].document) for site in changed]


def _evenly(items: Sequence[_Item], most: int) -> list[_Item]:
    """Choose at most this many items, evenly spread and the last among them."""
    count = min(most, len(items))
    return [items[number * len(items) // count - 1] for number in range(1, count + 1)]


def _families(policies: Sequence[_Policy], family_numbers: FamilyNumbers) -> dict[str, int]:
    """Number the sites' families. Sites are one family if their policies were near-copies either before or since."""
    names, document_ids = zip(*policies, strict=True)
    rows = {site: row for row, site in enumerate(dict.fromkeys(names))}
    # A graph in which each site is joined to its documents' families, which are numbered after the sites.
    ends = [rows[site] for site in names], np.array(family_numbers(document_ids)) + len(rows)
    graph = sparse.csr_matrix((np.ones(len(names)), ends), shape=(len(rows) + len(names),) * 2)
    components = connected_components(graph, directed=False)[1]
    return dict(zip(rows, components[: len(rows)].tolist(), strict=True))


def _passages(store: Store, policies: Sequence[_Policy], family_of: Mapping[str, int]) -> Ints:
    """Return each distinct pair of a family and a prose segment, as one number."""
    prose = lemmas.contents(store, [document for _, document in policies]).only_prose()
    families = np.array([family_of[site] for site, _ in policies], dtype=np.int64)
    return np.unique(families[prose.owners] * 2**32 + prose.segment_ids)


def _shared_terms(store: Store, language: Language, passages: Ints) -> Vocabulary:
    usage = TermUsage()
    for chunk in batched(passages, SEGMENTS_PER_CHUNK):
        families, segment_ids = np.divmod(chunk, 2**32)
        segments = stored_topic_lemmas(store, language, segment_ids)
        usage += TermUsage.of(language.terms(segments), term_ids(store, language, segments), families)
    # The count of a mask's bits can fall short of the number of families.
    keys = usage.keys[np.bitwise_count(usage.sites) >= MIN_FAMILIES - 1]
    return Vocabulary(term_names(keys, lambda ids: lemmas.words_of(store, ids)))


def _counted(store: Store, language: Language, vocabulary: Vocabulary, passages: Ints, family_count: int) -> Passages:
    families, segment_ids = np.divmod(passages, 2**32)
    blocks, lengths = [sparse.csr_matrix((0, len(vocabulary)), dtype=np.float32)], []
    for ids in batched(segment_ids, SEGMENTS_PER_CHUNK):
        terms = segment_terms(store, language, ids)
        blocks.append(vocabulary.count(terms).sign())
        lengths += np.diff(terms.offsets).tolist()
    return Passages(segment_ids, families, family_count, sparse.vstack(blocks, format="csr"), np.array(lengths))
