"""`Weighting`: how NMF weights a segment's terms, and what the segment's heading adds while it learns.

A subject takes up a passage or two of a policy, while its dialect and its company's name run through all of it. So a
term is damped by the root of the number of segments that have it, on average, on a site that uses it.

A heading's own words would make one topic of "Retention" and another of "How long we keep data". So a heading adds
the terms that mark the text under such headings, which are much the same for both.

Liu et al. (2016) have plain TF-IDF, of segments that begin with their headings.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from policytopics.corpus.arrays import Floats, Ints, highest
from policytopics.corpus.lemmas import Lemmas, SegmentSample
from policytopics.models.terms.matrices import Matrix, padded, unit, with_data
from policytopics.models.terms.vocabulary import Vocabulary
from policytopics.models.terms.weights import TermSums

# A heading adds this many terms, with this length together. The segment's own have a length of 1.
_ADDED_TERMS, _ADDED_LENGTH = 20, 0.25
# A term must stand in the headings of this many sites. In a small corpus a fifth of them will do, down to the fewest.
_HEADING_SITES, _FEWEST_HEADING_SITES = 12, 3


@dataclass(frozen=True)
class Weighting:
    """It is chosen at a rebuild, and updates keep it. By default it is plain TF-IDF, to which headings add nothing.

    `damping` has a factor for each term that there was then. `heading_terms` come with the most telling first, and
    `added_columns` and `added_weights` have a row for each. With `joins_headings`, a heading's own terms count as the
    segment's while NMF learns.
    """

    damping: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    heading_terms: tuple[str, ...] = ()
    added_columns: Ints = field(default_factory=lambda: np.zeros((0, 0), np.int64))
    added_weights: Floats = field(default_factory=lambda: np.zeros((0, 0), np.float32))
    joins_headings: bool = False

    @classmethod
    def of_the_paper(cls) -> Self:
        return cls(joins_headings=True)

    @classmethod
    def damped(cls, terms: Vocabulary, sample: SegmentSample) -> Self:
        """Learn the damping, and what each heading's term says of the text under it, from a sample of whole sites."""
        counts, in_heading = terms.count(sample.bodies), terms.count(sample.headings).sign()
        by_site = sparse.csr_matrix((np.ones(len(sample.sites)), (sample.sites, np.arange(len(sample.sites)))))
        site_counts, segment_counts = (np.maximum(own.getnnz(axis=0), 1) for own in (by_site @ counts, counts))
        damping = np.sqrt(site_counts / segment_counts, dtype=np.float32)
        vectors = cls(damping).vectors(TermSums.of(counts), counts)
        least_sites = np.clip(by_site.shape[0] // 5, _FEWEST_HEADING_SITES, _HEADING_SITES)
        columns = np.flatnonzero((by_site @ in_heading).getnnz(axis=0) >= least_sites)
        under_heading = in_heading[:, columns].T.tocsr()
        usual, totals = np.asarray(vectors.mean(axis=0))[0], under_heading @ vectors
        width = min(_ADDED_TERMS, len(terms))
        added, weights = np.zeros((len(columns), width), np.int64), np.zeros((len(columns), width), np.float32)
        for row, size in enumerate(under_heading.getnnz(axis=1)):
            excess = np.maximum(totals[row].toarray()[0] / size - usual, 0)
            added[row] = highest(excess, width)
            weights[row] = excess[added[row]]
        order = np.argsort(-np.linalg.norm(weights, axis=1), kind="stable")
        names = tuple(terms.names[column] for column in columns[order])
        return cls(damping, names, added[order], unit(weights[order]) * np.float32(_ADDED_LENGTH))

    @property
    def is_damped(self) -> bool:
        return len(self.damping) > 0

    def vectors(self, sums: TermSums, counts: Matrix) -> Matrix:
        """Return the segments' TF-IDF at unit length. If it is damped, a term's count goes in by its root."""
        if self.is_damped:
            damping = padded(self.damping, counts.shape[1], 1)
            counts = with_data(counts, np.sqrt(counts.data) * damping[counts.indices])
        return sums.tfidf(counts)

    @cached_property
    def _heading_vocabulary(self) -> Vocabulary:
        return Vocabulary(self.heading_terms)

    def width(self, terms: Vocabulary) -> int:
        """Return the number of columns that `count` gives."""
        return len(terms) + len(terms if self.joins_headings else self.heading_terms)

    def count(self, terms: Vocabulary, bodies: Lemmas, headings: Lemmas) -> Matrix:
        """Count the bodies' terms. Further columns count each heading's, or mark its most telling one."""
        if self.joins_headings:
            return sparse.hstack([terms.count(bodies), terms.count(headings)], format="csr")
        counts, found = terms.count(bodies), self._heading_vocabulary.count(headings)
        rows = np.flatnonzero((found.getnnz(axis=1) > 0) & (counts.getnnz(axis=1) > 0))
        firsts = found.sorted_indices().indices[found.indptr[rows]]
        marks = sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, firsts)), found.shape)
        return sparse.hstack([counts, marks], format="csr")

    def training_vectors(self, sums: TermSums, counted: Matrix) -> Matrix:
        """Turn what `count` gave into the segments' vectors, with what their headings add."""
        width, (headings, each) = len(sums.having), self.added_columns.shape
        if self.joins_headings:
            return self.vectors(sums, counted[:, :width] + counted[:, width:])
        entries = self.added_weights.ravel(), self.added_columns.ravel(), np.arange(headings + 1) * each
        added = counted[:, width:] @ sparse.csr_matrix(entries, (headings, width))
        return self.vectors(sums, counted[:, :width]) + added
