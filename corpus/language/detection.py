"""Tells a document's language."""

from collections.abc import Sequence

from resiliparse.parse.lang import detect_fast

from policytopics.corpus.document import Segment
from policytopics.corpus.language.rules import defined_codes, rules_of

UNKNOWN = "und"
_SAMPLED_SEGMENTS = 16
_FUNCTION_WORD_SHARE = 0.16


def detect_language(segments: Sequence[Segment]) -> str:
    """A defined language is told by its function words, which works on one sentence, and any other by its letters."""
    # Menus are often in another language than the policy, and have the shortest lines.
    prose = [segment for segment in segments if len(segment.text) > 60 * (1 + segment.text.count("\n"))] or segments
    sample = " ".join(segment.text[:400] for segment in prose[:: len(prose) // _SAMPLED_SEGMENTS + 1])
    tokens = sample.lower().split()
    if not tokens:
        return UNKNOWN
    function_words = {
        code: list(filter(rules_of(code).function_words.__contains__, tokens)) for code in defined_codes()
    }
    code, found = max(function_words.items(), key=lambda item: len(item[1]))
    if len(found) >= _FUNCTION_WORD_SHARE * len(tokens) and len(set(found)) >= min(5, len(tokens) // 10):
        return code
    code = detect_fast(sample)[0]
    if code == "unknown" or (len(tokens) < 12 and sample.isascii()):
        return UNKNOWN
    return code
