import csv
import io

import numpy as np
import pytest
from scipy import stats

from policytopics import InputError
from policytopics.analysis.categories import Labels
from policytopics.analysis.categories.alignment import _kind
from policytopics.analysis.categories.evaluation import score
from tests import samples

OWN = {"Cookies": "Tracking", "Advertising": "Tracking; Ads, paid", "Children": "=Kids"}


def labelled_csv(path):
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        rows = [
            (seed, text, OWN.get(heading, "")) for seed in range(100, 112) for heading, text in samples.sections(seed)
        ]
        csv.writer(file, delimiter=";").writerows([("Policy", "Text", "Labels"), *rows])
    return path


def test_a_users_own_labels_replace_the_bundled_ones(trained, tmp_path):
    evaluation = trained.train_categories(labelled_csv(tmp_path / "labels.csv"))
    assert [(row.category, row.positives) for row in evaluation.categories] == [
        ("=Kids", 12),
        ("Ads, paid", 12),
        ("Tracking", 24),
    ]
    assert evaluation.micro_f1 > 0.9
    assert evaluation.co_occurrence[1] == [0, 1, 1]
    assert "child" in trained.vocabulary()["=Kids"]
    assert [c.passage.heading for c in trained.analyze("site3.test").categories[:2]] == ["Children", "Advertising"]
    exported = io.StringIO()
    trained.export("labels", exported)
    assert {row["category"] for row in csv.DictReader(exported.getvalue().splitlines())} == {
        "'=Kids",
        "Ads, paid",
        "Tracking",
    }
    assert trained.update().rebuilt
    assert {"=Kids", "Tracking"} <= {topic.name for topic in trained.topics("guided")}


def test_one_label_in_json_lines(workspace, tmp_path):
    rows = [
        {"text": text, "labels": ["kids"] * (h == "Children")}
        for seed in range(8)
        for h, text in samples.sections(seed)
    ]
    assert workspace.evaluate_categories(samples.write_jsonl(tmp_path / "labels.jsonl", rows)).micro_f1 > 0.8


@pytest.mark.parametrize(
    ("text", "cause"),
    [("text,label\nWe keep it.,a\n", "too few"), ("text,label\n,a\n", "row 2"), ("a,b\n1,2\n", "header")],
)
def test_bad_labelled_files(workspace, tmp_path, text, cause):
    (tmp_path / "labels.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        workspace.train_categories(tmp_path / "labels.csv")


def test_scores():
    truth, predicted = np.array([[1, 0], [1, 0], [1, 1]], dtype=bool), np.array([[1, 1], [1, 0], [0, 0]], dtype=bool)
    result = score(["a", "b"], truth, predicted, np.arange(3))
    assert (result.micro_f1, result.macro_f1) == (round(4 / 7, 4), 0.4)
    assert result.micro_interval[0] < result.micro_f1 < result.micro_interval[1]


def test_kinds_of_mapping():
    linked = np.array([[1, 0, 0, 0, 0], [0, 1, 1, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 1, 1], [0, 0, 0, 0, 0]], dtype=bool)
    assert [_kind(linked, row) for row in range(5)] == [
        "one-to-one",
        "one-to-many",
        "many-to-one",
        "many-to-many",
        "none",
    ]


@pytest.mark.parametrize("model", ["nmf", "lda", "lsi", "guided"])
def test_jaccard_is_that_of_the_strongest_words(fitted, model):
    def ten_words(terms):
        return set(list(dict.fromkeys(" ".join(terms).split()))[:10])

    alignment, vocabulary, handed = fitted.align(model), fitted.vocabulary(100), fitted.gensim_model(model)
    strongest = [np.argsort(-row, kind="stable")[:100] for row in handed.get_topics()[: len(alignment.topics)]]
    topics = [ten_words(handed.id2word[term] for term in own) for own in strongest]
    for category, row in zip(alignment.categories, alignment.jaccard, strict=True):
        words = ten_words(vocabulary[category])
        assert row == pytest.approx([len(words & topic) / len(words | topic) for topic in topics], abs=1e-4)


def test_a_match_must_survive_the_correction_for_all_cells(fitted):
    alignment = fitted.align()
    p_values, q_values = np.ravel(alignment.p_values), np.ravel(alignment.q_values)
    assert q_values == pytest.approx(stats.false_discovery_control(p_values), abs=1e-4)
    assert max(match.q_value for mapping in alignment.mappings for match in mapping.topics) <= 0.05
    assert ((p_values <= 0.05) & (q_values > 0.05)).any()


def test_security_aligns_beyond_chance(fitted):
    alignment = fitted.align()
    mapping = next(mapping for mapping in alignment.mappings if mapping.category == "Data Security")
    assert mapping.kind == "one-to-one"
    assert "security" in mapping.topics[0].shared_words
    assert mapping.best_topic == mapping.topics[0].topic not in alignment.unmatched_topics
    assert np.median(alignment.p_values) > 0.5


def test_labels_that_were_interrupted_are_not_taken_for_absent(trained, tmp_path, monkeypatch):
    def interrupt(self, chunk):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Labels, "compute", interrupt)
        trained.train_categories(labelled_csv(tmp_path / "labels.csv"))
    with pytest.raises(InputError, match="not been read for the present categories"):
        trained.trends()
    trained.update()
    assert next(point.count for point in trained.trends().points if point.name == "Tracking") == 40
