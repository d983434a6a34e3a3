import textwrap

import pytest

from policytopics import InputError, extract
from tests import samples

PROSE = " ".join(text for _, text in samples.sections(0)[:5]).replace("’", "").replace("'", "")
PICTURE = " q 500 0 0 700 40 40 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"


def wrapped(width):
    return textwrap.wrap(PROSE, width, break_on_hyphens=False)


def column(lines, x=40, top=780):
    return [(x, top - 12 * number, line) for number, line in enumerate(lines)]


def text_of(*pages):
    return " ".join(extract(samples.drawn_pdf(pages)).text.split())


@pytest.mark.parametrize(("count", "width"), [(2, 42), (3, 28)])
@pytest.mark.parametrize("offset", [0, 5])
def test_columns_that_are_drawn_row_by_row(count, width, offset):
    lines = wrapped(width)
    height = len(lines) // count + 1
    columns = [column(lines[n * height :][:height], 40 + n * (6 * width + 24), 780 - n * offset) for n in range(count)]
    by_row = sorted((piece for column in columns for piece in column), key=lambda piece: (-piece[1], piece[0]))
    title = "A title of the privacy policy that reaches all the way across the columns of this page"
    assert text_of([(40, 800, title), *by_row]) == f"{title} {PROSE}"


def test_a_table_keeps_its_rows():
    rows = [(f"The kind of record number {n}", f"We keep it for {n} years") for n in range(8)]
    page = [(x, 780 - 14 * n, cell) for n, row in enumerate(rows) for x, cell in zip((40, 300), row, strict=True)]
    assert text_of(page) == " ".join(map(" | ".join, rows))


@pytest.mark.parametrize("word", ["no", "never"])
def test_a_word_that_is_drawn_after_the_rest_of_the_page(word):
    line = [(40, 800, "We shall"), (100 + 6 * len(word), 800, "rent your address.")]
    assert text_of([*line, *column(wrapped(90)), (94, 800, word)]) == f"We shall {word} rent your address. {PROSE}"


@pytest.mark.parametrize(
    ("first", "second", "elsewhere", "whole"),
    [
        ("regis", "tration", "", "registration"),
        ("with", "out", "Log out with care.", "without"),
        ("non", "personal", "", "non-personal"),
        ("in", "app", "An in-app offer.", "in-app"),
        ("data", "base", "The data base is a database.", "database"),
        ("interest", "based", "It is based on interest.", "interest-based"),
        ("Baden", "Powell", "", "Baden-Powell"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(first, second, elsewhere, whole):
    lines = [f"We write to you about the {first}-", f"{second} things that we keep.", elsewhere]
    assert f"about the {whole} things that" in text_of(column(lines))


@pytest.mark.parametrize("lines_a_page", [6, 9, 15])
def test_running_headers_and_page_numbers_are_dropped(lines_a_page):
    lines = wrapped(90)
    pages = [lines[start : start + lines_a_page] for start in range(0, len(lines), lines_a_page)]
    margins = [[(40, 30, f"- {n + 1} -"), (40, 820, "Acme Ltd"), (400, 820, "Confidential")] for n in range(len(pages))]
    assert len(pages) > 1
    assert text_of(*(margin + column(page) for margin, page in zip(margins, pages, strict=True))) == PROSE


def test_a_single_page_loses_its_number():
    assert text_of([*column(wrapped(90)), (280, 30, "Page 1 of 1")]) == PROSE


def test_a_scan_is_said_to_be_an_image():
    with pytest.raises(InputError, match="scanned image"):
        extract(samples.drawn_pdf([[(40, 20, "Scanned with Acme")]], PICTURE))
    assert extract(samples.drawn_pdf([column(wrapped(90))], PICTURE)).words == len(PROSE.split())


def test_a_font_without_a_map_to_letters_is_said_to_give_gibberish():
    # Such text comes out as the glyphs' numbers, which in most fonts are 29 less than the letters'.
    shifted = ["".join(chr(ord(c) - 29) if c.isalpha() else c for c in line) for line in wrapped(90)]
    escaped = [line.replace("\\", "\\\\").replace("(", "\\(").replace(")", "\\)") for line in shifted]
    with pytest.raises(InputError, match="gibberish"):
        extract(samples.pdf(escaped))
    assert extract(samples.pdf([line.upper() for line in wrapped(90)])).words == len(PROSE.split())


def test_cells_of_several_lines_and_empty_cells():
    header = [(40, 780, "Data"), (200, 780, "Kept"), (300, 780, "Sold")]
    rows = [*column(["Your home", "address"], 40, 760), (200, 754, "Yes"), (300, 754, "No"), (40, 728, "Age")]
    text = text_of([*header, *rows, (300, 728, "Yes"), *column(wrapped(90), top=700)])
    assert text == f"Data | Kept | Sold Your home address | Kept: Yes | Sold: No Age | | Sold: Yes {PROSE}"


def test_indented_lines_after_a_colon_are_items():
    listed = ["Whatever you tell your doctor is left out.", "Your age"]
    page = [(40, 800, "We never collect:"), *column(listed, 70), *column(wrapped(90), top=740)]
    segment = extract(samples.drawn_pdf([page])).segments[0]
    assert [segment.text[block.start : block.end] for block in segment.blocks] == listed


def test_the_mark_of_a_footnote_is_not_part_of_a_number():
    small_raised_one = ") Tj /F1 6 Tf 4 Ts (1) Tj /F1 10 Tf 0 Ts ("
    assert text_of([(40, 800, f"We keep it for 3{small_raised_one} years.")]) == "We keep it for 3 years."
