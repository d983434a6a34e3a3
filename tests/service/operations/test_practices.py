"""Practices in a workspace: the table, search, trends, exports, a user's own practices, and audits."""

import csv
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from policytopics import InputError
from policytopics.analysis.statements import SegmentStatements, audited_accuracy
from policytopics.corpus.sources import CheckedSample
from tests import samples
from tests.conftest import offline_workspace, output

SELLS = "We sell your browsing history to advertisers 😀 and data brokers."
DENIES = "We do not sell your personal information."
FLIES = "Our drones film your garden when they deliver."
OWN = """
[practices.uses-drones]
definition = "The operator gathers data with drones."
patterns = ["drone|uav", "unmanned ... aircraft"]
yes = ["We photograph your roof with drones."]
no = ["We never fly drones over your home."]
neither = ["Drones are on offer in our shop.", "You can buy a drone in our online shop."]

[data.shoe-size]
definition = "shoe sizes"
patterns = ["shoe size"]
"""


def policy(seed, *sentences):
    """Without what the sample says of selling."""
    kept = (
        f"{heading}\n{text}" for heading, text in samples.sections(seed) if "sell" not in text and "sale" not in text
    )
    return "\n\n".join([*kept, *(f"Also {number}\n{sentence}" for number, sentence in enumerate(sentences))])


@pytest.fixture(scope="module")
def stated(tmp_path_factory):
    """Tests that write use `own`."""
    folder = tmp_path_factory.mktemp("practices")
    workspace = offline_workspace(folder / "workspace")
    rows = [
        {"site": "turns.test", "date": "2023-01-01", "text": policy(0, DENIES)},
        {"site": "turns.test", "date": "2024-01-01", "text": policy(0, SELLS, FLIES, "We keep receipts for 2 years.")},
        {
            "site": "=denies.test",
            "date": "2023-01-01",
            "text": policy(1, DENIES, "We do not use unmanned delivery aircraft."),
        },
        {
            "site": "both.test",
            "date": "2023-01-01",
            "text": policy(2, DENIES, SELLS, "Drones are on offer in our online shop this week."),
        },
        {"site": "list", "date": "2023-01-01", "text": policy(3, "We collect your shoe size when you register.")},
        {"site": "terms.test", "date": "2023-01-01", "text": samples.TERMS},
        {"site": "german.test", "date": "2023-01-01", "text": samples.GERMAN},
    ]
    workspace.import_(samples.write_jsonl(folder / "rows.jsonl", rows))
    workspace.update(topics=3)
    return workspace


@pytest.fixture
def own(stated, workspace):
    shutil.copytree(stated.path, workspace.path, dirs_exist_ok=True)
    (workspace.path / "practices.toml").write_text(OWN)
    return workspace


def stances(workspace, practice):
    return {row.site: row.stance for row in workspace.practices(practice=practice)}


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_table_has_each_current_policy_with_its_evidence(stated):
    assert stances(stated, "sells") == {
        "turns.test": "yes",
        "=denies.test": "no",
        "both.test": "mixed",
        "list": "silent",
    }
    [row] = stated.practices(practice="sells", stance="mixed")
    assert {one.stance: one.text for one in row.evidence} == {"yes": SELLS, "no": DENIES}
    assert all(one.text in stated.show(row.site).segments[one.position].text for one in row.evidence)
    [sells] = (one for one in stated.list_practices() if one.id == "sells")
    assert sells.sites == {"yes": 1, "no": 1, "mixed": 1, "silent": 1}
    assert {row.practice for row in stated.practices("list", practice="right:*")} > {"right:access", "right:limit"}


def test_what_is_stored_equals_what_analyze_finds(stated):
    stored = [vars(row) for row in stated.practices("turns.test") if row.stance != "silent"]
    assert stored == [
        {"site": "turns.test", "closest": None} | vars(one) for one in stated.analyze("turns.test").practices
    ]
    assert len(stored) > 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"practice": "sell"}, "did you mean `sells`"),
        ({"stance": "maybe"}, "yes, no, mixed or silent"),
        ({"site": "german.test"}, "no current policy in English that has been read; see"),
        ({"site": "nowhere.test"}, "no site"),
    ],
)
def test_wrong_questions(stated, arguments, message):
    with pytest.raises(InputError, match=message):
        stated.practices(**arguments)


