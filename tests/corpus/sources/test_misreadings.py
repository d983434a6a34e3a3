"""A file gives the text and the dates that it means, or a message."""

import csv
import json
import tracemalloc
import zipfile
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from policytopics import InputError
from policytopics.corpus.sources import Defaults, Problem, parse_time, read_records
from tests import samples
from tests.conftest import command, output

OTHER_ENCODINGS = [
    ("mac_roman", "We don’t sell your data."),
    ("mac_roman", "We call this “sharing” here."),
    ("mac_roman", "Müller GmbH löscht Ihre Daten."),
    ("mac_roman", "Nous gardons vos données."),
    ("cp1251", "Мы не продаём данные."),
    ("cp1250", "Dane są używane przez nas."),
    ("cp1250", "Vaše údaje můžeme použít pro další účely."),
    ("cp1254", "Kişisel verilerinizi satmayız ve paylaşmayız."),
    ("cp1253", "Δεν πουλάμε δεδομένα."),
    ("cp932", "個人情報を販売しません。"),
    ("gbk", "我们不会出售您的个人信息。"),
]
WESTERN = [
    "We don’t sell “data” – ever…",
    "Größe, Maß: 5 m², © Café™",
    "Não há informações. ¿Qué AÑO?",
    "SÓ NÓS",
    "Drª Guðrún, ask Ana",
    "Miloš Dušan",
    "In ¥ and €.",
]


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl", "a.test.txt", "a.test.html"])
@pytest.mark.parametrize(("encoding", "text"), OTHER_ENCODINGS)
def test_another_encoding_is_refused_until_it_is_named(workspace, tmp_path, name, encoding, text):
    forms = {
        "csv": f"site,text\na.test,{text}",
        "jsonl": f'{{"site": "a.test", "text": "{text}"}}',
        "html": f"<meta charset=utf-8><p>{text}",
    }
    (tmp_path / name).write_bytes(forms.get(name.split(".")[-1], text).encode(encoding))
    result = workspace.import_(tmp_path / name)
    assert (result.added, "--encoding" in result.problems[0]) == (0, True)
    workspace.import_(tmp_path / name, encoding=encoding)
    assert workspace.show("a.test").text == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "iso2022_jp"])
@pytest.mark.parametrize(("name", "start"), [("rows.csv", "site,text\na.test,"), ("a.test.md", "")])
def test_a_named_encoding_is_used_although_the_bytes_pass_for_utf_8(workspace, tmp_path, encoding, name, start):
    (tmp_path / name).write_bytes(f"{start}個人情報".encode(encoding))
    workspace.import_(tmp_path / name, encoding=encoding)
    assert workspace.show("a.test").text == "個人情報"


@pytest.mark.parametrize("text", WESTERN)
def test_windows_text_needs_no_flag(workspace, tmp_path, text):
    (tmp_path / "rows.tsv").write_bytes(f"site\ttext\na.test\t{text}".encode("cp1252"))
    workspace.import_(tmp_path / "rows.tsv")
    assert workspace.show("a.test").text == text


def test_no_row_is_misread_before_the_one_that_gives_the_encoding_away(workspace, tmp_path):
    rows = ["site,text", *(f"s{n}.test,We keep it… always." for n in range(50)), "z.test,We don’t sell."]
    (tmp_path / "rows.csv").write_bytes("\n".join(rows).encode("mac_roman"))
    assert workspace.import_(tmp_path / "rows.csv").added == 0
    assert "is unknown" in command(workspace, "import", tmp_path / "rows.csv", "--encoding", "mack").stderr
    assert "Imported 51" in output(workspace, "import", tmp_path / "rows.csv", "--encoding", "mac_roman")


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "jsonl"])
@pytest.mark.parametrize("start", ["", "😀"])
def test_a_cell_that_excel_cut_is_refused(workspace, tmp_path, suffix, start):
    cut = start + ("We keep your data. " * 2000)[: 32_767 - 2 * len(start)]
    rows, path = [("site", "text"), ("cut.test", cut), ("whole.test", cut[:-20])], tmp_path / f"rows.{suffix}"
    if suffix == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    elif suffix == "csv":
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    else:
        samples.write_jsonl(path, [dict(zip(rows[0], row, strict=True)) for row in rows[1:]])
    [problem] = workspace.import_(path).problems
    assert ("Excel cuts a cell at 32,767" in problem, [site.site for site in workspace.sites()]) == (
        True,
        ["whole.test"],
    )


