"""Tells a document's language."""

from collections.abc import Sequence

from resiliparse.parse.lang import detect_fast

from policytopics.corpus.document import Segment
from policytopics.corpus.language.language import ENGLISH

UNKNOWN = "und"
_SAMPLED_SEGMENTS = 16
_FUNCTION_WORD_SHARE = 0.16


def detect_language(segments: Sequence[Segment]) -> str:
    """English is told by its function words, which works on a single sentence, and other languages by their letters.

    Their function words would not do, since French, Spanish and Portuguese share the commonest.
    """
    # Menus are often in another language than the policy, and have the shortest lines.
    prose = [segment for segment in segments if len(segment.text) > 60 * (1 + segment.text.count("\n"))] or segments
    sample = " ".join(segment.text[:400] for segment in prose[:: len(prose) // _SAMPLED_SEGMENTS + 1])
    tokens = sample.lower().split()
    if not tokens:
        return UNKNOWN
    found = list(filter(ENGLISH.rules.function_words.__contains__, tokens))
    if len(found) >= _FUNCTION_WORD_SHARE * len(tokens) and len(set(found)) >= min(5, len(tokens) // 10):
        return ENGLISH.code
    code = detect_fast(sample)[0]
    if code == "unknown" or (len(tokens) < 12 and sample.isascii()):
        return UNKNOWN
    return code
