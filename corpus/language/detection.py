"""Tells a document's language."""

from collections.abc import Sequence

from resiliparse.parse.lang import detect_fast

from policytopics.corpus.document import Segment
from policytopics.corpus.wordlists import words

ENGLISH = "en"
UNKNOWN = "und"
_FUNCTION_WORDS = words("corpus.language", "en", "function_words")
_SAMPLED_SEGMENTS = 16


def language_of(segments: Sequence[Segment]) -> str:
    """English is told by its function words, which works on a single sentence; other languages by their letters."""
    # Menus are often in another language than the policy, and have the shortest lines.
    prose = [segment for segment in segments if len(segment.text) > 60 * (1 + segment.text.count("\n"))] or segments
    sample = " ".join(segment.text[:400] for segment in prose[:: len(prose) // _SAMPLED_SEGMENTS + 1])
    tokens = sample.lower().split()
    if not tokens:
        return UNKNOWN
    found = [token for token in tokens if token in _FUNCTION_WORDS]
    if len(found) >= 0.16 * len(tokens) and len(set(found)) >= min(5, len(tokens) // 10):
        return ENGLISH
    language = detect_fast(sample)[0]
    if language == "unknown" or (len(tokens) < 12 and sample.isascii()):
        return UNKNOWN
    return language
