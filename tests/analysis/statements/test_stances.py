"""What the bundled model makes of sentences that are in none of its examples."""

from itertools import product

import pytest

from policytopics.analysis.statements import PracticeFinder, practice_statements, stated_practices
from policytopics.corpus.extraction import extract_text
from policytopics.corpus.language import ENGLISH


def stated(text):
    return {one.practice: one for one in stated_practices(PracticeFinder(), ENGLISH.read(extract_text(text).segments))}


@pytest.mark.parametrize(
    ("practice", "stance", "text"),
    [
        ("sells", "yes", "We may sell your purchase history to marketing companies."),
        ("sells", "yes", "Our use of advertising pixels may be considered a sale under California law."),
        ("sells", "yes", "We sell your contact details only if you have agreed."),
        ("sells", "no", "Acme will never rent or sell what it knows about you."),
        ("sells", "no", "We do not:\n- read your messages\n- sell your personal information"),
        ("sells", "mixed", "We do not sell data for money. However, some of our disclosures may be deemed a sale."),
        ("sells", None, "Please use the “Do Not Sell My Personal Information” link on our home page."),
        ("sells", None, "Californians have the right to opt out of the sale of their information."),
        ("sells", None, "We do not knowingly sell the information of anyone under 16."),
        ("sells", None, "Our contractors are forbidden to sell what we give them."),
        ("sells", None, "Your records may pass to the buyer in a merger or a sale of our assets."),
        ("sells", None, "We collect:\n- Payment data.\n- Subscription and licensing data."),
        ("business-transfer", "yes", "Your information may be transferred in a merger or a sale of our assets."),
        ("trains-ai", "yes", "We use the reviews that you write to train our language models."),
        ("trains-ai", "no", "Your documents are never used to train machine learning models."),
        ("trains-ai", None, "Our suppliers may not use your documents to train their models."),
        ("honours-gpc", "yes", "We ignore Do Not Track, but we honor the Global Privacy Control."),
        ("honours-dnt", "no", "We do not respond to Do Not Track signals, but we honor the Global Privacy Control."),
        ("honours-gpc", "no", "This website does not currently recognise Global Privacy Control signals."),
        ("honours-gpc", None, "Green Payments Corp. (GPC) processes the transactions that you make."),
        ("honours-gpc", None, "You may opt out of certain sharing between GPC and its affiliates."),
        ("law-enforcement", "no", "We never disclose your data to law enforcement."),
        ("right:delete", "no", "You do not have the right to delete your data."),
        ("names-parties", None, "Our pages are plain. " * 15 + "We do not use Google Analytics or Facebook pixels."),
        ("names-parties", "yes", "Our pages are plain. " * 15 + "We do not use pixels, but we use Google Analytics."),
        ("collects:phone", "yes", "When you register we collect:\n- your name\n- your telephone number"),
        ("collects:precise-location", "no", "We do not collect GPS coordinates from your device."),
        ("shares:ip-address", "yes", "Our advertising partners may collect your IP address."),
        ("shares:email", None, "We collect your email address when you register."),
        ("right:delete", "yes", "You can ask us to erase your personal data."),
        ("right:delete", None, "We cannot erase records that the law obliges us to keep."),
        ("collects:cookies", None, "Our cookies do not contain your name or your password."),
        ("shares:health", None, "We do not sell or rent QX text program opt-ins or share these opt-ins with others."),
        ("shares:age", None, "When you sign in with a social network, it sends us your name and date of birth."),
        ("right:access", None, "We guard your information against unauthorized access."),
        ("retention", None, "We will answer your request within 45 days."),
        ("sells", "yes", "We DO sell some of the personal information that we hold."),
        (
            "sells",
            "mixed",
            "We DO sell your details for other valuable consideration (but we never sell them for cash).",
        ),
        ("targeted-ads", None, "We never use the contents of your emails to personalise ads."),
        ("targeted-ads", None, "If you turn this off, the ads that you see will not be based on your interests."),
        ("targeted-ads", "no", "We never use your information to personalise ads."),
        ("sells", "no", "We don't sell your account details or share them for targeted advertising."),
        ("sells", "no", "Will you sell my details? No."),
        ("sells", "no", "Many free apps sell their users' data. We do not."),
        ("sells", None, "We do not sell the data that we collect in Junior Mode."),
        ("honours-dnt", "no", "Some browsers send Do Not Track. We do not respond to it."),
        ("collects:phone", "no", "We DO NOT ask for or collect anyone's name, address or phone number."),
        ("collects:financial", "no", "We do not store your card number."),
        ("collects:financial", "yes", "We collect your card number at checkout. We do not store your card number."),
        ("collects:location", "yes", "We collect your precise location."),
        ("collects:email", None, "We do not use your email address for advertising."),
        ("collects:email", None, "Write to our email address, help@acme.test, with any questions."),
    ],
)
def test_stances(practice, stance, text):
    found = stated(text).get(practice)
    assert (found and found.stance) == stance


