"""Statements in a workspace: the method, the command, the export, the view and the counts."""

import csv
import json
import sqlite3
from contextlib import closing
from dataclasses import asdict

import pytest

from policytopics import InputError
from tests import samples
from tests.conftest import offline_workspace, output

SHARES = "We share your precise location 😀 with advertisers to show you ads."
DENIES = "We do not share your precise location with advertisers."
KEEPS = "We keep invoices for seven years."


@pytest.fixture(scope="module")
def stated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("statements")
    workspace = offline_workspace(folder / "workspace")
    opening = "\n\n".join(f"{heading}\n{text}" for heading, text in samples.sections(0) if "location" not in text)
    endings = [("turns.test", "2023", DENIES), ("turns.test", "2024", SHARES), ("denies.test", "2023", DENIES)]
    rows = [
        {"site": site, "date": f"{year}-01-01", "tier": site[0], "text": f"{opening}\n\nAlso\n{ending} {KEEPS}"}
        for site, year, ending in endings
    ]
    rows.append({"site": "terms.test", "date": "2023-01-01", "text": f"{samples.TERMS}\n\n{SHARES}"})
    workspace.import_(samples.write_jsonl(folder / "rows.jsonl", rows))
    workspace.update(topics=3)
    return workspace


def test_filters_hold_together_in_one_statement_of_a_current_policy(stated):
    found = stated.statements(act="Shares", data="precise_location", party="advertiser")
    assert [(one.site, one.stance, one.text) for one in found] == [
        ("denies.test", "no", DENIES),
        ("turns.test", "yes", SHARES),
    ]
    assert [one.text for one in stated.statements(data="precise-location", purpose="advertising")] == [SHARES]
    assert [one.site for one in stated.statements(data="precise-location", stance="no")] == ["denies.test"]
    assert {one.site for one in stated.statements(where="tier=d")} == {"denies.test"}
    assert [one.text for one in stated.statements(data="location", party="advertiser")] == [SHARES]
    assert stated.statements(act="keeps", party="advertiser") == []


def test_what_is_stored_equals_what_a_pasted_text_gives(stated):
    pasted = stated.analyze(stated.show("turns.test").text).statements
    assert len(pasted) > 5
    assert [asdict(one) for one in stated.statements("turns.test")] == [
        {"site": "turns.test"} | asdict(one) for one in pasted
    ]
    assert stated.analyze("turns.test").statements == pasted


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"party": "advertisers"}, "no kind of party 'advertisers'; did you mean `advertiser`"),
        ({"act": "steals"}, "choose from collects, shares, sells, keeps"),
        ({"stance": "mixed"}, "choose from yes, no"),
        ({"site": "terms.test"}, "no current policy"),
    ],
)
def test_wrong_questions(stated, arguments, message):
    with pytest.raises(InputError, match=message):
        stated.statements(**arguments)


def test_each_count_is_of_the_sites_that_the_filters_find(stated):
    counts = stated.flows()
    assert {count.of_sites for count in counts} == {2}
    assert {count.sites for count in counts} == {1, 2}
    for count in counts:
        name = {"act": "act", "parties": "party", "purposes": "purpose"}[count.field]
        found = stated.statements(data=count.data, stance="yes", **{name: count.kind})
        assert len({one.site for one in found}) == count.sites


def test_the_export_and_the_view_have_every_version(stated, tmp_path):
    stated.export("statements", tmp_path / "all.csv")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        exported = list(csv.DictReader(file))
    [row] = (row for row in exported if row["text"] == SHARES)
    assert (row["current"], row["parties"], row["parties_text"]) == ("True", "advertiser", "advertisers")
    with closing(sqlite3.connect(stated.path / "policies.db")) as database:
        database.row_factory = sqlite3.Row
        viewed = database.execute("select * from v_statements order by site, version").fetchall()
    assert [row["text"] for row in viewed] == [row["text"] for row in exported]
    for row, statement in zip((row for row in viewed if row["current"]), map(asdict, stated.statements()), strict=True):
        assert all(row[name] == statement[name] for name in ("site", "act", "stance", "period", "heading", "position"))
        assert all(json.loads(row[name]) == statement[name] for name in ("data", "parties", "purposes", "limits"))
        assert json.loads(row["stated_values"]) == statement["values"]


def test_the_command(stated):
    counts = [line.split() for line in output(stated, "statements").splitlines()]
    assert ["precise-location", "0", "1", "0", "0"] in counts
    assert f'"{KEEPS}"\n      keeps: yes; data: ' in output(stated, "statements", "turns.test")
    [row] = json.loads(output(stated, "statements", "denies.test", "--data", "precise-location", "--json"))
    assert (row["site"], row["parties"]) == ("denies.test", [{"kind": "advertiser", "text": "advertisers"}])


def test_a_silent_stance_has_its_closest_passage(stated):
    [row] = stated.practices("denies.test", practice="collects:precise-location")
    assert (row.stance, row.closest.text) == ("silent", DENIES)
    assert f'closest: "{DENIES}"' in output(stated, "practices", "denies.test", "--practice", row.practice)


def test_an_own_practice_may_have_the_name_of_an_act(workspace):
    (workspace.path / "practices.toml").write_text('[practices.keeps]\ndefinition = "Bees."\npatterns = ["beehive"]')
    analysis = workspace.analyze(samples.policy(extra="We run beehives on our roof."))
    assert {one.practice: one.stance for one in analysis.practices}["keeps"] == "yes"
    assert not any("beehives" in one.text for one in analysis.statements)
