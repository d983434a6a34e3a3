"""Vagueness against people's ratings, and highlighted phrases against the phrases that they marked."""

import re

import numpy as np
from scipy.stats import spearmanr

from policytopics.analysis.hermes.ambiguity_rules import find_hits, listed_rules, seed_words
from policytopics.corpus.document import Segment
from policytopics.corpus.language import ENGLISH
from training import vagueness


def correlation(rows):
    """Five folds by policy."""
    folds = np.unique([row["doc"] for row in rows], return_inverse=True)[1] % 5
    scores = np.zeros(len(rows))
    for fold in range(5):
        model = vagueness.fit([row for row, own in zip(rows, folds, strict=True) if own != fold])
        scores[folds == fold] = model.scores(
            ENGLISH.lemmatize([rows[i]["sentence"] for i in np.flatnonzero(folds == fold)])
        )
    return spearmanr(scores, [row["mean"] for row in rows])[0]


def spans_of(phrase, sentence):
    return [match.span() for match in re.finditer(rf"\b{re.escape(phrase)}\b", sentence.lower())]


def marked_twice(row):
    """A sentence, and the places of each phrase with two or more votes."""
    places = [spans_of(phrase, row["sentence"]) for phrase, votes in row["vague_phrases"].items() if votes >= 2]
    return row["sentence"], list(filter(None, places))


def precision_and_recall(marked, highlight):
    """A highlight and a marked phrase agree if they overlap."""
    right = highlights = found = phrases = 0
    for sentence, places in marked:
        ours = highlight(sentence)
        overlaps = [[any(a < d and c < b for c, d in spans) for a, b in ours] for spans in places]
        highlights, phrases = highlights + len(ours), phrases + len(overlaps)
        right, found = right + sum(map(any, zip(*overlaps, strict=True))), found + sum(map(any, overlaps))
    return f"precision {right / highlights:.2f} ({right} of {highlights}), recall {found / phrases:.2f} ({found} of {phrases})"


def by_our_rules(sentence):
    return [(hit.start, hit.end) for hit in find_hits(listed_rules(), ENGLISH.read([Segment("", sentence)]))]


def by_the_papers_words(sentence):
    return [span for word in seed_words() for span in spans_of(word, sentence)]


def main():
    rows = vagueness.rated()
    counts = [len(by_the_papers_words(row["sentence"])) for row in rows]
    print(
        f"Spearman: ours {correlation(rows):.3f}, the paper's words {spearmanr(counts, [r['mean'] for r in rows])[0]:.3f}"
    )
    marked = list(map(marked_twice, rows))
    print("our phrases:", precision_and_recall(marked, by_our_rules))
    print("the paper's words:", precision_and_recall(marked, by_the_papers_words))


if __name__ == "__main__":
    main()
