"""Tells a document's language."""

import re
from collections.abc import Sequence
from typing import cast

from resiliparse.parse.lang import detect_fast, supported_langs

from policytopics.corpus.document import Segment
from policytopics.corpus.language.language import ENGLISH

UNKNOWN = "und"
_SAMPLED_SEGMENTS = 16
_FUNCTION_WORD_SHARE = 0.16
# A list has no function words, and English nouns alone look Latin or French. So a close call goes to English.
_LIVING = [code for code in supported_langs() if code not in ("la", "eo", "io", "vo")]
_COMPARED, _ENGLISH_MARGIN = 20, 1.1
_CAPITALS_SHARE = 0.3
_ASCII = re.compile("[\x00-\x7f]+")
# Even German, with its capital nouns, has a greater share of words that begin with no capital.
_RUNNING_WORD_SHARE = 0.3
_SENTENCE_CHARACTERS = 60


def detect_language(segments: Sequence[Segment]) -> str:
    """Return the segments' language.

    English is told by its function words, which works on a single sentence, and other languages by their letters.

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
    if len(tokens) < 12 and sample.isascii():
        return UNKNOWN
    # The detector has hardly seen a text in capitals.
    if sum(map(str.isupper, sample.split())) > _CAPITALS_SHARE * len(tokens):
        sample = sample.lower()
    ranks = dict(cast("list[tuple[str, int]]", detect_fast(sample, n_results=_COMPARED, langs=_LIVING)))
    best = min(ranks, key=ranks.__getitem__, default=UNKNOWN)
    is_nearly_english = ENGLISH.code in ranks and ranks[ENGLISH.code] <= _ENGLISH_MARGIN * ranks[best]
    return ENGLISH.code if is_nearly_english and not any(map(str.isalpha, _ASCII.sub("", sample))) else best


def has_sentences(text: str) -> bool:
    """Return whether a text has sentences.

    Without them, as in a menu or a list of countries, a detected language means little.
    """
    words = text.split()
    running = sum(word[0].isalpha() and not word[0].isupper() for word in words)
    return running > _RUNNING_WORD_SHARE * len(words) and max(map(len, text.splitlines())) >= _SENTENCE_CHARACTERS


def english_name(code: str) -> str:
    """Return the name of any language that can be detected, such as "German" for `de`."""
    from babel import Locale

    return str(Locale("en").languages.get(code, code))
