import io
import json
import sys
import textwrap
import threading
from base64 import b64decode
from concurrent.futures import Future
from contextlib import closing
from html import escape
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from lxml import html

from policytopics.explorer import addresses, live
from policytopics.explorer.views import search
from policytopics.storage import Folder
from tests import samples
from tests.conftest import output
from tests.service.explorer.pages import client_for, from_server, row_count, served, walk, words


@pytest.fixture
def client(trained):
    return client_for(trained, offers=True)


def test_the_json_route_is_the_commands_analysis(client, trained):
    answer = client.post("/api/analyze", json={"text": samples.policy(90)})
    assert answer.json == json.loads(json.dumps(trained.analyze(samples.policy(90).encode()), default=vars))
    for kind in ("text/plain", "application/x-www-form-urlencoded"):
        assert client.post("/api/analyze", data=samples.policy(90), content_type=kind).json == answer.json
    assert [client.post("/api/analyze", json=body).status_code for body in ({"text": ""}, {"text": 1}, [])] == [
        422,
        400,
        400,
    ]


def test_a_stored_sites_page_is_the_commands_analysis(client, trained, add):
    add([{"site": "unlearnt.test", "text": samples.policy(90)}])
    for site in ("site2.test", "unlearnt.test"):
        [link] = html.fromstring(client.get(f"/policy?site={site}").text).xpath("//a[contains(@download, '.json')]")
        downloaded = json.loads(b64decode(link.get("href").partition(",")[2]))
        del downloaded["source"]
        assert downloaded == json.loads(json.dumps(trained.analyze(site, all_ambiguities=True), default=vars))
        assert site not in [neighbour["site"] for neighbour in downloaded["neighbours"]]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only one loopback address")
def test_any_loopback_address_refuses_another_name(trained):
    with served(trained, "127.0.0.2") as root, closing(HTTPConnection(urlsplit(root).netloc, timeout=30)) as connection:
        connection.request("GET", "/", headers={"Host": "other.test"})
        assert connection.getresponse().status == 403


