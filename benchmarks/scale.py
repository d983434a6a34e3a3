"""How a first run, a night and a running server grow with the corpus. Name the parts to run, or none for all.

A run is the three commands `import`, `update` and `report`. The policies are those of `large_corpus`.
"""

import subprocess
import sys
from itertools import pairwise
from statistics import median
from urllib.parse import urlencode

from benchmarks.common import SCRATCH, Cost, fresh, policytopics, timed
from benchmarks.explorer import SAMPLE, WORDS, Pasted, listening
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.runtime import batched
from policytopics.corpus.store import ListedSite, crawls, site_lists
from policytopics.crawler.attempts import Attempt
from policytopics.crawler.recording import record_attempts
from policytopics.storage import Folder
from training import datasets

NIGHTS = 3
_COUNTED = {
    "distinct segments": "segments",
    "lemmas": "lemmas",
    "versions": "versions",
    "learnt policies": "admissions",
}


def rows_files(count, new):
    """The first run's file and each night's. Another process makes them, so that its memory is free again."""
    folder = SCRATCH / f"rows-{count}-{new}"
    subprocess.run(
        [sys.executable, "-m", "benchmarks.large_corpus", folder, *map(str, (count, new, NIGHTS))], check=True
    )
    return [folder / f"{number}.jsonl" for number in range(1 + NIGHTS)]


def run(workspace, file, label):
    costs = {line[0]: Cost.of(policytopics(workspace, *line)) for line in (["import", file], ["update"], ["report"])}
    total = Cost.total(costs.values())
    print(f"  {label}: {total}", *(f"    {name}: {cost}" for name, cost in costs.items()), sep="\n", flush=True)
    return total


def first_run_and_nights(count, new):
    """The workspace, the cost of its first run, and that of its middle night."""
    print(f"{count:,} policies, and {new:,} more each night", flush=True)
    workspace, (first_file, *night_files) = fresh(f"scale-{count}"), rows_files(count, new)
    first = run(workspace, first_file, "the first run")
    describe(workspace, first_file)
    night = sorted(run(workspace, file, "a night") for file in night_files)[NIGHTS // 2]
    print(f"  the middle night takes {night.seconds / first.seconds:.1%} of the first run's time")
    print(f"  and {night.cpu_seconds / first.cpu_seconds:.1%} of its CPU", flush=True)
    return workspace, first, night


def describe(workspace, file):
    text = sum(len(row["text"].encode()) for row in datasets.rows(file))
    with Folder(workspace.path).reading() as store:
        counts = (f"{store.value(f'select count(*) from {table}'):,} {name}" for name, table in _COUNTED.items())
        print(f"  {', '.join(counts)}; the store is {store_bytes(store) / text:.2f} times its text", flush=True)


def store_bytes(store):
    pages, free, size = (store.value(f"pragma {name}") for name in ("page_count", "freelist_count", "page_size"))
    return (pages - free) * size


def served_seconds(workspace):
    """The medians for a pasted policy and for a search. Every size is asked the same."""
    pasted = [Pasted(row["text"]) for row in datasets.rows("history.jsonl.xz", 25 * SAMPLE)][::25]
    searches = [f"search?{urlencode({'q': words})}" for words in WORDS]
    english = [one for one in pasted if " the " in one.text and len(one.text) > 2000]
    with listening(policytopics(workspace, "serve", "--port", 0), "stderr") as fetch:
        print(f"  the server's first page: {fetch(''):.1f} s")
        found = {"analyze": list(map(fetch, english)), "search": list(map(fetch, searches))}
        found["the sites by length"] = [fetch(f"sites-1.html?sort=-words&page={page}") for page in range(1, 6)]
    for name, seconds in found.items():
        print(f"  {name}: median {1000 * median(seconds):.0f} ms, slowest {1000 * max(seconds):.0f} ms", flush=True)
    return {name: median(seconds) for name, seconds in found.items()}


def quiet_crawls(workspace):
    """The store's work for crawls in which every site answers "not modified". The first follows an import."""
    with Folder(workspace.path).writing() as store:
        names = store.column("select name from sites")
        site_lists.begin(store)
        site_lists.add(store, [ListedSite(name, f"https://{name}/", name) for name in names])
        for time in ("2026-12-01T00:00:00+00:00", "2026-12-02T00:00:00+00:00"):
            before, (_, seconds) = store_bytes(store), timed(_quiet_crawl, store, time)
            growth = (store_bytes(store) - before) / len(names)
            print(f"  a quiet crawl's bookkeeping: {seconds:.1f} s, and {growth:.0f} bytes for each site", flush=True)


def _quiet_crawl(store, time):
    schedule = crawls.Schedule(time, time, (), force=True, stale_before=time)
    groups = crawls.due_groups(store, schedule)
    for ids in batched((id_ for group in groups for id_ in group), 100):
        fetched = [(site.id, site.last_fetch) for site in crawls.due_sites(store, ids, schedule) if site.last_fetch]
        attempts = [Attempt(id_, time, Outcome.FOUND, last.url, unchanged=last.observation) for id_, last in fetched]
        record_attempts(store, attempts)


def small_nights():
    small, large = (first_run_and_nights(count, 20)[2] for count in (600, 6000))
    print(f"20 new policies on 6,000 against 600: {large.cpu_seconds / small.cpu_seconds:.2f} times the CPU")


def sizes(counts=(20_000, 200_000)):
    figures = []
    for count in counts:
        workspace, first, _ = first_run_and_nights(count, count // 100)
        costs = {"time": first.seconds, "CPU": first.cpu_seconds, "memory": first.megabytes}
        figures.append(costs | served_seconds(workspace))
        quiet_crawls(workspace)
    for small, large in pairwise(figures):
        print("ten times the policies:", ", ".join(f"{name} {large[name] / small[name]:.2f} times" for name in small))


def smaller_size():
    sizes([20_000])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (small_nights, sizes, smaller_size)}
    for name in sys.argv[1:] or ("small_nights", "sizes"):
        parts[name]()