def test_search_and_trends(stated):
    assert {(hit.stance, hit.sentence) for hit in stated.search(practice="sells")} == {("yes", SELLS), ("no", DENIES)}
    assert {hit.sentence for hit in stated.search("sell", practice="sells", stance="no")} == {DENIES}
    assert stated.search("drones", practice="sells") == []
    overview = [
        (p.period, p.count, p.sites) for p in stated.trends().points if (p.kind, p.name) == ("practice", "sells")
    ]
    assert overview == [("2023", 1, 4), ("2024", 2, 4)]
    by_stance = {p.name: p.count for p in stated.trends(practice="sells").points if p.period == "2023"}
    assert by_stance == {"sells (yes)": 0, "sells (no)": 2, "sells (mixed)": 1, "sells (silent)": 1}


def test_exports_and_the_view(stated, tmp_path):
    stated.export("practices", tmp_path / "long.csv")
    long = read_csv(tmp_path / "long.csv")
    assert len(long) == 5 * len(stated.list_practices())
    turns = [row for row in long if (row["site"], row["practice"]) == ("turns.test", "sells")]
    assert [(row["current"], row["evidence_yes"], row["evidence_no"]) for row in turns] == [("False", "", DENIES), ("True", SELLS, "")]  # fmt: skip
    assert any("P2Y: receipts" in row["applies_to"] for row in long)
    assert stated.export("practices", tmp_path / "matrix.csv", matrix=True) == 4
    assert {row["site"]: row["sells"] for row in read_csv(tmp_path / "matrix.csv")}["'=denies.test"] == "no"
    with closing(sqlite3.connect(stated.path / "policies.db")) as database:
        sql = "select current, stance, evidence from v_practices where site = 'turns.test' and practice = 'sells'"
        assert database.execute(sql).fetchall() == [(0, "no", DENIES), (1, "yes", SELLS)]


def test_the_commands(stated):
    assert f'"{SELLS}"' in output(stated, "practices", "turns.test")
    overview = output(stated, "practices")
    assert ("complies with a law" in overview, "experimental" in overview) == (True, False)
    assert "Silent: " in output(stated, "practices", "--workspace", stated.path, "show", "list")
    [row] = json.loads(output(stated, "practices", "--json", "--stance", "no", "--practice", "sells"))
    assert row["evidence"][0] | {"text": DENIES, "heading": "Also 0"} == row["evidence"][0]


def test_no_bundled_practice_has_a_low_precision(workspace):
    listed = workspace.list_practices()
    precisions = {
        one.id: [a.precision.value if a.precision else 0 for a in one.accuracy if a.stance != "no"] for one in listed
    }
    assert all(precisions.values())
    assert [id_ for id_, own in precisions.items() if min(own) < 0.8] == []
    assert not any(one.experimental for one in listed)


def test_own_practices(own, monkeypatch):
    with pytest.raises(InputError, match="policytopics update"):
        own.practices()
    assert {one.practice: one.stance for one in own.analyze("turns.test").practices}["uses-drones"] == "yes"
    assert own.update().changed is False
    assert stances(own, "uses-drones") == {
        "turns.test": "yes",
        "=denies.test": "no",
        "both.test": "silent",
        "list": "silent",
    }
    assert (stances(own, "collects:shoe-size")["list"], stances(own, "shares:shoe-size")["list"]) == ("yes", "silent")
    assert stances(own, "sells")["both.test"] == "mixed"
    assert "experimental" in output(own, "practices")
    (own.path / "practices.toml").write_bytes(b"\xef\xbb\xbf# Mine\r\n" + OWN.replace("\n", "\r\n").encode())
    monkeypatch.setattr(SegmentStatements, "compute", lambda self, chunk: pytest.fail("nothing has changed"))
    own.update()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('patterns = ["drone', 'pattern = ["drone', "did you mean `patterns`"),
        ('"drone|uav"', "'drones?'", "no regular expression"),
        ('"drone|uav"', '"drone OR uav"', "OR is no operator"),
        ('["shoe size"]', '"shoe size"', "must list text"),
        ("uses-drones]", "sells]", "already"),
        ("uses-drones]", '"Uses Drones"]', "lower-case"),
        ("[practices.uses", "[practice.uses", "is unknown"),
        ('definition = "shoe sizes"', "", "needs a `definition`"),
        ("roof with drones", "roof", "matches none of its patterns"),
        ('"The operator', "“The operator", "not valid TOML"),
    ],
)
def test_a_wrong_catalogue_is_named_and_costs_nothing(own, old, new, message):
    (own.path / "practices.toml").write_text(OWN.replace(old, new))
    with pytest.raises(InputError, match=message):
        own.update()
    (own.path / "practices.toml").unlink()
    assert stances(own, "sells")["both.test"] == "mixed"


