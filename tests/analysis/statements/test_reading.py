"""What the practice model reads, and the values that a text may hold."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from policytopics.analysis.statements import PracticeFinder
from policytopics.analysis.statements.reading import Reading
from policytopics.analysis.statements.values import companies, periods
from policytopics.corpus.extraction import passage
from policytopics.corpus.language import ENGLISH, parse_pattern


def reading(*texts):
    return Reading.of(ENGLISH.read(list(map(passage, texts))))


def test_a_mention_is_led_by_its_introductions_and_its_column():
    read = reading("Hi. We never collect:\nLooks:\n• Faces. Or a face.", "A face.\nKind | Sold\nName. Alias | Face")
    leads = read.lead_bounds(read.matcher.find([parse_pattern("face")]).starts)
    assert [" ".join(read.words.between(*span)) for span in np.transpose(leads)] == [
        "we never collect : look :",
        "we never collect : look :",
        "",
        "sell",
    ]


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
    segments, finder = list(map(passage, texts)), PracticeFinder()
    together = finder.statements(ENGLISH.read(segments))
    assert together == [finder.statements(ENGLISH.read([segment]))[0] for segment in segments]
    assert all(text[one.start : one.end].strip() for text, own in zip(texts, together, strict=True) for one in own)
