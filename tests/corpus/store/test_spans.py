from policytopics.corpus.store import spans
from policytopics.storage import Folder
from tests import samples


def test_reading_all_spans_takes_work_in_proportion_to_the_sites(workspace, add):
    def steps(numbers):
        add([{"site": f"s{number}.test", "date": "2024-01-01", "text": samples.policy()} for number in numbers])
        counted = []
        with Folder(workspace.path).reading() as store:
            store.connection.set_progress_handler(lambda: counted.append(1), 100)
            assert len(spans.by_site(store)) == numbers.stop
        return len(counted)

    few, many = steps(range(40)), steps(range(40, 160))
    assert 3 * few < many < 5 * few
