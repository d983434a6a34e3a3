"""Lists and tables keep their structure, in every format."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from policytopics import extract
from policytopics.corpus.blocks import Cell
from policytopics.corpus.document import Segment, digest
from policytopics.corpus.extraction import extract_text, passage

NEVER = "We never collect:"
AFTER = "We keep your orders for a year."


def blocks(*segments):
    return [(segment.text[block.start : block.end], block) for segment in segments for block in segment.blocks]


def items(source):
    """Each block's text with its introductions."""
    return [(text, *block.introductions) for text, block in blocks(*extract_text(source).segments)]


def cells(source):
    found = blocks(*extract_text(source).segments)
    return {text: (block.cell.row_name, block.cell.column_name) for text, block in found if block.cell}


def html(body):
    return f"<html>{body}</html>"


@pytest.mark.parametrize(
    "source",
    [
        html(f"<p>{NEVER}</p><ul><li>your name<li>your age</ul><p>{AFTER}</p>"),
        html(f"<p><b>{NEVER}</b></p><ol><li><p>your name<li><p>your age</ol><p>{AFTER}</p>"),
        html(f"<p>{NEVER}</p><p>&zwj;</p><ul><li>your name<li>your age</ul><p>&zwj;</p><p>{AFTER}</p>"),
        html(f"<h3>{NEVER}</h3><ul><li><b>your name</b><li><b>your age</b></ul><p>{AFTER}</p>"),
        html(f"<p>{NEVER}<br>- your name<br>- your age</p><p>{AFTER}</p>"),
        html(f"<p>{NEVER}</p><table><tr><td>•<td>your name<tr><td>•<td>your age</table><p>{AFTER}</p>"),
        f"**{NEVER}**\n\n* your name\n* your age\n\n{AFTER}",
        f"{NEVER}\n1. your name\n2. your age\n{AFTER}",
        f"{NEVER}\n(a) your name\n(b) your age\n{AFTER}",
        f"{NEVER}\nyour name\nyour age\n{AFTER}",
    ],
)
def test_a_list_in_any_form(source):
    assert items(source) == [("your name", NEVER), ("your age", NEVER)]


@pytest.mark.parametrize("label", ["Contact details:", "Contact details", "Contact Details:"])
@pytest.mark.parametrize(
    "form",
    [
        html("<p>{0}</p><p>{1}</p><ul><li>Phone<li>Email</ul>"),
        html("<p>{0}</p><h4>{1}</h4><ul><li>Phone<li>Email</ul>"),
        html("<p>{0}</p><ul><li>{1}<ul><li>Phone<li>Email</ul></ul>"),
        "{0}\n{1}\n• Phone\n• Email",
        "{0}\n• {1}\n◦ Phone\n◦ Email",
    ],
)
def test_a_label_does_not_hide_the_outer_introduction(form, label):
    assert items(form.format(NEVER, label))[-2:] == [("Phone", NEVER, label), ("Email", NEVER, label)]


@pytest.mark.parametrize("bullet", ["• ", ""])
def test_the_next_label_keeps_the_introduction_and_the_next_introduction_ends_it(bullet):
    lines = [NEVER, "Contact details:", f"{bullet}phone", "Health:", f"{bullet}weight", "We collect:", f"{bullet}age"]
    assert items("\n".join(lines)) == [
        ("phone", NEVER, "Contact details:"),
        ("weight", NEVER, "Health:"),
        ("age", "We collect:"),
    ]


def test_a_label_is_not_nested_under_another_label():
    assert items("Orders:\n• address\nLogs:\n• time") == [("address", "Orders:"), ("time", "Logs:")]


def test_numbered_lists_nest_and_numbered_sections_end_them():
    lines = [NEVER, "1. health", "(a) weight", "(b) height", "2. age", f"5.6. {AFTER}", f"5.7. {AFTER}"]
    nested = [("weight", NEVER, "health"), ("height", NEVER, "health")]
    assert items("\n".join(lines)) == [("health", NEVER), *nested, ("age", NEVER)]


def test_the_next_section_does_not_inherit_an_introduction():
    source = html(f"<p>{NEVER}</p><ul><li>age</ul><h2>Orders</h2><ul><li>address</ul>")
    assert items(source) == [("age", NEVER), ("address", "Orders")]


@pytest.mark.parametrize("end", [AFTER, f"How long do we keep it?\n{AFTER}", "Acme collects your orders."])
@pytest.mark.parametrize("listed", [("Your name.", "Data that is about your health."), ("Name", "Home address")])
def test_items_without_bullets_end_at_a_sentence_or_a_heading(listed, end):
    assert items("\n".join([NEVER, *listed, end])) == [(text, NEVER) for text in listed]


