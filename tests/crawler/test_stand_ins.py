"""What a site shows in its policy's place is never stored as the policy, and is no change."""

import string
import textwrap
from dataclasses import replace

import pytest

from policytopics import extract
from policytopics.corpus.document import Page
from policytopics.corpus.store import Observation, observations
from policytopics.storage import Folder
from tests import samples, servers
from tests.conftest import offline_workspace
from tests.samples import home_page, page, policy_page, section_html, sections
from tests.servers import Answer, redirect

LINKED = "/privacy-notice"
MAINTENANCE = (
    "Down for maintenance. We are moving our help pages, and the privacy policy with them, to a new system tonight. "
    "Your personal information is safe, and nothing about how we use it has changed. Please come back in a few hours."
)
WALL = page(
    "<h1>Your data, your choice</h1><p>We and our 212 partners use cookies to store and access personal data on your "
    "device, for personalised advertising and audience research. You can withdraw consent at any time, as our privacy "
    "policy explains.</p><button>Accept all</button><button>Manage options</button>"
)
REGION = page(
    "<h1>Sorry</h1><p>The Anvil Courier is not available in your country. We care about the privacy of our readers, "
    "and are looking for ways to process personal data as the data protection law of your region requires.</p>"
)
# No pattern fits this one.
SHUT_OUT = page(
    "<h1>We cannot let you in</h1><p>Our licence does not cover the territory where you are located, so this website "
    "is off limits to you. We use your IP address to tell where you are. Customers may ask support for their data.</p>"
)
TINY = page(
    "<h1>Privacy</h1><p>I keep your name and email address only to answer your message, and delete them after a year. "
    "I never sell them or share them with anyone. This site sets no cookies. Write to me to have your data removed.</p>"
)
FOR_SALE = page(
    "<h1>This domain is for sale</h1><p>Tell us your offer, and a broker will call you.</p>",
    '<a href="/broker-privacy">Privacy Policy</a>',
)
CALIFORNIA = '<a href="/california">California Privacy Notice</a>'
FRAGMENT = page(f"<h1>Privacy Policy</h1>{section_html(sections(0)[1:5])}")


def garbled_pdf(alphabet):
    """The policy in a font that gives other characters for its letters."""
    text = " ".join(passage for _, passage in sections(0)).translate(str.maketrans(string.ascii_lowercase, alphabet))
    return Answer(samples.pdf(textwrap.wrap(text, 90)), headers={"Content-Type": "application/pdf"})


# What each site shows on the second night.
SITES = {
    "wall": ("consent_wall", {LINKED: redirect("/consent"), "/consent": WALL}),
    "maintenance": ("unavailable", {LINKED: page(f"<p>{MAINTENANCE}</p>")}),
    "region": ("region", {LINKED: REGION}),
    "shut-out": ("region", {LINKED: SHUT_OUT}),
    "for-sale": ("parked", {"/": FOR_SALE, LINKED: FOR_SALE, "/broker-privacy": policy_page(5)}),
    "leads-home": ("not_a_policy", {LINKED: redirect("/")}),
    "gibberish": ("unreadable", {LINKED: garbled_pdf("#Q$x%Z&k*W+j<V=q>K?z@J^X_!")}),
    "shuffled": ("not_a_policy", {LINKED: garbled_pdf("ucdfighjoklmnpaqrstvewxzyb")}),
    "no-dns": ("dns", {"/": page("<h1>Welcome</h1>", f'<a href="https://legal.invalid/p">Privacy Policy</a>{CALIFORNIA}'), "/california": policy_page(6)}),
    "fragment": ("unconfirmed", {LINKED: FRAGMENT}),
}  # fmt: skip


@pytest.fixture(scope="module")
def second_night(tmp_path_factory):
    workspace = offline_workspace(tmp_path_factory.mktemp("stand-ins"))
    with servers.serving() as server:
        assert workspace.crawl([server.add(f"{name}.test") for name in SITES], allow_private=True).outcomes == {
            "found": len(SITES)
        }
        before = workspace.sites()
        for name, (_, pages) in SITES.items():
            server.add(f"{name}.test", pages=pages)
        workspace.crawl(force=True, allow_private=True)
    return workspace, before


def test_each_has_its_true_outcome(second_night):
    outcomes = {site.site.partition(".")[0]: site.outcome for site in second_night[0].sites()}
    assert outcomes == {name: outcome for name, (outcome, _) in SITES.items()}


def test_the_last_good_policy_stands_with_its_date(second_night):
    workspace, before = second_night
    assert workspace.changes() == []
    for old, new in zip(before, workspace.sites(), strict=True):
        assert (new.versions, new.words, new.last_seen, new.is_policy) == (1, old.words, old.last_seen, True)


def test_a_policy_of_forty_words_is_no_stand_in(workspace, server):
    assert workspace.crawl([server.add("a.test", pages={LINKED: TINY})], allow_private=True).outcomes == {"found": 1}


def test_a_much_shorter_policy_is_believed_the_second_time(workspace, server):
    def night(answer):
        url = server.add("a.test", pages={LINKED: answer})
        return next(iter(workspace.crawl([url], force=True, allow_private=True).outcomes)), len(workspace.changes())

    nights = [night(answer) for answer in (policy_page(), FRAGMENT, policy_page(), FRAGMENT, FRAGMENT)]
    assert nights == [("found", 0), ("unconfirmed", 0), ("found", 0), ("unconfirmed", 0), ("found", 1)]


def test_a_page_that_is_confirmed_within_the_same_second_is_believed(workspace):
    page = Page(samples.policy_page().encode())
    seen = Observation("a.test", None, "2024-01-01T00:00:00+00:00", ((None, page.pack()),), extract(page.body), True)
    with Folder(workspace.path).writing() as store:
        for is_rejected in (True, False, True):
            observations.add(store, [replace(seen, rejected=is_rejected)])
    assert (workspace.status().observations, workspace.status().versions) == (1, 1)


def test_the_policy_of_a_domains_next_owner_is_held_back(workspace, server):
    workspace.crawl([server.add("sold.test"), server.add("renamed.test")], allow_private=True)
    server.add("buyer.test", 7)
    server.add("new-name.test")
    server.add("sold.test", pages={"/": redirect(server.url("buyer.test"))})
    server.add("renamed.test", pages={"/": home_page(server.url("new-name.test", LINKED))})
    workspace.crawl(force=True, allow_private=True)
    assert [site.outcome for site in workspace.sites()] == ["found", "unconfirmed"]


@pytest.mark.parametrize("texts", ["PNP", "PN", "NP"])
def test_an_imported_notice_is_no_policy(workspace, add, texts):
    text = {"P": samples.policy(), "N": MAINTENANCE}
    add([{"site": "a.test", "date": f"2024-0{month}-01", "text": text[key]} for month, key in enumerate(texts, 1)])
    [site] = workspace.sites()
    assert (site.is_policy, site.last_seen[:7]) == (True, f"2024-0{texts.rindex('P') + 1}")
    assert [change for change in workspace.changes() if change.material] == []
    assert sections(0)[0][1] in workspace.show("a.test").text
