import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from policytopics import Segment
from policytopics.corpus.language import ENGLISH, Matcher, Words, parse_pattern


def words_in(text):
    sentences = ENGLISH.read([Segment("", text)])
    return Words.of(sentences.tokens, sentences.first, sentences.last)


def matches(pattern, text):
    words = words_in(text)
    return [" ".join(words.between(*span)) for span in np.transpose(Matcher(words).find([parse_pattern(pattern)]))]


@pytest.mark.parametrize(
    ("pattern", "text", "matched"),
    [
        ("sell|rent data", "We Sold data, and are renting data.", ["sell data", "rent data"]),
        ("train ... model", "To train our own models.", ["train our own model"]),
        ("train ... model", "We train staff. Our model is good.", []),
        ("train … model", "train " + "very " * 11 + "model", []),
        ("share ... data broker", "We share your data with data brokers.", ["share your data with data broker"]),
        ("geo*", "Geofencing, not ageo.", ["geofencing"]),
        ("opt-out", "You may opt out, or opt‑out.", ["opt out", "opt out"]),
        ("e-mail", "Write to a@b.example or see https://b.example/email by Email.", ["email"]),
        ("web site", "On this web site.", ["web site"]),
        ("don't sell", "We do not sell and DON’T sell.", ["do not sell", "do not sell"]),
        ("not sell", "We cannot sell, can't sell and won't sell.", ["not sell"] * 3),
        ("device id", "Your device id.", ["device id"]),
        ("drone | uav", "Two UAV flights.", ["uav"]),
        ("=shared", "We share what is Shared.", ["share"]),
        (
            "may [also|*ly] _",
            "We may also rent, may freely sell, may lend or may, too.",
            ["may also rent", "may freely sell", "may lend"],
        ),
        ("U.S", "In the U.S. only.", ["u s"]),
        ("30 day", "A 30-day period.", ["30 day"]),
    ],
)
def test_patterns(pattern, text, matched):
    assert matches(pattern, text) == matched


@pytest.mark.parametrize(
    "pattern", [r"\bdrones?\b", "(a|b)", "... drone", "drone ...", "a|opt-out", "*", "a||b", ".*", "[a-z]", "[a] b"]
)
def test_what_is_no_pattern(pattern):
    with pytest.raises(ValueError, match="word"):
        parse_pattern(pattern)


STEPS = {"x": "x", "y|z": "[yz]", "[y] x": "y?x", "... z": ".{0,10}?z", "... x y": ".{0,10}?xy", "_": "."}


@given(st.lists(st.sampled_from(list(STEPS)), max_size=4), st.text("xyz", max_size=30))
def test_a_pattern_matches_where_its_regular_expression_does(steps, letters):
    expression = re.compile("x" + "".join(STEPS[step] for step in steps))
    expected = []
    for found in filter(None, (expression.match(letters, start) for start in range(len(letters)))):
        if not expected or found.end() > expected[-1][1]:
            expected.append(list(found.span()))
    found = Matcher(words_in(" ".join(letters))).find([parse_pattern(" ".join(["x", *steps]))])
    assert np.transpose(found).tolist() == expected