@pytest.mark.parametrize("opening", ["", "# Privacy Policy\n\nThis text is for all our visitors.\n\n"])
@pytest.mark.parametrize(
    ("practice", "text"),
    [
        ("sells", "We sell your personal information."),
        ("sells", "Your data may be sold."),
        ("trains-ai", "We train AI on your data."),
        ("honours-gpc", "We honour GPC."),
        ("collects:health", "We collect health data."),
    ],
)
def test_a_short_plain_statement_counts_wherever_it_stands(opening, practice, text):
    assert stated(opening + text)[practice].stance == "yes"


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("We make automated decisions about your credit limit.", "automated-decisions"),
        ("We share your faceprint.", "shares"),
    ],
)
def test_a_statement_on_a_practice_that_is_not_bundled_gives_no_stance(text, act):
    [found] = PracticeFinder().statements(ENGLISH.read(extract_text(text).segments))
    statements = [one for one in found if one.act == act]
    assert statements
    assert practice_statements(statements) == []


def test_a_wrapped_line_keeps_its_negation():
    text = "Please be aware that our websites and apps do not currently\nsupport Do Not Track requests."
    [found] = stated(text).values()
    assert (found.practice, found.stance, found.evidence[0].text) == ("honours-dnt", "no", text.replace("\n", " "))


def test_a_repeated_sentence_is_quoted_once():
    denial = "We do not sell your personal information."
    assert [one.text for one in stated(f"# Europe\n\n{denial}\n\n# Canada\n\n{denial}")["sells"].evidence] == [denial]


@pytest.mark.parametrize(("cell", "stance"), [("Yes", "yes"), ("No", "no")])
def test_a_table_is_read_by_its_columns(cell, stance):
    found = stated(f"| Category | Collected | Sold |\n|---|---|---|\n| Browsing history | Yes | {cell} |")["sells"]
    assert (found.stance, found.evidence[0].text) == (stance, f"Browsing history | Collected: Yes | Sold: {cell}")


@pytest.mark.parametrize("marks", [("No", "Yes"), ("✗", "✓")])
@pytest.mark.parametrize("cells", list(product((0, 1), repeat=3)))
def test_each_cell_of_a_row_goes_with_its_own_column(marks, cells):
    row = " | ".join(marks[cell] for cell in cells)
    segments = extract_text(f"| Kind | Collected | Shared | Sold |\n|---|---|---|---|\n| Photos | {row} |").segments
    [found] = PracticeFinder().statements(ENGLISH.read(segments))
    expected = [(act, ("no", "yes")[cell]) for act, cell in zip(("collects", "shares", "sells"), cells, strict=True)]
    assert [(one.act, one.stance) for one in found] == expected


def test_a_denial_with_an_exception_is_marked():
    found = stated("We do not sell your photos. We will not sell your personal information unless you agree.")["sells"]
    assert found.stance == "no"
    assert {one.text[-7:]: one.has_exception for one in found.evidence} == {"photos.": False, " agree.": True}


def test_periods_come_with_their_data_and_a_deadline_is_none():
    found = stated(
        "We keep server logs for ninety (90) days. Invoices are retained for 7 years, and chat messages are deleted "
        "after six months. We respond to requests within 30 days."
    )["retention"]
    assert found.values == ["P90D", "P7Y", "P6M"]
    periods = {one.applies_to: one.values for one in found.evidence if one.values}
    assert periods == {"server logs": ["P90D"], "Invoices": ["P7Y"], "chat messages": ["P6M"]}


