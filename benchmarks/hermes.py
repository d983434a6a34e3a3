"""Typicality, neighbours, and how soon an analysis comes."""

import http.client
import json
import random
import re
import subprocess
from functools import cache
from statistics import median

from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from benchmarks.common import fitted, median_seconds, policytopics, timed
from policytopics import analyze
from policytopics.corpus.extraction import extract_text
from policytopics.corpus.site_names import parse_address
from policytopics.operations.analyze import hermes_for
from policytopics.storage import Folder
from training import datasets


@cache
def _legal_pages():
    kinds = ("privacy_policy", "terms_of_service")
    rows = [row for row in datasets.rows("legal-pages/index.jsonl") if row["lang"] == "en" and row["kind"] in kinds]
    return [(row["kind"] == kinds[0], analyze(datasets.gold_text(row))) for row in rows]


def separation(score):
    """The AUC of policies over terms of service, and the rank correlation with length, against the reference."""
    is_policy, analyses = zip(*_legal_pages(), strict=True)
    scores = [getattr(analysis, score) for analysis in analyses]
    return roc_auc_score(is_policy, scores), spearmanr(scores, [analysis.words for analysis in analyses])[0]


def length_among_policies(score):
    """The rank correlation with length without the terms of service, which are longer than policies."""
    policies = [analysis for is_policy, analysis in _legal_pages() if is_policy]
    return spearmanr([getattr(policy, score) for policy in policies], [policy.words for policy in policies])[0]


def neighbours(workspace, trials=1000):
    with Folder(workspace.path).reading() as store:
        hermes = hermes_for(Folder(workspace.path), store)
    generator, hits = random.Random(0), []
    indexed = {site for sites in hermes.sites.values() for site in sites}
    for row in datasets.rows("crawl.jsonl.xz"):
        site = parse_address(row["url"].strip("\0"))[0]
        # A host that is there twice has only its later text in the index.
        if site not in indexed or generator.random() > 0.1 or workspace.show(site) != extract_text(row["text"]):
            continue
        paragraphs = row["text"].split("\n")
        removed = set(generator.sample(range(len(paragraphs)), len(paragraphs) // 5))
        name = r"[ -]?".join(map(re.escape, site.partition(".")[0]))
        text = re.sub(rf"(?i)\b{name}\b", "Zorblax", "\n".join(p for i, p in enumerate(paragraphs) if i not in removed))
        first = hermes.analyze(extract_text(text)).analysis.neighbours[:1]
        hits.append((any(site == row.site for row in first), any(site in (row.site, *row.copies) for row in first)))
        if len(hits) == trials:
            break
    named, in_row = (sum(column) / len(hits) for column in zip(*hits, strict=True))
    print(f"the source is in the first row for {in_row:.1%} of {len(hits)} policies, and names it for {named:.1%}")


def latency(workspace):
    texts = [
        " ".join(r["text"].split(" ")[:5000]) for r in datasets.rows("history.jsonl.xz") if r["text"].count(" ") > 5000
    ]
    (workspace.path / "policy.md").write_text(texts[0])
    print(f"cold command: {median_seconds(policytopics(workspace, 'analyze', workspace.path / 'policy.md'), 5):.2f} s")
    with subprocess.Popen(policytopics(workspace, "serve", "--port", 0), stderr=subprocess.PIPE, text=True) as server:
        connection = http.client.HTTPConnection("127.0.0.1", int(re.search(r":(\d+)/", server.stderr.readline())[1]))

        def ask(text):
            connection.request("POST", "/api/analyze", json.dumps({"text": text}), {"Content-Type": "application/json"})
            return connection.getresponse().read()

        print(f"running server: {1000 * median(timed(ask, text)[1] for text in texts[::50]):.0f} ms")
        server.kill()


def main():
    for score in ("typicality", "signature_score"):
        print("{}: AUC {:.3f}, rank correlation with length {:.2f}".format(score, *separation(score)))
        print(f"  among the policies alone: {length_among_policies(score):.2f}")
    neighbours(fitted("crawl"))
    latency(fitted("crawl"))


if __name__ == "__main__":
    main()