@pytest.mark.parametrize(
    ("value", "day_first", "cause"),
    [
        ("24-05-06", None, "ambiguous"),
        ("24.05.06", None, "ambiguous"),
        ("25/04/20 10:30", None, "ambiguous"),
        ("01 02 2024", None, "ambiguous"),
        ("24-05-06", False, "contradicts --month-first"),
        ("25/04/2020", False, "contradicts --month-first"),
        ("Sat, 25.04.2020 10:00", False, "contradicts --month-first"),
        ("04/25/2020", True, "contradicts --day-first"),
        ("2020/25/04", None, "not a date"),
    ],
)
def test_a_date_is_never_turned_round_to_fit(value, day_first, cause):
    with pytest.raises(InputError, match=cause):
        parse_time(value, day_first)


@given(
    st.dates(date(1990, 1, 1), date(2025, 12, 31)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%y", "%m/%d/%y %H:%M", "%y-%m-%d", "%Y.%m.%d", "%d %b %y"]),
    st.booleans(),
)
def test_a_date_is_read_rightly_or_refused(day, form, has_flag):
    day_first = {"%d": True, "%m": False}.get(form[:2]) if has_flag else None
    try:
        assert parse_time(day.strftime(form), day_first)[:10] == day.isoformat()
    except InputError as error:
        assert (day_first, "ambiguous" in str(error)) == (None, True)


def test_a_zone_is_ahead_if_it_says_so():
    assert parse_time("Fri May 31 2024 02:00:00 GMT+0200") == "2024-05-31T00:00:00+00:00"


def test_a_zips_names_are_gone_through_once_however_many_folders_it_has(tmp_path, monkeypatch):
    (tmp_path / "a.zip").write_bytes(samples.zipped({f"s{n}/a.txt": "We keep it." for n in range(200)}))
    listings = []
    for kind, method in ((zipfile.ZipFile, "infolist"), (zipfile.Path, "iterdir")):
        plain = getattr(kind, method)
        monkeypatch.setattr(kind, method, lambda self, plain=plain: listings.append(1) or plain(self))
    assert len(list(read_records(tmp_path / "a.zip", Defaults()))) == 200
    assert len(listings) <= 2


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.json", b"[" * 10_000 + b"]" * 10_000, "levels of nested JSON"),
        ("b.json", b'{\n"a": ' + b'{"a":' * 4000, "levels of nested JSON"),
        ("a.zip", samples.zipped({"a/" * 5000 + "a.txt": "Hi."}), "levels of folders"),
    ],
    ids=["array", "objects", "zip"],
)
def test_deep_nesting_is_refused_in_little_memory(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    tracemalloc.start()
    [problem] = read_records(tmp_path / name, Defaults())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (cause in problem.cause, peak < 30_000_000) == (True, True)


JSON = st.recursive(
    st.text(max_size=5), lambda inner: st.lists(inner) | st.dictionaries(st.text("ab"), inner), max_leaves=6
)


@given(st.lists(JSON, min_size=1, max_size=4), st.sampled_from([None, 1]))
def test_an_arrays_items_are_told_apart_whatever_they_hold(tmp_path_factory, extras, indent):
    rows = [{"site": f"s{n}.test", "extra": [extra], "text": f"Row {n}."} for n, extra in enumerate(extras)]
    path = tmp_path_factory.getbasetemp() / "array.json"
    path.write_text(json.dumps([*rows, 7, [rows[0]]], indent=indent))
    *records, number, inner = read_records(path, Defaults())
    assert [record.page.body.decode() for record in records] == [row["text"] for row in rows]
    assert [number, inner] == [Problem(str(path), len(rows) + n, "not a JSON object") for n in (1, 2)]


def test_a_password_in_an_address_is_neither_stored_nor_repeated(workspace, add):
    url = "https://me:hunter2@a.test/privacy"
    add([{"site": "a.test", "url": url, "text": samples.policy()}])
    assert workspace.sites()[0].policy_url == "https://a.test/privacy"
    assert "hunter2" not in workspace.crawl([url]).problems[0]
