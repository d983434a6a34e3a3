"""`ComparableText`: a document as the sentences that are compared, each marked as policy text or not."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple, Self

from policytopics.analysis.changes.words import (
    COMMA,
    CROSS,
    PACKAGE,
    PRONOUNS,
    TICK,
    VOICE,
    Words,
    comparable_words,
    plain_tokens,
)
from policytopics.corpus.document import Document, Segment, digest
from policytopics.corpus.extraction import BULLET, CELL_BREAK, ends_clause
from policytopics.corpus.language import ENGLISH, language_for
from policytopics.corpus.wordlists import wordlist

_LIST_ENDINGS = (("and",), ("or",))
_ASIDE = re.compile("|".join(wordlist(PACKAGE, "wording")["patterns"]["asides"]))
_MENU_ENTRY = re.compile(rf"{BULLET}(?:[^\s.]+ ){{0,3}}[^\s.]+")
# A page's title stands over its menus too.
_TITLE_WORDS = frozenset(("privacy", "policy"))
# The policy's body reaches from the first segment with this many words of a policy's voice to the last.
_SURE_VOICE = 5
_SPOKEN_SHARE = 0.3


class Sentence(NamedTuple):
    """It stands at `start` in the text of the segment at `position`, unless it `is_heading`.

    `counts` says that it is policy text, and not a menu, a ticker or a teaser. `lead` introduces a list's item.
    """

    text: str
    words: Words
    position: int
    start: int
    counts: bool
    lead: "Sentence | None" = None
    is_heading: bool = False

    @property
    def list_name(self) -> Words:
        return self.lead.words if self.lead else ()


class _Part(NamedTuple):
    """A sentence by itself. `voice` has its words that are typical of policies."""

    start: int
    text: str
    words: Words
    length: int
    voice: frozenset[str]
    speaks: bool
    is_aside: bool


@lru_cache(maxsize=20_000)
def _parts(code: str, line: str) -> list[_Part]:
    """A line's sentences. Most lines of a version are in the next one too."""
    return [_part(code, start, line[start:end]) for start, end in language_for(code).sentence_spans(line)]


def _part(code: str, start: int, text: str) -> _Part:
    tokens = [token for token in plain_tokens(text) if token != COMMA]
    words, length, voice = comparable_words(tokens), len(tokens), VOICE.intersection(tokens)
    if code != ENGLISH.code:
        speaks = ends_clause(text) and length >= 6
    elif ends_clause(text):
        speaks = len(voice) >= (1 if length >= 3 else 2)
    else:
        speaks = length >= 6 and len(voice) >= 2 and not voice <= PRONOUNS
    # The "and" before a list's last item goes with the place, and not with the item.
    if words[-1:] in _LIST_ENDINGS:
        words = words[:-1]
    is_aside = not words or _ASIDE.search(text.lower()) is not None
    return _Part(start, text, words, length, voice, speaks and not is_aside, is_aside)


class _Passage(NamedTuple):
    """A segment as the sentences of its heading, and its lines with the sentences of each."""

    titles: list[_Part]
    lines: list[tuple[str, list[_Part]]]

    @classmethod
    def of(cls, code: str, segment: Segment) -> Self:
        titles = [part for line in segment.heading.splitlines() for part in _parts(code, line)]
        return cls(titles, [(line, _parts(code, line)) for line in segment.text.split("\n")])

    def parts(self) -> Iterator[_Part]:
        return (part for _, parts in self.lines for part in parts)

    def is_surely_policy(self) -> bool:
        return sum(len(part.voice - PRONOUNS) for part in self.parts() if part.speaks) >= _SURE_VOICE

    def is_spoken(self) -> bool:
        """A menu with one sentence in it is not."""
        parts = list(self.parts())
        in_sentences = sum(part.length for part in parts if part.speaks or ends_clause(part.text))
        return any(part.speaks for part in parts) and in_sentences > _SPOKEN_SHARE * sum(part.length for part in parts)

    def has_policy_heading(self) -> bool:
        return any(part.voice - PRONOUNS - _TITLE_WORDS for part in self.titles)