def test_ages_and_companies():
    opening = "Dropbox explains here how it handles your data. " + "We want you to understand all of it. " * 8
    found = stated(
        f"{opening}\n\nOur service is not intended for children under 16. See section 14 for more.\n\n"
        "We share usage data with Google Analytics, and Stripe processes your payments for Dropbox."
    )
    assert (found["minimum-age"].values, found["names-parties"].values) == (["16"], ["Google", "Stripe"])


@pytest.mark.parametrize(
    ("text", "value", "subject"),
    [
        ("# Logs\n\n| Data | Time |\n|---|---|\n| Crash reports | Kept for 30 days |", "P30D", "Crash reports"),
        ("# Backups are kept apart\n\nWe keep support tickets for 2 years.", "P2Y", "support tickets"),
        ("# Retention\n\nWe keep your reviews indefinitely.", "indefinitely", "your reviews"),
    ],
)
def test_a_period_says_what_it_is_for(text, value, subject):
    [evidence] = stated(text)["retention"].evidence
    assert (evidence.values, evidence.applies_to) == ([value], subject)


def test_an_introduction_takes_no_data_from_what_stands_before_it():
    found = stated(
        "We collect your phone number to contact you.\nWe never collect:\n- your health data\n- your biometric data\n"
        "We share the following with advertisers:\n- your email address\n- your age"
    )
    assert {id_: one.stance for id_, one in found.items() if ":" in id_} == {
        "collects:phone": "yes",
        "collects:health": "no",
        "collects:biometric": "no",
        "shares:email": "yes",
        "shares:age": "yes",
    }


def test_each_side_of_a_mixed_stance_is_shown_by_a_sentence_that_takes_it_alone():
    denial, both, sale = (
        "Your details are not for sale.",
        "We sell your personal information for valuable consideration, but we do not sell your personal information for money.",
        "Advertisers may buy your details from us.",
    )
    found = stated(f"{both}\n\n# Money\n\n{denial}\n\n# Partners\n\n{sale}")["sells"]
    assert stated(both)["sells"].stance == "mixed"
    assert {one.stance: one.text for one in found.evidence[:2]} == {"yes": sale, "no": denial}


def test_a_part_of_a_long_row_is_quoted_after_the_names_of_its_row_and_its_column():
    examples = "This covers what you type into our forms. " * 30
    rows = "".join(
        f"| {kind} | {examples} | We sell it to data brokers. |\n" for kind in ("Contact details", "Hobbies")
    )
    [evidence, *_] = stated(f"| Category | Examples | Recipients |\n|---|---|---|\n{rows}")["sells"].evidence
    assert evidence.introduced() in {
        f"{kind}: Recipients: We sell it to data brokers." for kind in ("Contact details", "Hobbies")
    }


def test_an_answer_is_quoted_after_its_question():
    [evidence] = stated("Do we sell your personal data? No.")["sells"].evidence
    assert evidence.introduced() == "Do we sell your personal data? No."


@pytest.mark.parametrize(
    ("text", "stances"),
    [
        ("We never collect:\n- Your email address\n- Your precise location", ["no", "no"]),
        ("We do not collect:\n- Your email address\n\nLogged automatically:\n- Your precise location", ["no", "yes"]),
        ("Kind | Collected\nEmail addresses | Yes\nPrecise location | No", ["yes", "no"]),
    ],
)
def test_an_item_or_a_row_is_read_with_what_leads_up_to_it(text, stances):
    found = stated(text)
    assert [found[f"collects:{kind}"].stance for kind in ("email", "precise-location")] == stances
    assert [practice for practice in found if practice.startswith("shares:")] == []


def test_an_item_is_quoted_with_the_end_of_its_introduction():
    [short], [long], [alone] = (
        stated(text)["collects:email"].evidence
        for text in (
            "We never collect:\n- Your email address\n- Your age",
            "This is our promise. " * 9 + "We never collect:\n- Your email address\n- Your age",
            "We collect your email address.",
        )
    )
    assert (short.text, short.introduced()) == ("Your email address", "We never collect: Your email address")
    assert long.introduction.startswith("… ")
    assert long.introduction.endswith("promise. We never collect:")
    assert alone.introduction is None
