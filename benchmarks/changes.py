"""Changes: their levels beside labels, reported ones, invented edits, churning pages, and trends."""

import re
import sys
import tomllib
from collections import Counter
from pathlib import Path

from benchmarks.common import fitted, fresh, written
from policytopics.corpus.extraction import extract_text
from training import datasets
from training.changes.labels import read_rows

# Rules were written while reading the part `fit`. Give `fit` as the second argument to see it.
PART = "fit" if sys.argv[2:] == ["fit"] else "test"
_POLICIES = 30


def noisy_changes(workspace):
    workspace.import_(datasets.DATA / "noisy-history.jsonl.xz")
    return workspace.changes(all_changes=True)


def noisy():
    found = noisy_changes(fresh("noisy"))
    print(f"noisy history: {Counter('material' if change.material else change.reason for change in found)}")
    for change in (change for change in found if change.material):
        print(f"  {change.site} {change.date[:10]}: {change.edits[0].marked()[:200]}")


def changes_of(workspace, pairs):
    """The change from the first text of each pair to the second, or None where they are stored as one."""
    rows = (
        {"site": f"site {number}", "date": f"202{year}-01-01", "text": text}
        for number, pair in enumerate(pairs)
        for year, text in enumerate(pair)
    )
    workspace.import_(written(workspace, rows))
    found = {change.site: change for change in workspace.changes(all_changes=True)}
    return [found.get(f"site {number}") for number in range(len(pairs))]


def reported_ranks(workspace):
    """For each reported change, the place of the first edit that has the reported words, if it is among ten."""
    rows, ranks = list(datasets.rows("reported-changes.jsonl.xz")), {}
    for row, change in zip(rows, changes_of(workspace, [(row["before"], row["after"]) for row in rows]), strict=True):
        changed = [[text for kind, text in edit.marks if kind != "same"] for edit in change.edits if change.material]
        places = (rank for rank, runs in enumerate(changed, 1) if any(re.search(row["key"], run, re.I) for run in runs))
        ranks[row["service"]] = next(places, None)
    return ranks


def reported():
    ranks = reported_ranks(fresh("reported"))
    print(f"reported words in the first three edits: {sum(rank in (1, 2, 3) for rank in ranks.values())}; {ranks}")


def _agreement(pairs):
    """Precision and recall, of pairs of what was found and what is true."""
    right = sum(found and true for found, true in pairs)
    found, true = (sum(side) for side in zip(*pairs, strict=True))
    return f"precision {right / found:.2f} ({right} of {found}), recall {right / true:.2f} ({right} of {true})"


def levels():
    found = fitted("history").changes(all_changes=True)
    print(f"history: {len(found)} changes, {Counter(change.level for change in found)}")
    rows = [change for change in found if not change.same_as]
    bumble = next(change for change in found if (change.site, change.date[:10]) == ("Bumble", "2023-04-27"))
    print(f"  {len(rows)} rows; Bumble's dropped promise is {bumble.level}, and number {found.index(bumble) + 1}")
    by_date = {(change.site, change.date[:10]): change for change in found}
    labels = read_rows("changes.tsv")
    for part in ("test", "retest") if PART == "test" else (PART,):
        _print_agreement(part, [(by_date[row["site"], row["to"]], row) for row in labels if row["part"] == part])


def _print_agreement(part, labelled):
    print(f"{part}, label and level: {sorted(Counter((row['level'], one.level) for one, row in labelled).items())}")
    for column in ("level", "wide_level"):
        if pairs := [(change.level == "major", row[column] == "major") for change, row in labelled if row[column]]:
            print(f"  major, by {column}: {_agreement(pairs)}")
    print(f"  material: {_agreement([(change.material, row['level'] != 'cosmetic') for change, row in labelled])}")


def _real_policies():
    """The latest of every ninth site, as plain text."""
    latest = {row["site"]: row["text"] for row in datasets.rows("history.jsonl.xz")}
    documents = (extract_text(text) for text in list(latest.values())[PART == "test" :: 9])
    return [one.text for one in documents if one.language == "en" and one.words > 800][:_POLICIES]


def _with_passage(policy, passage):
    paragraphs = policy.split("\n\n")
    return "\n\n".join([*paragraphs[: len(paragraphs) // 2], passage, *paragraphs[len(paragraphs) // 2 :]])


def _reworded(policy, table):
    replacements = {phrase.lower(): replacement for phrase, replacement in table}
    phrases = "|".join(map(re.escape, sorted(replacements, key=len, reverse=True)))
    return re.sub(rf"(?i)\b(?:{phrases})\b", lambda match: replacements[match[0].lower()], policy)


def invented():
    """One changed word of meaning in a real policy, beside a harmless rewording of a whole one."""
    data = tomllib.loads((Path(__file__).parent / "data" / f"invented_edits_{PART}.toml").read_text())
    policies, tables = _real_policies(), data["rewordings"]
    kinds = {
        kind: [[_with_passage(policies[n % len(policies)], side) for side in pair] for n, pair in enumerate(data[kind])]
        for kind in ("meaning", "cosmetic")
    }
    kinds["substituted"] = [(policy, _reworded(policy, tables[n % len(tables)])) for n, policy in enumerate(policies)]
    kinds["paraphrased"] = [(policy["before"], policy["after"]) for policy in data["policies"]]
    scores = {}
    for kind, pairs in kinds.items():
        found = changes_of(fresh("invented"), pairs)
        scores[kind] = [change.score if change else 0 for change in found]
        major = sum(getattr(change, "level", None) == "major" for change in found)
        print(f"{kind}: {sum(map(bool, scores[kind]))} of {len(pairs)} material, {major} major")
    for kind in ("substituted", "paraphrased"):
        wins = [word > whole for word in scores["meaning"] for whole in scores[kind]]
        print(f"  one word ranks above a {kind} policy in {sum(wins) / len(wins):.0%} of {len(wins)} pairs")


def trends():
    workspace = fitted("history")
    for since, until, side, wanted in (
        ("2020", "2024", "fading", "privacy shield"),
        ("2022", "2026", "rising", "global privacy control"),
    ):
        for window in ({}, {"since": since, "until": until}):
            phrases = getattr(workspace.trends(**window), side)
            found = [f"{m.phrase} is number {rank}" for rank, m in enumerate(phrases, 1) if wanted in m.phrase]
            print(f"{side}, {phrases[0].start} to {phrases[0].end}: {found}")
    for phrase in ("safe harbor", "privacy shield", "GDPR", "CCPA", "global privacy control"):
        print(phrase, *(f"{p.period} {p.value:.0%} of {p.sites}," for p in workspace.trends(phrase).points))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (noisy, reported, levels, invented, trends)}
    for name in sys.argv[1:2] or parts:
        parts[name]()
