"""Turns claims into findings, each with the edit that shows it best."""

import math
from collections.abc import Sequence

from policytopics.analysis.changes.pairs import VersionPair
from policytopics.analysis.changes.records import Finding

# An edit needs this score to show anything. The more sentences were reworded, the more it needs, up to the second.
_LEAST_EVIDENCE, _EVIDENCE_IN_REWRITE, _RISE = 0.15, 0.4, 0.06


def findings_of(pair: VersionPair, scores: Sequence[float], varied: Sequence[float]) -> list[Finding]:
    """Return a pair's findings, in the order of their edits' `varied` scores. A summary stands once."""
    shown = [(max(claim.edits, key=scores.__getitem__), claim) for claim in pair.claims]
    least = min(_LEAST_EVIDENCE + _RISE * math.log1p(pair.reworded), _EVIDENCE_IN_REWRITE)
    findings: dict[str, Finding] = {}
    for index, claim in sorted(shown, key=lambda pair: (-round(varied[pair[0]], 3), pair[0], -pair[1].weight)):
        before, after = pair.edits[index].texts()
        if claim.before:
            before = claim.before.text
        if scores[index] >= least and claim.summary not in findings:
            findings[claim.summary] = Finding(claim.summary, claim.kind, claim.practice, claim.subject, before, after)
    return list(findings.values())
