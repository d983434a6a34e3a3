import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policytopics.analysis.changes.differences import Shift, marks, shift_of
from policytopics.analysis.changes.edits import compare
from policytopics.analysis.changes.sentences import comparable_texts
from policytopics.corpus.extraction import extract_text
from tests import samples


def material(old, new):
    sides = comparable_texts([extract_text(samples.policy(extra=f"More\n{text}")) for text in (old, new)])
    return [edit for edit in compare(*sides) if edit.differences]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Last updated: March 3, 2024.", "Last updated: 14 October 2025."),
        ("We last changed this policy on 2024-03-01.", "We last changed this policy on 2025-11-12."),
        ("We keep your data until 1 May 2031.", "We keep your data until May 1, 2031."),
        ("Your request id is a81fc93be1.", "Your request id is 77d0e1aa42."),
        ("Your IP address is 10.1.2.3.", "Your IP address is 10.44.0.9."),
        ("We are trusted by 1,204,311 users.", "We are trusted by 1,204,980 users."),
        ("BTC\n$95,902.50\n2.59%", "ETH\n$2,609.47\n3.97%"),
        ("You were last seen 2 days ago.", "You were last seen 3 weeks ago."),
        ("See [our form](https://a.test/1) for your rights.", "See [our form](https://a.test/2?x) for your rights."),
        ("Your rights are at https://a.test/1.", "Your rights are at https://www.a.test/rights?v=2."),
        ("Write to us at help@a.test about your data.", "Write to us at [email protected] about your data."),
        ("We send e-mail to your adress.", "We send email to your address."),
        ("We recognise your favourite colour.", "We recognize your favorite color."),
        ("We tell you of each instalment.", "We tell you of each installment."),
        ("You can call us until 5 p.m. each day.", "You can call us until 5:00 PM each day."),
        ("Read our partner's policy (opens in a new tab) first.", "Read our partner's policy first."),
        ("We answer you within 72 hours.", "We answer you within 3 days."),
        ("Cookie | Life\n---|---\n_id | 399 days", "Cookie | Life\n---|---\n_id | 397 days"),
        ("Our offer for you ends in 2 days 5 hours.", "Our offer for you ends in 9 hours 12 minutes."),
        ("Join 7,310 happy cooks who use our data.", "Join 7,422 happy cooks who use our data."),
        ("Up next: We rate your kettles.", "Up next: Police scan our faces and sell the data."),
        ("We admit nobody under 16.", "We admit nobody under the age of sixteen."),
        ("We don't sell data. We love you.", "We love you.\n\nWe do not sell data."),
        ("We'll tell you if you're affected.", "We will tell you if you are affected."),
        ("We keep your data for 3 years.", "We keep your data for three (3) years."),
        ("We keep your data for 120 days.", "We keep your data for one hundred and twenty days."),
        ("We keep your data for a year.", "We keep your data for 12 months."),
        ("We keep your data for 1,095 days.", "We keep your data for 1095 days."),
        ("3. We keep your data, see section 4.", "4. We keep your data, see section 5."),
        ("We share data with partners[3] and banks.[4]", "We share data with partners[7] and banks[8]."),
        ("We share data with partners1 and banks.2", "We share data with partners² and banks.3"),
        ("We keep your data on the website.", "We keep your data\non the Site."),
        ("We hash your data. We lock the door.", "We hash your data, and we lock the door."),
        ("We use your age, town and job for offers.", "We use your job, age and town for offers."),
        ("We use Acme Ads, Acme Maps and Bolt Pay.", "We use Acme Maps, Bolt Pay and Acme Ads."),
        ("We collect your:\n- age;\n- town; and\n- job.", "We collect your:\n- job;\n- age; and\n- town."),
        ("We delete your data after 90 days.", "After 90 days, we delete your data."),
        ("We love you.", "We love you.\n\nWe have updated our Privacy Policy."),
    ],
)
def test_churn_and_cosmetics_are_not_material(old, new):
    assert material(old, new) == []


