from policytopics.corpus.store import observations
from policytopics.storage import Folder
from tests import samples


def test_a_query_is_reused_only_within_a_snapshot(workspace, add):
    add([{"site": "first.test", "text": samples.policy()}])
    with Folder(workspace.path).opened() as store:
        with store.snapshot():
            statements = []
            store.connection.set_trace_callback(statements.append)
            assert observations.all_versions(store) == observations.all_versions(store)
            assert len(statements) == 1
        assert len(observations.all_versions(store)) == 1
        add([{"site": "second.test", "text": samples.policy()}])
        assert [version.site for version in observations.all_versions(store)] == ["first.test", "second.test"]
