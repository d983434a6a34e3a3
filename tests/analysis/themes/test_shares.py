import io
import json
from collections import defaultdict

import pytest

from policytopics.analysis.changes import Diffs
from policytopics.analysis.themes import TopicShares
from policytopics.analysis.trends import FamilySignatures
from policytopics.operations import fitting
from tests import samples


def exported(workspace):
    text = io.StringIO()
    workspace.export("topics", text, format="jsonl")
    return [json.loads(line) for line in text.getvalue().splitlines()]


def generations(workspace):
    sites = defaultdict(set)
    for row in exported(workspace):
        sites[row["generation"]].add(row["site"])
    return {generation: len(names) for generation, names in sites.items()}


def test_stored_shares_are_those_that_analyze_infers(fitted):
    rows = [row for row in exported(fitted) if row["site"] == "site3.test"]
    assert sum(row["weight"] for row in rows) == pytest.approx(3, abs=1e-3)
    stored = {row["topic"]: row["weight"] for row in rows if row["model"] == "nmf" and row["weight"]}
    assert stored == pytest.approx({topic.id: topic.share for topic in fitted.analyze("site3.test").topics}, abs=1e-4)


def test_readers_infer_nothing_that_an_update_has_stored(trained, add, monkeypatch):
    add([{"site": "site1.test", "date": "2024-05-01", "text": samples.policy(70)}])
    trained.update()
    for stage in (TopicShares, FamilySignatures, Diffs):
        monkeypatch.setattr(stage, "compute", lambda self, chunk: pytest.fail(f"{self.name} ran again"))
    assert generations(trained) == {2: 40}
    assert any(point.kind == "topic" and point.count for point in trained.trends().points)
    assert (len(trained.changes()), trained.families()[0].size > 1, trained.report().exists()) == (1, True, True)


def test_a_small_update_of_a_large_corpus_infers_only_what_is_new(trained, add, monkeypatch):
    monkeypatch.setattr(fitting, "QUANTILE_SAMPLE", 10)
    monkeypatch.setattr(fitting, "_GROWTH", 1.2)
    add(samples.rows([40]))
    trained.update()
    assert generations(trained) == {1: 40, 2: 1}
    add(samples.rows(range(41, 50)))
    trained.update()
    assert generations(trained) == {3: 50}
    monkeypatch.setattr(fitting, "_MOVED", -1)
    add(samples.rows([50]))
    trained.update()
    assert generations(trained) == {4: 51}


def test_after_a_rollback_the_shares_are_that_generations(trained):
    before = exported(trained)
    trained.update(topics=5)
    assert generations(trained) == {2: 40}
    trained.rollback()
    assert exported(trained) == before
