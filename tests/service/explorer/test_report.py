import csv
import json
import re
import sqlite3

import pytest
from lxml import html

from policytopics import InputError
from policytopics.analysis.statements import group_titles, presentation_of
from policytopics.corpus.outcomes import UNATTEMPTED, Outcome
from policytopics.explorer import addresses
from policytopics.explorer.wording import change_score, definitions
from policytopics.operations.export import TABLES
from tests import samples
from tests.service.explorer.pages import ROOT, client_for, from_files, from_server, walk, words

HOSTILE = "<img src=x onerror=alert(1)>"


@pytest.fixture
def small(workspace, add):
    """Few sites and topics, for the tests that write or read every page several times."""
    add(samples.rows(range(8), date="2023-05-01"))
    workspace.update(topics=3)
    return workspace


def test_text_stays_text_and_every_link_leads_somewhere(small, add):
    row = {"site": f"../{HOSTILE}", "url": "javascript:alert(1)", "sector": HOSTILE}
    add(
        [
            row | {"date": f"202{i}-01-01", "text": samples.policy(extra=f"{HOSTILE}\nWe may {verb} {HOSTILE} data.")}
            for i, verb in enumerate(["keep", "sell"])
        ]
    )
    small.update()
    small.rename_topic(1, HOSTILE)
    for read in (from_files(small.report().parent), from_server(client_for(small))):
        pages = walk(read).values()
        assert sum(HOSTILE in words(page) for page in pages) >= 8
        assert not any(page.xpath("//img | //a[starts-with(@href, 'javascript:')]") for page in pages)
    scripts = "".join(path.read_text() for path in small.path.glob("reports/lists/*.js"))
    cells = "".join(re.findall(r'"<td.*?</td>"', scripts))
    assert ("&lt;img" in cells, "<img" in cells) == (True, False)


def test_the_released_file_names_stay(trained):
    reports = trained.report().parent
    released = ("index.html", "sites-1.html", "style.css", "sites/b7/site1-test-fbabc61a42.html")
    assert [name for name in released if not (reports / name).exists()] == []


def test_a_rerun_rewrites_only_what_changed(small, add):
    def written():
        return {path.name: path.stat().st_mtime_ns for path in small.report().parent.rglob("*.*") if path.is_file()}

    first = written()
    assert written() == first
    add([{"site": "new.test", "text": samples.TERMS}])
    changed = {name.split("-")[0] for name, time in written().items() if first.get(name) != time}
    assert changed == {"index.html", "sites", "sites.js", "new", "crawl.html", "definitions.html", ".made.json"}


def test_a_sites_page_outlasts_an_update_and_names_its_generation(small, add):
    def generations(**options):
        read = from_files(small.report(**options).parent)
        pages = (read(ROOT + addresses.site(f"site{number}.test")) for number in (1, 2))
        return [int(re.search(r">generation (\d+)</a> of this workspace", page)[1]) for page in pages]

    assert generations() == [1, 1]
    add([{"site": "site2.test", "date": "2024-01-01", "text": samples.policy(77)}])
    small.update()
    assert generations() == [1, 2]
    assert generations(renew=True) == [2, 2]
    small.rollback(1)
    assert generations() == [1, 1]
    (small.path / "policytopics.toml").write_text('stop_words = ["cookie"]')
    assert small.update().rebuilt
    assert generations() == [3, 3]


def test_a_report_before_any_update(workspace, add):
    with pytest.raises(InputError, match="policytopics crawl"):
        workspace.report()
    add(samples.rows([1]))
    for read in (from_files(workspace.report().parent), from_server(client_for(workspace))):
        pages = walk(read)
        assert "no topics yet" in words(pages[f"{ROOT}index.html"])
        assert "The text waits for the next update." in words(pages[ROOT + addresses.SITES])


def test_every_site_is_listed_with_the_reason_why_it_is_left_out(trained, add):
    reasons = {
        "terms.test": (samples.TERMS, "does not look like a privacy policy"),
        "german.test": (samples.GERMAN, "seems to be in German."),
        "login.test": (samples.DIALLING_CODES, "a sign-in page"),
    }
    add([{"site": site, "text": text} for site, (text, _) in reasons.items()])
    trained.update()
    read = from_files(trained.report().parent)
    rows = {words(row[0]): words(row) for row in html.fromstring(read(ROOT + addresses.SITES)).xpath("//tbody/tr")}
    assert len(rows) == 43
    for site, (text, reason) in reasons.items():
        page = words(read(ROOT + addresses.site(site)))
        assert (reason in rows[site], reason in page, text.splitlines()[-1] in page) == (True, True, True)


def test_an_earlier_policy_that_stands_in_says_so_and_keeps_its_dates(trained, server, tmp_path):
    (tmp_path / "sites.csv").write_text(f"site,url\nsite1.test,{server.add('site1.test', seed=70)}\n")
    assert trained.crawl(tmp_path / "sites.csv", allow_private=True).outcomes == {"found": 1}
    trained.overrule("site1.test", is_policy=False)
    page = words(from_files(trained.report().parent)(ROOT + addresses.site("site1.test")))
    assert ("It was last seen on 2023-05-01." in page, "This earlier one stands in" in page) == (True, True)


def test_a_shown_score_is_on_the_right_side_of_each_level():
    assert list(map(change_score, (0, 0.001, 0.29, 0.649, 0.65))) == ["0.00", "<0.01", "0.29", "0.64", "0.65"]


def test_a_site_shows_each_version_and_each_edit(workspace, add):
    def text(verb):
        return samples.policy(extra="\n\n".join(f"We {verb} the records of your {n} visits." for n in range(2, 32)))

    add([{"site": "a.test", "date": f"202{n}-01-01", "text": text(verb)} for n, verb in enumerate(["keep", "sell"])])
    read = from_files(workspace.report().parent)
    change = html.fromstring(read(ROOT + addresses.change("a.test", 2)))
    assert [len(change.xpath(f"//{tag}[text()='{verb}']")) for tag, verb in (("del", "keep"), ("ins", "sell"))] == [
        30,
        30,
    ]
    first = words(read(ROOT + addresses.version("a.test", 1)))
    assert (first.count("We keep the records"), "2020-01-01" in first) == (30, True)


def test_the_definitions_cover_all_that_a_page_can_name(fitted):
    defined = definitions()
    assert set(defined["outcomes"]) == {*Outcome, *UNATTEMPTED}
    assert {presentation_of(practice.id).group for practice in fitted.list_practices()} == set(group_titles()[:-1])
    assert set(defined["categories"]) == set(fitted.align().categories)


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