def test_an_audit_there_and_back(own, tmp_path):
    own.update()
    path = tmp_path / "audit.csv"
    own.draw_audit("uses-drones", output=path)
    rows = read_csv(path)
    assert {row["site"]: row["evidence"] for row in rows if row["stance"] == "silent"} == {"both.test": "Drones are on offer in our online shop this week.", "list": ""}  # fmt: skip
    with pytest.raises(InputError, match="may hold answers"):
        own.draw_audit("uses-drones", output=path)
    with pytest.raises(InputError, match="no row has a `true_stance`"):
        own.read_audit(path)
    assert own.list_practices()[-3].experimental
    # As a German Excel saves it.
    with path.open("w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(row | {"true_stance": " Y" if row["site"] == "both.test" else row["stance"]} for row in rows)
    found = own.read_audit(path)
    assert [(one.stance, one.precision.value, one.recall.value) for one in found] == [("yes", 1, 0.5), ("no", 1, 1)]
    assert (own.list_practices()[-3].accuracy, own.list_practices()[-3].experimental) == (found, False)
    (own.path / "practices.toml").write_text(OWN.replace("drone|uav", "drone"))
    assert own.list_practices()[-3].accuracy == []


@pytest.mark.parametrize(
    ("spoilt", "message"),
    [
        (lambda rows: [row for row in rows if row["stance"] != "silent"], "keep some rows of every stance"),
        (lambda rows: [*rows[:-1], rows[-1] | {"practice": "Drones"}], "does not fit the rows above"),
        (lambda rows: [rows[0] | {"true_stance": ""}, *rows[1:]], "no checked row with the stance `yes`"),
    ],
)
def test_an_audit_that_would_mislead_is_refused(own, tmp_path, spoilt, message):
    own.update()
    rows = [vars(row) | {"true_stance": row.stance} for row in own.draw_audit("uses-drones")]
    with pytest.raises(InputError, match=message):
        own.read_audit(samples.write_jsonl(tmp_path / "audit.jsonl", spoilt(rows)))


def test_an_audit_weighs_each_stance_by_its_number_of_sites():
    checked = {"yes": 18 * ["yes"] + 2 * ["silent"], "silent": ["yes"] + 19 * ["silent"]}
    [found] = audited_accuracy(CheckedSample("sells", "v1", 3800, {"yes": 200, "silent": 3600}, checked))
    assert (found.precision.value, found.recall.value) == (0.9, 0.5)
    assert (found.precision.low, found.precision.high) == pytest.approx((0.72, 0.98), abs=0.02)
    assert found.recall.low < 0.25 < 0.85 < found.recall.high


def test_labelled_texts_are_scored(workspace, tmp_path):
    labelled = [(SELLS, "yes"), (DENIES, "no"), ("Your details are ours to market as we please.", "yes")]
    path = samples.write_jsonl(
        tmp_path / "a.jsonl", [{"text": t, "practice": "sells", "stance": s} for t, s in labelled]
    )
    found = workspace.evaluate_practices(path)
    assert [(one.stance, one.precision.value, one.recall.value) for one in found] == [("yes", 1, 0.5), ("no", 1, 1)]
    with pytest.raises(InputError, match="must be yes, no, mixed or silent"):
        workspace.evaluate_practices(samples.write_jsonl(path, [{"text": "a", "practice": "sells", "stance": "?"}]))
