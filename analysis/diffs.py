"""Compares two documents sentence by sentence, and tells edits that matter from a page's churn.

Sentences are compared as sets, after noise is blanked, so that moving, merging or repeating a paragraph is no edit.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import pairwise

from policytopics.corpus import limits
from policytopics.corpus.document import Document, digest
from policytopics.corpus.text.language import ENGLISH
from policytopics.corpus.text.lines import BULLET, ends_clause
from policytopics.corpus.wordlists import wordlist, words

VERSION = 1
_REVERSAL = 4.0
_RULES = wordlist("analysis", "changes")
_NOISE = re.compile(rf"(?<!\w)(?:{'|'.join(_RULES['noise'])})(?!\w)")
_NOISE_HINT = re.compile(r"[\d@]|://|www\.|ago|yesterday|just now")
_SAME = {word: line.split()[0] for line in _RULES["same"] for word in line.split()}
_VOICE, _SIGNALS, _HEDGES, _FILLERS = (
    words("analysis", "changes", key) for key in ("voice", "signals", "hedges", "fillers")
)
_SENTENCE_GAP = re.compile(r"(?<=[\w)”\"]{2}[.!?]) (?=[^a-z])")
_NUMBERING = re.compile(r"^(?:• )?(?:\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z]|[ivx]{1,4})[.)] |\d{1,2}(?:\.\d{1,2})+ )")
_OPT = re.compile(r"opt[ -](in|out)\b")
_TOKEN = re.compile(r"\d+(?:\.\d+)+|\w+|&")
_CONTRACTIONS = (("’", "'"), ("won't", "will not"), ("can't", "can not"), ("cannot", "can not"), ("n't", " not"))
_NEGATING = ("un", "non", "in", "im", "il", "ir", "dis", "de", "ex", "en")
_Words = tuple[str, ...]


@dataclass(frozen=True)
class Sentence:
    """`counts` says that it is policy text, and not a menu, a ticker or a teaser. `lead` introduces a list item."""

    text: str
    words: _Words
    position: int
    counts: bool
    lead: _Words = ()
    is_heading: bool = False


@dataclass(frozen=True)
class SentenceEdit:
    """`weight` is 0 for churn and cosmetics, and highest for an edit that may reverse a promise."""

    old: Sentence | None
    new: Sentence | None
    weight: float

    def texts(self) -> tuple[str, str]:
        """Both sides. An item that only went to another list is shown with what introduces it."""
        if self.old and self.new and self.old.text == self.new.text:
            old, new = (f"{' '.join(side.lead)}: {side.text}" for side in (self.old, self.new))
            return old, new
        return self.old.text if self.old else "", self.new.text if self.new else ""


@lru_cache(maxsize=20_000)
def _words(text: str) -> _Words:
    lower = text.lower()
    for short, full in _CONTRACTIONS:
        lower = lower.replace(short, full)
    lower = _OPT.sub(r"opt\1", _NUMBERING.sub("", lower))
    if _NOISE_HINT.search(lower):
        lower = _NOISE.sub(" ", lower)
    return tuple(_SAME.get(token, token) for token in _TOKEN.findall(lower))


@dataclass(frozen=True)
class Comparable:
    document: Document

    @cached_property
    def sentences(self) -> list[Sentence]:
        found: list[Sentence] = []
        lead: _Words = ()
        heading, english = "", self.document.language == ENGLISH
        for position, segment in enumerate(self.document.segments):
            if segment.heading != heading:
                found += (
                    Sentence(line, _words(line), position, False, is_heading=True)
                    for line in segment.heading.splitlines()
                )
                heading = segment.heading
            lines = [
                (line, [(part, _words(part)) for part in _SENTENCE_GAP.split(line)])
                for line in segment.text.split("\n")
            ]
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
        said = (s for s in self.sentences if s.counts or (s.is_heading and _SIGNALS.intersection(s.words)))
        return digest(*sorted({" ".join(s.lead + s.words).encode() for s in said})).hex()

    @cached_property
    def items(self) -> dict[_Words, set[_Words]]:
        """The items of each list, by the sentence that introduces it."""
        lists = defaultdict(set)
        for sentence in (sentence for sentence in self.sentences if sentence.lead):
            lists[sentence.lead].add(sentence.words)
        return dict(lists)

    def has(self, sentence: Sentence) -> bool:
        """An item means something only in its own list: "we collect" or "we never collect"."""
        within = map("".join, self.items[sentence.lead]) if sentence.lead in self.items else [self.run_on]
        return any("".join(sentence.words) in text for text in within)


def _speaks(text: str, tokens: _Words, english: bool) -> bool:
    if not english:
        return len(tokens) >= 6 and ends_clause(text)
    voiced = len(_VOICE.intersection(tokens))
    return (voiced >= 1 and len(tokens) >= 3 and ends_clause(text)) or (voiced >= 2 and len(tokens) >= 6)


def compare(old: Comparable, new: Comparable) -> list[SentenceEdit]:
    leads = old.items.keys() & new.items.keys()
    removed, added = _missing(old.sentences, new.sentences, leads), _missing(new.sentences, old.sentences, leads)
    edits = []
    for before, after in _paired(removed, added):
        changed = (before is not None and not new.has(before)) or (after is not None and not old.has(after))
        if before and after:
            moved = before.lead != after.lead and {before.lead, after.lead} <= leads
            weight = _REVERSAL if moved else _weight(before.words, after.words)
            # A heading is not policy text, unless it is reversed.
            counts = before.counts or after.counts or (after.is_heading and _reverses(before.words, after.words))
        else:
            sentence = before or after
            assert sentence is not None
            weight, counts = min(1, 0.3 + len(sentence.words) / 25), sentence.counts
        edits.append(SentenceEdit(before, after, weight * counts * changed))
    return edits


def _reverses(old: _Words, new: _Words) -> bool:
    return not _VOICE.isdisjoint(new) and not _SIGNALS.isdisjoint(set(old) ^ set(new))


def _missing(sentences: Sequence[Sentence], others: Sequence[Sentence], leads: Set[_Words]) -> list[Sentence]:
    """The sentences that `others` lacks to the letter, or lacks in the same one of the lists that `leads` introduce."""

    def key(sentence: Sentence) -> tuple[str, _Words]:
        return sentence.text, sentence.lead if sentence.lead in leads else ()

    spare, missing = Counter(map(key, others)), []
    for sentence in sentences:
        spare[key(sentence)] -= 1
        if spare[key(sentence)] < 0:
            missing.append(sentence)
    return missing


def _paired(
    removed: Sequence[Sentence], added: Sequence[Sentence]
) -> Iterator[tuple[Sentence | None, Sentence | None]]:
    """Pair the most similar sentences first, by the pairs of words that they share."""
    old_pairs, new_pairs = ([set(pairwise(("", *s.words, ""))) for s in side] for side in (removed, added))
    holders = defaultdict(list)
    for index, pairs in enumerate(old_pairs):
        for pair in pairs:
            holders[pair].append(index)
    candidates = []
    for new, pairs in enumerate(new_pairs):
        shared = Counter(old for pair in pairs for old in holders.get(pair, ())[:50])
        for old, _ in shared.most_common(4):
            similarity = 2 * len(pairs & old_pairs[old]) / (len(pairs) + len(old_pairs[old]))
            if similarity >= 0.35:
                candidates.append((-similarity, old, new))
    partner: dict[int, int] = {}
    taken: set[int] = set()
    for _, old, new in sorted(candidates):
        if new not in partner and old not in taken:
            partner[new] = old
            taken.add(old)
    yield from ((removed[partner[new]] if new in partner else None, after) for new, after in enumerate(added))
    yield from ((before, None) for old, before in enumerate(removed) if old not in taken)


def _differences(old: Sequence[str], new: Sequence[str]) -> Iterator[tuple[bool, Sequence[str], Sequence[str]]]:
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        yield tag == "equal", old[a:b], new[c:d]


def _weight(old: _Words, new: _Words) -> float:
    changed: list[str] = []
    for equal, *sides in _differences(old, new):
        before, after = ([word for word in side if word not in _FILLERS] for side in sides)
        if not equal and not _respelt(before, after):
            changed += before + after
    if not changed:
        return 0
    # In a rewritten sentence, a "not" or a "may" comes and goes with the wording.
    pointed = len(changed) <= 4
    if any(word in _SIGNALS or word[0].isdigit() for word in changed):
        return _REVERSAL if pointed else 1.5
    return 1.5 if pointed and not _HEDGES.isdisjoint(changed) else min(1, 0.3 + len(changed) / 10)


def _respelt(old: Sequence[str], new: Sequence[str]) -> bool:
    """A hyphen, a typo or a British spelling, but not "able" to "unable" or "30" to "90"."""
    before, after = "".join(old), "".join(new)
    if before == after or len(before) > limits.TOKEN_CHARACTERS:
        return before == after
    if (
        len(old) != 1
        or len(new) != 1
        or not (before + after).isalpha()
        or abs(len(before) - len(after)) > 1
        or _SIGNALS & {before, after}
    ):
        return False
    negated = before[:2] != after[:2] and any(word.startswith(_NEGATING) for word in (before, after))
    return not negated and (sorted(before) == sorted(after) or SequenceMatcher(None, before, after).ratio() >= 0.8)


def marks(old: str, new: str) -> list[tuple[str, str]]:
    """The edit word by word, as runs that are `same`, `removed` or `added`."""
    runs = []
    for equal, before, after in _differences(old.removeprefix(BULLET).split(), new.removeprefix(BULLET).split()):
        sides = [("same", before)] if equal else [("removed", before), ("added", after)]
        runs += [(kind, " ".join(side)) for kind, side in sides if side]
    return runs
