"""What a stage is, and the one loop that runs every stage."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from policytopics.corpus.arrays import Floats
from policytopics.corpus.runtime import Progress, Workers, batched
from policytopics.corpus.store import Store, admissions, documents, results


class Stage(ABC):
    """A pure function from a chunk of items to a small result for each, with a name and a version.

    The coordinator finds the `missing` items and `read`s a chunk of them, a worker `compute`s it, and the coordinator
    `save`s the results. The stage is sent to the worker with the chunk, so it holds whatever model it needs.
    """

    # Stored results are filed under this, so no two stages may share it.
    name: ClassVar[str]
    # What the progress bar says.
    activity: ClassVar[str]
    chunk_size: ClassVar[int]
    # What an item's id stands for. Results for a `segment`, a `document` or a `pair` are removed with their text.
    item_kind: ClassVar[str]
    # A stage that overrides `save` names the tables that it fills, which are emptied when its version changes. The
    # first has a `segment_id` or a `document_id`, by which the finished items are known.
    tables: ClassVar[tuple[str, ...]] = ()

    @property
    @abstractmethod
    def version(self) -> str:
        """A string that covers all that the results depend on: the code, the models, and the stages that it reads."""

    @abstractmethod
    def missing(self, store: Store) -> Sequence[int]:
        """The ids of the items that should have a result, and have none."""

    @abstractmethod
    def read(self, store: Store, ids: Sequence[int]) -> Any:
        """Read all that `compute` needs to know about these items."""

    @abstractmethod
    def compute(self, chunk: Any) -> Any:
        """Compute the results. Unless `save` is overridden, they are a number, a string or some bytes for each item."""

    def save(self, store: Store, ids: Sequence[int], computed: Any) -> None:
        # SQLite would store a NumPy number as its bytes.
        values = (value.item() if isinstance(value, np.generic) else value for value in computed)
        results.add(store, self.name, ids, values)

    def is_current(self, store: Store) -> bool:
        return results.version(store, self.name) == self.version

    def has_run(self, store: Store) -> bool:
        """Whether this version has come to the end once. Until then its tables may hold any part of the results."""
        return self.is_current(store) and results.position(store, self.name) >= min(1, admissions.end(store))

    def run(self, store: Store, workers: Workers) -> None:
        """Compute and store what is missing. Each chunk is one transaction, so an interrupted run loses little."""
        if not self.is_current(store):
            results.restart(store, self.name, self.version, self.item_kind, self.tables)
        end = admissions.end(store)
        for ids, computed in self._computed(store, workers, self.missing(store)):
            with store.transaction():
                self.save(store, ids, computed)
        results.advance(store, self.name, end)

    def stored(self, store: Store, ids: Sequence[int]) -> list[Any]:
        """The result for each item, or None where `run` has stored none."""
        return results.get(store, self.name, ids) if self.is_current(store) else [None] * len(ids)

    def results(self, store: Store, ids: Sequence[int], workers: Workers | None = None) -> list[Any]:
        """The result for each item, of a stage without `tables`.

        What `run` has not stored is computed now and not kept, so that a reader never writes and never waits.
        """
        stored = self.stored(store, ids)
        absent = [id_ for id_, result in zip(ids, stored, strict=True) if result is None]
        if not absent:
            return stored
        fresh: dict[int, Any] = {}
        for chunk_ids, computed in self._computed(store, workers or Workers(1), list(dict.fromkeys(absent))):
            fresh.update(zip(chunk_ids, computed, strict=True))
        return [fresh.get(id_, result) for id_, result in zip(ids, stored, strict=True)]

    def _computed(self, store: Store, workers: Workers, ids: Sequence[int]) -> Iterator[tuple[list[int], Any]]:
        if not ids:
            return
        chunks = (self.read(store, chunk_ids) for chunk_ids in batched(ids, self.chunk_size))
        computed = workers.map(self.compute, chunks)
        with Progress(self.activity, len(ids)) as progress:
            for chunk_ids, result in zip(batched(ids, self.chunk_size), computed, strict=True):
                yield chunk_ids, result
                progress.advance(len(chunk_ids))


class SegmentStage(Stage):
    """A stage over the distinct segments of the admitted documents. By default a chunk is a list of `Segment`s."""

    chunk_size = 4000
    item_kind = "segment"

    def missing(self, store: Store) -> Sequence[int]:
        return results.missing_segments(store, self.name, self.tables)

    def read(self, store: Store, ids: Sequence[int]) -> Any:
        return documents.segments(store, ids)


class DocumentStage(Stage):
    """A stage over the admitted documents. By default a chunk is a list of `Document`s."""

    chunk_size = 500
    item_kind = "document"

    def missing(self, store: Store) -> Sequence[int]:
        return results.missing_documents(store, self.name, self.tables)

    def read(self, store: Store, ids: Sequence[int]) -> Any:
        return [documents.load(store, id_) for id_ in ids]


def packed_rows(matrix: Floats) -> list[bytes]:
    """A row of numbers for each item, as results."""
    return [row.tobytes() for row in matrix.astype("<f4")]


def unpacked_rows(rows: Sequence[bytes], width: int) -> Floats:
    return np.frombuffer(b"".join(rows), "<f4").reshape(len(rows), width)
