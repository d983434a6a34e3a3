import re
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policytopics import InputError, extract, is_policy
from policytopics.corpus import limits
from policytopics.corpus.extraction import extract_text
from tests import samples

SENTENCE = "We keep the zebra records of every customer in a safe place."


@pytest.mark.parametrize(
    "html",
    [
        f'<section class="cookie-policy"><p>{SENTENCE}</p></section>',
        f'<div id="share" class="consent"><p>{SENTENCE}</p></div>',
        f'<div class="cookie-notice"><p>{SENTENCE}</p></div>',
        f'<div aria-hidden="true" style="display:none"><p>{SENTENCE}</p></div>',
        f"<details><summary>More</summary>{SENTENCE}</details>",
        f"<article><p>First part of it, with a sentence.</p></article><article><p>{SENTENCE}</p></article>",
        f"<table><tr><td>Data<td><ul><li>{SENTENCE}<li>Other</ul></table>",
        f"<section><header><p>{SENTENCE}</p></header></section>",
        f'<p title="<script>">{SENTENCE}</p><script>1</script>',
        f"<svg/><p>{SENTENCE}</p><svg></svg>",
        f"<script>1</SCRIPT><p>{SENTENCE}</p><script>1</script>",
        f"<!-- <script> --><p>{SENTENCE}</p><script>1</script>",
    ],
)
def test_what_article_extractors_drop_is_kept(html):
    assert SENTENCE in extract(samples.policy_page(extra=html).encode()).text


def test_furniture_is_dropped():
    banner = '<div class="cookie-bar"><p>We bake zebra cookies for all of our visitors here.</p><button>Accept</button></div>'
    html = samples.policy_page(extra="<script>zebra()</script>").replace("<main>", f"{banner}<main>")
    text = extract(
        html.replace("<footer>", "<footer>Zebra Ltd is a company that is registered somewhere.").encode()
    ).text
    assert text.startswith("Privacy Policy\nAbout this policy\n")
    assert "zebra" not in text.lower()
    assert "Shop" not in text


def test_terms_on_the_same_page_are_dropped_but_terms_alone_are_kept():
    terms = "<h1>Terms of Use</h1>" + "".join(f"<p>{number}. {samples.TERMS}</p>" for number in range(6))
    both = samples.policy_page(extra=samples.section_html(samples.sections(1)) + terms)
    assert "arbitration" not in extract(both.encode()).text
    assert "arbitration" in extract(samples.page(terms).encode()).text


def test_a_list_stays_with_its_introduction_under_its_heading():
    html = f"<h2>Data</h2><p>{SENTENCE * 5}</p><p>We collect:</p><ul><li>your name<li>your <b>age</b></ul><h2>Next</h2><p>Bye.</p>"
    segments = extract(html.encode()).segments
    assert [segment.heading for segment in segments] == ["Data", "Next"]
    assert segments[0].text.endswith("We collect:\n• your name\n• your age")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", ["{}", "<p>{}</p>"])
def test_encodings(encoding, form):
    text = "The café doesn’t sell “your” data."
    assert extract(form.format(text).encode(encoding)).text == text


def test_a_declared_encoding_is_followed():
    assert extract('<meta charset="koi8-r"><p>Мы храним данные</p>'.encode("koi8-r")).text == "Мы храним данные"


@pytest.mark.parametrize("width", [60, 72, 100])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_hard_wrapping_changes_nothing(width, ending):
    wrapped = ending.join(
        line
        for row in samples.policy().split("\n")
        for line in textwrap.wrap(row, width, break_on_hyphens=False) or [""]
    )
    assert extract_text(wrapped) == extract_text(samples.policy())


def test_text_without_line_breaks_is_cut_between_sentences():
    segments = extract_text(" ".join(text for _, text in samples.sections(0))).segments
    assert len(segments) >= 4
    assert all(segment.text.endswith(".") and len(segment.text.split()) <= 200 for segment in segments)


def test_markdown_keeps_text_and_drops_targets():
    document = extract_text(
        "# Title\n\nWe **never** sell to [them](https://x.test/a) <script>or</script> you. ![x](y.png)\n"
    )
    assert [(s.heading, s.text) for s in document.segments] == [
        ("Title", "We never sell to them <script>or</script> you.")
    ]


def test_pdf():
    lines = [line for _, text in samples.sections(0) for line in textwrap.wrap(text, 90, break_on_hyphens=False)]
    document = extract(samples.pdf(lines))
    assert document.text.replace("’", "'").split() == " ".join(lines).split()
    assert is_policy(document)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.4 and nothing more", "damaged"),
        (b"<div>" * 5000 + b"deep", "nested"),
        (b"<p>" * (limits.HTML_TAGS + 1), "tags"),
        (b"a" * (limits.PAGE_BYTES + 1), "bytes"),
        (b"a " * limits.DOCUMENT_CHARACTERS, "characters"),
        (bytes(range(256)) * 50, "not text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_names_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        extract(data)


@pytest.mark.parametrize("run", ["](/", "[", "!", "<a", "**a"])
def test_long_runs_of_punctuation_are_kept(run):
    assert extract_text(f"We keep it.\n\nAnd {run * 300_000}").text.startswith("We keep it.")


def test_verdicts():
    assert is_policy(extract_text(samples.policy())) is True
    assert is_policy(extract_text(samples.TERMS)) is False
    assert is_policy(extract_text("")) is False
    assert (
        is_policy(
            extract(
                samples.page("<p>Hmm, that link is broken. Try our search, or see our privacy policy.</p>").encode()
            )
        )
        is False
    )
    german = extract_text(samples.GERMAN)
    assert (german.language, is_policy(german)) == ("de", None)


WORDS = st.lists(
    st.sampled_from(["we", "Share", "data.", "Your", "rights:", "1.", "é", "\n", "\n\n", "why?", "x;"]), max_size=700
)


@given(WORDS)
def test_segmentation_keeps_every_word_in_order(words):
    text = " ".join(words)
    document = extract_text(text)
    found = iter(word for segment in document.segments for word in f"{segment.heading} {segment.text}".split())
    assert all(word in found for word in text.split())
    assert all(segment.text and len(segment.text.split()) <= 620 for segment in document.segments)
    assert document.words == len(document.text.split())


@given(
    st.lists(
        st.sampled_from(
            [
                "<p>",
                "</p>",
                "<div>",
                "</div>",
                "<li>",
                "<td>",
                "<b>",
                "<br>",
                "<h2>",
                "<",
                "&",
                "word ",
                "\0",
                "</html>",
            ]
        )
    )
)
def test_any_markup_gives_clean_segments(parts):
    html = f"<html>{''.join(parts)}"
    try:
        document = extract(html.encode())
    except InputError:
        assert html.count("\0") > 8
        return
    text, starts = document.layout()
    assert all(text[start:].startswith(segment.text) for segment, start in zip(document.segments, starts, strict=True))
    assert not re.search(r"  |\x00|\n\n\n", text)
