"""Sentences in their context, word patterns, and the values that a text may hold."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policytopics import Segment
from policytopics.analysis.statements import PracticeFinder
from policytopics.analysis.statements.patterns import parse
from policytopics.analysis.statements.reading import Reading
from policytopics.analysis.statements.sentences import sentences_of
from policytopics.analysis.statements.values import companies, periods
from policytopics.analysis.statements.words import lemmas_of, words_of


def reading(*texts):
    return Reading.of([Segment("", text) for text in texts])


def test_an_item_has_its_introduction_and_a_row_its_header():
    text = "Hello. We never collect:\n• Faces. Or voices.\n• Genes\nThat is all.\nKind | Sold\nName. Alias | No"
    found = sentences_of([Segment("", text), Segment("", "• Alone")])
    assert [(one.text, found[one.introduction].text if one.introduction >= 0 else None) for one in found][2:] == [
        ("• Faces.", "We never collect:"),
        ("Or voices.", "We never collect:"),
        ("• Genes", "We never collect:"),
        ("That is all.", None),
        ("Kind | Sold", None),
        ("Name. Alias | No", "Kind | Sold"),
        ("• Alone", None),
    ]


@pytest.mark.parametrize(
    ("pattern", "text", "matched"),
    [
        ("sell|rent data", "We Sold data, and are renting data.", ["sell data", "rent data"]),
        ("train ... model", "To train our own models.", ["train our own model"]),
        ("train ... model", "We train staff. Our model is good.", []),
        ("train … model", "train " + "very " * 11 + "model", []),
        ("geo*", "Geofencing, not ageo.", ["geofencing"]),
        ("opt-out", "You may opt out, or opt‑out.", ["opt out", "opt out"]),
        ("e-mail", "Write to a@b.example or see https://b.example/email by Email.", ["email"]),
        ("don't sell", "We do not sell and don’t sell.", ["do not sell", "do not sell"]),
        ("drone | uav", "Two UAV flights.", ["uav"]),
    ],
)
def test_patterns(pattern, text, matched):
    read = reading(text)
    assert [
        " ".join(read.words.between(*span)) for span in zip(*read.matcher.find([parse(pattern)]), strict=True)
    ] == matched


@pytest.mark.parametrize("pattern", [r"\bdrones?\b", "(a|b)", "... drone", "drone ...", "a|opt-out", "*", "a||b", ".*"])
def test_what_is_no_pattern(pattern):
    with pytest.raises(ValueError, match="word"):
        parse(pattern)


@pytest.mark.parametrize(
    ("text", "durations"),
    [
        ("for thirty (30) calendar days", ["P30D"]),
        ("for one hundred and eighty days or twenty-four months", ["P180D", "P24M"]),
        ("for 1,095 days, or 2.5 years", ["P1095D", "P2.5Y"]),
        ("3 to 7 years, 6-12 months, between one and two weeks", ["P3Y", "P7Y", "P6M", "P12M", "P1W", "P2W"]),
        ("a 13-month period, 48 hours, a year", ["P13M", "PT48H", "P1Y"]),
        ("once a year, half a year, some days, 18 years of age, 13 years old", []),
    ],
)
def test_periods(text, durations):
    assert [value for found in periods(reading(text)) for value in found.values] == durations


def test_companies_are_known_by_their_products_and_need_a_capital():
    found = companies(reading("Amazon Web Services, DoubleClick and Crazy Egg help us adjust each segment of News."))
    assert [one.values for one in found] == [("Amazon",), ("Google",), ("Crazy Egg",)]


PIECES = ["We", "don’t", "sell", "keep", "30", "days", "a", "(", ")", "|", " | ", ":", ".", "\n", "• ", "İ", "x" * 450]


@given(st.lists(st.lists(st.sampled_from([*PIECES, "Google", "e-mail", "13", "twenty"])).map(" ".join), max_size=3))
def test_any_text_is_read_alike_alone_and_in_a_batch(texts):
    assert [tuple(one) for one in words_of(texts).lemmas] == list(map(lemmas_of, texts))
    segments, finder = [Segment("", text) for text in texts], PracticeFinder()
    together = finder.statements(segments)
    assert together == [finder.statements([segment])[0] for segment in segments]
    assert all(text[one.start : one.end].strip() for text, own in zip(texts, together, strict=True) for one in own)
