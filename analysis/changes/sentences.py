"""`ComparableText`: a document as the sentences that are compared, each marked as policy text or not."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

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
from policytopics.corpus.blocks import Block
from policytopics.corpus.document import Document, Segment, digest, distinct_segments
from policytopics.corpus.extraction import ends_clause
from policytopics.corpus.language import ENGLISH, SHORT_ROW, Sentence, Sentences, language_for
from policytopics.corpus.tokens import Tokens
from policytopics.corpus.wordlists import wordlist

_LIST_ENDINGS = (("and",), ("or",))
_ASIDE = re.compile("|".join(wordlist(PACKAGE, "wording")["patterns"]["asides"]))
# A page's title stands over its menus too.
_TITLE_WORDS = frozenset(("privacy", "policy"))
# The policy's body reaches from the first segment with this many words of a policy's voice to the last.
_SURE_VOICE = 5
_SPOKEN_SHARE = 0.3
_MENU_ENTRY_WORDS = 4


@dataclass(frozen=True, eq=False)
class ComparedSentence:
    """A sentence that stands at `start` in the segment at `position`, in its text or in its heading.

    `plain` are its words before they are made comparable, with their commas. `counts` says that it is policy text,
    and not a menu, a ticker or a teaser. `introduction` leads up to it in a list or a table, and `list_name` has
    that text's words.
    """

    text: str
    plain: Words
    words: Words
    position: int
    start: int
    counts: bool = False
    is_heading: bool = False
    in_table: bool = False
    introduction: str = ""
    list_name: Words = ()


class _Wording(NamedTuple):
    """What a sentence says by itself. `voice` has its words that are typical of policies."""

    plain: Words
    words: Words
    length: int
    voice: frozenset[str]
    speaks: bool
    is_aside: bool


def _wording(sentence: Sentence, is_english: bool) -> _Wording:
    plain = tuple(plain_tokens(sentence.tokens))
    tokens = [token for token in plain if token != COMMA]
    words, length, voice = comparable_words(tokens), len(tokens), VOICE.intersection(tokens)
    if not is_english:
        speaks = ends_clause(sentence.text) and length >= 6
    elif ends_clause(sentence.text):
        speaks = len(voice) >= (1 if length >= 3 else 2)
    else:
        speaks = length >= 6 and len(voice) >= 2 and not voice <= PRONOUNS
    # The "and" before a list's last item goes with the place, and not with the item.
    if words[-1:] in _LIST_ENDINGS:
        words = words[:-1]
    is_aside = not words or _ASIDE.search(sentence.text.lower()) is not None
    return _Wording(plain, words, length, voice, speaks and not is_aside, is_aside)


class _Passage(NamedTuple):
    """The sentences of a segment's heading and of its body."""

    heading: list[tuple[Sentence, _Wording]]
    body: list[tuple[Sentence, _Wording]]

    def is_surely_policy(self) -> bool:
        return sum(len(wording.voice - PRONOUNS) for _, wording in self.body if wording.speaks) >= _SURE_VOICE

    def is_spoken(self) -> bool:
        """Return whether it is mostly sentences. A menu with one sentence in it is not."""
        spoken = sum(wording.length for sentence, wording in self.body if wording.speaks or ends_clause(sentence.text))
        length = sum(wording.length for _, wording in self.body)
        return any(wording.speaks for _, wording in self.body) and spoken > _SPOKEN_SHARE * length

    def has_policy_heading(self) -> bool:
        return any(wording.voice - PRONOUNS - _TITLE_WORDS for _, wording in self.heading)


def compared_units(segments: Sequence[Segment], tokens: Tokens) -> Sentences:
    """Return what is compared: the sentences of the headings and the bodies, with each short row as one."""
    return Sentences.of(segments, tokens, with_headings=True).with_whole_rows(SHORT_ROW)


def comparable_texts(documents: Sequence[Document], stored: Tokens | None = None) -> list["ComparableText"]:
    """Prepare documents of one language. `stored` has the tokens of their distinct segments, in order."""
    segments = distinct_segments(documents)
    units = compared_units(segments, language_for(documents[0].language).completed(segments, stored))
    lines = list({line for block in units.blocks for line in _lead(block)})
    endings = units.ending(((0, line) for line in lines), np.zeros(len(units), np.int64)).tolist()
    last_sentences = {line: units.texts[index] for line, index in zip(lines, endings, strict=True) if index >= 0}
    passages = [_Passage([], []) for _ in segments]
    # Most sentences of a changed segment are in its other version too.
    wordings: dict[str, _Wording] = {}
    for sentence, in_body in zip(units, units.in_body.tolist(), strict=True):
        if sentence.text not in wordings:
            wordings[sentence.text] = _wording(sentence, documents[0].language == ENGLISH.code)
        passage = passages[sentence.segment]
        (passage.body if in_body else passage.heading).append((sentence, wordings[sentence.text]))
    by_segment = dict(zip(segments, passages, strict=True))
    return [ComparableText(document, _sentences(document, by_segment, last_sentences)) for document in documents]


