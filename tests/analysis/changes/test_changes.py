import os

import pytest

from policytopics import InputError
from tests import samples
from tests.conftest import command, output

PROMISE, SALE = "We do not sell your data to advertisers.", "We may sell your data to advertisers."


def history(site, passages, seed=0):
    """A row for each date, with its passage at the end of one policy."""
    return [
        {"site": site, "date": date, "text": samples.policy(seed, name=site, extra=f"More\n{passage}")}
        for date, passage in passages.items()
    ]


def step(site, old, new, seed=0, date="2024-01-01"):
    return history(site, {"2020-01-01": old, date: new}, seed)


def test_a_history(workspace, add):
    promise, reversed_ = (
        samples.policy(extra=f"Selling\nWe {verb} sell your data to advertisers.") for verb in ("do not", "may")
    )
    texts = {
        "2020-01-01": promise,
        "2020-06-01": f"Updated: June 1, 2020\n\n{promise}",
        "2020-07-01": "Access denied. You do not have permission to view this page.",
        "2021-01-01": reversed_,
        "2021-01-03": promise,
        "2023-01-01": reversed_,
    }
    add([{"site": "a.test", "date": date, "text": text} for date, text in texts.items()])
    found = sorted(workspace.changes(all_changes=True), key=lambda change: change.date)
    assert [change.material for change in found] == [False, False, True, False, True]
    assert (found[2].previous, found[2].edits[0].marked()) == (
        2,
        "We [-do not-] {+may+} sell your data to advertisers.",
    )
    assert found[2].categories == ["Third Party Sharing/Collection"]
    assert found[2].vagueness_shift > 0
    assert "flipped back" in found[3].reason
    assert found[2].reason == "1 sentence changed, undone on 2021-01-03"
    assert found[4].score < found[2].score
    assert [change.date[:4] for change in workspace.changes(since="2022")] == ["2023"]
    workspace.update(topics=2)
    assert sorted(workspace.changes(all_changes=True), key=lambda change: change.date) == found


def test_the_same_edits_are_found_in_every_process(workspace, add):
    """Six old sentences are equally like the new one, and the order of a set of strings must not choose among them."""
    words = ["We", "store", "names", "ages", "photos", "orders", "clicks", "notes", "calls", "trips", "here", "too"]
    old = " ".join(" ".join(words[start : start + 5]).capitalize() + "." for start in range(1, 7))
    texts = (samples.policy(extra=f"More\n{text}") for text in (old, " ".join(words) + "."))
    add([{"site": "a.test", "date": f"202{i}-01-01", "text": text} for i, text in enumerate(texts)])
    seeds = ({"PYTHONHASHSEED": seed} for seed in "1234")
    assert len({command(workspace, "changes", "a.test", env=os.environ | seed).stdout for seed in seeds}) == 1


def test_sentences_that_keep_coming_and_going_are_churn(workspace, add):
    """No state returns within sixty days, since three teasers take turns."""
    teasers = ["We think that you will like our hats.", "Our users love the new socks.", "We ship your boots free."]
    shown = [(0,), (0, 1), (1,), (1, 2), (2,), (0, 2), (0, 1, 2)]
    add(history("a.test", {f"2024-01-0{day + 1}": " ".join(teasers[n] for n in on) for day, on in enumerate(shown)}))
    last = max(workspace.changes(all_changes=True), key=lambda change: change.date)
    assert (last.level, last.reason) == ("cosmetic", "the same sentences keep coming and going")


def test_one_word_of_meaning_outranks_a_rewording_of_everything(workspace, add):
    old = samples.policy(extra="More\nYour wish list can be seen by friends.")
    reworded = old
    for word, other in (("information", "details"), ("you can", "you are free to"), ("collect ", "take in ")):
        reworded = reworded.replace(word, other)
    for site, new in (("word.test", old.replace("by friends", "by employers")), ("style.test", reworded)):
        add([{"site": site, "date": f"202{year}-01-01", "text": text} for year, text in enumerate((old, new))])
    word, style = workspace.changes()
    assert (word.site, word.edit_count, style.level) == ("word.test", 1, "minor")
    assert style.edit_count > 10


def test_the_first_edits_are_not_repeats(workspace, add):
    places = ("shop", "app", "forum", "game")
    old, new = (" ".join(f"In the {one} we keep your logs for {n} days." for one in places) for n in (30, 90))
    add(step("a.test", old, f"{new} We may share your location with insurers."))
    first, second = workspace.changes()[0].edits[:2]
    assert sorted("insurers" in edit.marked() for edit in (first, second)) == [False, True]


