import http.client
import io
import json
import re
import subprocess
import textwrap
from contextlib import contextmanager
from html import escape

import pytest

from policytopics.corpus import limits
from policytopics.explorer.server import create_app
from policytopics.storage import Folder
from tests import samples
from tests.conftest import COMMAND


@pytest.fixture
def client(trained):
    return create_app(Folder(trained.path), offers=True, local=True).test_client()


@contextmanager
def served(workspace):
    line = [*COMMAND, "serve", "--port", "0", "--workspace", workspace.path]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield int(re.fullmatch(r"Serving on http://127\.0\.0\.1:(\d+)/\n", process.stderr.readline())[1])
        finally:
            process.kill()


def test_in_a_browser_by_keyboard_on_a_phone(fitted, tab, tmp_path):
    requested, text = (
        [],
        samples.policy(extra="We may keep </textarea><script>document.title='owned'</script> forever."),
    )
    tab.on("request", lambda request: requested.append(request.url))
    tab.set_viewport_size({"width": 375, "height": 700})
    with served(fitted) as port:
        tab.goto(f"http://127.0.0.1:{port}/")
        for _ in range(5):
            tab.keyboard.press("Tab")
        tab.keyboard.insert_text(text)
        for key in ("Tab", "Tab", "Enter"):
            tab.keyboard.press(key)
        tab.wait_for_selector("#text")
        assert "<script>document.title" in tab.inner_text(".passage >> nth=-1")
        assert tab.inner_text(".passage mark >> nth=-1") == "may keep"
        assert "Data Security" in tab.locator(".passage .tag").all_inner_texts()
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375
        assert tab.locator("text=Offer this policy").count() == 0
        tab.click("#neighbours + table a >> nth=0")
        assert tab.inner_text("h1") == "site0.test"
        (tmp_path / "policy.html").write_text(samples.policy_page(3))
        tab.click("text=Analyse a policy")
        tab.set_input_files("#file", tmp_path / "policy.html")
        tab.click("button")
        assert tab.inner_text("#neighbours + table a >> nth=0") == "site3.test"

        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=10)
        connection.request("POST", "/api/analyze", headers={"Content-Length": str(limits.PAGE_BYTES + 1)})
        assert connection.getresponse().status == 413
    assert all(url.startswith(f"http://127.0.0.1:{port}/") for url in requested)


def test_the_json_route_is_the_commands_analysis(client, trained):
    answer = client.post("/api/analyze", json={"text": samples.policy(90)})
    assert answer.json == json.loads(json.dumps(trained.analyze(samples.policy(90).encode()), default=vars))
    assert client.post("/api/analyze", data=samples.policy(90), content_type="text/plain").json == answer.json
    assert [client.post("/api/analyze", json=body).status_code for body in ({"text": ""}, {"text": 1}, [])] == [
        422,
        400,
        400,
    ]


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


def test_an_offer_is_learnt_at_the_next_update_without_a_restart(client, trained):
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
    assert trained.update().new_policies == 1
    answer = client.post("/api/analyze", json={"text": samples.policy(99)}).json
    assert (answer["generation"], answer["neighbours"][0]["site"][:8]) == (2, "offered-")
    closed = create_app(Folder(trained.path), offers=False, local=True).test_client()
    assert closed.post("/offer", data={"text": samples.policy(98)}).status_code == 403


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


def test_a_removed_site_leaves_the_page_without_a_restart(client, trained):
    assert "site12.test" in client.get("/sites").text
    trained.remove("site12.test")
    assert "site12.test" not in client.get("/sites").text


def test_browsing(client):
    assert "site12.test" in client.get("/sites?q=E12").text
    assert "site13.test" not in client.get("/sites?q=E12").text
    assert "/related?word=cookie" in client.get("/lexicon").text
    assert "browser" in client.get("/related?word=cookies").text
    assert client.get("/policy?site=<b>").status_code == 400
    assert "<b>" not in client.get("/policy?site=<b>").text
