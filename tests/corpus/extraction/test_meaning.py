"""The text must say what a reader of the page sees."""

from email.message import EmailMessage
from html import escape

import pytest

from policytopics import InputError, extract
from policytopics.analysis.changes.edits import compare
from policytopics.analysis.changes.sentences import comparable_texts
from policytopics.corpus.extraction import extract_text
from tests import samples

PLAIN = extract(samples.policy_page().encode())
BUTTONS = "<button>Reject all</button><button>Save</button>"


def added(html):
    """What the markup adds to a policy's text."""
    return extract(samples.policy_page(extra=f"<h2>More</h2>{html}").encode()).text.partition("More\n")[2]


@pytest.mark.parametrize(
    "html",
    [
        "<del>never</del>",
        "<s><b>never</b></s>",
        "<strike>never</strike>",
        '<span style="color: red; text-decoration: underline line-through">never</span>',
        '<span class="visually-hidden">(external link)</span>',
        '<a href="/a"><span class="Link_srOnly__x1">opens a new window</span></a>',
    ],
)
def test_struck_words_and_hints_for_screen_readers_are_not_text(html):
    assert added(f"<p>We {html} rent your address to others.</p>") == "We rent your address to others."


def test_struck_words_in_markdown():
    assert extract_text("We ~~never~~ keep it for ~5 or ~6 days.").text == "We keep it for ~5 or ~6 days."


def table(*cells, header="<tr><th>Data<th>Kept<th>Rented?"):
    return f"<table>{header}<tr><td>Address{''.join(f'<td>{cell}' for cell in cells)}</table>"


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("✔", "✔"),
        ("<p><b>YES</b></p>", "YES"),
        ('<img src="1.png" alt="Only with consent">', "Only with consent"),
        ('<img src="/icons/green-tick.svg">', "✓"),
        ('<i class="fa fa-times"></i>', "✗"),
        ('<svg aria-label="Yes"><path d="M0 0"/></svg>', "Yes"),
        ("<svg><title>No</title></svg>", "No"),
        ('<svg class="icon icon-check"></svg>', "✓"),
        ('<span class="sr-only">Yes</span>', "Yes"),
        ('<input type="checkbox" checked disabled>', "✓"),
        ("To brokers", "To brokers"),
    ],
)
def test_a_cell_keeps_its_mark_and_its_column(cell, text):
    assert added(table("", cell)).endswith(f"Address | | Rented: {text}")


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("<tr><td>Data<td>Kept<td>Rented", "Kept: ✓ | Rented: ✗"),
        ("<thead><tr><td><td>Kept<td>Rented</thead>", "Kept: ✓ | Rented: ✗"),
        ("<tr><th colspan=3>Summary<tr><th>Data<th>Kept<th>Rented", "Kept: ✓ | Rented: ✗"),
        ("<tr><th rowspan=2>Data<th colspan=2>Rented<tr><th>EU<th>US", "Rented, EU: ✓ | Rented, US: ✗"),
        ("", "✓ | ✗"),
    ],
)
def test_kinds_of_header(header, row):
    assert added(table("✓", "✗", header=header)).endswith(f"Address | {row}")


@pytest.mark.parametrize(
    ("before", "after", "is_material"),
    [
        (("✓", "✗"), ("✓", "✓"), True),
        (("X", ""), ("", "X"), True),
        (("✓", "X"), ("✓", "✓"), True),
        (("Brokers", ""), ("", "Brokers"), True),
        (("✓", "✗"), ("✅", "❌"), False),
        (("✓", "✗"), ("Yes", "No"), False),
    ],
)
def test_a_mark_that_changes_is_a_change(before, after, is_material):
    old, new = comparable_texts([extract(samples.policy_page(extra=table(*row)).encode()) for row in (before, after)])
    assert any(edit.differences for edit in compare(old, new)) == is_material


SWITCHES = "<p>These cookies let our friends count you, and you can switch such cookies off here.</p>" * 90


@pytest.mark.parametrize(
    "html",
    [
        f"<dialog>{SWITCHES}{BUTTONS}</dialog>",
        f'<div aria-modal="true">{SWITCHES}{BUTTONS}</div>',
        f'<div class="CookieDeclaration">{SWITCHES}</div>',
        '<div role="status"><p>We ship all anvils for free until the end of this week.</p></div>',
        '<div class="announcement-bar"><p>We ship all anvils for free until the end of this week.</p></div>',
    ],
    ids=lambda html: html[:24],
)
def test_widgets_are_dropped_however_long(html):
    assert extract(samples.policy_page(extra=html).encode()) == PLAIN


