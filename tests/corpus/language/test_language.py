import sys
from itertools import chain

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from policytopics import Segment
from policytopics.corpus.characters import visible
from policytopics.corpus.extraction import passage
from policytopics.corpus.extraction.segmenter import at_sure_ends
from policytopics.corpus.language import ENGLISH, cache, is_prose, template_hashes
from policytopics.corpus.language.pipeline import forms_by_piece, lookup_pipeline
from policytopics.corpus.lemmas import GAP
from policytopics.corpus.tokens import HEADING_END, Tokens
from policytopics.demo.sites import DEMO


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("Cookies DATA media", "cookie data media"),
        ("third-party 3rd parties", "third party third party"),
        ("opt-out, opting out, Opt Out", "opt-out opt-out opt-out"),
        ("e-mail on Web sites", "email on website"),
        ("We don’t, and can't", "we do not and cannot"),
        ("We DON'T, donʼt, don´t, don`t or don‘t; it won't", "we do not do not do not do not or do not it will not"),
        ("your device id", "your device id"),
        ("AI-powered chatbots on AWS", "ai power chatbot on aws"),
        ("children's numbers", "child number"),
        ("a@b.test www.b.test/x 2024 13", "<email> <url> <number> 13"),
        ("wait" + "!" * 100_000 + " here", "here"),
        ("", ""),
    ],
    ids=lambda value: value[:20],
)
def test_the_fields_corrections(text, lemmas):
    assert [lemma for lemma in next(iter(ENGLISH.lemmatize([text]))) if lemma != "<.>"] == lemmas.split()


NLP = lookup_pipeline("en")
AWKWARD = """We (the "Company") won’t sell, e.g. to U.S. firms; Mr. Li/Ms. Wu can't opt-out. Really? Yes! See Sec. 2.
1. (iv.) 8) 13. 2.3. “Quoted.” (Bracketed.) end.Next a..b wait... twice.. ?odd | ® • - — etc. No. Inc., AND/OR opt_in
a@b.test, a@b.test.We (https://b.test/x?y=1). www.b.test/. b.test/x $5.00 100% 3rd 1st İstanbul café 数据。 保护。好
number.We 2020.We Cal. Cookies DATA opting out e-mail Web sites cannot don't I'm children's :) <b> \\ '' _ x_"""
PIECES = [*AWKWARD.split(), "\n", "\n\n", " ", "!" * 70, "https://" + "x" * 70]
TEXTS = st.one_of(
    st.lists(st.sampled_from(PIECES)).map(" ".join),
    st.lists(st.sampled_from([*PIECES, *" " * 40]), max_size=12).map("".join),
    st.text("aZ1é .!?\"')(,;:-/@_\n\t"),
    st.text().map(visible),
)


def finished(tokens):
    return list(tokens.ended_before(np.zeros(0, int)).as_lemmas())


def test_the_pipeline_is_spacys():
    assert [type(component).__mro__[-3].__name__ for _, component in NLP.pipeline[:2]] == ["Lemmatizer", "Sentencizer"]
    doc = NLP("Cookies were set. See Sec. 2")
    assert [[token.lemma_ for token in sentence] for sentence in doc.sents] == [
        ["cookie", "be", "set", ""],
        ["see", "sec", "2"],
    ]


@settings(max_examples=600)
@given(TEXTS)
@example(AWKWARD)
@example(" ".join(sentence for pool in DEMO["sections"].values() for sentence in pool))
def test_the_cache_gives_what_the_pipeline_gives(text):
    whole = Tokens.of([[HEADING_END, *chain(*forms_by_piece(text, NLP(text)))]])
    assert finished(cache.cached_tokens("en", [Segment("", text)])) == finished(whole)


@settings(max_examples=400)
@given(TEXTS, TEXTS)
@example(AWKWARD, AWKWARD)
def test_sentences_are_their_tokens_and_lose_no_word(heading, text):
    sentences = ENGLISH.read([Segment("", "Before."), passage(text, heading)])
    _, *own = sentences
    for sentence in own:
        assert text[sentence.start :].startswith(sentence.text)
        assert "".join(token for token, _ in sentence.tokens).strip() == sentence.text.strip()
    lemmas = [[lemma for _, lemma in sentence.tokens if lemma] for sentence in sentences]
    assert [[*own, "<.>"] for own in lemmas] == list(sentences.tokens.as_lemmas().sentences()[0])


