import csv
import json
import re
import sqlite3

import pytest

from policytopics import InputError, Workspace
from policytopics.operations.export import TABLES
from tests import samples
from tests.conftest import command

HOSTILE = "<img src=x onerror=alert(1)>"


def test_the_demo_in_a_browser(tmp_path, tab):
    workspace = Workspace(tmp_path / "demo")
    done = command(workspace, "demo")
    assert (done.returncode, str(workspace.path / "reports" / "index.html") in done.stdout) == (0, True)
    leading = [change.findings[0].practice for change in workspace.changes(level="major")]
    assert leading == ["sells", "trains-ai", "retention"]
    assert (len(workspace.changes()), len(workspace.changes(all_changes=True)), workspace.status().generation) == (
        3,
        4,
        2,
    )
    requested = []
    tab.on("request", lambda request: requested.append(request.url))
    tab.goto((workspace.path / "reports" / "index.html").as_uri())
    assert "fictional" in tab.inner_text("main")
    assert tab.locator("#alignment + p + div tbody tr").count() == 12
    assert "micro F1 0." in tab.inner_text("footer")
    tab.click("text=stridewell.example >> nth=0")
    assert (tab.inner_text("del"), tab.inner_text("ins")) == ("do not", "may")
    tab.set_viewport_size({"width": 375, "height": 700})
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    assert all(url.startswith("file:") for url in requested)
    assert workspace.demo().exists()
    assert len(workspace.changes()) == 3


def test_the_demo_leaves_real_sites_alone(trained):
    with pytest.raises(InputError, match="real sites"):
        trained.demo()
    assert trained.status().sites == 40


def test_text_stays_text_and_every_link_leads_somewhere(trained, add):
    row = {"site": f"../{HOSTILE}", "url": "javascript:alert(1)", "sector": HOSTILE}
    add(
        [
            row | {"date": f"202{i}-01-01", "text": samples.policy(extra=f"{HOSTILE}\nWe may {verb} {HOSTILE} data.")}
            for i, verb in enumerate(["keep", "sell"])
        ]
    )
    trained.update()
    trained.rename_topic(1, HOSTILE)
    pages = list(trained.report().parent.rglob("*.html"))
    assert len(pages) == 2 + 41
    assert sum("&lt;img src=x" in page.read_text() for page in pages) >= 3
    for page in pages:
        assert "<img" not in page.read_text()
        for target in re.findall(r'href="(?!data:|#)([^"#]*)', page.read_text()):
            assert (page.parent / target).exists(), target


def test_a_rerun_rewrites_only_what_changed(trained, add):
    def written():
        return {path.name: path.stat().st_mtime_ns for path in trained.report().parent.rglob("*.html")}

    first = written()
    assert written() == first
    add([{"site": "new.test", "text": samples.TERMS}])
    changed = {name.rpartition("-")[0] or name for name, time in written().items() if first.get(name) != time}
    assert changed == {"index.html", "sites", "new-test"}


def test_a_report_before_any_update(workspace, add):
    with pytest.raises(InputError, match="policytopics crawl"):
        workspace.report()
    add(samples.rows([1]))
    assert "no topics yet" in workspace.report().read_text()


@pytest.mark.parametrize("table", TABLES)
def test_both_formats_of_an_export_agree(trained, add, server, tmp_path, table):
    add([{"site": "=cmd()", "date": f"202{i}-01-01", "text": samples.policy(i), "note": "@x"} for i in range(2)])
    if table == "outcomes":
        trained.crawl([server.add("a.test")], allow_private=True)
    trained.update()
    count = trained.export(table, tmp_path / "out.csv")
    assert trained.export(table, tmp_path / "out.jsonl") == count > 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = list(csv.DictReader(file))
    rows = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    key = "name" if table == "trends" else "site"
    assert [row[key].replace("=", "'=") for row in rows] == [row[key] for row in cells]
    assert (len(cells), list(cells[0])) == (count, list(rows[0]))
    assert not any(value.startswith(("=", "@")) for row in cells for value in row.values())


def test_the_views_need_only_sqlite(fitted):
    connection = sqlite3.connect(f"file:{fitted.path / 'policies.db'}?mode=ro", uri=True)
    query = (
        "select heading from v_segments join v_labels using (site, version, position) where site = ? and category = ?"
    )
    assert connection.execute(query, ["site1.test", "Data Security"]).fetchall() == [("Security",)]
    connection.close()


def test_an_export_goes_through_a_link(fitted, tmp_path):
    (tmp_path / "link.csv").symlink_to(tmp_path / "real.csv")
    fitted.export("sites", tmp_path / "link.csv")
    assert "site1.test" in (tmp_path / "real.csv").read_text()