@pytest.mark.parametrize(
    "listed",
    [
        ("your name and the names of your children,", "your age, and", "your health."),
        ("Names: We mean those of your children.", "Ages: We mean theirs too.", "Anything about your health."),
    ],
)
def test_the_spacing_of_a_browsers_copy_shows_its_lists(listed):
    lines = "\n".join(listed)
    copy = f"{NEVER}\n\n{lines}\n{AFTER}\n\nWe care about this.\n\n{lines}\n{AFTER}\n{AFTER}"
    assert items(copy) == [(text, lead) for lead in (NEVER, "We care about this.") for text in listed]


def test_prose_after_a_heading_with_a_colon_is_no_list():
    assert items(f"Orders:\n{AFTER}\n2.1 We may keep them longer.") == []


@pytest.mark.parametrize(
    ("line", "heading"), [("2. Orders", "2. Orders\nRetention"), ("We never sell it", "Retention")]
)
def test_short_lines_before_a_paragraph_are_headings_unless_they_say_something(line, heading):
    assert extract_text(f"{AFTER}\n{line}\nRetention\n{AFTER}").segments[-1].heading == heading


def test_a_long_list_keeps_its_introduction_in_every_segment():
    source = "\n".join([NEVER, *(f"• the record of kind number {number}" for number in range(200))])
    assert len(extract_text(source).segments) > 2
    assert [introductions for _, *introductions in items(source)] == [[NEVER]] * 200


TABLE = [("Category", "Purpose", "Sold"), ("Invoices", "Accounting", "No"), ("Logs", "Security", "Yes")]


def rows(row, cell, table=TABLE):
    return "".join(row.format("".join(map(cell.format, texts))) for texts in table)


@pytest.mark.parametrize(
    "table",
    [
        f"<table>{rows('<tr>{}', '<td>{}')}</table>",
        f"<table>{rows('<tr>{}', '<td><p>{}</p>')}</table>",
        f"<table role=presentation><tr><td><table>{rows('<tr>{}', '<td><div>{}</div>')}</table></table>",
        rows("|{}\n", " {} |", [TABLE[0], ["---"] * 3, *TABLE[1:]]),
        "\n".join(map(" | ".join, TABLE)),
        "\n".join(map("\t".join, TABLE)),
        "\n\n".join(map("\n\n".join, TABLE)),
        "\n\n\n\n\n".join(map("\n\n\t\n\n".join, TABLE)),
    ],
)
def test_a_table_in_any_form(table):
    source = html(f"<p>We keep:</p>{table}<p>{AFTER}</p>") if "<" in table else f"We keep:\n\n{table}\n\n{AFTER}"
    [segment] = extract_text(source).segments
    lines = ["Category | Purpose | Sold", "Invoices | Accounting | Sold: No", "Logs | Security | Sold: Yes"]
    assert segment.text == "\n".join(["We keep:", *lines, AFTER])
    assert {block.introductions for block in segment.blocks} == {("We keep:",)}
    assert [(text, block.cell) for text, block in blocks(segment)[2:6]] == [
        ("Sold", Cell(2)),
        ("Invoices", Cell(0, column_name="Category")),
        ("Accounting", Cell(1, row_name="Invoices", column_name="Purpose")),
        ("Sold: No", Cell(2, row_name="Invoices", column_name="Sold")),
    ]


@pytest.mark.parametrize("row", ["Orders\t\nage\nsex\n\tNo", "Orders\t\n\nage\n\nsex\n\n\tNo"])
def test_a_copied_cell_of_several_lines(row):
    text = extract_text(f"Kind\tData\tSold\n{row}\nLogs\t\tYes\n{AFTER}").text
    assert text == f"Kind | Data | Sold\nOrders | age; sex | Sold: No\nLogs | | Sold: Yes\n{AFTER}"


@pytest.mark.parametrize("form", ["\t{}\n", "{} Read our\t\tterms.\n", "1.\t{}\n", "Home | Shop\n{}\n"])
def test_stray_tabs_and_bars_make_no_table(form):
    assert cells(form.format(AFTER) * 3) == {}


def test_bullets_do_not_change_where_segments_end():
    sentence = "We keep the records of every order that you place with us, so that we can answer your questions. "
    listed = ["age", "sex", *(f"Order {number}. {sentence * 2}".strip() for number in range(4))]
    page = extract_text(html(f"<h2>Data</h2><p>We keep:</p><ul><li>{'<li>'.join(listed)}</ul>"))
    copy = extract_text("\n".join(["Data", "We keep:", *listed]))
    assert len(page.segments) > 1
    assert page.text.replace("• ", "") == copy.text


