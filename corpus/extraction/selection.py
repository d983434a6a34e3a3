"""Selects a policy's text from its page.

Article extractors drop what looks like clutter, and policies look like clutter: sections named `cookie` or
`share`, collapsed accordions, tables of lists. So nothing is dropped for being hidden. Declared furniture goes,
and then the smallest element that holds the page's sentences is kept whole.
"""

from itertools import accumulate

from policytopics.corpus.extraction.dom import Outline, outline
from policytopics.corpus.extraction.elements import Element
from policytopics.corpus.extraction.furniture import is_bare_menu, without_furniture
from policytopics.corpus.extraction.lines import HEADING, Line, ends_clause, word_count
from policytopics.corpus.extraction.trimming import without_copies, without_terms

# The share of the sentences that may lie outside the selection, as teasers and small print do.
_STRAY_SHARE = 0.04


def select(root: Element) -> list[Line]:
    page = outline(root, is_bare_menu)
    prose = [_prose(line, linked) for line, linked in zip(page.lines, page.linked, strict=True)]
    kept = without_furniture(page, prose)
    prose = [value * keep for value, keep in zip(prose, kept, strict=True)]
    start, end = _content(page, prose, kept)
    return without_terms(without_copies([page.lines[index] for index in range(start, end) if kept[index]]))


def _prose(line: Line, linked: float) -> float:
    """Return how many of the line's words stand in sentences."""
    count = max(word_count(line.text), len(line.text) // 12)
    return count * (1 - linked) if linked < 0.7 and count >= (6 if ends_clause(line.text) else 14) else 0


def _content(page: Outline, prose: list[float], kept: list[bool]) -> tuple[int, int]:
    """Return the range of lines with the most sentences and the fewest bare links."""
    gains = (
        (value or -(1 + word_count(line.text)) * (linked - 0.1)) * keep
        for line, linked, value, keep in zip(page.lines, page.linked, prose, kept, strict=True)
    )
    gain, before = [0, *accumulate(gains)], [0, *accumulate(prose)]
    whole = [box for box in page.boxes if before[box.end] - before[box.start] >= (1 - _STRAY_SHARE) * before[-1]]
    if not whole or not before[-1]:
        return 0, len(page.lines)
    best = max(whole, key=lambda box: gain[box.end] - gain[box.start])
    start, end = best.start, best.end
    while start < end and not prose[start] and (page.linked[start] > 0.7 or not kept[start]):
        start += 1
    while start < end and not prose[end - 1] and not kept[end - 1]:
        end -= 1
    # The title often stands just outside the element that holds the text.
    for index in range(best.start - 1, max(best.start - 4, -1), -1):
        if start == best.start and page.lines[index].kind is HEADING and kept[index]:
            return index, end
    return start, end
