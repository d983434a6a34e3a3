"""The measured targets that are quick to check. Without the public data sets they skip, and in CI they fail."""

from collections import Counter

import pytest

from benchmarks import changes, extraction, hermes, links, papers, practices, vagueness
from tests.conftest import offline_workspace
from training import vagueness as ratings

pytestmark = pytest.mark.usefixtures("data")


def test_links():
    counts = Counter(result for _, _, result in links.results())
    assert counts["right"] >= 0.98 * (counts["right"] + counts["wrong"])
    assert counts["false"] <= 0.05 * (counts["false"] + counts["none"])


@pytest.mark.parametrize(
    ("pages", "f1", "low"), [(extraction.legal_pages, 0.98, 1), (extraction.opp115_pages, 0.93, 4)]
)
def test_extraction(pages, f1, low):
    measured, short, _ = extraction.measure(extraction.ours, pages())
    assert measured >= f1
    assert len(short) <= low


def test_categories(workspace, data):
    result = workspace.evaluate_categories(data / "OPP-115.zip")
    assert [row.positives for row in result.categories] == [1209, 945, 358, 149, 78, 210, 119, 31, 301, 391, 203, 129]
    assert result.segments == 3792
    assert result.micro_f1 >= 0.785
    assert result.macro_f1 >= 0.73


def test_opp115_from_import_to_report(workspace, data):
    offline_workspace(workspace.path, "damp_common_terms = false\n")
    assert workspace.import_(data / "OPP-115.zip").added == 115
    assert workspace.update(topics=12).not_policies == 0
    assert papers.recovered([topic.words for topic in workspace.topics()])[0] >= 62
    assert "Heat map" in workspace.report().read_text()


def test_plain_statements():
    outcomes = practices.plain_outcomes("plain_tuning.tsv")
    assert outcomes["right"] >= 0.92 * outcomes.total()
    assert outcomes["opposite"] < 0.01 * outcomes.total()


def test_vagueness():
    assert vagueness.correlation(ratings.rated()) >= 0.6


def test_typicality():
    area, with_length = hermes.separation("typicality")
    assert area >= 0.95
    # Terms of service are longer than policies, so telling them apart brings some correlation with it.
    assert abs(with_length) <= 0.35
    assert abs(hermes.length_among_policies("typicality")) <= 0.3


def test_churn(workspace):
    assert sum(change.material for change in changes.noisy_changes(workspace)) <= 3


def test_reported_changes(workspace):
    assert sum(rank in (1, 2, 3) for rank in changes.reported_ranks(workspace).values()) >= 9
