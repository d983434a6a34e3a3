import sqlite3
from contextlib import closing

import pytest

from policytopics import Workspace
from tests import samples

BASE = """Privacy Policy

What we collect
When you open an account, we collect your name and your email address. We use this information to run the service.

Your choices
You can ask us for a copy of your personal data at any time. We answer every request that we receive from a user.

More
"""
SECTION = (
    "\n\nSleep coaching\nThe coach studies when you go to bed and wake up. It sends you a weekly plan that we work out "
    "from those times. Your coach keeps notes on your progress."
)
CASES = {
    "reversed": (
        "We do not sell your personal data.",
        "We may sell your personal data.",
        "The operator said that it does not sell personal data, and now says that it may sell personal data.",
    ),
    "reversed in other words": (
        "Your personal information will never be sold by us.",
        "We sell some categories of personal data to marketing companies.",
        "The operator said that it does not sell personal data, and now says that it may sell personal data.",
    ),
    "added": (
        "Only trained staff can open our systems.",
        "Only trained staff can open our systems. We use your messages to train our AI models.",
        "The operator now says that it may train AI on people's data.",
    ),
    "added, beside the sale of the business": (
        "If our company is sold, your data goes to the buyer.",
        "If our company is sold, your data goes to the buyer. We may sell your data to advertisers.",
        "The operator now says that it may sell personal data.",
    ),
    "promise dropped": (
        "We like you. We do not sell your personal data.",
        "We like you.",
        "The operator no longer says that it does not sell personal data.",
    ),
    "promise dropped, longer one kept": (
        "We do not sell your personal data.\n\nNevada\nIf you are a resident of Nevada, we do not sell your personal data.",
        "We like you.\n\nNevada\nIf you are a resident of Nevada, we do not sell your personal data.",
        "The operator drops its plainest statement that it does not sell personal data.",
    ),
    "promise of another kind": (
        "We like you. We never read the notes that you write in your diary.",
        "We like you.",
        "The operator drops a promise that limited what it looks at.",
    ),
    "promise on ordinary data": (
        "We like you. We will never share your email address with advertisers.",
        "We like you.",
        "The operator drops a promise that limited the sharing of data.",
    ),
    "promise for others": (
        "We like you. Our staff cannot read your diary.",
        "We like you.",
        "The operator drops a promise that limited what it looks at.",
    ),
    "promise in the passive": (
        "We like you. The words of your diary will never be combined with other records.",
        "We like you.",
        "The operator drops a promise that limited the combining of data.",
    ),
    "promise in a list": (
        "We never collect:\n- your diary\n- your shoe size",
        "We never collect:\n- your shoe size",
        "The operator drops a promise that limited what it collects.",
    ),
    "duty": (
        "We like you. We will notify you of a leak within two days.",
        "We like you.",
        "The operator drops a promise to notify people.",
    ),
    "only": (
        "We show your files to the police only when a judge orders it.",
        "We show your files to the police on request.",
        "A statement is no longer limited by “only”.",
    ),
    "reversed, beside a statement that stays": (
        "We sell your browsing data. We do not sell your personal health data.",
        "We sell your browsing data. We sell your personal health data.",
        "The operator said that it does not sell personal data, and now says that it may sell personal data.",
    ),
    "longer without end": (
        "We keep your order history for six years.",
        "We keep your order history indefinitely.",
        "A retention period is longer: no limit instead of 6 years.",
    ),
    "consent dropped": (
        "With your consent, we show your reviews to other shops.",
        "We show your reviews to other shops.",
        "A statement no longer depends on people's consent.",
    ),
    "exception": (
        "We do not sell your personal data.",
        "We do not sell your personal data, except to our trusted partners.",
        "The operator adds an exception to its statement that it does not sell personal data.",
    ),
    "longer": (
        "We keep your order history for eight years.",
        "We keep your order history for eighty years.",
        "A retention period is longer: 80 years instead of 8 years.",
    ),
    "shorter": (
        "We retain server logs for 2 years.",
        "We retain server logs for 100 days.",
        "A retention period is shorter: 100 days instead of 2 years.",
    ),
    "period dropped": (
        "We retain your search history for 18 months.",
        "We retain your search history for as long as we like.",
        "The policy drops a statement that data is kept for 18 months.",
    ),
    "age": (
        "You must be at least 16 years old to use the service.",
        "You must be at least 13 years old to use the service.",
        "The minimum age falls from 16 to 13.",
    ),
    "company": (
        "We share your data with Stripe to process payments.",
        "We share your data with Stripe to process payments. We share your data with Mixpanel for analytics.",
        "The policy now names Mixpanel among those that get or process data.",
    ),
    "data": (
        "We like you.",
        "We like you. We collect recordings of your voice.",
        "The policy names a new kind of data: voice or audio recordings.",
    ),
    "purpose": (
        "We like you.",
        "We like you. We use your purchases to set personalised prices.",
        "The policy names a new purpose: personalised prices.",
    ),
    "recipient": (
        "We share your data with couriers.",
        "We share your data with couriers and data brokers.",
        "The policy names a new kind of party that gives or gets data: data brokers or providers.",
    ),
    "section": ("We like you.", f"We like you.{SECTION}", "The policy has a new section, “Sleep coaching”."),
}
REWORDINGS = {
    "denial": ("We do not sell your personal data.", "Selling your personal data is not something that we do."),
    "period": ("We keep logs for 30 days.", "Logs stay on our servers, and are retained for one month."),
    "training": ("We use your posts to train our AI models.", "Your posts help in the training of our AI models."),
    "age": ("A child must be at least 16 years old to join.", "The service is not for children under the age of 16."),
    "company": ("Payments go through Stripe.", "Stripe is the company that handles payments."),
    "promise": ("We never read your diary.", "Nobody on our staff may look into or read your diary."),
    "hint": ("We like you.", "We like you. We use a code that is derived from your name."),
    "renamed": ("We like you.\n\nSleep\nWe note your hours.", f"We like you.{SECTION}"),
    "advice": ("We like you. Please do not share your password with anyone.", "We like you."),
    "label": ("We like you. Some browsers have a setting called “Do Not Track”.", "We like you."),
    "denied data": ("We like you.", "We like you. We do not collect recordings of your voice."),
}


