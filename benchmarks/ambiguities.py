"""Ambiguous phrases on sentences that played no part in writing the rules, against model-labelled phrases.

`data/ambiguities.tsv` has each sentence as offsets in a row of the large crawl, and its phrases as offsets in the sentence.
With the argument `draw`, this prints the sentences that were labelled under `data/ambiguities.md`.
"""

import json
import random
import re
import sys
from itertools import islice
from pathlib import Path

from benchmarks.vagueness import by_our_rules, by_the_papers_words, precision_and_recall
from policytopics import is_policy
from policytopics.corpus.extraction import extract_text
from training import datasets

FIRST_ROW, SENTENCES = 18_000, 500
_SENTENCE = re.compile(r"(?:^|(?<=[.?!] ))[A-Z][^.?!\n]{50,400}\.(?= |$)", re.MULTILINE)


def texts():
    return {number: row["text"] for number, row in islice(enumerate(datasets.rows("crawl.jsonl.xz")), FIRST_ROW, None)}


def draw():
    """One sentence from each policy."""
    generator, seen = random.Random(0), set()
    for number, text in texts().items():
        found = [match for match in _SENTENCE.finditer(text) if match[0] not in seen]
        if found and len(seen) < SENTENCES and is_policy(extract_text(text)):
            match = generator.choice(found)
            seen.add(match[0])
            print(json.dumps({"row": number, "start": match.start(), "end": match.end(), "sentence": match[0]}))


def main():
    by_row, marked = texts(), []
    for row in datasets.read_tsv(Path(__file__).parent / "data" / "ambiguities.tsv"):
        phrases = [[tuple(map(int, span.split("-")))] for span in row["phrases"].split()]
        marked.append((by_row[int(row["row"])][int(row["start"]) : int(row["end"])], phrases))
    print(f"{len(marked)} sentences")
    print("our phrases:", precision_and_recall(marked, by_our_rules))
    print("the paper's words:", precision_and_recall(marked, by_the_papers_words))


if __name__ == "__main__":
    draw() if sys.argv[1:] == ["draw"] else main()
