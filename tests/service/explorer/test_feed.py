import re
import uuid

from lxml import etree, html

from policytopics import Workspace
from tests import samples
from tests.corpus.store.test_migrations import unpacked

ATOM = {"a": "http://www.w3.org/2005/Atom"}
HOSTILE = "<b>&amp;]]>"


def entries(workspace):
    feed = etree.parse(workspace.report().with_name("changes.atom"))
    assert all(feed.findtext(f"a:{name}", namespaces=ATOM) for name in ("id", "title", "updated", "author/a:name"))
    return feed.findall("a:entry", ATOM)


def versions(site, old, new, date):
    texts = {"2020-01-01": old, date: new}
    return [{"site": site, "date": day, "text": samples.policy(extra=f"More\n{one}")} for day, one in texts.items()]


def test_the_feed_has_each_major_change_once(workspace, add):
    promise, sale = (f"We {verb} sell your personal data to <script> & sons\uffff." for verb in ("do not", "may"))
    add(versions("minor.test", "Write to us in Leeds.", "Write to us in York.", "2024-01-01"))
    assert entries(workspace) == []

    add(versions(HOSTILE, promise, sale, "2024-02-01"))
    [entry] = entries(workspace)
    assert entry.findtext("a:title", namespaces=ATOM).startswith(f"{HOSTILE}: The operator said that it does not sell")
    assert entry.findtext("a:updated", namespaces=ATOM) == "2024-02-01T00:00:00+00:00"
    content = html.fromstring(entry.findtext("a:content", namespaces=ATOM))
    assert (content.findtext(".//del"), content.findtext(".//ins"), content.find(".//script")) == (
        "do not",
        "may",
        None,
    )
    assert "<script> & sons" in content.text_content()
    page, _, anchor = entry.find("a:link", ATOM).get("href").partition("#")
    assert f'id="{anchor}"' in (workspace.path / "reports" / page).read_text()

    add(versions("sister.test", promise, sale, "2024-02-05"))
    add(versions("later.test", "We keep your logs for 3 days.", "We keep your logs for 30 years.", "2024-03-01"))
    later, same = entries(workspace)
    assert later.findtext("a:title", namespaces=ATOM).startswith("later.test: A retention period is longer")
    assert same.findtext("a:id", namespaces=ATOM) == entry.findtext("a:id", namespaces=ATOM)
    assert "Also on sister.test" in same.findtext("a:content", namespaces=ATOM)


def test_the_feeds_id_moves_with_the_workspace(workspace, add, tmp_path):
    def feed_id(report):
        return re.search("<id>(.*)</id>", report.with_name("changes.atom").read_text())[1]

    add(samples.rows([1], sector="news"))
    first, subset = feed_id(workspace.report()), feed_id(workspace.report(where="sector=news"))
    moved = Workspace(workspace.path.rename(tmp_path / "moved"))
    assert feed_id(moved.report()) == feed_id(moved.report(output=tmp_path / "out")) == first != subset
    released = unpacked("format-6", tmp_path / "released")
    assert feed_id(released.report()) == uuid.uuid5(uuid.NAMESPACE_URL, released.path.as_uri()).urn
