"""The policies that the reader learns from and is measured on, and their passages."""

import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from policytopics.analysis.statements.passages import OWN, ReaderPassages
from policytopics.corpus.arrays import Ints
from policytopics.corpus.document import Document, Page, Segment
from policytopics.corpus.extraction import extract_pages, extract_text, is_policy
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.sources.opp115 import read_opp115
from training import datasets

LABELS = Path(__file__).parent / "labels"
# The pool has the crawl's first rows, and its last are set aside.
_POOL_ROWS = 7000
CRAWL_ROWS_FOR_FITTING = 14_000
_PART_LETTERS = "HIPC"


@cache
def texts() -> dict[str, str]:
    """Return each policy's text by its id, such as `history:Zoom`. Without `@DATE` it is a site's latest version."""
    history = sorted(datasets.rows("history.jsonl.xz"), key=lambda row: row["date"])
    legal = datasets.rows("legal-pages/index.jsonl")
    return {
        **{f"history:{row['site']}": row["text"] for row in history},
        **{f"history:{row['site']}@{row['date'][:10]}": row["text"] for row in history},
        **{f"crawl:{number}": row["text"] for number, row in enumerate(datasets.rows("crawl.jsonl.xz"))},
        **{f"ccpa:{row['policy']}": row["text"] for row in datasets.rows("practices/ccpa.jsonl.xz")},
        **{f"gdpr:{row['policy_id']}": _gdpr_text(row) for row in datasets.rows("practices/gdpr.jsonl.xz")},
        **{f"app350:{row['policy_id']}": _app350_text(row) for row in datasets.rows("practices/app350.jsonl.xz")},
        **{f"legal-pages:{Path(row['gold']).stem}": datasets.gold_text(row) for row in legal},
    }


def _gdpr_text(row: datasets.Row) -> str:
    return "\n\n".join("• " * (one["type"] == "list_item") + one["passage"] for one in row["passages"])


def _app350_text(row: datasets.Row) -> str:
    return "\n\n".join(segment["segment_text"] for segment in row["segments"])


@cache
def document(policy: str) -> Document:
    if policy.startswith("opp115:"):
        return extract_pages([_opp115_pages()[policy]])
    return extract_text(texts()[policy])


@cache
def _opp115_pages() -> dict[str, Page]:
    return {f"opp115:{policy.number}": policy.page for policy in read_opp115(datasets.OPP115, annotations=False)}


@cache
def _set_aside_sites() -> frozenset[str]:
    return frozenset(row["policy"] for row in datasets.read_tsv(LABELS / "set_aside.tsv"))


def is_set_aside(policy: str) -> bool:
    """Return whether a policy of the history or the crawl is kept from training, in all of its versions."""
    source, _, name = policy.partition(":")
    is_late_row = source == "crawl" and int(name) >= CRAWL_ROWS_FOR_FITTING
    return is_late_row or policy.partition("@")[0] in _set_aside_sites()


def pool() -> tuple[ReaderPassages, Ints]:
    """Return the passages that may be learnt from, and a number for the site of each.

    They are from each year's last version in the history, APP-350's training part and the start of the crawl.
    """
    by_year = {policy[:-6]: policy for policy in texts() if "@" in policy and not is_set_aside(policy)}
    apps = datasets.rows("practices/app350.jsonl.xz")
    chosen = [*by_year.values(), *(f"app350:{row['policy_id']}" for row in apps if row["policy_type"] == "TRAINING")]
    chosen = [policy for policy in chosen if is_policy(document(policy))]
    # Some of the crawl's other pages show what a text without statements is like.
    chosen += (f"crawl:{row}" for row in range(_POOL_ROWS) if is_policy(document(f"crawl:{row}")) or row % 6 == 0)
    sites = {}
    for policy in (policy for policy in chosen if document(policy).language == ENGLISH.code):
        for segment in document(policy).segments:
            sites.setdefault(segment, policy.partition("@")[0])
    passages = passages_of(list(sites))
    return passages, np.unique(list(sites.values()), return_inverse=True)[1][passages.units.owners]


def passages_of(segments: Sequence[Segment]) -> ReaderPassages:
    return ReaderPassages.of(ENGLISH.read(segments))


def shown(passages: ReaderPassages, index: int) -> str:
    """Return a passage as a sheet has it, with its context in square brackets."""
    start, end = passages.offsets[index : index + 2]
    starts = start + np.flatnonzero(np.diff(passages.parts[start:end], prepend=-1))
    parts = zip(passages.parts[starts], passages.texts(starts, np.append(starts[1:], end)), strict=True)
    return " ".join(text if part == OWN else f"[{_PART_LETTERS[part]}: {text}]" for part, text in parts)


def text_id(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def passage_id(passages: ReaderPassages, index: int) -> str:
    """Return the checksum of a passage's sentence, and then a short one that covers its context."""
    return text_id(passages.units.texts[index]) + text_id(shown(passages, index))[:4]
