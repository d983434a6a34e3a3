"""Turns the bytes of a page or a file into a `Document`, and says whether that is a policy.

Start at `extract_pages`. Each format is read into `lines`, with a line for each row of its `tables`. `lists` finds
the items and what introduces them, and the `segmenter` groups the lines into headed segments.
"""

from policytopics.corpus.extraction import dom
from policytopics.corpus.extraction.classifier import MIN_WORDS, is_policy
from policytopics.corpus.extraction.elements import Element, text_of
from policytopics.corpus.extraction.lines import ends_clause, ends_sentence, plain_words
from policytopics.corpus.extraction.lists import is_sentence
from policytopics.corpus.extraction.notices import Notice, guess_notice, notice_in
from policytopics.corpus.extraction.pages import (
    ParsedPage,
    decode,
    extract,
    extract_pages,
    extract_text,
    join_pages,
    passage,
    text_page,
)
from policytopics.corpus.extraction.policy_words import entries, phrases, policy_languages, subject_mentions

__all__ = [
    "MIN_WORDS",
    "Element",
    "Notice",
    "ParsedPage",
    "decode",
    "dom",
    "ends_clause",
    "ends_sentence",
    "entries",
    "extract",
    "extract_pages",
    "extract_text",
    "guess_notice",
    "is_policy",
    "is_sentence",
    "join_pages",
    "notice_in",
    "passage",
    "phrases",
    "plain_words",
    "policy_languages",
    "subject_mentions",
    "text_of",
    "text_page",
]