ENDINGS = [
    "use.",
    "Services.",
    "it?",
    "(so).",
    "vs.",
    "iv.",
    "Inc.",
    "Messrs.",
    "approx.",
    "no.",
    "U.S.",
    "好。",
    "it.”",
]


@given(st.lists(st.sampled_from([*ENDINGS, "We", "5", "and"]), min_size=1).map(" ".join))
@example("We use it. We mean (all of it). We stop")
def test_a_long_paragraph_is_cut_only_between_sentences(text):
    parts = at_sure_ends(text)
    assert [sentence for part in parts for sentence in ENGLISH.sentences(part)] == ENGLISH.sentences(text)
    assert len(parts) > text.count("it. We")


def test_the_cache_grows_while_a_profiler_keeps_its_frames():
    frames = []
    sys.setprofile(lambda frame, *_: frames.append(frame))
    try:
        ENGLISH.tokenize(["Quokkas nap."])
    finally:
        sys.setprofile(None)
    assert ENGLISH.sentences("Wombats dig. Numbats " + " ".join(f"w{n}" for n in range(5000)))[0] == "Wombats dig."


def test_a_full_cache_starts_afresh(monkeypatch):
    before = list(ENGLISH.lemmatize([AWKWARD]))
    monkeypatch.setattr(cache, "_MOST_PIECES", 10)
    assert list(ENGLISH.lemmatize([AWKWARD])) == list(ENGLISH.lemmatize([AWKWARD])) == before


def test_terms_skip_stop_words_and_headings_and_break_at_marks():
    lemmas = ENGLISH.topic_lemmas([Segment("Sharing", "We share your data. Call 555 0100 at age 13")])
    assert list(ENGLISH.terms(lemmas)) == [["share", "data", GAP, "call", GAP, GAP, "age", "13", GAP]]


@pytest.mark.parametrize(
    "sentences",
    [
        ["1. See Sec. 2, e.g. here.", " “Is it?”", "  Yes", "\nan item"],
        ["We do not, under Cal. Civ. Code § 1798.140 and Nev. Rev. Stat. 603A, sell it.", " Really."],
        ["We skip your number.", "We read it in 2020.", "Then we stop."],
        ["See Example.Com, com.Example.App and ASP.NET here."],
        ["Do we sell it?", " No.", " Read Regulation No. 679, cookies etc. and more."],
        ["We stay in the U.S.", " We are Acme Inc.", " You may ask, e.g. Acme.", "\n2. We stop."],
        [],
    ],
)
def test_where_sentences_end(sentences):
    assert ENGLISH.sentences("".join(sentences)) == [sentence.strip() for sentence in sentences]


def test_a_sentence_knows_its_context():
    segment = passage("Hi. We keep:\n• Faces. Or voices\nKind | Sold\nName. Alias | No", "Data")
    sentences = ENGLISH.read([segment])
    by_text = {sentence.text: sentence for sentence in sentences}
    assert list(by_text) == ["Hi.", "We keep:", "Faces.", "Or voices", "Kind", "Sold", "Name.", "Alias", "No"]
    item, cell = by_text["Or voices"], by_text["No"].block.cell
    assert (item.heading, item.block.introductions, item.previous) == ("Data", ("Hi. We keep:",), "Faces.")
    assert (cell.row_name, cell.column_name) == ("Name. Alias", "Sold")
    assert sentences.with_whole_rows().texts[-2:] == ["Kind | Sold", "Name. Alias | No"]
    assert sentences.with_whole_rows(12).texts[-4:] == ["Kind | Sold", "Name.", "Alias", "No"]


def test_near_copies_share_a_template_and_menus_are_not_prose():
    form = "{} may share the information that you give with the companies that deliver orders for {}."
    texts = [form.format(name, name) for name in ("Acme", "Blue River Books Inc.", "zorblax.com")]
    texts += [form.format("Acme", "Acme").replace("may", "will not"), "Home\nShop\nAbout us\nCareers\nContact us\nBlog"]
    tokens = ENGLISH.tokenize([Segment("Sharing", text) for text in texts])
    templates = template_hashes("en", tokens)
    assert len(set(templates[:3])) == 1
    assert templates[3] != templates[0]
    assert is_prose("en", tokens).tolist() == [True, True, True, True, False]