@pytest.mark.parametrize(
    ("old", "new", "shift"),
    [
        ("We do not sell your data.", "We may sell your data.", Shift.REVERSAL),
        ("We share it with your consent.", "We share it without your consent.", Shift.REVERSAL),
        ("Backups are encrypted.", "Backups are unencrypted.", Shift.REVERSAL),
        ("You can delete your account.", "You can't delete your account.", Shift.REVERSAL),
        ("Marketing is opt-in for you.", "Marketing is opt-out for you.", Shift.REVERSAL),
        ("We will never rent your data.", "We will ever rent your data.", Shift.REVERSAL),
        ("Data is erased at your request.", "Data is erased at our request.", Shift.REVERSAL),
        ("We never track you. We never track you.", "We never track you. We always track you.", Shift.REVERSAL),
        (
            "Bye.\n\nData We Do Not Sell\nYour name and your age are listed.",
            "Bye.\n\nData We Sell\nYour name and your age are listed.",
            Shift.REVERSAL,
        ),
        (
            "We collect:\n- age\nWe never collect:\n- race\n- location",
            "We collect:\n- age\n- location\nWe never collect:\n- race",
            Shift.REVERSAL,
        ),
        ("We keep logs for 30 days.", "We keep logs for 10 years.", Shift.PERIOD),
        ("We keep logs for eight years.", "We keep logs for eighty years.", Shift.PERIOD),
        ("We keep logs for 1,095 days.", "We keep logs for 3,650 days.", Shift.PERIOD),
        ("We keep logs for 72 hours.", "We keep logs for 72 days.", Shift.PERIOD),
        ("We keep logs for 30 days.", "We keep logs for 31 days.", Shift.PERIOD),
        ("We keep logs for 1.5 years.", "We keep logs for 15 years.", Shift.PERIOD),
        ("We keep logs 30 days and mail 90 days.", "We keep logs 90 days and mail 30 days.", Shift.PERIOD),
        ("We will tell you of a leak.", "We may tell you of a leak.", Shift.LIMIT),
        ("We charge you $5 for a copy.", "We charge you $50 for a copy.", Shift.NUMBER),
        ("We keep your data until May 2031.", "We keep your data until May 2041.", Shift.NUMBER),
        ("We send your data to https://mail.test/in.", "We send your data to https://ads.test/in.", Shift.OTHER),
        ("We send your data to www.mail.test today.", "We send your data to www.mall.test today.", Shift.OTHER),
        ("We store your data in Austria.", "We store your data in Australia.", Shift.OTHER),
        ("We share your age, but never your name.", "We share your name, but never your age.", Shift.OTHER),
    ],
)
def test_a_small_edit_that_matters(old, new, shift):
    assert [shift_of(edit.differences) for edit in material(old, new)] == [shift]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("We collect your:\n- name\n- age", "We collect your:\n- name\n- age\n- fingerprints"),
        ("We collect your:\n- messages", "We collect your:\n- messages\n- age"),
        ("We collect:\n- age", "We collect:\n- age\n- height"),
        ("We share your:\n- age", "We share your:\n- age\n- personal information"),
        ("Bye.\n\n## Our processors\n- Acme\n- Bolt", "Bye.\n\n## Our processors\n- Acme\n- Bolt\n- Crane"),
    ],
)
def test_an_added_item_is_material(old, new):
    assert [edit.old for edit in material(old, new)] == [None]


def test_a_dropped_sentence_counts_although_a_longer_one_has_its_words():
    longer = "If you live in Vermont, we do not rent your data."
    [edit] = material(f"We do not rent your data.\n\n{longer}", longer)
    assert edit.texts() == ("We do not rent your data.", "")


@given(st.integers(0, 50), st.integers())
def test_moved_sections_are_no_edit(seed, order):
    sections = samples.policy(seed).split("\n\n")
    moved = random.Random(order).sample(sections, len(sections))
    old, new = comparable_texts([extract_text("\n\n".join(side)) for side in (sections, moved)])
    assert not compare(old, new)
    assert old.state == new.state


@given(*[st.lists(st.sampled_from("abcd"))] * 2)
def test_marks_hold_both_sides(old, new):
    runs = marks(" ".join(old), " ".join(new))
    for side, left_out in ((old, "added"), (new, "removed")):
        assert " ".join(text for kind, text in runs if kind != left_out).split() == side
