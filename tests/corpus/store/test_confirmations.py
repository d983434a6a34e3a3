"""A page that is seen again counts in every way as if it had been stored again."""

import pytest

from policytopics.corpus.document import Page
from policytopics.corpus.extraction import extract_text
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.store import ListedSite, Observation, integrity, site_lists
from policytopics.crawler.attempts import Attempt
from policytopics.crawler.recording import record_attempts
from policytopics.storage import Folder
from tests import samples

URL = "https://a.test/privacy"


@pytest.fixture
def crawled(workspace):
    """A function that records a crawl of one site on the first day of each of some months."""

    def crawl(*months, seed=0, outcome=Outcome.FOUND):
        text = samples.policy(seed)
        with Folder(workspace.path).writing() as store:
            site_lists.begin(store)
            site_lists.add(store, [ListedSite("a.test", "https://a.test/", "a.test")])
            for time in (f"2024-{month:02}-01T00:00:00+00:00" for month in months):
                pages, is_found = ((URL, Page(text.encode()).pack()),), outcome is Outcome.FOUND
                seen = Observation("a.test", URL, time, pages, extract_text(text), is_found, rejected=not is_found)
                record_attempts(store, [Attempt(1, time, outcome, URL, observation=seen)])

    return crawl


def months_by_version(workspace):
    with Folder(workspace.path).reading() as store:
        assert integrity.first_fault(store) is None
        seen = store.execute("select version, time from v_sightings order by 1, 2").fetchall()
        bounds = store.execute("select version, first_seen, last_seen from v_versions order by 1").fetchall()
    times = {number: [time for own, time in seen if own == number] for number, _ in seen}
    assert bounds == [(number, own[0], own[-1]) for number, own in times.items()]
    return [[int(time[5:7]) for time in own] for own in times.values()]


def test_each_sighting_counts(workspace, crawled):
    crawled(1, 2, 4)
    crawled(5, 6, seed=1)
    crawled(7, 8)
    assert (months_by_version(workspace), workspace.status().observations) == ([[1, 2, 4], [5, 6], [7, 8]], 3)
    carried = {point.period: point.carried for point in workspace.trends("we", by="month").points}
    assert [period for period, count in carried.items() if count] == ["2024-03"]


@pytest.mark.parametrize(("removed", "left"), [(1, [[3], [4, 5]]), (2, [[1, 2, 4, 5]]), (3, [[1, 2], [3]])])
def test_an_import_between_sightings_makes_versions_that_can_be_removed(workspace, crawled, add, removed, left):
    crawled(1, 2, 4, 5)
    add([{"site": "a.test", "date": "2024-03-01", "text": samples.policy(1)}])
    assert months_by_version(workspace) == [[1, 2], [3], [4, 5]]
    workspace.remove("a.test", version=removed)
    assert months_by_version(workspace) == left


def test_a_rejected_page_that_was_seen_again_can_be_overruled(workspace, crawled):
    crawled(1, 2, outcome=Outcome.NOT_A_POLICY)
    workspace.overrule("a.test")
    assert (months_by_version(workspace), workspace.sites()[0].outcome) == ([[1, 2]], "found")
    crawled(3, outcome=Outcome.NOT_A_POLICY)
    assert (months_by_version(workspace), workspace.sites()[0].outcome) == ([[1, 2, 3]], "found")
    assert (workspace.status().observations, workspace.remove("a.test").last_seen[:7]) == (1, "2024-03")
