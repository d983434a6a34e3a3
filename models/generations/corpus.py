"""What the models ask of the text that they learn."""

from collections.abc import Callable, Iterator
from typing import Protocol, TypeVar

from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.lemmas import Lemmas, SegmentSample, WordCounts

Result = TypeVar("Result")


class TrainingCorpus(Protocol):
    """Documents, and the segments of theirs that are to be learnt, in chunks.

    Segments come as terms: without stop words, and with a `GAP` for anything else that must not be a term.
    """

    @property
    def segment_count(self) -> int: ...

    @property
    def document_count(self) -> int: ...

    def map_segments(self, function: Callable[[Lemmas, Lemmas], Result]) -> Iterator[Result]:
        """Apply a pure function to the bodies and the headings of each chunk of the segments, on the workers."""

    def map_uses(self, function: Callable[[Lemmas, Ints, Ints], Result]) -> Iterator[Result]:
        """Apply one to all of the documents' segments, copies too, with each word's id and each segment's site."""

    def word_counts(self) -> Iterator[tuple[WordCounts, Floats]]:
        """Yield the documents' word counts, and each one's weight: 0.5 if two like it are to count as one."""

    def sample(self, size: int) -> Lemmas:
        """At most this many of the segments, evenly spread."""

    def site_sample(self, size: int) -> SegmentSample:
        """At most this many of the segments, which are all those of some of the sites."""

    def whole_sample(self, size: int) -> SegmentSample:
        """At most this many of all the segments that there are to learn, those of earlier batches included."""

    def words(self, ids: Ints) -> list[str]:
        """Return the words that have these ids. One that is no longer known is empty."""
