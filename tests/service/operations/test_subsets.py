"""`--where`, `columns`, and search."""

import io
import json

import pytest

from policytopics import InputError
from policytopics.explorer import addresses
from policytopics.operations.export import TABLES
from tests import samples
from tests.conftest import command, offline_workspace, output
from tests.test_interface import commands

NEWS = {f"s{seed}.test" for seed in range(0, 20, 3)}


def seeds(sites):
    return sorted(int(site.site[1:-5]) if site.site != "undated.test" else -1 for site in sites)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        (" Sector = NEWS ", [0, 3, 6, 9, 12, 15, 18]),
        (["sector=news", "rank<1000"], [0, 3, 6, 9]),
        (["sector=news", "sector=bank", "rank<=505"], [0, 2, 3, 5]),
        (["sector!=news", "sector!=shop"], [-1, 2, 5, 8, 11, 14, 17]),
        (["rank>1,705", "rank>=1805.0"], [18, 19]),
        ("sector=", [-1]),
        ({"rank": 105}, [1]),
        ("sector=news' or 1=1 --", []),
    ],
)
def test_conditions(study, where, expected):
    assert seeds(study.sites(where=where)) == expected


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("sectr=news", "columns are: rank, sector"),
        ("news", "COLUMN=VALUE"),
        ("rank=<5", "COLUMN=VALUE"),
        ("rank<few", "needs a number"),
    ],
)
def test_a_bad_condition(study, where, message):
    with pytest.raises(InputError, match=message):
        study.sites(where=where)


def test_dates_have_an_order_and_a_word_among_numbers_is_named(workspace, add, caplog):
    cells = [("2024-05-31", "9"), ("2024-06-01", "n/a"), ("", "10")]
    add([samples.rows([seed], joined=joined, rank=rank)[0] for seed, (joined, rank) in enumerate(cells)])
    assert [site.site for site in workspace.sites(where="joined<=2024-05")] == ["site0.test"]
    assert (len(workspace.sites(where="joined>=2024")), workspace.sites(where="joined<2024")) == (2, [])
    assert [site.site for site in workspace.sites(where="rank>9")] == ["site2.test"]
    assert "such as 'n/a': 1" in caplog.text


@pytest.mark.parametrize(
    "cells",
    [
        ("35.5", "1,200"),
        ("35,5", "1.200"),
        ("35,5", "1\u202f200"),
        (".5", "1'200.0"),
        ("3.55e1", "１２００"),
        ("0,500", "1200"),
    ],
)
def test_numbers_as_people_write_them(workspace, add, caplog, cells):
    add([samples.rows([seed], size=cell)[0] for seed, cell in enumerate(cells)])
    selected = [[site.site for site in workspace.sites(where=where)] for where in ("size<36", "size=1200")]
    assert (selected, caplog.text) == ([["site0.test"], ["site1.test"]], "")


def test_a_point_that_may_mark_thousands_is_named(workspace, add, caplog):
    add([samples.rows([seed], rank=cell)[0] for seed, cell in enumerate(["35", "1.200"])])
    assert len(workspace.sites(where="rank<36")) == 2
    assert "takes the point in '1.200' for a decimal one" in caplog.text


def test_a_subset_answers_as_a_workspace_of_its_own_would(study, tmp_path):
    rows = map(json.loads, (study.path.parent / "rows.jsonl").read_text().splitlines())
    alone = offline_workspace(tmp_path / "alone")
    alone.import_(samples.write_jsonl(tmp_path / "rows.jsonl", (row for row in rows if row["site"] in NEWS)))
    alone.update(topics=4)

    def answers(workspace, **where):
        return [
            *(ask(**where) for ask in (workspace.status, workspace.sites, workspace.changes, workspace.families)),
            *(ask(**where) for ask in (workspace.practices, workspace.list_practices)),
            workspace.trends("privacy shield", **where).points,
            workspace.compare(only="words", around="2022", **where).rows,
            workspace.count_matches("data", **where),
            {(match.site, match.text, match.sites) for match in workspace.search("shield OR brokers", **where)},
            workspace.draw_audit("sells", **where),
            workspace.topic(1, **where).sites,
        ]

    assert answers(study, where="sector=news") == answers(alone) != answers(study)


@pytest.mark.parametrize("table", sorted(set(TABLES) - {"trends", "outcomes"}))
def test_an_export_has_only_the_subset(study, table):
    study.export(table, text := io.StringIO(), format="jsonl", where="sector=news")
    assert set() < {json.loads(line)["site"] for line in text.getvalue().splitlines()} <= NEWS


def test_a_report_on_a_subset_does_not_replace_the_whole(own_study):
    whole = own_study.report().read_text()
    index = own_study.report(where="sector=news")
    assert (own_study.path / "reports" / "index.html").read_text() == whole
    assert "on the sites with sector=news" in index.read_text()
    assert {addresses.owner(page.relative_to(index.parent).as_posix()) for page in index.parent.glob("sites/*/*")} == {
        addresses.site(site) for site in NEWS
    }
    with pytest.raises(InputError, match="holds other files"):
        own_study.report(output=own_study.path)


def test_every_command_that_lists_or_counts_sites_takes_where(study):
    names = "status, sites, changes, trends, compare, families, search, export, report, topics show, topics emerging, practices show, practices list, practices audit, statements"
    assert {name for name, flags in commands().items() if "--where" in flags} == set(names.split(", "))
    done = command(study, "practices", "--practice", "sells", "--where", "sector=news", "--where", "rank<400", "--json")
    assert [row["site"] for row in json.loads(done.stdout)] == ["s0.test", "s3.test"]


def columns_of(workspace):
    return {site.site: site.columns for site in workspace.sites()}


