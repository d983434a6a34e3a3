from dataclasses import dataclass, field

import numpy as np
import pytest

from policytopics.corpus.runtime import Workers
from policytopics.corpus.stages import DocumentStage, SegmentStage
from policytopics.corpus.store import admissions, documents, results
from policytopics.storage import Folder
from tests import samples


@dataclass(frozen=True)
class Lengths(SegmentStage):
    """Remembers what it was given, and fails once it has been given `patience` segments."""

    factor: int = 1
    patience: int = 10**6
    given: list = field(default_factory=list)

    name, activity, chunk_size = "lengths", "Measuring", 10

    @property
    def version(self):
        return str(self.factor)

    def compute(self, chunk):
        if len(self.given) >= self.patience:
            raise KeyboardInterrupt
        self.given.extend(chunk)
        return [len(segment.text) * self.factor for segment in chunk]


class Empty(DocumentStage):
    name, activity, version = "empty", "Counting nothing", "1"

    def compute(self, chunk):
        return np.zeros(len(chunk), np.int64)


@pytest.fixture
def run(workspace):
    def run(stage):
        with Folder(workspace.path).writing() as store:
            admissions.admit(store)
            stage.run(store, Workers(1))
        return stage

    return run


def test_each_distinct_segment_is_computed_once_until_the_version_changes(workspace, add, run):
    add([*samples.rows([1, 2]), {"site": "copy.test", "text": samples.policy(1, extra="More\nWe like you.")}])
    first = run(Lengths()).given
    assert len(first) == len(set(first)) == workspace.status().segments
    assert run(Lengths()).given == []
    add(
        [
            {"site": "new.test", "text": samples.policy(2, extra="More\nWe like them.")},
            {"site": "t", "text": samples.TERMS},
        ]
    )
    assert [segment.text for segment in run(Lengths()).given] == ["We like them."]
    assert len(run(Lengths(2)).given) == len(first) + 1


def test_an_interrupted_run_goes_on_where_it_stopped(workspace, add, run):
    add(samples.rows(range(3)))
    with pytest.raises(KeyboardInterrupt):
        run(Lengths(patience=20))
    assert len(run(Lengths()).given) == workspace.status().segments - 20


def test_a_reader_gets_what_is_stored_and_computes_the_rest_without_writing(workspace, add, run):
    add(samples.rows([1]))
    run(Lengths())
    stored = workspace.status().segments
    add(samples.rows([2]))
    with Folder(workspace.path).reading() as store:
        ids = [stored + 1, 1, stored + 1, 2]
        lengths = [len(segment.text) for segment in documents.segments(store, ids)]
        current, newer = Lengths(), Lengths(2)
        assert (current.results(store, ids), len(current.given)) == (lengths, 1)
        assert (newer.results(store, ids), len(newer.given)) == ([2 * length for length in lengths], 3)
        assert store.connection.total_changes == 0


def test_a_numpy_zero_is_a_result(workspace, add, run):
    add(samples.rows([1, 2]))
    run(Empty())
    with Folder(workspace.path).reading() as store:
        assert results.get(store, "empty", [1, 2]) == [0, 0]
