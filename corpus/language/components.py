"""The spaCy components that suit a pipeline to privacy policies."""

import re
from typing import Any

import numpy as np
from spacy.attrs import IS_SPACE, SENT_START
from spacy.language import Language as SpacyPipeline
from spacy.lookups import Table
from spacy.pipeline import Lemmatizer, Sentencizer
from spacy.tokens import Doc, Span, Token

from policytopics.corpus.language.inflections import lookup_table
from policytopics.corpus.language.rules import rules_of
from policytopics.corpus.lemmas import EMAIL, NUMBER, URL

LEMMATIZER = "policytopics_lemmatizer"
SENTENCE_CORRECTOR = "policytopics_sentence_corrector"
LEMMA_CORRECTOR = "policytopics_lemma_corrector"

# A doubled full stop is a common slip, and the tokenizer keeps it whole.
FULL_STOPS = frozenset([*Sentencizer.default_punct_chars, ".."])
# "1.", "2.3." or "iv.". A number of two digits is more often an age at the end of a sentence.
_LIST_NUMBER = re.compile(r"(?!\d\d)\(?(?:\d{1,2}(?:\.\d{1,2})*|[ivxIVX]{1,4})\.")
# A word, a full stop and a capital, but not "Example.Com" or "com.Example.App".
_LOST_SPACE = re.compile(r"[^.!?]*[\w)]{2}[.!?](?!(?:Com|Net|Org|Co|Io|Inc|Js)\b)[A-Z][a-z]+\b[^.!?]*[.!?]?")
_ADDRESS = re.compile(r"://|^www\.|\w\w\.[a-z]{2,3}(?:/|$)")
_WORD = re.compile(r"\w+(?:\.\w\.)?")


@SpacyPipeline.factory(LEMMATIZER)
class LowerCaseLemmatizer(Lemmatizer):
    """spaCy's lookup lemmatizer, asked about the lower-case word. By itself it leaves "Cookies" as it is."""

    def __init__(self, nlp: SpacyPipeline, name: str) -> None:
        super().__init__(nlp.vocab, None, name, mode="lookup")
        self._table = Table("lemma_lookup", lookup_table(nlp.lang))
        self.lookups.set_table("lemma_lookup", self._table)

    def lookup_lemmatize(self, token: Token) -> list[str]:
        word = token.text.lower()
        return [str(self._table.get(word, word))]


@SpacyPipeline.factory(SENTENCE_CORRECTOR)
class SentenceCorrector:
    """Corrects the sentencizer, which ignores lines, cuts after "1." and "Sec.", and cuts off an opening quote.

    A sentence ends at a line break, at the white space after a full stop that has only punctuation behind it, and
    at a full stop whose space was lost, as in "number.We".
    """

    def __init__(self, nlp: SpacyPipeline, name: str) -> None:
        self.abbreviations = rules_of(nlp.lang).abbreviations

    def __call__(self, doc: Doc) -> Doc:
        starts = [0]
        for proposed in np.flatnonzero(doc.to_array(SENT_START) == 1).tolist():
            for stop in _full_stops_before(doc, proposed):
                piece = _piece_around(stop)
                if self._ends_sentence(piece, stop):
                    starts.append(piece.end)
                elif _LOST_SPACE.fullmatch(piece.text) and stop.i == proposed - 1 > piece.start:
                    starts.append(proposed)
        spaces = np.flatnonzero(doc.to_array(IS_SPACE)).tolist()
        starts += [index + 1 for index in spaces if "\n" in doc[index].text]
        # spaCy writes 1 for the start of a sentence, and -1 for any other token.
        values: Any = np.full(len(doc), -1)
        values[[start for start in starts if start < len(doc)]] = 1
        return doc.from_array([SENT_START], values.astype(np.uint64))

    def _ends_sentence(self, piece: Span, stop: Token) -> bool:
        word_follows = any(token.text[-1].isalnum() for token in piece.doc[stop.i : piece.end])
        text = piece.text
        is_abbreviation = text.lower().lstrip("(")[:-1] in self.abbreviations
        return not (word_follows or is_abbreviation or _LIST_NUMBER.fullmatch(text))


def _full_stops_before(doc: Doc, end: int) -> list[Token]:
    """The full stops among the punctuation that stands just before a token."""
    start = end
    while start > 0 and doc[start - 1].is_punct:
        start -= 1
    return [token for token in doc[start:end] if token.text in FULL_STOPS]


def _piece_around(token: Token) -> Span:
    """The tokens that have no white space between them and this one."""
    doc = token.doc

    def joined_to_next(index: int) -> bool:
        return not (doc[index].whitespace_ or doc[index].is_space or doc[index + 1].is_space)

    first = last = token.i
    while first > 0 and joined_to_next(first - 1):
        first -= 1
    while last < len(doc) - 1 and joined_to_next(last):
        last += 1
    return doc[first : last + 1]


@SpacyPipeline.factory(LEMMA_CORRECTOR)
class LemmaCorrector:
    """Gives each token the lemma that is stored: in lower case, a mark for an address or a number, or nothing.

    A token that holds several words, such as "opt_in", gets their lemmas with spaces between them.
    """

    def __init__(self, nlp: SpacyPipeline, name: str) -> None:
        self.corrections = rules_of(nlp.lang).lemmas
        self.table = lookup_table(nlp.lang)

    def __call__(self, doc: Doc) -> Doc:
        for token in doc:
            token.lemma_ = self._corrected(token.text.lower(), token.lemma_)
        return doc

    def _corrected(self, word: str, lemma: str) -> str:
        lemma = lemma.lower() or word
        # A correction replaces the lookup table's mistake. Where a pipeline thinks otherwise, it is believed.
        if word in self.corrections and (lemma in (word, self._looked_up(word)) or not word.isalpha()):
            return self.corrections[word]
        if word.isalpha():
            return lemma
        if "@" in word[1:]:
            return EMAIL
        if len(word) == 1:
            return word if word.isalnum() else ""
        if _ADDRESS.search(word):
            return URL
        if any(map(str.isdigit, word)):
            return word if len(word) <= 2 else NUMBER
        parts = _WORD.findall(word.replace("_", " "))
        if parts == [word]:
            return word
        return " ".join(self._corrected(part, self._looked_up(part)) for part in parts)

    def _looked_up(self, word: str) -> str:
        return str(self.table.get(word, word)).lower()
