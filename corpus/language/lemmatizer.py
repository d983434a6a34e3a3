"""Splits sentences and lemmatizes with spaCy.

spaCy's tokenizer treats each whitespace-separated chunk on its own, and so do its lookup lemmatizer and (but for
stray punctuation) its sentencizer. So each distinct chunk goes through spaCy once, and a text is assembled from
the remembered results with NumPy.
"""

import re
import threading
import zlib
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise
from typing import Any

import numpy as np

from policytopics.corpus import limits
from policytopics.corpus.arrays import Flags, Ints, compact, offsets_of, ranges
from policytopics.corpus.document import Segment
from policytopics.corpus.lemmas import END_OF_HEADING, END_OF_SENTENCE, Lemmas
from policytopics.corpus.wordlists import wordlist, words

URL, EMAIL, NUMBER = "<url>", "<email>", "<number>"

_CACHED_CHUNKS = 200_000
# Control characters never survive extraction, so they can stand for the marks.
_MARKS = {"\x01": END_OF_SENTENCE, "\x02": END_OF_HEADING}
_ENUMERATOR = re.compile(r"\(?(?:\d{1,2}(?:\.\d{1,2})*|[ivxIVX]{1,4})\.")
_LAST_CHUNK = re.compile(r"[.!?。][^\w\s]{0,8}(?=\s)|\n")
# Words, numbers and addresses between ordinary punctuation, where spaCy's answer is known without asking.
_PLAIN_CHUNK = re.compile(
    r"[(\[\"“]?([A-Za-z]+[a-z](?:-[A-Za-z]+[a-z])*|\d+(?:-\d+)*|[\w.+-]+@[\w.-]+\w|(?:https?://|www\.)\S+[\w/])"
    r"([)\]\"”,;:.?!]{0,2})"
)
_ADDRESS = re.compile(r"://|^www\.|\w\w\.[a-z]{2,3}(?:/|$)")
_WORD = re.compile(r"\w+(?:\.\w\.)?")
_ENGLISH = wordlist("corpus.language", "en")
_LOCK = threading.Lock()


@dataclass(frozen=True)
class LemmatizedSegments:
    """`templates` are equal for segments that differ only in names and numbers; `prose` is false for menus."""

    lemmas: Lemmas
    templates: Ints
    prose: Flags


class _Chunks(dict[str, int]):
    """Numbers each chunk when it is first seen, and keeps what spaCy made of it."""

    def __init__(self) -> None:
        import spacy
        import spacy_lookups_data
        from spacy.util import load_language_data

        nlp: Any = spacy.blank("en")
        # Only the tokens' text is read, and computing their other attributes is most of the tokenizer's time.
        nlp.vocab.lex_attr_getters.clear()
        self.tokenizer = nlp.tokenizer
        self.full_stops = frozenset(nlp.add_pipe("sentencizer").punct_chars)
        self.table: dict[str, str] = dict(load_language_data(spacy_lookups_data.en["lemma_lookup"]))
        self.dictionary = frozenset(self.table.values()) | words("corpus.language", "en", "stop_words")
        self.special_cases = frozenset(self.tokenizer.rules)
        self.word_ids = {END_OF_SENTENCE: 0, END_OF_HEADING: 1}
        self.tokens, self.starts, self.lengths = array("i"), array("i"), array("i")
        # A hash of each everyday lower-case word, and 0 for what may be a name, a number or an address.
        self.everyday = array("I")

    def __missing__(self, chunk: str) -> int:
        lemmas = self.lemmas(chunk)
        self.starts.append(len(self.tokens))
        self.lengths.append(len(lemmas))
        self.tokens.extend(map(self.word_id, lemmas))
        everyday = lemmas and chunk.islower() and lemmas[0] in self.dictionary
        self.everyday.append(zlib.crc32(lemmas[0].encode()) if everyday else 0)
        self[chunk] = len(self)
        return len(self) - 1

    def word_id(self, word: str) -> int:
        return self.word_ids.setdefault(word, len(self.word_ids))

    def lemmas(self, chunk: str) -> list[str]:
        if chunk in _MARKS:
            return [_MARKS[chunk]]
        if len(chunk) > limits.TOKEN_CHARACTERS:
            # No word is this long, and spaCy takes quadratic time on runs of punctuation.
            return [URL] if "://" in chunk else []
        if chunk.isalpha() and chunk not in self.special_cases:
            return self.lemmas_of_token(chunk)
        plain = _PLAIN_CHUNK.fullmatch(chunk)
        parts = plain[1].split("-") if plain and "@" not in chunk and "." not in plain[1] else plain and [plain[1]]
        if plain and parts and self.special_cases.isdisjoint((*parts, plain[1], f"{parts[-1]}.")):
            tokens = [*parts, *plain[2]]
        else:
            tokens = [token.text for token in self.tokenizer(chunk.replace("’", "'"))]
        lemmas = [lemma for token in tokens for lemma in self.lemmas_of_token(token)]
        return [*lemmas, END_OF_SENTENCE] if self.ends_sentence(chunk, tokens) else lemmas

    def lemmas_of_token(self, token: str) -> list[str]:
        token = token.lower()
        if token in _ENGLISH["lemmas"]:
            return [lemma] if (lemma := _ENGLISH["lemmas"][token]) else []
        if token.isalpha():
            return [self.table.get(token, token).lower()]
        if "@" in token[1:]:
            return [EMAIL]
        if len(token) == 1:
            return [token] if token.isalnum() else []
        if _ADDRESS.search(token):
            return [URL]
        if any(map(str.isdigit, token)):
            return [token if len(token) <= 2 else NUMBER]
        parts = _WORD.findall(token.replace("_", " "))
        return parts if parts == [token] else [lemma for part in parts for lemma in self.lemmas_of_token(part)]

    def ends_sentence(self, chunk: str, tokens: list[str]) -> bool:
        """The sentencizer's rule, a full stop with only punctuation after it, less list numbers and abbreviations."""
        last_word = max((index for index, token in enumerate(tokens) if token[-1].isalnum()), default=-1)
        return not (
            self.full_stops.isdisjoint(tokens[last_word + 1 :])
            or (_ENUMERATOR.fullmatch(chunk) and not chunk[:2].isdigit())
            or chunk.lower().lstrip("(")[:-1] in words("corpus.language", "en", "abbreviations")
        )


