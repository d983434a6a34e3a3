"""Sites whose policy, or the link to it, only a script shows."""

import json

import pytest

from tests import servers
from tests.conftest import offline_workspace
from tests.samples import page, section_html, sections
from tests.servers import Answer

LINKED = "/privacy-notice"
TEXT = f"<h1>Privacy Policy</h1>{section_html(sections(0))}"
SHELL = '<div id="app"></div><script src="/app.js"></script>'
MENUS = "".join(f'<a href="/shop/{n}">Anvils and hammers of the {n}th kind, for smiths</a> ' for n in range(4, 60))
SLOW_SCRIPTS = [f"/lib/{number}.js" for number in range(40)]


def script(code, pause=0):
    return Answer(code, headers={"Content-Type": "text/javascript"}, pause=pause)


def filling(selector):
    return script(f"document.querySelector('{selector}').innerHTML = {json.dumps(TEXT)}")


SITES = {
    "widget": {
        LINKED: page("", f'{MENUS}<script src="/widget.js"></script>'),
        "/widget.js": script("fetch('/text').then(r => r.text()).then(t => document.querySelector('main').innerHTML = t)"),
        "/text": Answer(TEXT, pause=1),
    },
    "iframe": {
        LINKED: SHELL,
        "/app.js": script("app.append(Object.assign(document.createElement('iframe'), {src: '/inner'}))"),
        "/inner": '<main></main><script src="/inner.js"></script>',
        "/inner.js": filling("main"),
    },
    "shadow": {LINKED: SHELL, "/app.js": script(f"app.attachShadow({{mode: 'closed'}}).innerHTML = {json.dumps(TEXT)}")},
    "footer": {
        "/": page("<h1>Welcome</h1>" + "<p>We sell anvils, and have done so for many years.</p>" * 40, '<script src="/footer.js"></script>'),
        "/footer.js": script("""document.querySelector('footer').innerHTML = '<a href="/p/7">Privacy Policy</a>'"""),
        "/p/7": page(TEXT),
    },
    "slow-scripts": {
        LINKED: "".join(f'<script src="{path}"></script>' for path in SLOW_SCRIPTS) + SHELL,
        **dict.fromkeys(SLOW_SCRIPTS, script("", pause=0.5)),
        "/app.js": filling("#app"),
    },
}  # fmt: skip
SOLVER = "<script>fetch('/verify', {method: 'POST', body: 'token'})</script>"
CHALLENGES = {
    "challenge": {LINKED: Answer(SOLVER, 202, {"x-amzn-waf-action": "challenge"})},
    "challenged-home": {"/": Answer(SOLVER, 202, {"x-amzn-waf-action": "challenge"})},
    "challenge-by-script": {
        LINKED: SHELL,
        "/app.js": script("location.href = '/check'"),
        "/check": Answer(SOLVER, 202, {"x-amzn-waf-action": "challenge"}),
    },
}


@pytest.fixture(scope="module")
def crawled(tmp_path_factory, has_chromium):
    workspace = offline_workspace(tmp_path_factory.mktemp("browser"))
    settings = servers.OFFLINE.replace("browser = false", "browser = true").replace("timeout = 5", "timeout = 30")
    (workspace.path / "policytopics.toml").write_text(settings)
    with servers.serving() as server:
        urls = [server.add(f"{name}.test", pages=pages) for name, pages in (SITES | CHALLENGES).items()]
        workspace.crawl(urls, allow_private=True)
    return workspace, server, {site.site.partition(".")[0]: site for site in workspace.sites()}


@pytest.mark.parametrize("name", SITES)
def test_the_whole_policy_is_stored(crawled, name):
    workspace, _, sites = crawled
    assert (sites[name].outcome, sites[name].detail) == ("found", "")
    text = workspace.show(sites[name].site).text
    assert [heading for heading, passage in sections(0) if passage not in text] == []
    assert "hammers" not in text


def test_a_challenge_is_never_attempted(crawled):
    _, server, sites = crawled
    assert [sites[name].outcome for name in CHALLENGES] == ["blocked"] * len(CHALLENGES)
    assert [seen for seen in server.seen if seen.method == "POST"] == []
