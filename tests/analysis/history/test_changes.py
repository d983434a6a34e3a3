import os
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policytopics.analysis.history.edits import compare, marks
from policytopics.analysis.history.sentences import ComparableText
from policytopics.corpus.extraction import extract_text
from tests import samples
from tests.conftest import command


def weight(old, new):
    sides = (ComparableText(extract_text(samples.policy(extra=f"More\n{text}"))) for text in (old, new))
    return max((edit.weight for edit in compare(*sides)), default=0)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Last updated: March 3, 2024.", "Last updated: 14 October 2025."),
        ("We last changed this policy on 2024-03-01.", "We last changed this policy on 2025-11-12."),
        ("Your request id is a81fc93be1.", "Your request id is 77d0e1aa42."),
        ("BTC\n$95,902.50\n2.59%", "ETH\n$2,609.47\n3.97%"),
        ("You were last seen 2 days ago.", "You were last seen 3 weeks ago."),
        ("See [our form](https://a.test/1) for your rights.", "See [our form](https://a.test/2?x) for your rights."),
        ("We send e-mail to your adress.", "We send email to your address."),
        ("We don't sell data. We love you.", "We love you.\n\nWe do not sell data."),
        ("3. We keep your data, see section 4.", "4. We keep your data, see section 5."),
        ("We keep your data on the website.", "We keep your data\non the Site."),
    ],
)
def test_churn_and_cosmetics_weigh_nothing(old, new):
    assert weight(old, new) == 0


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("We do not sell your data.", "We may sell your data."),
        ("We keep logs for 30 days.", "We keep logs for 10 years."),
        ("We keep logs for 30 days.", "We keep logs for 90 days."),
        ("We share it with your consent.", "We share it without your consent."),
        ("Backups are encrypted.", "Backups are unencrypted."),
        ("You can delete your account.", "You can't delete your account."),
        ("Marketing is opt-in for you.", "Marketing is opt-out for you."),
        ("We keep logs for 1.5 years.", "We keep logs for 15 years."),
        ("We will never rent your data.", "We will ever rent your data."),
        (
            "Bye.\n\nData We Do Not Sell\nYour name and your age are listed.",
            "Bye.\n\nData We Sell\nYour name and your age are listed.",
        ),
        (
            "We collect:\n- age\nWe never collect:\n- race\n- location",
            "We collect:\n- age\n- location\nWe never collect:\n- race",
        ),
        ("We never track you. We never track you.", "We never track you. We always track you."),
    ],
)
def test_one_word_can_outweigh_a_rewording(old, new):
    assert weight(old, new) > 2 * weight("We keep your data in a vault.", "We keep your data in a cellar.") > 0


def test_an_added_item_is_material():
    assert weight("We collect your:\n- name\n- age", "We collect your:\n- name\n- age\n- fingerprints") > 0
    assert weight("We share your:\n- age", "We share your:\n- age\n- personal information") > 0
    assert weight("We store your data in Austria.", "We store your data in Australia.") > 0


@given(st.integers(0, 50), st.integers())
def test_moved_sections_are_no_edit(seed, order):
    sections = samples.policy(seed).split("\n\n")
    moved = random.Random(order).sample(sections, len(sections))
    old, new = (ComparableText(extract_text("\n\n".join(side))) for side in (sections, moved))
    assert not compare(old, new)
    assert old.state == new.state


@given(*[st.lists(st.sampled_from("abcd"))] * 2)
def test_marks_hold_both_sides(old, new):
    runs = marks(" ".join(old), " ".join(new))
    for side, left_out in ((old, "added"), (new, "removed")):
        assert " ".join(text for kind, text in runs if kind != left_out).split() == side


def test_a_history(workspace, add):
    promise, reversed_ = (
        samples.policy(extra=f"Selling\nWe {verb} sell your data to advertisers.") for verb in ("do not", "may")
    )
    texts = {
        "2020-01-01": promise,
        "2020-06-01": f"Updated: June 1, 2020\n\n{promise}",
        "2020-07-01": "Access denied. You do not have permission to view this page.",
        "2021-01-01": reversed_,
        "2021-01-03": promise,
        "2023-01-01": reversed_,
    }
    add([{"site": "a.test", "date": date, "text": text} for date, text in texts.items()])
    found = sorted(workspace.changes(all_changes=True), key=lambda change: change.date)
    assert [change.material for change in found] == [False, False, True, False, True]
    assert (found[2].previous, found[2].edits[0].marked()) == (
        2,
        "We [-do not-] {+may+} sell your data to advertisers.",
    )
    assert found[2].categories == ["Third Party Sharing/Collection"]
    assert found[2].vagueness_shift > 0
    assert "flipped back" in found[3].reason
    assert [change.date[:4] for change in workspace.changes(since="2022")] == ["2023"]
    workspace.update(topics=2)
    assert sorted(workspace.changes(all_changes=True), key=lambda change: change.date) == found


def test_the_same_edits_are_found_in_every_process(workspace, add):
    """Six old sentences are equally like the new one, and the order of a set of strings must not choose among them."""
    words = ["We", "store", "names", "ages", "photos", "orders", "clicks", "notes", "calls", "trips", "here", "too"]
    old = " ".join(" ".join(words[start : start + 5]).capitalize() + "." for start in range(1, 7))
    texts = (samples.policy(extra=f"More\n{text}") for text in (old, " ".join(words) + "."))
    add([{"site": "a.test", "date": f"202{i}-01-01", "text": text} for i, text in enumerate(texts)])
    seeds = ({"PYTHONHASHSEED": seed} for seed in "1234")
    assert len({command(workspace, "changes", "a.test", env=os.environ | seed).stdout for seed in seeds}) == 1