def test_columns_are_attached_by_name_or_address(workspace, add, tmp_path):
    add(samples.rows(range(4), sector="old"))
    table = "Domain;Sector;Tranco Rank\nhttps://www.site0.test/x;news;7\nSITE1.test;;8\nother.test;shop;9\nsite2.test;a;1\nsite2.test;b;1\n"
    (tmp_path / "columns.csv").write_text(table)
    result = workspace.columns(tmp_path / "columns.csv")
    assert (result.matched, result.changed, result.sites_without_row, result.unmatched) == (3, 3, 1, ["other.test"])
    assert "row 6: site2.test has `sector` 'b', and 'a' in row 5" in result.problems[0]
    assert list(columns_of(workspace).values()) == [
        {"sector": "news", "tranco_rank": "7"},
        {"sector": "old", "tranco_rank": "8"},
        {"sector": "old", "tranco_rank": "1"},
        {"sector": "old"},
    ]
    done = command(workspace, "columns", tmp_path / "columns.csv")
    assert (done.returncode, done.stdout.splitlines()[0]) == (2, "Matched 3 sites, and changed 0.")


def test_an_export_of_the_sites_can_be_given_back_with_a_new_column(workspace, add, tmp_path):
    add([{"site": "=a", "text": samples.policy(), "language": "Legalese", "growth": "-3"}])
    workspace.export("sites", path := tmp_path / "sites.csv")
    header, row = path.read_text("utf-8-sig").splitlines()
    path.write_text(f"{header},owner\n{row},Acme\n")
    workspace.columns(path)
    assert columns_of(workspace) == {"=a": {"language": "Legalese", "growth": "-3", "owner": "Acme"}}


def test_importing_again_adds_a_new_column(workspace, add):
    assert add(samples.rows(range(2), sector="news")).sites_with_new_columns == 0
    result = add(samples.rows(range(2), sector="news", rank=3))
    assert (result.known, result.sites_with_new_columns, result.import_id) == (2, 2, 2)
    assert columns_of(workspace)["site1.test"] == {"sector": "news", "rank": "3"}
    assert add(samples.rows(range(2), sector="news", rank=3)).import_id is None


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    texts = {
        ("a.test", "2020-01-01"): "Selling\nWe sell your email to brokers.",
        ("b.test", "2020-02-01"): "Selling\nWe sell your email to brokers.",
        ("a.test", "2021-01-01"): "Renting\nWe rent your email to a third party.",
        ("c.test", "2020-01-01"): "Our sales\nWe never sell or rent a thing.",
        ("c.test", "2021-01-01"): "Gifts\nWe give your email away.",
    }
    workspace = offline_workspace(tmp_path_factory.mktemp("searched"))
    rows = [{"site": site, "date": date, "text": text} for (site, date), text in texts.items()]
    workspace.import_(samples.write_jsonl(workspace.path / "rows.jsonl", rows))
    # They are too short for the classifier.
    for site, version in (("a.test", 1), ("a.test", 2), ("c.test", 1), ("c.test", 2)):
        workspace.overrule(site, version=version)
    return workspace


def test_a_hit_says_whether_it_is_current_and_what_matched(searched):
    def hits(**options):
        found = searched.search("sells", **options)
        return sorted((hit.site, hit.current, hit.sites, hit.current_sites, hit.matched) for hit in found)

    assert hits() == [("a.test", False, 2, 1, ["Selling", "sell"]), ("c.test", False, 1, 0, ["sell"])]
    assert hits(current=True) == [("b.test", True, 1, 1, ["Selling", "sell"])]
    assert vars(searched.count_matches("sells")) == {"passages": 2, "sites": 3, "current_sites": 1}
    assert vars(searched.count_matches("sells", current=True)) == {"passages": 1, "sites": 1, "current_sites": 1}


@pytest.mark.parametrize(
    ("query", "headings"),
    [
        ("rent OR give", "Gifts, Our sales, Renting"),
        ("email rent OR give", "Gifts, Renting"),
        ("sell or rent", "Our sales"),
        ('"we sell" OR "we rent"', "Renting, Selling"),
        ("email AND give", "Gifts"),
        ("email -brokers", "Gifts, Renting"),
        ('email -"third party" –brokers', "Gifts"),
        ("third-party - email", "Renting"),
        ("we -sales", "Gifts, Renting, Selling"),
    ],
)
def test_alternatives_and_unwanted_words(searched, query, headings):
    assert ", ".join(sorted(hit.heading for hit in searched.search(query))) == headings


@pytest.mark.parametrize("query", ["sell OR", "OR sell", "sell OR OR rent", "sell OR -rent", "-sell"])
def test_a_query_that_makes_no_sense_is_refused(searched, query):
    with pytest.raises(InputError, match=r"OR must stand|give some words"):
        searched.search(query)


def test_search_on_the_command_line(searched):
    lines = output(searched, "search", "we sell", "OR", "we rent", "-third party").splitlines()
    assert lines[0] == "a.test and 1 more  version 1, first seen 2020-01-01  SUPERSEDED here, current on 1 other site"
    assert (lines[1], lines[3]) == ("  Also on b.test", "    [[We sell]] your email to brokers.")
    assert lines[-1] == "Found 1 passage on 2 sites. Sites that still show one: 1."
    assert "  [[Gifts]]" in output(searched, "search", "gift")
    hints = command(searched, "search", "we sell", "NOT", "rent*").stderr
    assert all(hint in hints for hint in ("""write '"we sell"'""", "write -word", "no wildcard"))
    done = command(searched, "search", "sell", "--curent")
    assert (done.returncode, "no option --curent" in done.stderr) == (2, True)
