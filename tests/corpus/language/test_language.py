import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from policytopics import Segment
from policytopics.corpus.characters import visible
from policytopics.corpus.language import ENGLISH, cache
from policytopics.corpus.language.pipeline import lookup_pipeline, stored_lemmas
from policytopics.corpus.lemmas import GAP, Lemmas
from policytopics.demo.sites import DEMO


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("Cookies DATA media", "cookie data media"),
        ("third-party 3rd parties", "third party third party"),
        ("opt-out, opting out, Opt Out", "opt-out opt-out opt-out"),
        ("e-mail on Web sites", "email on website"),
        ("We don’t, and can't", "we do not and cannot"),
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
Cookies DATA opting out e-mail Web sites cannot don't I'm children's :) <b> \\ '' _ x_"""
PIECES = [*AWKWARD.split(), "\n", "\n\n", " ", "!" * 70, "https://" + "x" * 70]
TEXTS = st.one_of(
    st.lists(st.sampled_from(PIECES)).map(" ".join),
    st.lists(st.sampled_from([*PIECES, *" " * 40]), max_size=12).map("".join),
    st.text("aZ1é .!?\"')(,;:-/@_\n\t"),
    st.text().map(visible),
)


def by_pipeline(text):
    return list(ENGLISH._finished(Lemmas.of([stored_lemmas(NLP(text))])))


def test_the_pipeline_is_spacys():
    assert [type(component).__mro__[-3].__name__ for _, component in NLP.pipeline[:2]] == ["Lemmatizer", "Sentencizer"]
    doc = NLP("Cookies were set. See Sec. 2")
    assert [[token.lemma_ for token in sentence] for sentence in doc.sents] == [
        ["cookie", "be", "set", ""],
        ["see", "sec", "", "2"],
    ]


@settings(max_examples=600)
@given(TEXTS)
@example(AWKWARD)
@example(" ".join(sentence for pool in DEMO["sections"].values() for sentence in pool))
def test_the_cache_gives_what_the_pipeline_gives(text):
    assert list(ENGLISH.lemmatize([text])) == by_pipeline(text)


@settings(max_examples=600)
@given(TEXTS)
@example(AWKWARD)
def test_sentences_are_the_pipelines_and_lose_nothing(text):
    def with_words(sentences):
        return [found for sentence in sentences if (found := [word for word in by_pipeline(sentence)[0] if word])]

    sentences = ENGLISH.sentences(text)
    assert with_words(sentences) == list(ENGLISH.lemmatize([text]).sentences()[0])
    assert "".join("".join(sentences).split()) == "".join(text.split())


def test_a_full_cache_starts_afresh(monkeypatch):
    before = list(ENGLISH.lemmatize([AWKWARD]))
    monkeypatch.setattr(cache, "_MOST_PIECES", 10)
    assert list(ENGLISH.lemmatize([AWKWARD])) == list(ENGLISH.lemmatize([AWKWARD])) == before


def test_terms_skip_stop_words_and_headings_and_break_at_marks():
    lemmas = ENGLISH.lemmatize_segments([Segment("Sharing", "We share your data. Call 555 0100 at age 13")]).lemmas
    assert list(ENGLISH.terms(lemmas)) == [["share", "data", GAP, "call", GAP, GAP, "age", "13", GAP]]


def test_sentences():
    text = "1. See Sec. 2, e.g. here. “Is it?” Yes\n• an item"
    assert [text[a:b] for a, b in ENGLISH.sentence_spans(text)] == [
        "1. See Sec. 2, e.g. here.",
        "“Is it?”",
        "Yes",
        "• an item",
    ]
    assert ENGLISH.sentence_spans("") == []


def test_near_copies_share_a_template_and_menus_are_not_prose():
    form = "{} may share the information that you give with the companies that deliver orders for {}."
    texts = [form.format(name, name) for name in ("Acme", "Blue River Books Inc.", "zorblax.com")]
    texts += [form.format("Acme", "Acme").replace("may", "will not"), "Home\nShop\nAbout us\nCareers\nContact us\nBlog"]
    result = ENGLISH.lemmatize_segments([Segment("Sharing", text) for text in texts])
    assert len(set(result.templates[:3])) == 1
    assert result.templates[3] != result.templates[0]
    assert result.prose.tolist() == [True, True, True, True, False]
