import numpy as np
import pytest

from policytopics import InputError
from policytopics.analysis.statistics import rounded
from policytopics.analysis.trends.points import Sample, Series
from tests import samples
from tests.conftest import offline_workspace

SHIELD, SIGNAL = (
    "We follow the Privacy Shield when we move data.",
    "We honour the Global Privacy Control in your browser.",
)
NEWCOMERS = "We sell our zebra saddles to you by post."


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    def row(seed, date, sentence):
        return {
            "site": f"s{seed}.test",
            "date": date,
            "sector": "odd" if seed % 2 else "even",
            "text": samples.policy(seed, extra=f"More\n{sentence}"),
        }

    rows = [row(seed, "2020-02-01", SHIELD) for seed in range(10)]
    rows += [
        row(seed, date, text)
        for seed in range(8)
        for date, text in (("2022-03-01", "We wait for you."), ("2022-09-01", SIGNAL))
    ]
    rows += [row(seed, "2022-05-01", NEWCOMERS) for seed in range(10, 20)]
    workspace = offline_workspace(tmp_path_factory.mktemp("history"))
    workspace.import_(samples.write_jsonl(workspace.path / "rows.jsonl", rows))
    workspace.update(topics=8)
    return workspace


def counts(trends):
    return [(point.period, point.count, point.sites) for point in trends.points]


def test_each_site_counts_once_by_the_version_in_force(history):
    assert counts(history.trends("privacy shield")) == [("2020", 10, 10), ("2021", 10, 10), ("2022", 2, 20)]
    assert counts(history.trends("privacy shield", constant_panel=True))[-1] == ("2022", 2, 10)
    assert counts(history.trends("we wait", by="quarter", since="2022")) == [
        ("2022-Q1", 8, 10),
        ("2022-Q2", 8, 20),
        ("2022-Q3", 0, 20),
    ]
    grouped = history.trends("Global Privacy Control", group_by="Sector", since="2022")
    assert [(point.group, point.value) for point in grouped.points] == [("even", 0.4), ("odd", 0.4)]
    with pytest.raises(InputError, match="columns are: sector"):
        history.trends(group_by="rank")


def test_moving_phrases_ignore_newcomers(history):
    trends = history.trends()
    assert any("global privacy" in mover.phrase or "honour" in mover.phrase for mover in trends.rising)
    assert (trends.fading[0].share_before, trends.fading[0].share_after, trends.fading[0].sites) == (1, 0.2, 10)
    text = f"{SHIELD} {SIGNAL}"
    assert [mover.written for mover in trends.rising + trends.fading if mover.written not in text] == []
    assert not any("zebra" in mover.phrase for mover in trends.rising)
    last = {(point.kind, point.name): point for point in trends.points}
    assert {kind for kind, _ in last} == {"category", "topic", "prevalence", "measure", "practice"}
    assert last["category", "Data Security"].count == 20
    assert 600 < last["measure", "words"].value < 900


def test_search(history):
    [match] = history.search('"privacy shield"')
    assert (match.first_seen[:10], match.sites, match.text, match.version) == ("2020-02-01", 10, SHIELD, 1)
    assert (
        history.search("shield", since="2021")
        == history.search("shield", site="s15.test")
        == history.search('"shield privacy"')
        == []
    )
    assert all("opt out" in found.text for found in history.search("opt-out") or [None])
    assert all(
        "Data Security" in found.categories for found in history.search("information", category="security") or [None]
    )
    assert history.search('NEAR( "a" OR * text: -x ; drop table') == []
    with pytest.raises(InputError, match="no word"):
        history.search('"" *')


def test_a_phrase_is_not_cut_short_and_its_shares_are_those_of_the_whole(workspace, add):
    def version(seed, date, sentence):
        return {"site": f"s{seed}.test", "date": date, "text": samples.policy(seed, extra=f"More\n{sentence}")}

    add([version(seed, "2020-02-01", "We wait for you.") for seed in range(10)])
    add([version(seed, "2022-02-01", "We are in the Nordic Harbour Pilot Registry Scheme.") for seed in range(8)])
    add([version(8, "2022-02-01", "We are in the Nordic Harbour Pilot Registry.")])
    workspace.update(topics=8)
    shares = {trend.written: trend.share_after for trend in workspace.trends().rising}
    assert shares == {"Nordic Harbour Pilot Registry Scheme": 0.8}


def test_a_share_is_not_rounded_twice():
    documents = np.arange(1, 27)
    series = Series.from_values("phrase", "rare", documents, documents == 1)
    point = Sample("2025", None, documents, np.zeros(26, bool)).point(series)
    assert f"{point.value:.1%}" == "3.8%"
    assert [rounded(value) for value in (8 / 9, 0.5, 0.12496, 0.12504)] == [0.8889, 0.5, 0.12496, 0.12504]
