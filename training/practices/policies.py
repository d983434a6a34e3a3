"""The policies that practices are learnt from and measured on, and which of them are set aside."""

import random
import zlib
from functools import cache

from policytopics.corpus.document import Document, Page, Segment
from policytopics.corpus.extraction import extract_pages, extract_text, is_policy, passage
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.sources.opp115 import read_opp115
from training import datasets
from training.grouping import groups

CRAWL_POLICIES, FURTHER_CRAWL_POLICIES = 600, 5400
SET_ASIDE_SHARE = 0.4
# An id that begins so holds its own text.
TEXT = "text:"
# Sites of the history whose names begin alike are one company's.
_NAME_LETTERS = 6
_HEADINGS = ("", "", "Privacy Policy", "Privacy Notice", "Your information", "Overview", "How we use data", "Other")
_NEIGHBOURS = (
    *("", "", "", ""),
    "This policy explains what happens when you visit our website.",
    "We take your privacy seriously.",
    "Please read this notice carefully.",
    "The next section has more details.",
    "It applies to all of our services.",
    "Contact us if you have any questions.",
)


@cache
def texts() -> dict[str, str]:
    """Each policy's text by its id, such as `history:Zoom`. Without `@DATE` it is a site's latest version."""
    history = sorted(datasets.rows("history.jsonl.xz"), key=lambda row: row["date"])
    crawl = datasets.rows("crawl.jsonl.xz", CRAWL_POLICIES + FURTHER_CRAWL_POLICIES)
    return {
        **{f"history:{row['site']}": row["text"] for row in history},
        **{f"history:{row['site']}@{row['date'][:10]}": row["text"] for row in history},
        **{
            f"{'crawl' if number < CRAWL_POLICIES else 'further'}:{number}": row["text"]
            for number, row in enumerate(crawl)
        },
        **{f"ccpa:{row['policy']}": row["text"] for row in datasets.rows("practices/ccpa.jsonl.xz")},
        **{f"gdpr:{row['policy_id']}": _gdpr_text(row) for row in datasets.rows("practices/gdpr.jsonl.xz")},
        **{f"app350:{row['policy_id']}": _app350_text(row) for row in datasets.rows("practices/app350.jsonl.xz")},
    }


def _gdpr_text(row: datasets.Row) -> str:
    return "\n\n".join("• " * (one["type"] == "list_item") + one["passage"] for one in row["passages"])


def _app350_text(row: datasets.Row) -> str:
    return "\n\n".join(segment["segment_text"] for segment in row["segments"])


@cache
def document(policy: str) -> Document:
    if policy.startswith(TEXT):
        return Document((_in_context(policy.removeprefix(TEXT)),), ENGLISH.code)
    if policy.startswith("opp115:"):
        return extract_pages([_opp115_pages()[policy]])
    return extract_text(texts()[policy])


def _in_context(sentence: str) -> Segment:
    """With a heading and neighbours that say nothing, or the model would learn that a sentence must stand alone."""
    generator = random.Random(sentence)
    before, after = generator.sample(_NEIGHBOURS, 2)
    return passage("\n".join(filter(None, (before, sentence, after))), generator.choice(_HEADINGS))


@cache
def _opp115_pages() -> dict[str, Page]:
    return {f"opp115:{policy.number}": policy.page for policy in read_opp115(datasets.OPP115, annotations=False)}


def model_labelled_parts() -> dict[str, str]:
    """`fit` or `test` for each English policy from which sentences are sampled for a model to label."""
    sampled = (policy for policy in texts() if not policy.startswith(("app350:", "further:")) and "@" not in policy)
    policies = [policy for policy in sampled if is_policy(document(policy))]
    first_of_group: dict[int, str] = {}
    parts = {}
    numbers = groups(list(map(document, policies)), list(map(_owner, policies)))
    for policy, group in zip(policies, numbers, strict=True):
        draw = zlib.crc32(first_of_group.setdefault(group, policy).encode()) / 2**32
        parts[policy] = "test" if draw < SET_ASIDE_SHARE else "fit"
    return parts


def _owner(policy: str) -> str:
    return policy[: len("history:") + _NAME_LETTERS].lower() if policy.startswith("history:") else policy
