"""How long each kind of page takes, served and saved, on 20,000 sites.

The large crawl has no dates, so its policies are spread over seven years and joined with the history. That gives the
changes and the trends their size too. One in four policies of the last year gets a planted theme. The peer is a plain file server that sends the same page from the report.
"""

import http.client
import random
import re
import subprocess
import sys
from collections import defaultdict
from contextlib import contextmanager
from statistics import median
from typing import NamedTuple
from urllib.parse import urlencode

from benchmarks.common import SCRATCH, policytopics, timed, written
from benchmarks.themes import planted_passage
from policytopics import Workspace
from policytopics.crawler.http.browser import OFFLINE, chromium
from policytopics.explorer import addresses
from training import datasets

TARGET_SECONDS = 0.3
SAMPLE = 40
WORDS = ("information", "we sell", '"third parties" -cookies', "biometric", "sell OR rent", "facial recognition", "you")
QUERIES = (
    "q=shop",
    "sort=-words",
    "sort=site&page=9",
    "stance=silent&sort=words",
    "found=no",
    "counted=2024&panel=same",
)


class Pasted(NamedTuple):
    """It stands in a path's place, and is sent to the form."""

    text: str


def dated_rows():
    generator = random.Random(0)
    for number, row in enumerate(datasets.rows("crawl.jsonl.xz")):
        year = 2020 + number % 7
        plant = f"\n\n{planted_passage(generator)}" if year == 2026 and number % 4 == 0 else ""
        yield row | {"date": f"{year}-06-01", "text": row["text"] + plant}


def dated_corpus():
    workspace = Workspace(SCRATCH / "dated")
    if not workspace.path.exists() or workspace.status().generation is None:
        workspace.path.mkdir(parents=True, exist_ok=True)
        workspace.import_(written(workspace, dated_rows()), datasets.DATA / "history.jsonl.xz")
        workspace.update()
    return workspace


@contextmanager
def listening(line, stream):
    """Yields a function that fetches a path from the server that this command starts, and returns its seconds."""
    with subprocess.Popen(line, **{"stderr": subprocess.DEVNULL, stream: subprocess.PIPE}, text=True) as server:
        ports = (re.search(r"127\.0\.0\.1:(\d+)/", text) for text in getattr(server, stream))
        connection = http.client.HTTPConnection("127.0.0.1", int(next(filter(None, ports))[1]))

        def fetch(path):
            if isinstance(path, Pasted):
                form = {"Content-Type": "application/x-www-form-urlencoded"}
                connection.request("POST", "/analyze", urlencode({"text": path.text}), form)
            else:
                connection.request("GET", f"/{path}")
            response = connection.getresponse()
            assert response.read() and response.status == 200, path

        try:
            yield lambda path: timed(fetch, path)[1]
        finally:
            server.kill()


def saved_paths(reports):
    """A sample of the pages of each kind."""
    kinds = defaultdict(list)
    for file in sorted(reports.rglob("*.html")):
        path = file.relative_to(reports).as_posix()
        history = re.search(r"\.(version|change)-\d+\.html", path)
        kinds[history[1] if history else re.sub(r"/.*", "/", re.sub(r"-\d+", "-N", path))].append(path)
    return {kind: random.Random(0).sample(paths, min(SAMPLE, len(paths))) for kind, paths in kinds.items()}


def live_paths(workspace, saved):
    sites = [site for site in workspace.sites() if site.versions]
    some = random.Random(0).sample(sites, SAMPLE)
    others = random.Random(1).sample([site for site in sites if site.is_policy], SAMPLE)
    changed = random.Random(0).sample([site for site in sites if site.versions > 1], SAMPLE)
    lists = [saved[kind][0] for kind in ("sites-N.html", "changes-N.html", "practices/", "topics/", "trends/")]
    longest = sorted((site for site in sites if site.is_policy), key=lambda site: -site.words)[:10]
    comparisons = [f"compare?{urlencode({'site': site.site, 'from': 1, 'to': site.versions})}" for site in changed]
    return {
        "the ten longest policies' sites": [addresses.site(site.site) for site in longest],
        "a filtered list": [f"{path}?{query}" for path in lists for query in QUERIES],
        "search": [
            f"search?{urlencode({'q': words})}{more}" for words in WORDS for more in ("", "&current=yes&page=2")
        ],
        "policy": [f"policy?{urlencode({'site': site.site})}" for site in some],
        "policy, the ten longest": [f"policy?{urlencode({'site': site.site})}" for site in longest],
        "a pasted policy": [Pasted(workspace.show(site.site).text) for site in others],
        "a pasted policy, the ten longest": [Pasted(workspace.show(site.site).text) for site in longest],
        "compare, the first version with the last": comparisons,
        "the same with findings": [f"{path}&rated=yes" for path in comparisons],
        "lexicon": ["lexicon", "lexicon?q=cookies", "lexicon?q=parnter", "related?word=cookie", "related?word=sell"],
    }


def served(workspace, reports):
    saved = saved_paths(reports)
    files = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "--directory", reports]
    with listening(policytopics(workspace, "serve", "--port", 0), "stderr") as ours, listening(files, "stdout") as peer:
        print(f"the first page, for which the corpus is read: {ours(''):.1f} s")
        for kind, paths in (saved | live_paths(workspace, saved)).items():
            seconds = list(map(ours, paths))
            beside = f", {median(seconds) / median(map(peer, paths)):.0f} times a file server" if kind in saved else ""
            late = sum(one > TARGET_SECONDS for one in seconds)
            times = f"median {1000 * median(seconds):.0f} ms, slowest {1000 * max(seconds):.0f} ms"
            print(f"{kind}: {times}, {late} of {len(paths)} late{beside}")


def opened(reports):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=chromium(), args=OFFLINE).new_page()

        def open_page(path):
            tab.goto(f"{reports.as_uri()}/{path}")
            tab.wait_for_function("!document.querySelector('.total')?.textContent.includes('Loading')")

        pages = ("definitions.html", "index.html", "sites-1.html", "sites-1.html?sort=-words")
        for path in (*pages, "practices/sells.html?stance=silent"):
            print(f"opening {path}: {1000 * median(timed(open_page, path)[1] for _ in range(3)):.0f} ms")


if __name__ == "__main__":
    corpus = dated_corpus()
    for run in ("the report", "the same again"):
        index, seconds = timed(corpus.report)
        print(f"{run}: {seconds:.0f} s")
    print(f"its size: {sum(file.stat().st_size for file in index.parent.rglob('*')) / 2**20:,.0f} MB")
    opened(index.parent)
    served(corpus, index.parent)
