"""Material changes amid churn, planted reversals, and trends."""

import random
import re
from collections import Counter

from benchmarks.common import fitted, fresh, written
from training import datasets

REVERSALS = {
    r"\bdo not (?=sell|share|collect|disclose|use)": "may ",
    r"\bwill not\b": "will",
    r"\bnever\b": "sometimes",
    r"\bwith(?= your consent)": "without",
    r"\b\d+ days\b": "10 years",
    r"\bcan(?= (?:delete|opt|request|access))": "cannot",
    r"\banonymous\b": "identifiable",
    r"\bencrypted\b": "unencrypted",
}
COSMETICS = {
    r"\bemail\b": "e-mail",
    r"\binformation\b": "informaton",
    r"\bsuch as\b": "for example",
    r"\bhelp\b": "assist",
}


def noisy_changes(workspace):
    workspace.import_(datasets.DATA / "noisy-history.jsonl.xz")
    return workspace.changes(all_changes=True)


def _edited(text, edits, generator):
    places = [(match, new) for old, new in edits.items() for match in re.finditer(old, text)]
    # Not in the target or the title of a link, which no reader sees.
    places = [(m, new) for m, new in places if text.rfind("](", 0, m.start()) <= text.rfind(")", 0, m.start())]
    if not places:
        return None
    match, new = generator.choice(places)
    return text[: match.start()] + new + text[match.end() :]


def planted():
    """Each site's latest policy, then with one reversal or one cosmetic edit. Every other one is amid churn."""
    generator, rows = random.Random(0), []
    latest = {row["site"]: row["text"] for row in datasets.rows("history.jsonl.xz")}
    for number, text in enumerate(latest.values()):
        for kind, edits in (("reversal", REVERSALS), ("cosmetic", COSMETICS)):
            if edited := _edited(text, edits, generator):
                for month, version in ((1, text), (6, edited)):
                    churn = (
                        f"Last updated: {month} May 2024\n\nref{generator.getrandbits(40):x}0\n\n{month} days ago\n\n"
                    )
                    rows.append(
                        {
                            "site": f"{kind} {number}",
                            "date": f"2024-0{month}-01",
                            "text": churn * (number % 2) + version,
                        }
                    )
    workspace = fresh("planted")
    workspace.import_(written(workspace, rows))
    scores = dict.fromkeys((row["site"] for row in rows), 0) | {c.site: c.score for c in workspace.changes()}
    reversals, cosmetics = (
        [score for site, score in scores.items() if site.startswith(kind)] for kind in ("rev", "cos")
    )
    print(f"reversals: {sum(map(bool, reversals))} of {len(reversals)} material")
    print(f"  {sum(score > max(cosmetics) for score in reversals)} rank above all {len(cosmetics)} cosmetic edits")
    print(f"  missed: {[site for site, score in scores.items() if site.startswith('rev') and score <= max(cosmetics)]}")


def trends():
    workspace = fitted("history")
    for since, until, side, wanted in (
        ("2020", "2024", "fading", "privacy shield"),
        ("2022", "2026", "rising", "global privacy control"),
    ):
        for window in ({}, {"since": since, "until": until}):
            phrases = getattr(workspace.trends(**window), side)
            found = [f"{m.phrase} is number {rank}" for rank, m in enumerate(phrases, 1) if wanted in m.phrase]
            print(f"{side}, {phrases[0].start} to {phrases[0].end}: {found}")
    for phrase in ("safe harbor", "privacy shield", "GDPR", "CCPA", "global privacy control"):
        print(phrase, *(f"{p.period} {p.value:.0%} of {p.sites}," for p in workspace.trends(phrase).points))


def main():
    found = noisy_changes(fresh("noisy"))
    print(f"noisy history: {Counter('material' if change.material else change.reason for change in found)}")
    for change in (change for change in found if change.material):
        print(f"  {change.site} {change.date[:10]}: {change.edits[0].marked()[:200]}")
    planted()
    trends()


if __name__ == "__main__":
    main()
