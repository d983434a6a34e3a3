import csv
import gzip
import io
import itertools
import json
import lzma
import math
import re
import shutil
import sqlite3
import zipfile
from datetime import datetime

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from policytopics import InputError, PolicyTopicsError, Workspace
from policytopics.corpus import limits
from policytopics.corpus.sources import importing, parse_bound, parse_time
from tests import samples
from tests.conftest import command

ROWS = [
    {"site": "a.test", "date": "2021-03-25", "text": samples.policy(1, "Café “Nord”"), "sector": "news"},
    {"site": "b.test", "date": "2022-11-30", "text": samples.policy(2), "sector": "shop"},
]


def contents(workspace):
    text = io.StringIO()
    workspace.export("segments", text)
    return text.getvalue(), workspace.sites()


def as_csv(delimiter=",", header=None, before="", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows([header or ROWS[0], *(row.values() for row in ROWS), []])
    return before + text.getvalue()


def as_xlsx():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in [["Our policies"], [], list(ROWS[0]), *(list(row.values()) for row in ROWS)]:
        book.active.append(row)
    book.save(data)
    return data.getvalue()


def as_parquet():
    rows, data = [row | {"date": datetime.fromisoformat(row["date"]), "rank": math.nan} for row in ROWS], io.BytesIO()
    parquet.write_table(pyarrow.Table.from_pylist(rows), data)
    return data.getvalue()


JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
FILES = {
    "a.jsonl.gz": gzip.compress(JSONL.encode()),
    "a.JSONL.xz": lzma.compress(JSONL.encode()),
    "bom.jsonl": JSONL.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "padded.jsonl": JSONL.replace('"a.test', '"\\u0000\\u0000 www.a.test').encode(),
    "a.csv": as_csv().encode(),
    "excel.csv": as_csv(";", before="sep=;\r\n").encode("cp1252"),
    "unicode.tsv": as_csv("\t").encode("utf-16"),
    "titled.csv": as_csv(header=[" Site", "DATE ", "Text", "Sector"], before="Policies, 2022\n,,,\n").encode(
        "utf-8-sig"
    ),
    "dates.csv": as_csv().replace("2021-03-25", "25.03.2021").replace("2022-11-30", "11/30/2022").encode(),
    "late-accent.csv.gz": gzip.compress(as_csv(before="#\n" * 20 + "#" * 99_000 + "\n").encode("cp1252")),
    "a.xlsx": as_xlsx(),
    "Unicode Text.txt": as_csv("\t").encode("utf-16"),
    "array.json": json.dumps(ROWS).encode(),
    "indented.json.gz": gzip.compress(json.dumps(ROWS, indent=2, ensure_ascii=False).encode("utf-16")),
    "objects.json": "".join(json.dumps(row, indent=1) for row in ROWS).encode(),
    "timestamp.csv": as_csv(header=["site", "Timestamp", "text", "sector"])
    .replace("2021-03-25", "20210325000000")
    .encode(),
    "a.parquet": as_parquet(),
    "a.zip": samples.zipped({"export/rows.xlsx": as_xlsx(), "__MACOSX/._rows.xlsx": "?"}),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_people_save_it_gives_what_a_clean_one_does(name, add, workspace, tmp_path):
    add(ROWS)
    (tmp_path / name).write_bytes(FILES[name])
    other = Workspace(tmp_path / "other")
    assert other.import_(tmp_path / name).problems == []
    assert contents(other) == contents(workspace)


def test_importing_twice_adds_nothing(add, workspace):
    assert add(ROWS + ROWS[:1]).added == 2
    before = workspace.status()
    again = add(ROWS)
    assert (again.added, again.known, workspace.status()) == (0, 2, before)


@pytest.mark.parametrize("zipped", [False, True])
def test_a_folder_of_documents(workspace, tmp_path, zipped):
    folder = tmp_path / "pages"
    (folder / "deep").mkdir(parents=True)
    (folder / "www.a.test.html").write_text(samples.policy_page())
    (folder / "deep" / "b.md").write_text("# Privacy\n\nWe keep *nothing*.")
    (folder / "c.txt.gz").write_bytes(gzip.compress(samples.GERMAN.encode()))
    (folder / "d.pdf").write_bytes(samples.pdf(["We keep it."]))
    (folder / "logo.png").write_bytes(b"\x89PNG")
    (folder / "e.docx").write_bytes(samples.docx("<w:p><w:r><w:t>We keep it for you.</w:t></w:r></w:p>"))
    (folder / "www.a.test_files").mkdir()
    (folder / "www.a.test_files" / "frame.html").write_text("<p>An advertisement.</p>")
    result = workspace.import_(shutil.make_archive(folder, "zip", tmp_path, "pages") if zipped else folder)
    assert result.problems == []
    assert [re.search(r"pages/([^/:]+)", line)[1] for line in result.skipped] == ["logo.png", "www.a.test_files"]
    assert [(site.site, site.language) for site in workspace.sites()] == [
        ("a.test", "en"),
        ("c", "de"),
        ("d", "en"),
        ("deep/b", "en"),
        ("e", "en"),
    ]
    assert workspace.show("deep/b").text == "Privacy\nWe keep nothing."


def test_opp115_keeps_its_own_segments(workspace, tmp_path):
    with zipfile.ZipFile(tmp_path / "opp.zip", "w") as archive:
        archive.writestr(
            "OPP-115/sanitized_policies/7_a.test.html", "<strong> Use </strong> <br> One.|||Two. <br>|||Three."
        )
    workspace.import_(tmp_path / "opp.zip")
    assert [(s.heading, s.text) for s in workspace.show("a.test").segments] == [
        ("Use", t) for t in ("One.", "Two.", "Three.")
    ]


def test_bad_rows_are_named_and_counted_and_stop_nothing(workspace, tmp_path):
    bad = ["{oops", "[1]", '{"site": "x"}', '{"text": "Hi."}', '{"site": "x", "text": "Hi.", "date": "01/02/2024"}']
    bad += [json.dumps({"site": "x", "text": "<div>" * 5000 + "</div>"})]
    path = tmp_path / "rows.jsonl"
    path.write_text("\n".join([json.dumps(ROWS[0]), *bad, json.dumps(ROWS[1])]))
    result = workspace.import_(path, tmp_path / "absent.csv")
    assert (result.added, result.failed) == (2, 7)
    for row, cause in enumerate(["valid JSON", "object", "`text`", "`site`", "two ways", "nested"], 2):
        assert any(problem.startswith(f"{path}, row {row}: ") and cause in problem for problem in result.problems)
    assert f"{tmp_path / 'absent.csv'}: no such file or directory" in result.problems


def test_a_cut_or_exploding_file_keeps_the_rows_before(workspace, tmp_path):
    (tmp_path / "bomb.jsonl.gz").write_bytes(gzip.compress(JSONL.encode() + b" " * (limits.PAGE_BYTES + 10)))
    (tmp_path / "cut.jsonl.xz").write_bytes(lzma.compress(JSONL.encode())[:-40])
    result = workspace.import_(tmp_path / "bomb.jsonl.gz", tmp_path / "cut.jsonl.xz")
    assert result.added == 2
    assert "over the limit" in result.problems[0]
    assert "cut short" in result.problems[1]


@pytest.mark.parametrize("order", list(itertools.permutations(range(4)))[::3], ids=str)
def test_versions_do_not_depend_on_the_order_of_import(order, add, workspace):
    history = [
        {"site": "a.test", "date": f"202{year}-01-01", "text": f"We keep {text}."} for year, text in enumerate("aaba")
    ]
    for index in order:
        add([history[index]])
    assert [workspace.show("a.test", version=number).text for number in (1, 2, 3)] == [
        "We keep a.",
        "We keep b.",
        "We keep a.",
    ]
    assert (workspace.status().versions, workspace.status().documents) == (3, 2)


def test_undated_observations_make_no_change_and_no_trend(add, workspace):
    add([{"site": "a.test", "text": samples.policy(seed)} for seed in (1, 2)])
    assert workspace.sites()[0].versions == 2
    assert workspace.changes(all_changes=True) == workspace.trends("cookie").points == []


@pytest.mark.parametrize(
    "value",
    [
        "2024-05-31",
        "20240531",
        "31.05.2024",
        "5/31/24",
        "31 May 2024",
        "May 31, 2024",
        "2024/5/31",
        "1717113600",
        "2024-05-31T02:00+02:00",
    ],
)
def test_spellings_of_a_date(value):
    assert parse_time(value) == "2024-05-31T00:00:00+00:00"


@pytest.mark.parametrize(
    "value", ["01/02/2024", "May 2024", "2024", "45443", "soon", "2999-01-01", "2024-13-01", "31 May 2024 10:00 XYZ"]
)
def test_a_doubtful_date_is_refused(value):
    with pytest.raises(InputError, match="date"):
        parse_time(value)


def test_day_first_and_bounds():
    assert [parse_time("01/02/2024", first)[:10] for first in (True, False)] == ["2024-02-01", "2024-01-02"]
    assert (
        parse_bound("2024-02")
        <= "2024-02-01T00:00:00+00:00"
        < "2024-02-29T23:59:59+00:00"
        <= parse_bound("2024-02", end=True)
    )


def test_a_newer_store_is_refused(add, workspace):
    add(ROWS)
    sqlite3.connect(workspace.path / "policies.db").execute("pragma user_version = 99").close()
    with pytest.raises(PolicyTopicsError, match="newer release"):
        workspace.status()


def test_an_open_quote_swallows_no_rows_silently(workspace, tmp_path):
    (tmp_path / "rows.csv").write_text(
        'site,text\nz.test/,We keep data.\na.test,"We collect data.\nb.test,We share data.\n'
    )
    result = workspace.import_(tmp_path / "rows.csv")
    assert ([site.site for site in workspace.sites()], "row 3 opens a quote" in result.problems[0]) == (
        ["z.test"],
        True,
    )


def test_a_recorded_blank_page_is_counted_and_is_no_fault(add):
    result = add([*ROWS, {"site": "a.test", "date": "2022-01-01", "text": ""}])
    assert (result.added, result.empty, result.failed) == (2, 1, 0)


@pytest.mark.parametrize("delimiter", ["\t", ","])
def test_two_stray_quotes_do_not_merge_the_rows_between_them(workspace, tmp_path, delimiter):
    texts = {"a.test": '"We log visits.', "b.test": "We log nothing.", "c.test": 'We log each 7" tablet.'}
    (tmp_path / "rows.csv").write_text("\n".join(map(delimiter.join, [("site", "text"), *texts.items()])))
    assert workspace.import_(tmp_path / "rows.csv").added == 3
    assert [workspace.show(site).text.strip('"') for site in texts] == [text.strip('"') for text in texts.values()]


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_columns_with_other_names(add, workspace, tmp_path, name):
    add(ROWS)
    header = ["Company", "Seen on", "Body", "sector"]
    rows = (dict(zip(header, row.values(), strict=True)) for row in ROWS)
    path, other = tmp_path / name, Workspace(tmp_path / "other")
    path.write_text(as_csv(header=header)) if name.endswith("csv") else samples.write_jsonl(path, rows)
    assert "--column text=NAME" in other.import_(path).problems[0]
    roles = {"site": "company", "text": "Body"}
    assert "no column `When`" in other.import_(path, columns=roles | {"date": "When"}).problems[0]
    assert other.import_(path, columns=roles | {"date": "Seen on"}).added == 2
    assert contents(other) == contents(workspace)


def test_the_column_flag_and_the_warning_about_undated_texts(workspace, tmp_path):
    (tmp_path / "rows.csv").write_text("site,text,body\na.test,Short,We keep it.\na.test,Short,We drop it.\n")
    done = command(workspace, "import", tmp_path / "rows.csv", "--column", "text=body")
    assert (done.returncode, "several texts and no dates: 1, such as a.test" in done.stderr) == (0, True)
    assert (workspace.show("a.test").text, workspace.sites()[0].columns) == ("We drop it.", {"original_text": "Short"})
    with pytest.raises(InputError, match="'body' is no role"):
        workspace.import_(tmp_path / "rows.csv", columns={"body": "text"})


@pytest.mark.parametrize(
    ("name", "data", "added", "cause"),
    [
        ("cut.json", json.dumps(ROWS).encode()[:-50], 1, "not valid JSON after item 1"),
        ("two.json", json.dumps(ROWS).encode() * 2, 2, "not valid JSON after item 2"),
        ("cut.parquet", as_parquet()[:-50], 0, "Parquet file is damaged"),
        ("cut.zip", FILES["a.zip"][:-50], 0, "damaged or cut short"),
        ("pictures.zip", samples.zipped({"a.png": "?"}), 0, "no file of a known format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_damaged_file_is_named(workspace, tmp_path, name, data, added, cause):
    (tmp_path / name).write_bytes(data)
    result = workspace.import_(tmp_path / name)
    assert (result.added, result.failed) == (added, 1)
    assert cause in result.problems[0]


def test_an_interrupted_import_keeps_its_finished_transactions(workspace, tmp_path, monkeypatch):
    path = tmp_path / "rows.jsonl"
    path.write_text("\n".join(json.dumps({"site": f"s{n}.test", "text": samples.policy(n)}) for n in range(7)))
    (workspace.path / "policytopics.toml").write_text("workers = 1")
    monkeypatch.setattr(importing, "_CHUNK_RECORDS", 1)
    monkeypatch.setattr(importing, "_CHUNKS_PER_TRANSACTION", 3)
    plain_read = importing._read

    def interrupted_at_the_fifth(language, records):
        if records[0].origin.names == ("s4.test",):
            raise KeyboardInterrupt
        return plain_read(language, records)

    monkeypatch.setattr(importing, "_read", interrupted_at_the_fifth)
    with pytest.raises(KeyboardInterrupt):
        workspace.import_(path)
    monkeypatch.setattr(importing, "_read", plain_read)
    result = workspace.import_(path)
    assert (result.known, result.added) == (3, 4)