def test_one_edit_across_a_companys_sites_is_one_row(workspace, add):
    for site, date in (("bee", "2024-01-01"), ("ant", "2024-02-01"), ("cod", "2024-03-01"), ("late", "2025-01-01")):
        add(step(site, f"{site} does not sell your data.", f"{site} may sell your data.", date=date))
    add(step("back", "back may sell your data.", "back does not sell your data."))
    add(step("more", "more does not sell your data.", "more may sell your data. We may scan your face to log you in."))
    rows = {change.site: change.other_sites for change in workspace.changes(limit=0)}
    assert rows == {"bee": ["ant", "cod"], "late": [], "back": [], "more": []}
    # Without a limit, a program still gets every site's change.
    assert {change.site: change.same_as for change in workspace.changes() if change.same_as} == {
        "ant": "bee",
        "cod": "bee",
    }
    assert {change.site for change in workspace.changes(since="2024-02", until="2024", limit=0)} == {"ant"}
    assert output(workspace, "changes").count("Also on ant, cod") == 1


def test_a_companys_sites_may_all_use_its_name(workspace, add):
    for site in ("acme", "roadrunner"):
        add(step(site, "Acme does not sell your data.", "Acme may sell your data."))
    assert [(change.site, change.other_sites) for change in workspace.changes(limit=0)] == [("acme", ["roadrunner"])]


@pytest.fixture
def mixed(workspace, add):
    kept = "We keep your order history for {} years after your account is closed."
    add(step("sale.test", f"{PROMISE}\n\nRetention\n{kept.format(2)}", f"{SALE}\n\nRetention\n{kept.format(9)}", 1))
    add(step("post.test", "Write to us in Leeds.", "Write to us in York.", 2, "2022-06-30"))
    add(step("typo.test", "We know your adress.", "We know your address.", 3))
    return workspace


def test_filters(mixed):
    def sites(**filters):
        return [change.site for change in mixed.changes(**filters)]

    assert sites() == ["sale.test", "post.test"]
    assert [sites(level=level) for level in ("Major", "minor", "cosmetic")] == [
        ["sale.test"],
        ["post.test"],
        ["typo.test"],
    ]
    assert (sites(until="2022-06"), sites(until="2022-06-29"), sites(limit=1)) == (["post.test"], [], ["sale.test"])
    for filters, practice in (({"category": "retention"}, "retention"), ({"practice": "sells"}, "sells")):
        [change] = mixed.changes(**filters)
        assert ([finding.practice for finding in change.findings], len(change.edits)) == ([practice], 1)
    assert sites(practice="sells", category="retention") == []
    for wrong in ({"level": "big"}, {"category": "hats"}, {"practice": "sell"}, {"limit": -1}, {"until": "soon"}):
        with pytest.raises(InputError, match=str(*wrong.values())):
            mixed.changes(**wrong)
    with pytest.raises(InputError, match="before it begins"):
        mixed.changes(since="2025", until="2024")


def test_the_terminal_has_a_default_limit_and_json_has_none(workspace, add):
    add([row for n in range(22) for row in step(f"s{n}.test", "We keep logs 1 day.", f"We keep logs {n + 2} days.")])
    shown = command(workspace, "changes")
    assert (shown.stdout.count("version 1 to 2"), "first 20 of 22 rows" in shown.stderr) == (20, True)
    assert output(workspace, "changes", "--json").count('"level"') == 22


def test_diff(workspace, add):
    passages = {
        "2021-03-01": f"We know your adress. {PROMISE}",
        "2022-03-01": f"We know your address. {PROMISE}",
        "2023-03-01": f"We know your address. {SALE} Write to us in York.",
    }
    add(history("a.test", passages))
    whole = workspace.diff("a.test", 1, 3)
    assert [(edit.marked(), bool(edit.score)) for edit in whole.edits] == [
        ("We know your [-adress.-] {+address.+}", False),
        ("We [-do not-] {+may+} sell your data to advertisers.", True),
        ("{+Write to us in York.+}", True),
    ]
    assert (whole.level, whole.findings[0].practice) == ("major", "sells")
    assert whole == workspace.diff("a.test", "2021", "2023-03-01") == workspace.diff("a.test", "1")
    latest = workspace.diff("a.test")
    assert (latest.previous, latest.version, latest.score) == (2, 3, workspace.changes()[0].score)
    assert workspace.diff("a.test", "2022-04", "2022-05").edits == []
    for versions, cause in (((4,), "it has 3"), (("2020",), "first is of 2021-03-01"), ((3, 1), "the earlier first")):
        with pytest.raises(InputError, match=cause):
            workspace.diff("a.test", *versions)
    printed = output(workspace, "diff", "a.test", 1, 3)
    assert f"Before: {PROMISE}" in printed
    assert "{+address.+}  (cosmetic)" in printed


def test_a_policy_in_another_language_has_edits_and_no_findings(workspace, add):
    texts = (
        f"{samples.GERMAN}\n\nWir verkaufen Ihre Daten {word} an andere Unternehmen." for word in ("nicht", "gern")
    )
    add([{"site": "de.test", "date": f"202{year}-01-01", "text": text} for year, text in enumerate(texts)])
    [change] = workspace.changes()
    assert (change.level, change.findings, change.edit_count) == ("major", [], 1)


def test_listing_stored_changes_does_not_load_spacy(mixed):
    mixed.update(topics=2)
    done = command(mixed, "changes", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert ("sale.test" in done.stdout, "typer" in imported, "spacy" in imported) == (True, True, False)
