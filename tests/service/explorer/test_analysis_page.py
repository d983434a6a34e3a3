"""Sending a policy to a real server, from a browser."""

import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

from policytopics.corpus import limits
from tests import samples
from tests.service.explorer.pages import served

HOSTILE = "</textarea><script>document.title='owned'</script>"


@pytest.fixture(scope="module")
def root(fitted):
    with served(fitted) as address:
        yield address


def analyse(tab):
    with tab.expect_navigation():
        tab.click("button:text('Analyse')")


def test_by_keyboard_on_a_phone(root, tab):
    tab.set_viewport_size({"width": 390, "height": 700})
    tab.goto(f"{root}analyze")
    tab.focus("text=40 sites")
    tab.keyboard.press("Tab")
    tab.keyboard.insert_text(samples.policy(extra=f"We do not sell your data. We may keep {HOSTILE} forever."))
    for key in ("Tab", "Tab", "Enter"):
        tab.keyboard.press(key)
    tab.wait_for_selector(".passage")
    assert tab.inner_text("h2 >> nth=0") == "What it says"
    assert tab.locator("#practice-sells p").all_inner_texts() == ["no Sells data", "We do not sell your data."]
    assert HOSTILE in tab.inner_text(".passage >> nth=-1")
    assert tab.inner_text(".passage mark >> nth=-1") == "may keep"
    assert "Data Security" in tab.locator(".passage .tag").all_inner_texts()
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390
    assert tab.locator("text=Offer this policy").count() == 0
    tab.click("#neighbours + table a >> nth=0")
    assert tab.inner_text("h1") == "site0.test"


def test_a_cell_of_the_flows_opens_into_its_sentences(root, tab):
    sentence = "We sell your <b>health</b> data to data brokers."
    tab.goto(f"{root}analyze")
    tab.fill("#text", samples.policy(extra=f"This is how we earn our living 😀 in these hard times. {sentence}"))
    analyse(tab)
    column = tab.locator(".flows thead span").all_text_contents().index("Data brokers")
    tab.click(f".flows tr:has(th:text('Health data')) td >> nth={column} >> a")
    assert tab.locator("#flow-sentences :is(h3, p)").all_inner_texts() == ["Health data: Data brokers", sentence]


def test_of_a_file_and_a_text_the_later_is_analysed(root, tab, tmp_path):
    (tmp_path / "mine.html").write_text(samples.policy_page(3))
    tab.goto(f"{root}analyze")
    tab.fill("#text", samples.policy(7))
    tab.set_input_files("#file", tmp_path / "mine.html")
    analyse(tab)
    assert (tab.inner_text("h1"), tab.inner_text("#neighbours + table a >> nth=0")) == ("mine.html", "site3.test")
    tab.go_back()
    tab.fill("#text", samples.policy(5))
    analyse(tab)
    assert (tab.inner_text("h1"), tab.inner_text("#neighbours + table a >> nth=0")) == ("Pasted text", "site5.test")


def test_without_script_a_file_and_a_text_are_refused(root, tab, tmp_path):
    (tmp_path / "mine.html").write_text(samples.policy_page(3))
    tab.route("**/page.js", lambda route: route.abort())
    tab.goto(f"{root}analyze")
    tab.set_input_files("#file", tmp_path / "mine.html")
    tab.fill("#text", samples.policy(5))
    analyse(tab)
    assert "Both a text and the file mine.html" in tab.inner_text("[role=alert]")
    assert tab.input_value("#text") == samples.policy(5)


def test_a_refusal_keeps_what_was_typed(root, tab, tmp_path):
    typed = f"\n  {samples.GERMAN}\n\n\n&amp; {HOSTILE} "
    tab.goto(root)
    tab.fill("#text", typed)
    analyse(tab)
    assert ("German" in tab.inner_text("[role=alert]"), tab.input_value("#text")) == (True, typed)
    (tmp_path / "large.txt").write_bytes(b"a" * limits.PAGE_BYTES)
    tab.set_input_files("#file", tmp_path / "large.txt")
    tab.click("button:text('Analyse')")
    assert ("too large" in tab.inner_text("[role=alert]"), tab.input_value("#text")) == (True, typed)


def test_the_downloads_stand_alone(root, tab, fitted, tmp_path):
    tab.goto(f"{root}policy?site=site2.test")
    for kind in ("HTML", "JSON"):
        with tab.expect_download() as download:
            tab.click(f"text=Download as {kind}")
        download.value.save_as(tmp_path / f"analysis{Path(download.value.suggested_filename).suffix}")
    analysis = json.loads((tmp_path / "analysis.json").read_text())
    assert analysis["source"].startswith("site2.test, version 1, 2023-05-01")
    assert len(analysis["ambiguities"]) == fitted.analyze("site2.test").ambiguity_count > 6

    requested = []
    tab.on("request", lambda request: requested.append(request.url))
    tab.goto((tmp_path / "analysis.html").as_uri())
    assert analysis["source"] in tab.inner_text("main")
    assert tab.locator(".ambiguities li:visible").count() == len(analysis["ambiguities"])
    assert (len(requested), tab.locator("a:not([href^='#'])").count()) == (1, 0)


@pytest.mark.parametrize(("path", "kind"), [("/analyze", "text/html"), ("/api/analyze", "application/json")])
@pytest.mark.parametrize("chunked", [False, True])
def test_too_large_a_request_gets_our_own_refusal(root, path, kind, chunked):
    body = b"a" * 2 * limits.PAGE_BYTES
    connection = http.client.HTTPConnection(urlsplit(root).netloc, timeout=30)
    connection.request("POST", path, iter([body]) if chunked else body)
    answer = connection.getresponse()
    assert (answer.status, answer.headers.get_content_type()) == (413, kind)
    assert f"the limit is {limits.PAGE_BYTES // limits.MEGABYTE} MB" in answer.read().decode()
    connection.close()


def test_many_requests_at_once_are_answered_and_not_logged(root):
    def status(path):
        with urlopen(root + path, timeout=60) as answer:
            return answer.status

    with ThreadPoolExecutor(24) as pool:
        assert set(pool.map(status, ["", "sites-1.html", "policy?site=site1.test", "search?q=cookie"] * 6)) == {200}
