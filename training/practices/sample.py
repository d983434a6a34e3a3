"""Draws the sentences that a model labels, for the practices that no public data set covers.

For each task it takes every sentence of some policies that a wide net of keywords catches. The nets are apart from
the catalogue's patterns, so that what the patterns miss is counted. `python -m training.practices.sample FOLDER`
writes a sheet for each task and part; labelling.md has the instructions that go with them.
"""

import hashlib
import random
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from policytopics.corpus.language import ENGLISH, Sentence
from training.practices import policies

LONGEST_SHOWN = 900


@dataclass(frozen=True)
class Task:
    """`policies` says how many to draw from each source, for fitting and for testing together."""

    net: str
    policies: dict[str, int]


TASKS = {
    "sale": Task(
        r"(?i)\b(sell|sales?\b|sold|resell|rent|leas(e|ing)|trad(e|ed|ing)\b|moneti[sz]|monetary|valuable consid|"
        r"licen[sc]e[sd]? (your|this|the|such|personal|it|data|info)|barter|in exchange|for money)",
        {"history": 220, "ccpa": 100, "crawl": 300, "gdpr": 100},
    ),
    "ai": Task(
        r"\b(AI|A\.I\.|ML|LLMs?|GenAI|OpenAI)\b|(?i:artificial|machine.learning|deep.learning|neural|generative|"
        r"\b(re)?train(s|ed|ing)?\b|\bmodels\b|algorithm|fine.tun)",
        {"history": 300, "ccpa": 300, "gdpr": 150},
    ),
    "signals": Task(
        r"\b(GPC|DNT)\b|(?i:global privacy|global opt|universal opt|do.not.track|preference signal|opt.out signal|"
        r"opt.out preference|(browser|privacy|such|these|those|this|the)\W+(based )?signals?\b)",
        {"history": 300, "ccpa": 220, "crawl": 250},
    ),
    "ads": Task(
        r"(?i)(?=.*\b(ads?|advert\w*|re.?marketing|re.?targeting)\b)"
        r".*(target|interest|behavio|personali|tailor|relevant|customi|based on|re.?marketing|profil)",
        {"history": 50, "ccpa": 20, "crawl": 110, "gdpr": 40},
    ),
    "sensitive": Task(
        r"(?i)biometric|fingerprint|\bfac(e|ial)\b|voice.?print|retina|\biris\b|\bhealth|medical|fitness|genetic|"
        r"heart rate|credit card|debit|card (number|detail|info)|bank|payment (info|detail|card|method|data)|"
        r"financial (info|data|account|detail)|billing info|income",
        {"history": 80, "ccpa": 40, "crawl": 90, "gdpr": 40},
    ),
    "decisions": Task(
        r"(?i)automat\w+.{0,40}(decision|profil)|decision.{0,60}automat|profiling",
        {"history": 200, "ccpa": 60, "gdpr": 150},
    ),
    "periods": Task(
        r"(?i)\b(\d+\)?|an?|one|two|three|four|five|six|seven|eight|nine|ten|\w+teen|twelve|\w+ty)[ -]"
        r"((calendar|business|working|full|consecutive) )?(hour|day|week|month|year)s?\b(?! (of age|old|or older))",
        {"history": 130, "ccpa": 60, "crawl": 200, "gdpr": 100},
    ),
    "ages": Task(
        r"(?i)(?=.*\b(1[2-9]|2[01]|twelve|\w+teen)\b).*\b(ages?d?|old|older|child\w*|minors?|under|younger|adults?)\b",
        {"history": 90, "ccpa": 40, "crawl": 120, "gdpr": 60},
    ),
    "parties": Task(
        r"\b(Inc|LLC|Ltd|GmbH|SDK|Google|Facebook|Meta|Amazon|Apple|Microsoft|PayPal|Stripe)\b|"
        r"^(?=.*(?i:provider|partner|processor|vendor|third.part|analytics|hosted|powered|we use))"
        r".*[a-z,:] [A-Z][a-z]+[A-Z,)]|^• [A-Z]\w+( [A-Z]\w+)?$",
        {"history": 24, "crawl": 70, "gdpr": 50},
    ),
}


def sentence_id(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def drawn(task: str, parts: dict[str, str]) -> Iterator[str]:
    for source, count in TASKS[task].policies.items():
        pool = sorted(policy for policy in parts if policy.startswith(f"{source}:"))
        yield from random.Random(task).sample(pool, min(count, len(pool)))


def shown(sentence: Sentence) -> str:
    """Return a sentence after its context, as a sheet has it."""
    heading = sentence.heading.rpartition("\n")[2]
    context = [f"H: {heading[:70]}"]
    if sentence.block and sentence.block.introductions:
        context.append(f"I: {' '.join(sentence.block.introductions)[-200:]}")
    elif sentence.previous:
        context.append(f"P: {sentence.previous[-90:]}")
    return f"[{' / '.join(context)}] {sentence.text[:LONGEST_SHOWN]}"


def caught(task: str, policy: str) -> dict[str, str]:
    """Return the sentences and the rows that the task's net catches, by id."""
    found: dict[str, str] = {}
    for sentence in ENGLISH.read(policies.document(policy).segments).with_whole_rows():
        if re.search(TASKS[task].net, sentence.text[:LONGEST_SHOWN]):
            found.setdefault(sentence_id(sentence.text), shown(sentence))
    return found


def main(folder: Path) -> None:
    parts = policies.model_labelled_parts()
    for task in TASKS:
        for policy in drawn(task, parts):
            with (folder / f"{task}-{parts[policy]}.tsv").open("a", encoding="utf-8") as sheet:
                sheet.writelines(f"{policy}\t{id_}\t{text}\n" for id_, text in caught(task, policy).items())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