@pytest.mark.parametrize("form", ["{}\n{}", html("<p>{}</p><p>{}</p>")])
@pytest.mark.parametrize(
    "parts", [("We do not", "sell it"), ("Acme and its partners in other countries seldom", "sell it")]
)
def test_a_sentence_that_is_broken_over_lines_is_joined(form, parts):
    assert extract_text(form.format(*parts)).text == " ".join(parts)


def test_extracted_text_reads_as_it_did_the_first_time():
    first = extract_text(html(f"<table>{rows('<tr>{}', '<td>{}', [*TABLE, ('Age', '', 'Seldom')])}</table>"))
    assert first.text.endswith("Age | | Sold: Seldom")
    assert extract_text(first.text) == first
    assert passage("Logs | Sold: No").blocks[1].cell.column_name == "Sold"


def test_spans_of_rows():
    body = "<tr><td rowspan=2>Contact<td>Phone<td rowspan=2>No<tr><td>Email"
    [segment] = extract_text(html(f"<table><tr><th>Group<th>Data<th>Sold{body}</table>")).segments
    assert segment.text.endswith("Contact | Phone | Sold: No\nEmail | Sold: No")
    assert [block.cell.row_name for block in segment.blocks[-2:]] == ["Contact", "Contact"]
    assert segment.blocks[3].cell.height == 2


def test_a_list_in_a_cell_stays_on_its_row():
    source = html(f"<table><tr><th>Kind<th>Use<tr><td>Orders<td><p>{NEVER}</p><ul><li>age<li>sex</ul></table>")
    assert extract_text(source).text.endswith(f"Orders | {NEVER} age; sex")
    assert items(source)[-3:] == [(NEVER,), ("age", NEVER), ("sex", NEVER)]


def test_a_long_table_keeps_its_column_names_in_every_segment():
    table = [TABLE[0], *((f"Record {number}", "Accounting", "No") for number in range(200)), TABLE[2]]
    source = html(f"<table>{rows('<tr>{}', '<td>{}', table)}</table>")
    assert len(extract_text(source).segments) > 2
    assert cells(source)["Security"] == ("Logs", "Purpose")


def test_a_page_that_is_laid_out_in_a_table_has_no_cells():
    content = f"<h2>Orders</h2><p>{AFTER}</p><h2>Limits</h2><p>{NEVER}</p><ul><li>age</ul>"
    source = html(f"<table><tr><td>Acme<td>Anvils<tr><td>Home<td>{content}</table>")
    assert cells(source) == {}
    assert items(source) == [("age", NEVER)]


def test_a_passage_keeps_its_text():
    text = f" {NEVER}\n\n  - your  name \n\nKind | Sold\nLogs  | No"
    segment = passage(text, "Data")
    assert (segment.heading, segment.text) == ("Data", text)
    assert [text for text, _ in blocks(segment)] == ["your  name", "Kind", "Sold", "Logs", "No"]
    assert passage("age\nsex", NEVER).blocks[1].introductions == (NEVER,)


def test_blocks_are_part_of_the_hash():
    assert passage(AFTER, "Data").hash == digest(b"Data", AFTER.encode())
    assert passage(f"{NEVER}\nage").hash != Segment("", f"{NEVER}\nage").hash


WORDS = [NEVER, "Details:", "age", "Name", AFTER, "No", "1.", "•", "-", "|", "\t", "é;", "\n", "\n", "\n", "\n\n"]
TAGS = [
    "<p>",
    "<ul>",
    "</ul>",
    "<li>",
    "<li>",
    "<table>",
    "</table>",
    "<tr>",
    "<td>",
    "<td>",
    "<th>",
    "<b>",
    "<h2>",
    "<br>",
]


def assert_well_formed(segment):
    position = 0
    for text, block in blocks(segment):
        assert position <= block.start < block.end <= len(segment.text)
        assert text == text.strip() and "\n" not in text
        position = block.end
    assert Segment.of(segment.heading, segment.text, segment.blocks) == segment


@settings(derandomize=True, max_examples=150)
@given(st.lists(st.sampled_from([*WORDS, *TAGS, "<td rowspan=2>", "<td colspan=2>"]), min_size=10, max_size=60))
def test_blocks_are_in_order_on_one_line_and_survive_packing(parts):
    text = " ".join(part for part in parts if part in WORDS)
    page = extract(html(" ".join(parts)).encode())
    for segment in (*page.segments, *extract_text(text).segments, passage(text)):
        assert_well_formed(segment)
