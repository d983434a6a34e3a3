"""Emerging themes, subtopics and their cost, and topics in German."""

import random
import sys
from collections import Counter

from benchmarks.common import fitted, fresh, median_seconds, policytopics, step_seconds, timed, written
from benchmarks.papers import recovered
from training import datasets

# Each planted passage is two of these sentences, so that few sites have the same one.
PLANTED = [
    "If you wear our headset, we record your brainwave signals to tell when you are tired.",
    "Neural data, such as brainwave readings, is processed only on your own device unless you agree otherwise.",
    "We never infer your emotions from neural data for the purpose of advertising.",
    "You can delete the brainwave recordings that we hold at any time in your account.",
    "Some laws treat neural data as sensitive, and we ask for your consent before the headset collects it.",
    "Our research partners receive neural data only after it has been separated from your name.",
]
DECOY_SUBJECTS = "orchard beehive vineyard greenhouse sheepfold hayloft millpond granary dovecote smokehouse"
DECOY_ACTS = "inspect insure photograph survey value irrigate fence lease audit map"
# The rules were written while looking at earlier rows of the crawl.
UNSEEN_ROWS = 10_000


def planted_passage(generator):
    return " ".join(generator.sample(PLANTED, 2))


def decoy_passages():
    return [
        f"When our wardens {act} the {subject} on your smallholding, we keep the wardens' notes on the {subject} "
        f"in the farm ledger, and we may show the farm ledger to the agronomist who is to {act} it next."
        for subject in DECOY_SUBJECTS.split()
        for act in DECOY_ACTS.split()
    ]


def with_plants(rows, seed):
    """The theme goes into the first 20 of the rows, and the decoy into the next."""
    generator = random.Random(seed)
    additions = [[planted_passage(generator)] for _ in range(20)] + [decoy_passages()]
    additions += [[]] * (len(rows) - len(additions))
    return [row | {"text": "\n\n".join([row["text"], *added])} for row, added in zip(rows, additions, strict=True)]


def _say_plants(title, announced, themes):
    places = [
        next((f"theme {n}, {len(t.sites)} sites" for n, t in enumerate(themes, 1) if words & {*t.words}), "not found")
        for words in ({"neural", "brainwave"}, {"ledger", "warden"})
    ]
    print(f"{title}: planted {places[0]}; decoy {places[1]}; update announced {announced}", flush=True)


def history():
    workspace = fitted("history")
    for theme in workspace.emerging(since="2023"):
        print(f"{theme.name}: {len(theme.sites)} sites, {theme.families} families, first added {theme.first_seen}")
    seconds = median_seconds(policytopics(workspace, "topics", "emerging", "--since", "2023"), 3)
    print(f"`topics emerging --since 2023`: {seconds:.1f} s")


def planted():
    rows = list(datasets.rows("history.jsonl.xz"))
    workspace = fresh("planted-history")
    workspace.import_(datasets.DATA / "history.jsonl.xz")
    workspace.update()
    policies = {site.site for site in workspace.sites() if site.is_policy}
    latest = {row["site"]: row for row in sorted(rows, key=lambda row: row["date"]) if row["site"] in policies}
    chosen = [row | {"date": "2026-10-01"} for row in random.Random(0).sample(list(latest.values()), 21)]
    workspace.import_(written(workspace, with_plants(chosen, 0)))
    _say_plants("history, 20 sites change", workspace.update().new_themes, workspace.emerging())

    crawl, workspace = list(datasets.rows("crawl.jsonl.xz", UNSEEN_ROWS + 2400))[UNSEEN_ROWS:], fresh("planted-crawl")
    for batch in (crawl[:2000], with_plants(crawl[2000:], 0)):
        workspace.import_(written(workspace, batch))
        announced = workspace.update().new_themes
    _say_plants("crawl, 400 sites join 2,000", announced, workspace.emerging())


def no_news():
    """The crawl is in random order, so its batches differ only by chance."""
    rows = list(datasets.rows("crawl.jsonl.xz"))
    _announce(rows[UNSEEN_ROWS:])
    random.Random(7).shuffle(rows)
    _announce(rows[UNSEEN_ROWS:])


def _announce(rows):
    workspace = fresh("no-news")
    sizes, announced = [500, *[500, 100, 1000, 300] * 5], []
    for number, size in enumerate(sizes):
        start = sum(sizes[:number])
        workspace.import_(written(workspace, rows[start : start + size]))
        announced += workspace.update().new_themes
    print(f"{len(sizes) - 1} updates after the first announced {len(announced)} themes: {announced}")
    seconds = median_seconds(policytopics(workspace, "topics", "emerging", "--generation", 2), 3)
    print(f"`topics emerging` on {sum(sizes[2:]):,} new policies: {seconds:.1f} s")


def subtopics():
    workspace = fitted("history")
    details = [workspace.topic(one.id) for topic in workspace.topics() for one in workspace.topic(topic.id).subtopics]
    print(
        f"{len(details)} subtopics; for each topic: {sorted(Counter(Counter(d.parent for d in details).values()).items())}"
    )
    for category in ("Data Retention", "Data Security", "User Choice/Control"):
        best = max(details, key=lambda detail: detail.categories.get(category, 0))
        print(f"{category}: {best.name}, {best.categories[category]:.0%} of {best.passage_count} passages")
    for finer in (False, True):
        unmatched = [one.category for one in workspace.align(subtopics=finer).mappings if not one.topics]
        print(f"no match {'with' if finer else 'without'} subtopics: {unmatched}")


def cost():
    """Each step's time, as a share of the rest of the update."""
    steps = ("Fitting subtopics", "Finding each segment's topic", "Measuring the topics' stability")
    steps += ("Naming the topics", "Looking for new themes")
    crawl = list(datasets.rows("crawl.jsonl.xz"))
    jobs = {"history": [list(datasets.rows("history.jsonl.xz"))], "crawl": [crawl[:19_800], crawl[19_800:]]}
    for name, batches in jobs.items():
        workspace = fresh("cost")
        for batch in batches:
            workspace.import_(written(workspace, batch))
            with step_seconds() as taken:
                _, seconds = timed(workspace.update)
            rest = seconds - sum(taken[step] for step in steps)
            shares = "; ".join(f"{step} {taken[step] / rest:.0%}" for step in steps)
            print(f"{name}, {len(batch):,} rows: {seconds:.1f} s. {shares}", flush=True)


def table_2():
    """The paper's Table 2 under several seeds, since one fit's figure is largely luck."""
    workspace, counts = fresh("table-2"), []
    workspace.import_(datasets.OPP115)
    for seed in range(0, 80, 10):
        (workspace.path / "policytopics.toml").write_text(f"seed = {seed}\ndamp_common_terms = false")
        workspace.update(topics=12, rebuild=True)
        counts.append(recovered([topic.words for topic in workspace.topics()])[0])
    print(f"of Table 2's 120 terms: {counts}, mean {sum(counts) / len(counts):.1f}")


def german():
    workspace = fresh("german")
    (workspace.path / "policytopics.toml").write_text('language = "de"')
    workspace.import_(datasets.DATA / "german.jsonl.xz")
    workspace.update(topics=12)
    for topic in workspace.topics():
        print(f"{topic.name}: {', '.join(topic.words)}")


if __name__ == "__main__":
    for part in (history, planted, no_news, subtopics, cost, table_2, german):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
