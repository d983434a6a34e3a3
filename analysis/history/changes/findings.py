"""Turns claims into findings, each with the edit that shows it best."""

from collections.abc import Sequence

from policytopics.analysis.history.changes.pairs import VersionPair
from policytopics.analysis.history.changes.records import Finding
from policytopics.corpus.extraction import BULLET

# The model takes an edit below this for a rewording, which shows nothing.
_LEAST_EVIDENCE = 0.25


def findings_of(pair: VersionPair, scores: Sequence[float], varied: Sequence[float]) -> list[Finding]:
    """In the order of their edits' `varied` scores. A summary stands once."""
    shown = [(max(claim.edits, key=scores.__getitem__), claim) for claim in pair.claims]
    findings: dict[str, Finding] = {}
    for index, claim in sorted(shown, key=lambda pair: (-round(varied[pair[0]], 3), pair[0], -pair[1].weight)):
        before, after = pair.edits[index].texts()
        if claim.before:
            before = claim.before.text.removeprefix(BULLET)
        if scores[index] >= _LEAST_EVIDENCE and claim.summary not in findings:
            findings[claim.summary] = Finding(claim.summary, claim.kind, claim.practice, claim.subject, before, after)
    return list(findings.values())
