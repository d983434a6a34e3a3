"""Reduces a document to the sentences and words that are compared, without the page's churn."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

from policytopics.corpus.document import Document, digest
from policytopics.corpus.extraction import BULLET, ends_clause
from policytopics.corpus.language import ENGLISH, Language, language_for
from policytopics.corpus.wordlists import wordlist, words

_RULES = wordlist("analysis.history", "changes")
_NOISE = re.compile(rf"(?<!\w)(?:{'|'.join(_RULES['noise'])})(?!\w)")
_NOISE_HINT = re.compile(r"[\d@]|://|www\.|ago|yesterday|just now")
_SAME = {word: line.split()[0] for line in _RULES["same"] for word in line.split()}
VOICE = words("analysis.history", "changes", "voice")
SIGNALS = words("analysis.history", "changes", "signals")
_NUMBERING = re.compile(r"^(?:• )?(?:\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)] |\d{1,2}(?:\.\d{1,2})+ )")
_OPT = re.compile(r"opt[ -](in|out)\b")
_MARKS = {
    mark: meaning
    for meaning in ("yes", "no")
    for mark in words("corpus.extraction", "marks", meaning)
    if not mark.isalpha()
}
# A tick or a cross at the end of a table's cell. At the start of a line it is only a bullet.
_MARK_IN_CELL = re.compile(rf"(?<=[:|] )[{''.join(_MARKS)}](?=\ufe0f?(?: \||$))")
_TOKEN = re.compile(r"\d+(?:\.\d+)+|\w+|&")
_CONTRACTIONS = (("’", "'"), ("won't", "will not"), ("can't", "can not"), ("cannot", "can not"), ("n't", " not"))
Words = tuple[str, ...]


@dataclass(frozen=True)
class Sentence:
    """`counts` says that it is policy text, and not a menu, a ticker or a teaser. `lead` introduces a list item."""

    text: str
    words: Words
    position: int
    counts: bool
    lead: Words = ()
    is_heading: bool = False


@lru_cache(maxsize=10_000)
def _split(language: Language, line: str) -> list[tuple[str, Words]]:
    """A line's sentences, each with its words. Most lines of a version are in the next one too."""
    return [(sentence, _words(sentence)) for sentence in language.sentences(line)]


def _words(text: str) -> Words:
    lower = _MARK_IN_CELL.sub(lambda mark: _MARKS[mark[0]], text.lower())
    for short, full in _CONTRACTIONS:
        lower = lower.replace(short, full)
    lower = _OPT.sub(r"opt\1", _NUMBERING.sub("", lower))
    if _NOISE_HINT.search(lower):
        lower = _NOISE.sub(" ", lower)
    return tuple(_SAME.get(token, token) for token in _TOKEN.findall(lower))


@dataclass(frozen=True)
class ComparableText:
    document: Document

    @cached_property
    def sentences(self) -> list[Sentence]:
        found: list[Sentence] = []
        lead: Words = ()
        language = language_for(self.document.language)
        heading, english = "", self.document.language == ENGLISH.code
        for position, segment in enumerate(self.document.segments):
            if segment.heading != heading:
                found += (
                    Sentence(line, _words(line), position, False, is_heading=True)
                    for line in segment.heading.splitlines()
                )
                heading = segment.heading
            lines = [(line, _split(language, line)) for line in segment.text.split("\n")]
            spoken = any(_speaks(text, tokens, english) for _, parts in lines for text, tokens in parts)
            listing = False
            for line, parts in lines:
                if not line.startswith(BULLET):
                    lead = parts[-1][1] if line.endswith(":") else ()
                item = " | " in line or (spoken and (listing or line.startswith(BULLET)))
                for text, tokens in parts:
                    in_policy = item or (spoken and ends_clause(text) and len(tokens) >= 3)
                    counts = bool(tokens) and (in_policy or _speaks(text, tokens, english))
                    found.append(Sentence(text, tokens, position, counts, lead if line.startswith(BULLET) else ()))
                listing = line.endswith(":") or (listing and not ends_clause(line))
        return found

    @cached_property
    def run_on(self) -> str:
        """All words with nothing between them, in which a sentence is found however the lines were broken."""
        return "".join(word for sentence in self.sentences for word in sentence.words)

    @cached_property
    def state(self) -> str:
        """Equal for documents whose policy text is the same."""
        said = (s for s in self.sentences if s.counts or (s.is_heading and SIGNALS.intersection(s.words)))
        return digest(*sorted({" ".join(s.lead + s.words).encode() for s in said})).hex()

    @cached_property
    def items(self) -> dict[Words, set[Words]]:
        """The items of each list, by the sentence that introduces it."""
        lists = defaultdict(set)
        for sentence in (sentence for sentence in self.sentences if sentence.lead):
            lists[sentence.lead].add(sentence.words)
        return dict(lists)

    def has(self, sentence: Sentence) -> bool:
        """An item means something only in its own list: "we collect" or "we never collect"."""
        within = map("".join, self.items[sentence.lead]) if sentence.lead in self.items else [self.run_on]
        return any("".join(sentence.words) in text for text in within)


def _speaks(text: str, tokens: Words, english: bool) -> bool:
    if not english:
        return len(tokens) >= 6 and ends_clause(text)
    voiced = len(VOICE.intersection(tokens))
    return (voiced >= 1 and len(tokens) >= 3 and ends_clause(text)) or (voiced >= 2 and len(tokens) >= 6)