def test_other_origins_cannot_post(client):
    for headers in (
        {"Origin": "http://evil.test"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Host": "evil.test"},
    ):
        assert client.post("/analyze", data={"text": samples.policy()}, headers=headers).status_code == 403
    assert (
        client.post("/analyze", data={"text": samples.policy()}, headers={"Origin": "http://localhost"}).status_code
        == 200
    )


def test_an_offer_counts_only_once_the_owner_has_imported_it(client, trained):
    def offer(text):
        answer = client.post("/offer", data={"text": text})
        return answer.status_code, answer.text

    with Folder(trained.path).writing():
        assert offer(samples.policy(99))[0] == 202
    for text, reason in (
        (samples.policy(99), "duplicate"),
        (samples.policy(1), "duplicate"),
        (samples.TERMS, "not look like"),
        (samples.GERMAN, "not English"),
    ):
        status, page = offer(text)
        assert (status, reason in page) == (400, True)
    assert (trained.update().new_policies, trained.status().sites) == (0, 40)
    assert not any("offered-" in path.read_text() for path in trained.report().parent.glob("*.html"))
    assert "`policytopics import FILE` admits one" in output(trained, "status")
    trained.import_(trained.path / "inbox")
    assert (trained.update().new_policies, trained.status().offers) == (1, 0)
    answer = client.post("/api/analyze", json={"text": samples.policy(99)}).json
    assert (answer["generation"], answer["neighbours"][0]["site"][:8]) == (2, "offered-")
    assert client_for(trained).post("/offer", data={"text": samples.policy(98)}).status_code == 403


def test_a_copy_in_any_format_is_no_offer(client):
    sections = samples.sections(1)
    lines = [line for heading, text in sections for line in (heading, *textwrap.wrap(text, 80))]
    pages = [lines[start : start + 40] for start in range(0, len(lines), 40)]
    copies = {
        "page.html": samples.policy_page(1).encode(),
        "numbered.md": "".join(
            f"## {n}. {heading}\n\n{text}\n\n" for n, (heading, text) in enumerate(sections, 1)
        ).encode(),
        "wrapped.txt": "\r\n".join(lines).upper().encode("utf-16"),
        "word.docx": samples.docx("".join(f"<w:p><w:r><w:t>{escape(line)}</w:t></w:r></w:p>" for line in lines)),
        "print.pdf": samples.drawn_pdf(
            [[(40, 800 - 12 * n, line) for n, line in enumerate([*page, "Page"])] for page in pages]
        ),
    }
    for name, data in copies.items():
        answer = client.post("/offer", data={"file": (io.BytesIO(data), name)})
        assert (answer.status_code, "duplicate" in answer.text) == (400, True), name
    assert client.post("/offer", data={"text": samples.policy(98)}).status_code == 202
    assert "duplicate" in client.post("/offer", data={"text": samples.policy_page(98)}).text


def test_new_and_removed_sites_show_without_a_restart(client, trained, add):
    assert "site12.test" in client.get(addresses.SITES).text
    add([{"site": "new.test", "text": samples.policy(77)}])
    assert "new.test" in client.get(addresses.SITES).text
    trained.remove("site12.test")
    assert "site12.test" not in client.get(addresses.SITES).text
    assert client.get(addresses.site("site12.test")).status_code == 404


def test_a_large_corpus_is_read_again_in_the_background_except_after_a_removal(client, trained, add, monkeypatch):
    monkeypatch.setattr(live, "_QUICK_SECONDS", 0)
    assert row_count(client.get(addresses.SITES).text) == 40
    add([{"site": "new.test", "text": samples.policy(77)}])
    assert row_count(client.get(addresses.SITES).text) == 40
    assert client.get(addresses.site("new.test")).status_code == 200
    trained.remove("site12.test")
    page = client.get(addresses.SITES).text
    assert ("new.test" in page, "site12.test" in page) == (True, False)


def test_only_a_sites_address_waits_for_the_next_snapshot(client, add, monkeypatch):
    monkeypatch.setattr(live, "_QUICK_SECONDS", 0)
    assert client.get(addresses.SITES).status_code == 200
    answered, prepare = threading.Event(), live.prepare
    was_answered = Future()
    monkeypatch.setattr(live, "prepare", lambda source: was_answered.set_result(answered.wait(20)) or prepare(source))
    add([{"site": "new.test", "text": samples.policy(77)}])
    assert client.get("/favicon.ico").status_code == 404
    answered.set()
    assert (client.get(addresses.site("new.test")).status_code, was_answered.result()) == (200, True)


def test_a_stored_policys_page_has_the_commands_analysis_before_and_after_an_update(client, trained, add):
    add([{"site": "new.test", "text": samples.policy(77, extra="We do not sell your data.")}])
    for step in (trained.status, trained.update):
        step()
        [link] = html.fromstring(client.get("/policy?site=new.test").text).xpath("//a[contains(@download, '.json')]")
        downloaded = json.loads(b64decode(link.get("href").partition(",")[2]))
        expected = json.loads(json.dumps(trained.analyze("new.test", all_ambiguities=True), default=vars))
        assert "sells" in [stated["practice"] for stated in expected["practices"]]
        assert downloaded == expected | {"source": downloaded["source"]}


def test_browsing(client):
    assert "site12.test" in client.get("/sites-1.html?q=E12").text
    assert "site13.test" not in client.get("/sites-1.html?q=E12").text
    assert "browser" in client.get("/related?word=cookies").text
    assert client.get("/policy?site=<b>").status_code == 400
    assert "<b>" not in client.get("/policy?site=<b>").text


def test_the_lexicon_finds_inflected_and_misspelt_words(client):
    typed = ("cookies", "children", "parnter")
    first = [html.fromstring(client.get(f"/lexicon?q={word}").text).xpath("//main//li/a/text()")[0] for word in typed]
    assert first == ["cookie", "child", "partner"]
    unknown = client.get("/related?word=parnter")
    assert (unknown.status_code, 'href="related?word=partner"' in unknown.text) == (400, True)


def test_the_form_counts_the_sites_that_are_compared_and_not_their_versions(client, trained, add):
    add([{"site": "site1.test", "date": f"2024-0{n}-01", "text": samples.policy(50 + n)} for n in (1, 2, 3)])
    trained.update()
    assert "the policies of 40 sites" in words(client.get("/analyze").text)


@pytest.mark.parametrize("most_ranked", [2000, 5])
def test_a_search_can_be_read_to_its_end(client, trained, monkeypatch, most_ranked):
    monkeypatch.setattr(search, "MOST_RANKED", most_ranked)
    links, address = [], "/search?q=cookies"
    while address:
        page = html.fromstring(client.get(address).text)
        links += page.xpath("//article/h2/a/@href")
        address = "".join(f"/search{query}" for query in page.xpath("//a[@rel='next']/@href"))
    hits = trained.search("cookies", limit=1000)
    assert sorted(links) == sorted(f"{addresses.site(hit.site)}#passage-{hit.position}" for hit in hits)
    assert len(links) > 20


def test_any_two_versions_are_compared(client, add):
    texts = ["We do not sell your data. We like cats.", "We do not sell your data.", "We may sell your data."]
    add([{"site": "a.test", "date": f"202{n}-01-01", "text": samples.policy(extra=one)} for n, one in enumerate(texts)])
    plain, rated = (client.get(f"/compare?site=a.test&from=2022&to=1{more}").text for more in ("", "&rated=yes"))
    for page in map(html.fromstring, (plain, rated)):
        assert (page.xpath("//ins/text()"), set(page.xpath("//del/text()"))) == (["may"], {"do not", "We like cats."})
    assert ["now says that it may sell" in page for page in (plain, rated)] == [False, True]


def test_a_bad_query_gets_a_message_or_the_nearest_page(client):
    assert "a minus only leaves words out" in client.get("/search?q=-cookies").text
    assert row_count(client.get("/sites-1.html?page=99999999999999999999&sort=nothing&other=1").text) == 40
    for address in ("/compare", "/compare?site=site1.test&from=1&to=9", "/related", "/sites/../policies.db"):
        answer = client.get(address)
        assert (answer.status_code in (400, 404), 'role="alert"' in answer.text) == (True, True), address


def test_an_empty_workspace_analyses_against_the_reference(workspace):
    client = client_for(workspace)
    assert "in the bundled reference" in words(next(iter(walk(from_server(client)).values())))
    page = client.post("/analyze", data={"text": samples.policy(extra="We sell your personal information.")}).text
    assert "yes Sells data" in words(page)
    assert not (workspace.path / "policies.db").exists()
