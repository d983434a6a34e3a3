"""Reads labels in the notation of labelling.md."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from policytopics.analysis.statements.outputs import ACTS, KINDS, READ_PRACTICES
from policytopics.analysis.statements.passages import OWN, ReaderPassages

ROLES = {"d": "data", "p": "parties", "u": "purposes", "l": "limits", "t": "period", "q": "cue"}
OWN_PRACTICE = "own"
_HEADS = frozenset((*ACTS, *READ_PRACTICES, OWN_PRACTICE))
_HEAD = re.compile(r"([a-z:-]+)([-+?])")
_ITEM = re.compile(r"\s*(?:(?P<role>[dpultq])(?:\.(?P<kinds>[a-z+-]+))?\{(?P<words>[^{}]+)\}|(?P<other>\S+))")
_POSITIONS = re.compile(r"@(\d+):(\d+)")


class LabelledPhrase(NamedTuple):
    """The words from `start` up to `end`, counted from the start of their passage."""

    role: str
    kinds: tuple[str, ...]
    start: int
    end: int


class LabelledStatement(NamedTuple):
    """`heads` pair an act or a practice with its sign."""

    heads: list[tuple[str, str]]
    phrases: list[LabelledPhrase]


def parse_label(label: str, passages: ReaderPassages, index: int) -> list[LabelledStatement]:
    """Return the statements of a passage's label, or raise a `ValueError` that says what is wrong with it."""
    if label.strip() == "-":
        return []
    start, end = passages.offsets[index : index + 2]
    words = [_plain(passages.tokens.texts[form]) for form in passages.forms[start:end]]
    is_own = (passages.parts[start:end] == OWN).tolist()
    statements = [LabelledStatement([], [])]
    for item in _ITEM.finditer(label):
        heads, phrases = statements[-1]
        if item["other"] == ";":
            statements.append(LabelledStatement([], []))
        elif item["other"]:
            head = _HEAD.fullmatch(item["other"])
            if not head or head[1] not in _HEADS or phrases:
                raise ValueError(f"{item['other']!r} is no head or phrase, or a head lacks the ' ; ' before it")
            heads.append((head[1], head[2]))
        else:
            role, kinds = ROLES[item["role"]], tuple(item["kinds"].split("+")) if item["kinds"] else ()
            if not set(kinds) <= set(KINDS.get(role, ())) or (role in KINDS and not kinds):
                raise ValueError(f"{item[0].strip()!r} has no known kind")
            phrases.append(LabelledPhrase(role, kinds, *_locate(item["words"], words, is_own, phrases)))
    if not all(statement.heads for statement in statements):
        raise ValueError("a statement has no head")
    return statements


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.lower())


def _locate(quote: str, words: list[str], is_own: list[bool], earlier: list[LabelledPhrase]) -> tuple[int, int]:
    """Find a quotation: in the part that it claims, apart from its statement's other phrases, and after them."""
    if positions := _POSITIONS.fullmatch(quote):
        return int(positions[1]), int(positions[2])
    opening, _, closing = quote.partition(" .. ")
    found = list(_occurrences(opening, words))
    if closing:
        endings = list(_occurrences(closing, words))
        ends = (next((last for first, last in endings if first > start), 0) for start, _ in found)
        # Of two openings before one ending, the later is meant.
        found = [
            (start, end) for end, start in {end: start for (start, _), end in zip(found, ends, strict=True)}.items()
        ]
        found = [(start, end) for start, end in found if end and is_own[start] == is_own[end - 1]]
    if not found:
        raise ValueError(f"the text does not have the whole words {quote!r}")

    def unlikeliness(span: tuple[int, int]) -> tuple[bool, bool, bool]:
        start, end = span
        overlaps = any(start < other.end and other.start < end for other in earlier)
        return is_own[start] == quote.startswith("^"), overlaps, bool(earlier) and start < earlier[-1].start

    return min(found[::-1] if quote.startswith("^") else found, key=unlikeliness)


def _occurrences(quote: str, words: list[str]) -> Iterator[tuple[int, int]]:
    wanted = _plain(quote)
    for start in (start for start, word in enumerate(words) if word and wanted.startswith(word)):
        joined, end = "", start
        while end < len(words) and len(joined) < len(wanted):
            joined, end = joined + words[end], end + 1
        if joined == wanted:
            yield start, end
