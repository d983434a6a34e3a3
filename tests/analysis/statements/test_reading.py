"""What the reader is given, the statements that it finds, and the values that their phrases hold."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from policytopics.analysis.statements import PracticeFinder, quoted_statements
from policytopics.analysis.statements.passages import COLUMN, HEADING, INTRODUCTION, OWN, PREVIOUS, ReaderPassages
from policytopics.analysis.statements.values import companies, periods
from policytopics.corpus.extraction import extract_text, passage
from policytopics.corpus.language import ENGLISH, Words


def words_of(text):
    sentences = ENGLISH.read([passage(text)])
    return Words.of(sentences.tokens, sentences.first, sentences.last), sentences.tokens


def statements(text):
    segments = extract_text(text).segments
    return list(quoted_statements(segments, PracticeFinder().statements(ENGLISH.read(segments))))


def kinds(phrases):
    return [(phrase.kind, phrase.text) for phrase in phrases]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Hi. We never collect:\n• Faces\n• Voices", [(INTRODUCTION, "We never collect:"), (OWN, "Voices")]),
        ("Do we sell it? No.", [(PREVIOUS, "Do we sell it?"), (OWN, "No.")]),
        (
            "Category | Retention\nNames | a year",
            [(COLUMN, "Category"), (OWN, "Names |"), (COLUMN, "Retention"), (OWN, "a year")],
        ),
    ],
)
def test_a_passage_has_the_context_that_its_sentence_needs(text, parts):
    passages = ReaderPassages.of(ENGLISH.read([passage(text, "Data")]))
    start, end = passages.offsets[-2:]
    starts = start + np.flatnonzero(np.diff(passages.parts[start:end], prepend=-1))
    texts = passages.texts(starts, np.append(starts[1:], end))
    assert list(zip(passages.parts[starts].tolist(), texts, strict=True)) == [(HEADING, "Data"), *parts]


def test_a_statement_has_its_data_parties_purposes_and_limits():
    [found] = statements("With your consent, we share your phone number with our couriers to deliver your parcels.")
    assert (found.act, found.stance, found.period) == ("shares", "yes", None)
    assert kinds(found.data) == [("phone", "your phone number")]
    assert kinds(found.parties) == [("service-provider", "our couriers")]
    assert kinds(found.purposes) == [("service", "deliver your parcels")]
    assert kinds(found.limits) == [("consent", "With your consent")]


def test_each_clause_keeps_its_own_data():
    found = statements("We collect your postal address, but we never ask for your date of birth.")
    assert [(one.stance, [phrase.kind for phrase in one.data]) for one in found] == [
        ("yes", ["postal-address"]),
        ("no", ["age"]),
    ]


def test_each_period_keeps_its_own_data():
    found = statements("We keep search queries for 18 months and invoices for ten years.")
    assert [(one.data[0].text, one.period, one.values) for one in found] == [
        ("search queries", "18 months", ["P18M"]),
        ("invoices", "ten years", ["P10Y"]),
    ]


def test_a_narrow_denial_is_a_statement_with_its_limit():
    [found] = statements("We do not sell the personal information of children under 13.")
    assert (found.act, found.stance, {phrase.kind for phrase in found.limits}) == ("sells", "no", {"children"})


def test_no_name_changes_a_score():
    sentence = "{0} uses your recordings to train the machine learning models of {0}."
    segments = [passage(sentence.format(name)) for name in ("Google", "YouTube", "Brindlewick")]
    scores = [[(one.act, one.margin) for one in own] for own in PracticeFinder().statements(ENGLISH.read(segments))]
    assert scores[0] == scores[1] == scores[2]
    assert "trains-ai" in dict(scores[0])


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
    assert [value for found in periods(*words_of(text)) for value in found.values] == durations


def test_companies_are_known_by_their_products_and_need_a_capital():
    found = companies(*words_of("Amazon Web Services, DoubleClick and Crazy Egg help us adjust each segment of News."))
    assert [one.values for one in found] == [("Amazon",), ("Google",), ("Crazy Egg",)]


PIECES = ["We", "don’t", "sell", "keep", "30", "days", "a", "(", ")", "|", " | ", ":", ".", "\n", "• ", "İ", "x" * 450]


@given(st.lists(st.lists(st.sampled_from([*PIECES, "Google", "e-mail", "13", "twenty"])).map(" ".join), max_size=3))
def test_any_text_is_read_alike_alone_and_in_a_batch(texts):
    segments, finder = list(map(passage, texts)), PracticeFinder()
    together = finder.statements(ENGLISH.read(segments))
    assert together == [finder.statements(ENGLISH.read([segment]))[0] for segment in segments]
    assert all(text[one.start : one.end].strip() for text, own in zip(texts, together, strict=True) for one in own)
