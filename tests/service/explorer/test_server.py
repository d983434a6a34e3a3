import http.client
import json
import re
import subprocess
from contextlib import contextmanager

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


def test_browsing(client):
    assert "site12.test" in client.get("/sites?q=E12").text
    assert "site13.test" not in client.get("/sites?q=E12").text
    assert "/related?word=cookie" in client.get("/lexicon").text
    assert "browser" in client.get("/related?word=cookies").text
    assert client.get("/policy?site=<b>").status_code == 400
    assert "<b>" not in client.get("/policy?site=<b>").text