def _lead(block: Block | None) -> tuple[str, ...]:
    """Return the lines that lead up to a block: the introductions of its lists, and its row's name."""
    if block is None:
        return ()
    return (*block.introductions, block.cell.row_name) if block.cell else block.introductions


def _sentences(
    document: Document, by_segment: dict[Segment, _Passage], last_sentences: dict[str, str]
) -> list[ComparedSentence]:
    """Return a document's sentences. `last_sentences` has the one that ends each line which leads up to a block."""
    passages = [by_segment[segment] for segment in document.segments]
    sure = [position for position, passage in enumerate(passages) if passage.is_surely_policy()]
    body = range(sure[0], sure[-1] + 1) if sure else range(0)
    found: list[ComparedSentence] = []
    latest: dict[str, ComparedSentence] = {}

    def leads_of(block: Block) -> list[ComparedSentence]:
        return [latest[last_sentences[line]] for line in _lead(block) if last_sentences.get(line) in latest]

    for position, passage in enumerate(passages):
        is_new = position == 0 or document.segments[position].heading != document.segments[position - 1].heading
        heading = [
            ComparedSentence(sentence.text, wording.plain, wording.words, position, 0, is_heading=True)
            for sentence, wording in (passage.heading if is_new else ())
        ]
        for sentence in chain(heading, _body(passage, position, position in body, leads_of)):
            found.append(sentence)
            latest[sentence.text] = sentence
    return found


def _body(
    passage: _Passage, position: int, in_body: bool, leads_of: Callable[[Block], list[ComparedSentence]]
) -> Iterator[ComparedSentence]:
    """Yield the sentences of a passage's body. `leads_of` finds a block's introductions among the earlier ones."""
    is_spoken = passage.is_spoken()
    is_prose, holds_lists = is_spoken or in_body, is_spoken or passage.has_policy_heading()
    for sentence, wording in passage.body:
        text, block = sentence.text, sentence.block
        counts = wording.speaks or (is_prose and ends_clause(text) and wording.length >= 3)
        if block is None:
            is_kept = counts and not wording.is_aside
            yield ComparedSentence(text, wording.plain, wording.words, position, sentence.start, is_kept)
            continue
        leads = leads_of(block)
        is_menu_entry = not block.cell and text.count(" ") < _MENU_ENTRY_WORDS and "." not in text
        has_marks = block.cell is not None and not {TICK, CROSS, "x"}.isdisjoint(wording.words)
        is_listed = holds_lists or any(lead.counts for lead in leads) or (in_body and not is_menu_entry)
        yield (
            ComparedSentence(
                text,
                wording.plain,
                wording.words,
                position,
                sentence.start,
                counts=(counts or is_listed or has_marks) and not wording.is_aside,
                in_table=block.cell is not None,
                introduction=" ".join(lead.text for lead in leads),
                list_name=tuple(word for lead in leads for word in lead.words),
            )
        )


@dataclass(frozen=True)
class ComparableText:
    document: Document
    sentences: list[ComparedSentence]

    @cached_property
    def headings(self) -> list[list[ComparedSentence]]:
        """The sentences of each segment's heading."""
        found: list[list[ComparedSentence]] = [[] for _ in self.document.segments]
        for sentence in self.sentences:
            if sentence.is_heading:
                found[sentence.position].append(sentence)
        for position, segment in enumerate(self.document.segments):
            if segment.heading and not found[position]:
                found[position] = found[position - 1]
        return found

    @cached_property
    def state(self) -> str:
        """A hash that is equal for documents whose policy text is the same."""
        said = (own for own in self.sentences if own.counts or (own.is_heading and "not" in own.words))
        return digest(*sorted({" ".join(sentence.list_name + sentence.words).encode() for sentence in said})).hex()

    @cached_property
    def items(self) -> dict[Words, set[Words]]:
        """The items of each list, by the sentence that introduces it."""
        lists = defaultdict(set)
        for sentence in self.sentences:
            if sentence.list_name:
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

    def has(self, sentence: ComparedSentence) -> bool:
        """Return whether it is here, whole or in pieces. Within a longer sentence it may say something else."""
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
