"""Sites that make their policy hard to reach. Each must give all of it, and nothing else."""

import textwrap

import pytest

from tests import samples, servers
from tests.conftest import offline_workspace
from tests.samples import home_page, page, policy_page, section_html, sections
from tests.servers import Answer

LINKED, BARE = "/privacy-notice", page("<h1>Anvils</h1><p>We make and sell them.</p>")
PARTS = [section_html(sections(0)[start : start + 5]) for start in (0, 5, 10)]
TITLES = ("What we gather", "Who we share it with", "Your rights")
INTRODUCTION = (
    "<h1>Privacy Policy</h1><p>This privacy policy explains how Acme collects, uses and shares personal information "
    "about you when you use our services, and the choices that you have about your personal data. By using the site "
    "you agree that we may collect and use your information as the sections below describe.</p>"
)
PDF = Answer(
    samples.pdf([line for _, text in sections(0) for line in textwrap.wrap(text, 90)]),
    headers={"Content-Type": "application/pdf"},
)
STRANGER = page("<h1>Careers</h1><p>We are hiring blacksmiths in three towns this winter.</p>")


def hub(*paths):
    links = "".join(f'<li><a href="{path}">{title}</a></li>' for path, title in zip(paths, TITLES, strict=True))
    contents = page(f"{INTRODUCTION}<ul>{links}</ul>", '<a href="/careers">Careers</a>')
    return {LINKED: contents, "/careers": STRANGER, **dict(zip(paths, map(page, PARTS), strict=True))}


def behind(markup, path="/full", answer=None):
    return {LINKED: markup, path: answer or policy_page()}


SITES = {
    "usual-path": {"/": BARE, LINKED: Answer(status=404), "/privacy-policy": policy_page()},
    "sitemap": {"/": BARE, "/sitemap.xml": "<urlset><url><loc>/about/privacy.html</loc></url></urlset>", "/about/privacy.html": policy_page()},
    "text-sitemap": {"/": BARE, "/sitemap.txt": lambda seen: f"https://{seen.headers['Host']}/a/privacy\n", "/a/privacy": policy_page()},
    "legal-page": {"/": home_page("/legal", "Legal"), "/legal": home_page()},
    "frameset": {"/": '<frameset cols="20%,80%"><frame src="/menu"><frame src="/main"></frameset>', "/menu": BARE, "/main": home_page()},
    "splash": {"/": '<a href="/fi/">Suomi</a> <a href="/start">English</a>', "/start": home_page()},
    "script-redirect": {"/": '<script>window.location.href = "/start";</script>', "/start": home_page()},
    "noscript-link": {"/": f'<div id="app"></div><noscript><a href="{LINKED}">Privacy Policy</a></noscript>'},
    "privacy-centre": behind(page('<h1>Privacy centre</h1><a href="/full">Read our privacy policy</a>')),
    "pages": {LINKED: page(f'{PARTS[0]}<a href="?page=2">Next</a>'), f"{LINKED}?page=2": page(f'{PARTS[1]}<a href="?page=3">3</a>'), f"{LINKED}?page=3": page(PARTS[2])},
    "parts-below": {LINKED: page("".join(f'<a href="{LINKED}/part-{i}">Part {"ABC"[i]}</a>' for i in range(3))), **{f"{LINKED}/part-{i}": page(part) for i, part in enumerate(PARTS)}},
    "parts-beside": hub("/privacy-a.html", "/privacy-b.html", "/privacy-c.html"),
    "parts-by-query": hub(*(f"{LINKED}?part={number}" for number in (1, 2, 3))),
    "parts-elsewhere": hub("/help/101", "/help/207", "/help/33"),
    "iframe": behind(page('<h1>Privacy</h1><iframe src="/full"></iframe>')),
    "pdf": {LINKED: PDF},
    "embedded-pdf": behind(page('<h1>Privacy</h1><object data="/files/7.pdf"></object>'), "/files/7.pdf", PDF),
    "linked-pdf": behind(page(f'{INTRODUCTION}<p><a href="/files/7.pdf">Download</a></p>'), "/files/7.pdf", PDF),
    "pdf-viewer": behind(page('<iframe src="/web/viewer.html?file=/files/7.pdf"></iframe>'), "/files/7.pdf", PDF),
    "late-refresh": behind('<meta http-equiv="refresh" content="15; url=/full">' + page("<p>One moment, please.</p>")),
    "header-refresh": behind(Answer("<p>One moment.</p>", headers={"Refresh": "2; url=/full"})),
    "noscript": {LINKED: f'<div id="app"></div><script src="/app.js"></script><noscript>{"".join(PARTS)}</noscript>'},
    "accordion": {LINKED: page(INTRODUCTION + "".join(f'<div role="menu">{part}</div>' for part in PARTS))},
}  # fmt: skip
JAPANESE = "".join(
    f"<p>当社は、お客様の{data}などの個人情報を、商品の発送およびお問い合わせへの回答のために取得し、法令に基づく場合を除き、第三者に提供しません。</p>"
    for data in ("氏名", "住所", "電話番号", "購入履歴")
)


@pytest.fixture(scope="module")
def crawled(tmp_path_factory):
    workspace = offline_workspace(tmp_path_factory.mktemp("finding"))
    settings = workspace.path / "policytopics.toml"
    settings.write_text(settings.read_text().replace('"*" =', '"docs.google.com" = "127.0.0.1", "*" ='))
    with servers.serving() as server:
        server.sites["docs.google.com"] = {"/document/d/1aB/export?format=html": policy_page()}
        document = server.url("docs.google.com", "/document/d/1aB/edit?usp=sharing")
        sites = SITES | {
            "google-docs": {"/": home_page(document)},
            "japanese": {"/": home_page("/p/9", "個人情報保護方針"), "/p/9": page(JAPANESE)},
        }
        workspace.crawl([server.add(f"{name}.test", pages=pages) for name, pages in sites.items()], allow_private=True)
    return workspace, {site.site.partition(".")[0]: site for site in workspace.sites()}


@pytest.mark.parametrize("name", [*SITES, "google-docs"])
def test_the_whole_policy_is_stored(crawled, name):
    workspace, sites = crawled
    assert sites[name].outcome == "found"
    text = " ".join(workspace.show(sites[name].site).text.replace("’", "'").split())
    assert [heading for heading, passage in sections(0) if passage not in text] == []
    assert "blacksmiths" not in text


def test_a_language_without_spaces(crawled):
    site = crawled[1]["japanese"]
    assert (site.outcome, site.language) == ("found", "ja")
    assert 100 < site.words < 200
