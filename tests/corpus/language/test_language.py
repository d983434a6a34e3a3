import pytest

from policytopics import Segment
from policytopics.corpus.language import lemmatize, lemmatize_segments, sentence_spans
from policytopics.demo.sites import DEMO
from tests.corpus.plain_lemmatizer import plain_lemmas


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("Cookies DATA media", "cookie data media"),
        ("third-party 3rd parties", "third party third party"),
        ("opt-out, opting out, Opt Out", "opt-out opt-out opt-out"),
        ("e-mail on Web sites", "email on website"),
        ("We don’t, and can't", "we do not and cannot"),
        ("children's numbers", "child number"),
        ("a@b.test www.b.test/x 2024 13", "<email> <url> <number> 13"),
        ("wait" + "!" * 100_000 + " here", "here"),
        ("", ""),
    ],
    ids=lambda value: value[:20],
)
def test_the_fields_corrections(text, lemmas):
    assert [lemma for lemma in next(iter(lemmatize([text]))) if lemma != "<.>"] == lemmas.split()


def test_the_cache_gives_what_spacy_gives():
    text = " ".join(sentence for pool in DEMO["sections"].values() for sentence in pool)
    text += ' We (the "Company") won’t sell, e.g. to U.S. firms; Mr. Li/Ms. Wu can\'t opt-out. Really? Yes!'
    sentences, _ = lemmatize([text]).sentences()
    assert [sentence[:-1] for sentence in sentences] == list(plain_lemmas(text))


def test_sentences():
    text = "1. See Sec. 2, e.g. here. “Is it?” Yes\n• an item"
    assert [text[a:b] for a, b in sentence_spans(text)] == ["1. See Sec. 2, e.g. here.", "“Is it?”", "Yes", "• an item"]
    assert sentence_spans("") == []


def test_near_copies_share_a_template_and_menus_are_not_prose():
    form = "{} may share the information that you give with the companies that deliver orders for {}."
    texts = [form.format(name, name) for name in ("Acme", "Blue River Books Inc.", "zorblax.com")]
    texts += [form.format("Acme", "Acme").replace("may", "will not"), "Home\nShop\nAbout us\nCareers\nContact us\nBlog"]
    result = lemmatize_segments([Segment("Sharing", text) for text in texts])
    assert len(set(result.templates[:3])) == 1
    assert result.templates[3] != result.templates[0]
    assert result.prose.tolist() == [True, True, True, True, False]