def test_a_policy_in_a_dialog_and_its_own_alert_are_kept():
    alert = '<div role="alert"><p>Notice: we may sell your sensitive personal data.</p></div>'
    dialog = f'<div role="dialog">{samples.section_html(samples.sections(0))}{alert}<button>I agree</button></div>'
    text = extract(samples.page(f"<p>We sell anvils, and have done so for years.</p>{dialog}").encode()).text
    assert all(part in text for _, part in samples.sections(0))
    assert "we may sell your sensitive" in text


@pytest.mark.parametrize("box", ['<ul role="menu">{}</ul>', "<nav>{}</nav>", '<div role="complementary">{}</div>'])
def test_sections_that_call_themselves_furniture_are_kept(box):
    sections = "".join(box.format(samples.section_html([section])) for section in samples.sections(0))
    assert extract(samples.page(f"<h1>Privacy Policy</h1>{sections}").encode()) == PLAIN


@pytest.mark.parametrize("text", ["We don’t sell “your” café orders in Zürich.", "Мы храним ваши данные."])
@pytest.mark.parametrize("declared", ["", '<meta charset="utf-8">', '<meta charset="windows-1252">'])
@pytest.mark.parametrize("stray", [b"", b"<!-- \xa9 -->"])
def test_a_bad_byte_or_a_wrong_label_does_not_garble_utf_8(text, declared, stray):
    assert extract(f"<html>{declared}<p>{text}</p>".encode() + stray).text == text


def test_ligatures_are_letters():
    assert extract_text("Our oﬃce is conﬁdential.").text == "Our office is confidential."


@pytest.mark.parametrize("read", [lambda text: extract(text.encode()), extract_text])
@pytest.mark.parametrize(
    "text",
    [
        "# Use\n\nWe keep it.<br>We use it.\n\n# End\n\nWe **stop**.",
        '<div align="center"></div>\n\n# Use\n\nWe keep it.\nWe use it.\n\n# End\n\nWe **stop**.',
        "Use\n\nWe keep it.<br>We use it.\n\nEnd\n\nWe stop.",
        "Use<p>We keep it.</p><p>We use it.</p><h2>End</h2><p>We stop.</p>",
    ],
)
def test_markup_is_told_by_its_content_and_is_never_text(read, text):
    assert [(s.heading, s.text) for s in read(text).segments] == [
        ("Use", "We keep it.\nWe use it."),
        ("End", "We stop."),
    ]


def mhtml(html):
    message = EmailMessage()
    message["Subject"] = "Saved page"
    message.set_content(html, subtype="html", cte="quoted-printable")
    message.add_related(b"\x89PNG", "image", "png")
    return message.as_bytes()


WORD = (
    '<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Use</w:t></w:r></w:p><w:p><w:r><w:t>We </w:t></w:r>'
    "<w:del><w:r><w:delText>never </w:delText></w:r></w:del><w:r><w:rPr><w:strike/></w:rPr><w:t>seldom </w:t></w:r>"
    "<w:ins><w:r><w:t>keep </w:t></w:r></w:ins><w:r><w:t>your café orders.</w:t></w:r></w:p>"
)