def _passage_sentences(passage: _Passage, position: int, in_body: bool, lead: Sentence | None) -> Iterator[Sentence]:
    """`lead` is the introduction of a list that goes on from the segment before."""
    is_spoken = passage.is_spoken()
    is_prose, holds_lists = is_spoken or in_body, is_spoken or passage.has_policy_heading()
    # Items may come without bullets, after a line that ends in a colon.
    listing, offset = False, 0
    for line, parts in passage.lines:
        is_item = line.startswith(BULLET)
        if is_item:
            is_listed = holds_lists or bool(lead and lead.counts) or (in_body and not _MENU_ENTRY.fullmatch(line))
        else:
            is_listed, lead = listing or (CELL_BREAK in line and (holds_lists or in_body)), None
        for part in parts:
            is_sentence = is_prose and ends_clause(part.text) and part.length >= 3
            has_marks = CELL_BREAK in line and not {TICK, CROSS, "x"}.isdisjoint(part.words)
            counts = not part.is_aside and (part.speaks or is_sentence or is_listed or has_marks)
            sentence = Sentence(part.text, part.words, position, offset + part.start, counts, lead)
            yield sentence
        if parts and line.endswith(":"):
            listing, lead = sentence.counts, lead if is_item else sentence
        elif ends_clause(line):
            listing = False
        offset += len(line) + 1


def _open_list(before: list[Sentence]) -> Sentence | None:
    if not before:
        return None
    return before[-1].lead or (before[-1] if before[-1].text.endswith(":") else None)


@dataclass(frozen=True)
class ComparableText:
    document: Document

    @cached_property
    def sentences(self) -> list[Sentence]:
        passages = [_Passage.of(self.document.language, segment) for segment in self.document.segments]
        sure = [position for position, passage in enumerate(passages) if passage.is_surely_policy()]
        body = range(sure[0], sure[-1] + 1) if sure else range(0)
        found: list[Sentence] = []
        for position, passage in enumerate(passages):
            if position == 0 or passage.titles != passages[position - 1].titles:
                found += (Sentence(one.text, one.words, position, 0, False, is_heading=True) for one in passage.titles)
            found += _passage_sentences(passage, position, position in body, _open_list(found))
        return found

    @cached_property
    def state(self) -> str:
        """Equal for documents whose policy text is the same."""
        said = (one for one in self.sentences if one.counts or (one.is_heading and "not" in one.words))
        return digest(*sorted({" ".join(one.list_name + one.words).encode() for one in said})).hex()

    @cached_property
    def items(self) -> dict[Words, set[Words]]:
        """The items of each list, by the sentence that introduces it."""
        lists = defaultdict(set)
        for sentence in self.sentences:
            if sentence.lead:
                lists[sentence.list_name].add(sentence.words)
        return dict(lists)

    @cached_property
    def _run_on(self) -> tuple[str, set[int]]:
        """All words with nothing between them, and the offsets at which sentences meet."""
        pieces = ["".join(sentence.words) for sentence in self.sentences]
        return "".join(pieces), {0, *accumulate(map(len, pieces))}

    @cached_property
    def _whole(self) -> set[str]:
        return {"".join(sentence.words) for sentence in self.sentences}

    def has(self, sentence: Sentence) -> bool:
        """Whether it is here, whole or in pieces. As a part of a longer sentence it may say something else."""
        if sentence.list_name in self.items:
            # An item means something only in its own list: "we collect" or "we never collect".
            return sentence.words in self.items[sentence.list_name]
        wanted = "".join(sentence.words)
        if not wanted or wanted in self._whole:
            return True
        text, joints = self._run_on
        start = text.find(wanted)
        while start >= 0 and not (start in joints and start + len(wanted) in joints):
            start = text.find(wanted, start + 1)
        return start >= 0
