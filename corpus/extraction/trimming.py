"""Drops sentences that share a policy's page and are not part of it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from policytopics.corpus.document import Document, Segment
from policytopics.corpus.extraction.classifier import is_policy
from policytopics.corpus.extraction.lines import CELL_BREAK, HEADING, ITEM, ROW, Line
from policytopics.corpus.language import ENGLISH, UNKNOWN, detect_language
from policytopics.corpus.wordlists import wordlist, words

_TITLE = re.compile(wordlist("corpus.extraction", "furniture")["titles"])
_SECTION_TITLE = re.compile(wordlist("corpus.extraction", "furniture")["section_titles"])
_POLICY_CHARACTERS = 4000
_TERMS_CHARACTERS = 2000
# The language is first asked at this many places, since most texts have only one.
_PROBES = 4
# A translation is at least this long, and has this share of the longest version's length. A supplement is shorter.
_TRANSLATION_BYTES, _TRANSLATION_SHARE = 400, 0.4


def without_copies(lines: list[Line]) -> list[Line]:
    """Drop the second copy from a page that holds its text twice, once for phones. Ordinary repeats are kept."""
    distinct = list(dict.fromkeys(lines))
    return distinct if _size(distinct) < 0.6 * _size(lines) else lines


def without_terms(lines: list[Line]) -> list[Line]:
    """Drop the terms of service from a page that holds them and a full policy under titles of their own."""
    parts = [lines[start:end] for start, end in pairwise([0, *_part_starts(lines), len(lines)])]
    if sum(_size(part) >= _TERMS_CHARACTERS for part in parts) < 2:
        return lines
    leanings = [_leaning(part) for part in parts]
    if not any(_size(part) >= _POLICY_CHARACTERS and lean > 3 for part, lean in zip(parts, leanings, strict=True)):
        return lines
    kept = (part for part, lean in zip(parts, leanings, strict=True) if lean > 0.5 or _size(part) < _TERMS_CHARACTERS)
    return [line for part in kept for line in part]


def in_one_language(segments: Sequence[Segment], preferred: str) -> Document:
    """Return the document of these segments. Of a text that stands in several languages, one version is kept.

    That is the `preferred` language's, or else the English one, or else the first.
    """
    prose = list(filter(_is_prose, segments))
    step = len(prose) // _PROBES + 1
    found = {detect_language(prose[start : start + 2]) for start in range(0, len(prose), step)}
    if found == {ENGLISH.code}:
        return Document(tuple(segments), ENGLISH.code)
    versions = _versions(segments) if len(found) > 1 else {}
    if not versions:
        return Document(tuple(segments), detect_language(segments))
    kept = versions.get(preferred) or versions.get(ENGLISH.code) or next(iter(versions.values()))
    return Document(tuple(kept), detect_language(kept), chosen_for=preferred)


def _versions(segments: Sequence[Segment]) -> dict[str, list[Segment]]:
    """Return the version in each language, or nothing if the text has no translation."""
    languages = [detect_language([segment]) if _is_prose(segment) else UNKNOWN for segment in segments]
    sizes = Counter[str]()
    for segment, language in zip(segments, languages, strict=True):
        sizes[language] += len(segment.text.encode()) * (language != UNKNOWN)
    least = max(_TRANSLATION_BYTES, _TRANSLATION_SHARE * max(sizes.values()))
    long = [language for language, size in sizes.items() if size >= least]
    runs = [language for language, _ in groupby(filter(long.__contains__, languages))]
    # Close languages are taken for each other passage by passage, where a translation comes in one piece.
    if len(long) < 2 or (ENGLISH.code not in long and len(runs) > len(long)):
        return {}
    versions: defaultdict[str, list[Segment]] = defaultdict(list)
    current = runs[0]
    for segment, language in zip(segments, languages, strict=True):
        current = language if language in long else current
        versions[current].append(segment)
    # A banner or a list of addresses in English is no version of the policy.
    if ENGLISH.code in versions and not is_policy(Document(tuple(versions[ENGLISH.code]), ENGLISH.code)):
        del versions[ENGLISH.code]
    return versions if len(versions) > 1 else {}


def _is_prose(segment: Segment) -> bool:
    return len(segment.text) > 60 * (1 + segment.text.count("\n") + segment.text.count(CELL_BREAK))


def _part_starts(lines: list[Line]) -> Iterator[int]:
    """Yield where each document on the page begins: at a title, or at a heading of the rank of the title before it."""
    rank, has_sections = 0, False
    for index, line in enumerate(lines):
        if len(line.text) >= 80 or line.kind in (ITEM, ROW):
            continue
        text, level = line.text.lower(), line.level if line.kind is HEADING else 0
        if _TITLE.match(text) and not _SECTION_TITLE.match(text):
            rank, has_sections = level * ("privacy" in text), False
            yield index
        elif has_sections and 0 < level <= rank:
            rank = 0
            yield index
        elif level:
            # Where the title's sections have its own rank, a heading of that rank says nothing.
            rank, has_sections = rank * (level > rank), True


def _size(lines: list[Line]) -> int:
    return sum(len(line.text) for line in lines)


def _leaning(lines: list[Line]) -> float:
    """Return the number of a policy's words for each word of a contract."""
    text = " ".join(line.text for line in lines).lower().encode()
    policy, terms = (
        sum(text.count(word.encode()) for word in words("corpus.extraction", "furniture", key))
        for key in ("policy_words", "terms_words")
    )
    return (policy + 3) / (terms + 3)