def rows(site, *passages):
    return [{"site": site, "date": f"202{year}-01-01", "text": BASE + one} for year, one in enumerate(passages)]


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    folder = tmp_path_factory.mktemp("findings")
    pairs = {name: case[:2] for name, case in CASES.items()} | {f"reworded {n}": pair for n, pair in REWORDINGS.items()}
    workspace = Workspace(folder / "workspace")
    workspace.import_(samples.write_jsonl(folder / "rows.jsonl", [r for n, p in pairs.items() for r in rows(n, *p)]))
    return {change.site: change for change in workspace.changes(all_changes=True)}


@pytest.mark.parametrize("name", CASES)
def test_a_finding_is_a_plain_sentence_with_the_words_that_show_it(found, name):
    old, new, summary = CASES[name]
    change = found[name]
    [finding] = [one for one in change.findings if one.summary == summary]
    assert finding.before in old
    assert finding.after in new
    assert finding.before != finding.after
    assert any(map(finding.is_shown_by, change.edits))


@pytest.mark.parametrize(
    "name", [name for name in CASES if name.startswith(("reversed", "added", "promise", "longer"))]
)
def test_a_weighty_finding_makes_a_change_major(found, name):
    assert found[name].level == "major"


@pytest.mark.parametrize("name", REWORDINGS)
def test_a_rewording_is_no_finding(found, name):
    assert found[f"reworded {name}"].findings == []


def test_periods_of_different_data_are_not_compared(workspace, add):
    old, new = "We keep your profile, orders and payment records for 9 years.", "We keep your cookies for 2 years."
    add(rows("a.test", old, new))
    [change] = workspace.changes(practice="retention")
    assert sorted(finding.kind for finding in change.findings) == ["added", "dropped"]


def test_a_sale_that_begins_says_nothing_of_collecting(workspace, add):
    add(rows("a.test", *(f"We {verb} sell your location data to data brokers." for verb in ("do not", "may"))))
    findings = workspace.changes()[0].findings
    # To deny a sale is not to deny sharing, so only the sale is reversed.
    assert {one.practice for one in findings if one.kind == "reversed"} == {"sells"}
    assert {one.practice for one in findings} <= {"sells", "shares:location"}


def test_a_tick_that_turns_is_a_finding(workspace, add):
    table = "| Data | Collected | Shared | Sold |\n|---|---|---|---|\n| Email | ✓ | ✗ | ✗ |\n| Location | ✓ | ✗ | {} |"
    add(rows("a.test", *(f"\n{table.format(mark)}" for mark in "✗✓")))
    [change] = workspace.changes(practice="sells")
    assert (change.level, change.findings[0].kind) == ("major", "reversed")


def test_a_theme_that_returns_is_not_new(workspace, add):
    passage = "We like you. We use artificial intelligence to analyse your personal data and your messages."
    add(rows("a.test", "We like you.", passage, "We like you.", passage))
    changes = sorted(workspace.changes(), key=lambda change: change.date)
    kinds = [[one.kind for one in change.findings if one.subject == "artificial intelligence"] for change in changes]
    assert kinds == [["theme"], ["dropped"], []]


def test_a_practice_of_the_users_own(workspace, add):
    (workspace.path / "practices.toml").write_text(
        '[practices.uses-drones]\ndefinition = "The operator films with drones."\npatterns = ["drone"]\n'
    )
    add(rows("a.test", "We like you.", "We like you. We use drones to film your garden."))
    [change] = workspace.changes(practice="uses-drones")
    assert change.findings[0].summary == "The operator now says that “uses-drones” applies to it."


def test_a_label_between_a_denial_and_its_items_changes_nothing(workspace, add):
    for site, label in (("plain.test", ""), ("labelled.test", "Details about you:\n")):
        old = f"We never collect:\n{label}- Your name\n- Your precise location\n- Your photos"
        add(rows(site, old, old.replace("- Your precise location\n", "")))
    plain, labelled = workspace.changes()
    assert plain.level == labelled.level == "major"
    assert [finding.summary for finding in plain.findings] == [finding.summary for finding in labelled.findings] != []


def test_a_list_that_an_earlier_release_stored_is_compared_as_one(workspace, add):
    old = "We never collect:\n- Your name\n- Your precise location"
    add(rows("a.test", old, old.removesuffix("\n- Your precise location")))
    with closing(sqlite3.connect(workspace.path / "policies.db")) as database, database:
        database.execute("update segments set blocks = null")
        database.execute("update observations set extractor = 4")
    assert [change.level for change in workspace.changes()] == ["major"]


def test_a_list_that_an_earlier_release_stored_is_analysed_as_one(workspace, add):
    add(rows("a.test", "We never collect:\n- Your name\n- Your precise location"))
    with closing(sqlite3.connect(workspace.path / "policies.db")) as database, database:
        database.execute("update segments set blocks = null")
        database.execute("update observations set extractor = 4")
    stances = {stated.practice: stated.stance for stated in workspace.analyze("a.test").practices}
    assert stances.get("collects:precise-location") == "no"
