"""`Language`: all that the rest of the product asks of a language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from policytopics.corpus import limits
from policytopics.corpus.arrays import Flags, owners_of
from policytopics.corpus.document import Segment
from policytopics.corpus.errors import InputError, PolicyTopicsError
from policytopics.corpus.language.cache import HEADING_BREAK, piece_cache
from policytopics.corpus.language.rules import LanguageRules, rules_of
from policytopics.corpus.language.templates import is_prose, template_hashes
from policytopics.corpus.lemmas import END_OF_HEADING, END_OF_SENTENCE, GAP, Lemmas, LemmatizedSegments
from policytopics.corpus.wordlists import language_names, wordlist

# The pipeline is asked only about the pieces that end like this.
_MAY_END_SENTENCE = re.compile(
    r"""
    [.!?\x80-\U0010ffff] (?<![\w\s])  # What may be a full stop, in any script,
    (?:[^\w\s]|_){0,64}+              # any further punctuation,
    (?=\s)                            # and white space.
    """,
    re.VERBOSE,
)
_LINE_BREAK = re.compile("\n")


@dataclass(frozen=True)
class Language:
    """A language by its ISO 639-1 code.

    `pipeline` names an installed spaCy pipeline, or its folder. It gives the topic models' lemmas, and nothing else:
    the bundled classifiers learnt from the language's own lemmas, and go on reading those. `pinned` is the
    `topic_version` that some models were fitted with, which the named pipeline must still have to read text for them.

    `own_stop_words` and `own_phrases` are the user's, each as lemmas with spaces between them.
    """

    code: str
    pipeline: str = ""
    pinned: str = ""
    own_stop_words: tuple[str, ...] = ()
    own_phrases: tuple[str, ...] = ()

    def with_lists(self, stop_words: Sequence[str], phrases: Sequence[str]) -> "Language":
        """The language with a user's lists, whose entries may be in any inflection."""
        return replace(self, own_stop_words=self._listed(stop_words), own_phrases=self._listed(phrases))

    def _listed(self, entries: Sequence[str]) -> tuple[str, ...]:
        lemmas = self.phrase_lemmas(entries) if entries else []
        for entry, found in zip(entries, lemmas, strict=True):
            if not found or "<" in found:
                raise InputError(f"{entry!r} in policytopics.toml must be words, without addresses or long numbers")
        return tuple(sorted(set(lemmas)))

    @property
    def name(self) -> str:
        """In English."""
        return language_names()[self.code]

    @property
    def is_english(self) -> bool:
        """The bundled classifiers and word lists were made for English, and abstain on any other language."""
        return self.code == "en"

    @property
    def rules(self) -> LanguageRules:
        return rules_of(self.code)

    @property
    def version(self) -> str:
        """Changes when the language's own lemmas do so much that models must be fitted again."""
        number = wordlist("corpus.language", self.code)["version"]
        return str(number) if self.is_english else f"{self.code}{number}"

    @property
    def revision(self) -> int:
        """Changes when a few words' lemmas do, which calls for no new models."""
        return int(wordlist("corpus.language", self.code).get("revision", 0))

    @property
    def topic_version(self) -> str:
        """Changes whenever `topic_lemmas` do."""
        return self.pinned or self._installed_version()

    def _installed_version(self) -> str:
        if not self.pipeline:
            return self.version
        from policytopics.corpus.language.pipeline import checksum

        return f"{self.version}-{checksum(self.code, self.pipeline)}"

    def sentence_spans(self, text: str) -> list[tuple[int, int]]:
        """Where each sentence starts and ends. Only white space lies outside them, and a line break ends one."""
        piece_ends = [match.end() for match in _MAY_END_SENTENCE.finditer(text)]
        cuts = [match.end() for match in _LINE_BREAK.finditer(text)]
        if piece_ends:
            with piece_cache(self.code) as cache:
                verdicts = cache.end_sentences([_piece_before(text, end) for end in piece_ends])
            cuts += [end for end, ends_sentence in zip(piece_ends, verdicts, strict=True) if ends_sentence]
        spans = []
        for start, end in pairwise([0, *sorted(cuts), len(text)]):
            piece = text[start:end]
            if piece.strip():
                spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
        return spans

    def sentences(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self.sentence_spans(text)]

    def lemmatize(self, texts: Sequence[str]) -> Lemmas:
        """The lemmas of texts without headings, such as sentences or single words."""
        with piece_cache(self.code) as cache:
            return self._finished(cache.assemble(texts).lemmas)

    def word_lemma(self, word: str) -> str:
        """The lemma of one lower-case word, from the table that the pipeline reads. It is far quicker to ask."""
        from policytopics.corpus.language.components import lookup_table

        return self.rules.lemmas.get(word) or str(lookup_table(self.code).get(word, word)).lower()

    def lemmatize_segments(self, segments: Sequence[Segment]) -> LemmatizedSegments:
        with piece_cache(self.code) as cache:
            lemmas, pieces, offsets = cache.assemble([f"{one.heading} {HEADING_BREAK} {one.text}" for one in segments])
            everyday = cache.everyday_hashes(pieces)
            headings_ended = np.cumsum(pieces == cache.pieces[HEADING_BREAK])
        # Each segment has one heading, so in the body of segment `i` there have ended `i + 1`.
        in_body = headings_ended > owners_of(offsets)
        lemmas = self._finished(lemmas)
        bodies = lemmas.bodies()
        templates = template_hashes(bodies, everyday * in_body, offsets)
        return LemmatizedSegments(lemmas, templates, is_prose(bodies, self.rules.function_words))

    def topic_lemmas(self, segments: Sequence[Segment]) -> Lemmas:
        """The lemmas that the topic models read."""
        if not self.pipeline:
            return self.lemmatize_segments(segments).lemmas
        from policytopics.corpus.language.pipeline import installed_lemmas

        if self.topic_version != self._installed_version():
            raise PolicyTopicsError(
                f"the spaCy pipeline {self.pipeline!r} has changed since the topics were fitted; "
                "run `policytopics update` to fit them again"
            )
        headings = installed_lemmas(self.code, self.pipeline, [segment.heading for segment in segments])
        bodies = installed_lemmas(self.code, self.pipeline, [segment.text for segment in segments])
        texts = ([*heading, END_OF_HEADING, *body] for heading, body in zip(headings, bodies, strict=True))
        return self._finished(Lemmas.of(texts))

    def phrase_lemmas(self, phrases: Sequence[str]) -> list[str]:
        """The topic lemmas of each word or phrase, with spaces between them."""
        lemmatized = self.topic_lemmas([Segment("", phrase) for phrase in phrases]).bodies()
        return [" ".join(text) for text in lemmatized.keep(~lemmatized.where(END_OF_SENTENCE))]

    @cached_property
    def joined_phrases(self) -> dict[str, str]:
        """The user's entries of several words, each with the one word that it becomes, as in gensim's `Phrases`."""
        return {entry: entry.replace(" ", "_") for entry in (*self.own_phrases, *self.own_stop_words) if " " in entry}

    @cached_property
    def stop_words(self) -> frozenset[str]:
        return self.rules.stop_words | {entry.replace(" ", "_") for entry in self.own_stop_words}

    def can_be_term(self, lemma: str) -> bool:
        """A term of a topic is no stop word, mark or single character, and seldom a number."""
        is_word = len(lemma) > 1 and (lemma[0].isalpha() or "_" in lemma)
        return (is_word or lemma in self.rules.numeric_terms) and lemma not in self.stop_words

    def terms(self, lemmas: Lemmas) -> Lemmas:
        """What the topic models read of some segments: no stop words, and a `GAP` for anything else that is no term.

        Headings are left out, since one that stands over ten segments would count ten times.
        """
        bodies = lemmas.bodies()
        if self.joined_phrases:
            bodies = bodies.merged(self.joined_phrases)
        kept = bodies.keep(~bodies.flags(self.stop_words.__contains__))
        words = [word if self.can_be_term(word) else GAP for word in kept.words]
        return Lemmas(words, kept.tokens, kept.offsets)

    def _finished(self, lemmas: Lemmas) -> Lemmas:
        joined = lemmas.merged(self.rules.compounds)
        return joined.keep(~_empty_sentences(joined)).compacted()


ENGLISH = Language("en")


def language_for(code: str) -> Language:
    """The language with this code. For one that is not defined, English serves to split sentences."""
    return Language(code) if code in language_names() else ENGLISH


def _piece_before(text: str, end: int) -> str:
    start = max(0, end - limits.TOKEN_CHARACTERS - 1)
    return text[start:end].rsplit(None, 1)[-1]


def _empty_sentences(lemmas: Lemmas) -> Flags:
    """The marks that end a sentence without a word."""
    ends = lemmas.where(END_OF_SENTENCE)
    marks = ends | lemmas.where(END_OF_HEADING)
    follows_mark = np.concatenate(([True], marks))[:-1]
    empty: Flags = ends & follows_mark
    return empty
