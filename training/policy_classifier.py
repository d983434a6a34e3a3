"""Fits the policy classifier.

The labelled pages are few, so most examples are texts of the large crawl whose address and wording agree on what
they are. Where they do not, or where an earlier classifier was in doubt, some are model-labelled. Model-written pages
and excerpts teach it short policies and the notices that stand in for them, which are also set among real menus.
"""

import json
import random
import re
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from policytopics.corpus.document import Document, Segment
from policytopics.corpus.extraction import extract, extract_pages, extract_text
from policytopics.corpus.extraction.classifier import PolicyClassifier, shape, word_counts
from policytopics.corpus.extraction.trimming import in_one_language
from policytopics.corpus.sources.opp115 import read_opp115
from policytopics.crawler.urls import owner
from training import datasets

POLICY, MIXED = "privacy_policy", "mixed"
_MIN_DOCUMENTS = 40
_DATA = Path(__file__).parent / "data"
_LABELLED_WEIGHT, _WRITTEN_WEIGHT, _MODEL_LABELLED_WEIGHT = 30, 15, 8
# Cookie policies are few and hard. Terms with a section on privacy are only just no policy.
_KIND_WEIGHTS = {"cookie_policy": 24, MIXED: 1}
_PRACTICES = r"personal (?:information|data)|identifiable|we (?:may |do not |will )?(?:collect|share|sell|disclose)"
_CONTRACT = r"liabl|liability|warrant|indemnif|copyright|refund|arbitrat|shipping|licen[sc]e"


@dataclass(frozen=True)
class Example:
    site: str
    kind: str
    document: Document
    weight: float = 1


def labelled_pages() -> list[Example]:
    legal = [
        Example(
            owner(row["url"]) if row["url"] else row["file"].split("-")[1], row["kind"], extract(page), _LABELLED_WEIGHT
        )
        for row, page in datasets.pages("legal-pages")
    ]
    other = [
        Example(owner(row["url"]), "site_page", extract(page), _LABELLED_WEIGHT)
        for row, page in datasets.pages("site-pages")
    ]
    return legal + other


def crawl_labels(folder: Path) -> dict[int, str]:
    """Model-labelled kinds of page, by row of the large crawl. `mixed` is terms with a section on privacy."""
    return {int(row["row"]): row["kind"] for row in datasets.read_tsv(folder / "crawl_labels.tsv")}


def written_pages() -> list[Example]:
    """Short model-written pages. Each is given a site of its own."""
    return [
        Example(f"written-{number}", row["kind"], extract_text(row["text"].replace(" | ", "\n\n")), _WRITTEN_WEIGHT)
        for number, row in enumerate(datasets.read_tsv(_DATA / "short_pages.tsv"))
    ]


def _kind(url: str, document: Document) -> str | None:
    path, text = url.lower().split("/", 3)[-1], document.text.lower()
    practices, contract = len(re.findall(_PRACTICES, text)), len(re.findall(_CONTRACT, text))
    cookies, information = text.count("cookie"), text.count("information") + text.count("data")
    if "priva" in path:
        if practices + information < 2:
            return "other"
        policy = information >= 3 and practices >= max(1, contract) and cookies < information
        return POLICY if policy else None
    if "cookie" in path:
        return "cookie_policy" if cookies > 1.5 * information else None
    return "other" if practices <= 1 + contract / 6 and information <= 4 + 2 * contract else None


def weak_examples() -> list[Example]:
    generator = random.Random(0)
    labels, examples = crawl_labels(_DATA), written_pages()
    errors = [page.document.text for page in examples if page.kind != POLICY]
    for number, row in enumerate(datasets.rows("crawl.jsonl.xz")):
        document, site = extract_text(row["text"]), owner(row["url"].strip("\0"))
        if number in labels:
            weight = _KIND_WEIGHTS.get(labels[number], _MODEL_LABELLED_WEIGHT)
            examples.append(Example(site, labels[number], document, weight))
            continue
        kind = _kind(row["url"], document)
        if kind is None:
            continue
        examples.append(Example(site, kind, document, {POLICY: 0.5, "cookie_policy": 3}.get(kind, 1)))
        if kind != POLICY or generator.random() < 0.25:
            start = generator.randrange(len(document.segments))
            excerpt = in_one_language(document.segments[start : start + generator.randint(1, 5)], "en")
            if _kind(row["url"], excerpt) == kind:
                examples.append(Example(site, kind, excerpt))
        if generator.random() < 0.05:
            menus = [s for s in document.segments if len(s.text) < 25 * s.text.count("\n")][: generator.randint(0, 2)]
            examples.append(
                Example(site, "error", in_one_language([*menus, Segment("", generator.choice(errors))], "en"))
            )
    return examples + collected_policies()


@cache
def collected_policies() -> list[Example]:
    """Those of OPP-115, and the history's latest."""
    examples = []
    for policy in read_opp115(datasets.OPP115, annotations=False):
        examples.append(Example(owner(f"//{policy.site}"), POLICY, extract_pages([policy.page]), 3))
    latest = {re.sub(r"\W.*", "", row["site"].lower()): row["text"] for row in datasets.rows("history.jsonl.xz")}
    for site, text in latest.items():
        document = extract_text(text)
        if _kind("privacy", document) == POLICY:
            examples.append(Example(site, POLICY, document, 3))
    return examples


class Fitter:
    """Holds the examples' features, so that cross-validation computes them once."""

    def __init__(self, examples: list[Example]) -> None:
        self.examples = [example for example in examples if example.document.language == "en"]
        found = [word_counts(example.document) for example in self.examples]
        self.shapes = np.array([shape(e.document, f) for e, f in zip(self.examples, found, strict=True)])
        vectorizer = DictVectorizer(dtype=np.float32)
        self.counts = vectorizer.fit_transform(found).sqrt()
        self.names = vectorizer.get_feature_names_out()

    def fit(self, without_sites: frozenset[str] = frozenset()) -> PolicyClassifier:
        rows = [index for index, example in enumerate(self.examples) if example.site not in without_sites]
        counts = self.counts[rows]
        columns = np.flatnonzero(np.bincount(counts.indices, minlength=counts.shape[1]) >= _MIN_DOCUMENTS)
        model = LogisticRegression(C=8, max_iter=500).fit(
            sparse.hstack([normalize(counts[:, columns]), self.shapes[rows]], format="csr"),
            [self.examples[row].kind == POLICY for row in rows],
            sample_weight=[self.examples[row].weight for row in rows],
        )
        weights = model.coef_[0].round(3).tolist()
        named = dict(zip(self.names[columns].tolist(), weights, strict=False))
        return PolicyClassifier(named, weights[len(columns) :], round(float(model.intercept_[0]), 3))


def save(classifier: Any, name: str) -> None:
    target = datasets.ROOT / "corpus" / "extraction" / "data" / name
    target.write_text(json.dumps(asdict(classifier), separators=(",", ":")), "utf-8")


if __name__ == "__main__":
    save(Fitter(weak_examples() + labelled_pages()).fit(), "policy-classifier.json")
