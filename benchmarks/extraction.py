"""Extraction: F1 over four-word runs against gold texts, and speed beside trafilatura."""

import html
import re
import time
from collections import Counter
from statistics import mean

from policytopics import extract
from training import datasets


def shingles(text):
    words = re.findall(r"[^\W\d_]+", re.sub(r"\]\([^)]*\)", "]", text.lower()))
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def score(text, gold):
    """F1 and recall."""
    ours, theirs = shingles(text), shingles(gold)
    shared = (ours & theirs).total()
    return 2 * shared / (ours.total() + theirs.total()), shared / theirs.total()


def legal_pages():
    return [
        (row["file"], page, datasets.gold_text(row))
        for row, page in datasets.pages("legal-pages")
        if row["format"] == "html" and row["clean_gold"]
    ]


def opp115_pages():
    return [
        (name, page, html.unescape(re.sub(r"<[^<>]*>", " ", gold))) for name, page, gold in datasets.opp115_originals()
    ]


def measure(extractor, pages):
    """Mean F1, the pages under 0.9 recall, and pages per second."""
    started = time.perf_counter()
    texts = [extractor(page) or "" for _, page, _ in pages]
    seconds = time.perf_counter() - started
    scores = {name: score(text, gold) for text, (name, _, gold) in zip(texts, pages, strict=True)}
    return mean(f1 for f1, _ in scores.values()), [n for n, s in scores.items() if s[1] < 0.9], len(pages) / seconds


def ours(page):
    return extract(page).text


def main():
    import trafilatura

    # A page with a long paragraph loads spaCy. That is not timed, and neither is importing the peer.
    ours(b"We keep it. " * 100)
    for name, pages in (("legal-pages", legal_pages()), ("OPP-115", opp115_pages())):
        results = {"policytopics": measure(ours, pages), "trafilatura": measure(trafilatura.extract, pages)}
        for extractor, (f1, low, speed) in results.items():
            print(f"{name} ({len(pages)}), {extractor}: F1 {f1:.3f}, {len(low)} under 0.9 recall, {speed:.0f} pages/s")
        print(f"{name}: {results['policytopics'][2] / results['trafilatura'][2]:.1f} times trafilatura's speed")


if __name__ == "__main__":
    main()