@cache
def _cached_chunks() -> _Chunks:
    return _Chunks()


def _chunks() -> _Chunks:
    if len(_cached_chunks()) > _CACHED_CHUNKS:
        # spaCy's own string store grows with the cache, so both start afresh.
        _cached_chunks.cache_clear()
    return _cached_chunks()


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. A line break always ends one."""
    cuts = [0]
    with _LOCK:
        chunks = _chunks()
        for match in _LAST_CHUNK.finditer(text):
            end = match.end()
            if match.group() != "\n":
                index = chunks[text[max(0, end - limits.TOKEN_CHARACTERS - 1) : end].split()[-1]]
                length = chunks.lengths[index]
                if not length or chunks.tokens[chunks.starts[index] + length - 1] != 0:
                    continue
            cuts.append(end)
    spans = []
    for start, end in pairwise([*cuts, len(text)]):
        sentence = text[start:end]
        if any(map(str.isalnum, sentence)):
            spans.append((end - len(sentence.lstrip()), start + len(sentence.rstrip())))
    return spans


def lemmatize(texts: Sequence[str]) -> Lemmas:
    """Texts without headings, such as sentences or single words."""
    return lemmatize_segments([Segment("", text) for text in texts]).lemmas.bodies()


def lemmatize_segments(segments: Sequence[Segment]) -> LemmatizedSegments:
    split = [f"{s.heading} \x02 {s.text} \x01".replace("\n", " \x01 ").split() for s in segments]
    bounds = offsets_of([len(parts) for parts in split])
    with _LOCK:
        chunks = _chunks()
        indices = np.fromiter(map(chunks.__getitem__, chain.from_iterable(split)), np.int32, int(bounds[-1]))
        compounds = [
            [chunks.word_id(word) for word in (*pair.split(), whole)] for pair, whole in _ENGLISH["compounds"].items()
        ]
        lengths = np.array(chunks.lengths)[indices]
        tokens = np.array(chunks.tokens)[ranges(np.array(chunks.starts)[indices], lengths)]
        everyday = np.array(chunks.everyday)[indices] * _after(indices == chunks["\x02"], bounds)
        all_words = list(chunks.word_ids)
    lemmas = _join_compounds(Lemmas(all_words, tokens, offsets_of(lengths)[bounds]), compounds)
    used, tokens = compact(lemmas.tokens)
    lemmas = Lemmas([all_words[index] for index in used.tolist()], tokens, lemmas.offsets)
    bodies = lemmas.bodies()
    return LemmatizedSegments(lemmas, _templates(everyday, bounds, bodies), _is_prose(bodies))


def _after(marks: Flags, bounds: Ints) -> Flags:
    """Which positions follow the one mark that each text has."""
    passed: Flags = np.cumsum(marks) > np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    return passed


def _join_compounds(lemmas: Lemmas, compounds: list[list[int]]) -> Lemmas:
    tokens = lemmas.tokens
    keep = np.ones(len(tokens), dtype=bool)
    for first, second, whole in compounds:
        found = np.flatnonzero(tokens[:-1] == first)
        found = found[tokens[found + 1] == second]
        tokens[found], keep[found + 1] = whole, False
    # A sentence without a word is no sentence.
    keep[1:] &= (tokens[1:] != 0) | (tokens[:-1] > 1)
    return lemmas.keep(keep)


def _sums(values: Ints | Flags, offsets: Ints) -> Ints:
    sums: Ints = np.diff(offsets_of(values)[offsets])
    return sums


def _templates(everyday: Ints, bounds: Ints, bodies: Lemmas) -> Ints:
    """A hash of the everyday words of each body or, where those are too few to tell it from others, of all."""

    def mixed(hashes: Ints) -> Ints:
        wide = hashes.astype(np.int64)
        spread: Ints = (wide << 31) ^ (wide * wide * 0x2545F491)
        return spread

    all_hashes = np.array([zlib.crc32(word.encode()) for word in bodies.words], dtype=np.uint32)[bodies.tokens]
    count = _sums(everyday != 0, bounds)
    telling = (count >= 8) & (count >= 0.4 * np.diff(bodies.offsets))
    return np.where(telling, _sums(mixed(everyday), bounds), _sums(mixed(all_hashes), bodies.offsets))


def _is_prose(bodies: Lemmas) -> Flags:
    """Sentences are rich in function words, which menus, tables of cookies and other languages lack."""
    function_words = words("corpus.language", "en", "function_words")
    flags = np.array([word in function_words for word in bodies.words], dtype=bool)[bodies.tokens]
    sentences = _sums(bodies.where(END_OF_SENTENCE), bodies.offsets)
    count = np.diff(bodies.offsets) - sentences
    prose: Flags = (count >= 5) & (_sums(flags, bodies.offsets) >= 0.15 * count) & (count >= 3.5 * sentences)
    return prose