@pytest.mark.parametrize(
    "data",
    [
        samples.docx(WORD),
        mhtml('<h1 class="a">Use</h1><p>We keep your café orders.</p>'),
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}{\b Use}\par We keep your caf\'e9 orders.\par}",
    ],
    ids=["docx", "mhtml", "rtf"],
)
def test_other_formats(data):
    assert [(s.heading, s.text) for s in extract(data).segments] == [("Use", "We keep your café orders.")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), "old or a password-protected Office"),
        (samples.zipped({"content.xml": "<a/>"}), "not a Word document"),
        (samples.docx(WORD)[:-30], "Word document is damaged"),
        (samples.docx("<w:p>"), "Word document is damaged"),
        (samples.docx(" " * 30_000_000), "too large"),
        (b'Content-Type: multipart/related; boundary="b"\n\n--b\n\nA note\n--b--', "holds no page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_format_that_cannot_be_read_is_named(data, cause):
    with pytest.raises(InputError, match=cause):
        extract(data)


def test_markdown_stays_markdown_however_many_breaks_its_table_has():
    items = "<br>".join(f"Item {number}" for number in range(20))
    [segment] = extract_text(f"# Use\n\n| Kind | Data |\n| --- | --- |\n| **Account** | {items} |").segments
    assert segment.heading == "Use"
    assert segment.text.startswith("Kind | Data\nAccount | Item 0; Item 1; ")
    assert not set("*#<") & set(segment.text)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("3<sup>1</sup> years", "3 years"),
        ('3<sup><a href="#a">a</a></sup> years', "3 years"),
        ('3<a href="#n">[12]</a> years', "3 years"),
        ('3<span style="vertical-align: super">1, 2</span> years', "3 years"),
        ("3¹ years", "3 years"),
        ("3<sup>1 </sup>years", "3 years"),
        ("3<sup>see below</sup> years", "3 see below years"),
        ("the 1<sup>st</sup> 30 m² of Acme<sup>TM</sup>", "the 1st 30 m² of Acme™"),
    ],
)
def test_raised_text_does_not_run_into_a_number(html, text):
    assert added(f"<p>We keep it for {html}.</p>") == f"We keep it for {text}."


def test_footnotes_in_markdown():
    assert extract_text("**We** keep it 3[^1] years.\n\n[^1]: Or less.").text == "We keep it 3 years.\nOr less."


def test_escaped_markup_in_a_noscript_is_not_text():
    menu = escape("".join(f'<li><a href="/aisle/{number}">Aisle {number}</a></li>' for number in range(60)))
    assert extract(samples.policy_page(extra=f"<noscript>{menu}</noscript>").encode()) == PLAIN
    policy = escape(samples.section_html(samples.sections(0)))
    assert extract(samples.page(f"<h1>Privacy Policy</h1><noscript>{policy}</noscript>").encode()) == PLAIN


@pytest.mark.parametrize("heading", ["Changes to Our Privacy Policy", "9. Updates of this privacy notice"])
def test_a_section_that_names_the_policy_does_not_end_it(heading):
    sections = samples.section_html([*samples.sections(1), (heading, "We post the new text.")])
    complaints = "<h1>Complaints</h1>" + "".join(f"<p>{number}. {samples.TERMS}</p>" for number in range(6))
    assert extract(samples.policy_page(extra=sections + complaints).encode()).text.endswith("We post the new text.")


NOT_HIDDEN = '<w:vanish w:val="0"/>'


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize(
    "data",
    [
        samples.docx(f"<w:p>{run('We ')}{run('never ', '<w:vanish/>')}{run('keep it.', NOT_HIDDEN)}</w:p>"),
        samples.docx(f"<w:p>{run('We ')}{run('never ', '<w:dstrike/>')}{run('keep it.')}</w:p>"),
        samples.docx(f"<w:p>{run('We ')}<w:fldSimple>{run('keep')}</w:fldSimple>{run(' it.')}</w:p>"),
        rb"{\rtf1 We {\v never }keep it.\par}",
        rb"{\rtf1 We \strike n\'e9ver \strike0 keep it{\super 1}.\par}",
        rb"{\rtf1 We \deleted never\u8212? \plain keep it.\par}",
    ],
    ids=range(6),
)
def test_hidden_and_struck_text_in_word_and_rtf(data):
    assert extract(data).text == "We keep it."


def word_table(*rows):
    cells = ("".join(f"<w:tc><w:p>{cell}</w:p></w:tc>" for cell in row) for row in rows)
    return samples.docx(f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>")


@pytest.mark.parametrize(
    "data",
    [
        word_table(
            map(run, ("Data", "Kept", "Sold")),
            (
                run("Age"),
                run("ü", '<w:rFonts w:ascii="Wingdings"/>'),
                '<w:r><w:sym w:font="Wingdings" w:char="F0FB"/></w:r>',
            ),
        ),
        rb"{\rtf1{\fonttbl{\f0 Arial;}{\f1\fnil\fcharset2 Wingdings;}}\trowd\intbl Data\cell Kept\cell Sold\cell\row"
        rb"\trowd\intbl Age\par\cell{\f1\'fc}\cell{\f1\'fb}\cell\row}",
    ],
    ids=["docx", "rtf"],
)
def test_a_table_of_symbols_in_word_and_rtf(data):
    assert extract(data).text == "Data | Kept | Sold\nAge | Kept: ✓ | Sold: ✗"
