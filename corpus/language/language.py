"""`Language`: all that the rest of the product asks of a language."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from policytopics.corpus import limits
from policytopics.corpus.arrays import Ints
from policytopics.corpus.document import Segment
from policytopics.corpus.errors import InputError, PolicyTopicsError
from policytopics.corpus.language.cache import cached_tokens
from policytopics.corpus.language.inflections import lookup_table
from policytopics.corpus.language.rules import LanguageRules, rules_of
from policytopics.corpus.language.sentences import Sentences
from policytopics.corpus.lemmas import END_OF_SENTENCE, GAP, Lemmas
from policytopics.corpus.tokens import HEADING_END, Tokens
from policytopics.corpus.wordlists import language_names, wordlist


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
        """The language's name in English."""
        return language_names()[self.code]

    @property
    def is_english(self) -> bool:
        """Whether it is English. The bundled classifiers and word lists abstain on any other language."""
        return self.code == "en"

    @property
    def rules(self) -> LanguageRules:
        return rules_of(self.code)

    @property
    def version(self) -> str:
        """A version that changes when the language's own lemmas do so much that models must be fitted again."""
        number = wordlist("corpus.language", self.code)["version"]
        return str(number) if self.is_english else f"{self.code}{number}"

    @property
    def revision(self) -> int:
        """A number that changes when a few words' lemmas do, which calls for no new models."""
        return int(wordlist("corpus.language", self.code).get("revision", 0))

    @property
    def topic_version(self) -> str:
        """A version that changes whenever `topic_lemmas` do."""
        return self.pinned or self._installed_version()

    def _installed_version(self) -> str:
        if not self.pipeline:
            return self.version
        from policytopics.corpus.language.pipeline import checksum

        return f"{self.version}-{checksum(self.code, self.pipeline)}"

    def tokenize(self, texts: Sequence[Segment | str]) -> Tokens:
        """Cut segments, or texts without headings, into sentences and tokens."""
        segments = [Segment("", text) if isinstance(text, str) else text for text in texts]
        tokens = self._with_abbreviations_joined(cached_tokens(self.code, segments))
        edges = [
            (row, offset)
            for row, segment in enumerate(segments)
            for block in segment.blocks
            for offset in (block.start, block.end)
        ]
        ends = tokens.places_at(*np.array(edges, np.int64).reshape(-1, 2).T)
        return tokens.ended_before(np.append(ends, self._openers_after_abbreviations(tokens))).merged(
            self.rules.compounds
        )

    def _openers_after_abbreviations(self, tokens: Tokens) -> Ints:
        """Return where a sentence begins after an abbreviation, as in "outside the U.S. We collect"."""
        openers = np.flatnonzero(tokens.text_flags(self.rules.openers.__contains__))
        # A single letter with a full stop numbers an item.
        before = (tokens.texts[form].strip() for form in tokens.numbers[openers - 1].tolist())
        after_abbreviation = [len(text) > 2 and text.endswith(".") for text in before]
        found: Ints = openers[tokens.is_word[openers - 1] & np.array(after_abbreviation, bool)]
        return found

    def _with_abbreviations_joined(self, tokens: Tokens) -> Tokens:
        """Remove the sentence's end in "No. 5", which the pipeline cannot tell from the answer "No." by itself."""
        ends = np.flatnonzero(tokens.lemma_flags(self.rules.ending_abbreviations.__contains__)) + 2
        kept = np.ones(len(tokens.numbers), bool)
        for end in ends[ends + 1 < tokens.offsets[tokens.rows[ends - 2] + 1]].tolist():
            stop, mark, following = tokens.numbers[end - 1 : end + 2].tolist()
            if tokens.texts[stop] == "." and tokens.lemmas[mark] == END_OF_SENTENCE:
                kept[end] = not (tokens.texts[following][1:2].isdigit() or tokens.texts[following][1:2].islower())
        return tokens.keep(kept)

    def completed(self, segments: Sequence[Segment], stored: Tokens | None) -> Tokens:
        """Return the segments' tokens. Those that `stored` has none for are read now."""
        if stored is None:
            return self.tokenize(segments)
        if not len(unread := np.flatnonzero(np.diff(stored.offsets) == 0)):
            return stored
        rows = np.arange(len(segments))
        rows[unread] = len(segments) + np.arange(len(unread))
        return (stored + self.tokenize([segments[row] for row in unread.tolist()])).take(rows)

    def read(self, segments: Sequence[Segment], stored: Tokens | None = None) -> Sentences:
        """Return the segments' sentences, from their `stored` tokens where there are any."""
        return Sentences.of(segments, self.completed(segments, stored))

    def sentences(self, text: str) -> list[str]:
        """Return the sentences of a text. A line break ends one."""
        return self.read([Segment("", text)]).texts

    def lemmatize(self, texts: Sequence[str]) -> Lemmas:
        """Return the lemmas of texts without headings, such as sentences or single words."""
        return self.tokenize(texts).as_lemmas().bodies()

    def word_lemma(self, word: str) -> str:
        """Return the lemma of one lower-case word, from the table that the pipeline reads. That is far quicker."""
        return self.rules.lemmas.get(word) or lookup_table(self.code).get(word, word).lower()

    def topic_lemmas(self, segments: Sequence[Segment]) -> Lemmas:
        """Return the lemmas that the topic models read."""
        if not self.pipeline:
            return self.tokenize(segments).as_lemmas()
        from policytopics.corpus.language.pipeline import installed_forms

        if self.topic_version != self._installed_version():
            raise PolicyTopicsError(
                f"the spaCy pipeline {self.pipeline!r} has changed since the topics were fitted; "
                "run `policytopics update` to fit them again"
            )
        headings = installed_forms(self.code, self.pipeline, [segment.heading for segment in segments])
        bodies = installed_forms(self.code, self.pipeline, [segment.text for segment in segments])
        tokens = Tokens.of([*heading, HEADING_END, *body] for heading, body in zip(headings, bodies, strict=True))
        return tokens.ended_before(np.zeros(0, np.int64)).merged(self.rules.compounds).as_lemmas()

    def phrase_lemmas(self, phrases: Sequence[str]) -> list[str]:
        """Return the topic lemmas of each word or phrase, with spaces between them."""
        if not self.pipeline and all(phrase.isalpha() and len(phrase) <= limits.TOKEN_CHARACTERS for phrase in phrases):
            # Loading spaCy would take a second.
            return [self.word_lemma(phrase.lower()) for phrase in phrases]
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
        """Return whether a lemma can be a term of a topic.

        That is no stop word, mark or single character, and seldom a number.
        """
        is_word = len(lemma) > 1 and (lemma[0].isalpha() or "_" in lemma)
        return (is_word or lemma in self.rules.numeric_terms) and lemma not in self.stop_words

    def terms(self, lemmas: Lemmas) -> Lemmas:
        """What the topic models read of some segments: no stop words, and a `GAP` for anything else that is no term.

        Headings are left out, since one that stands over ten segments would count ten times.
        """
        return self._as_terms(lemmas.bodies())

    def heading_terms(self, lemmas: Lemmas) -> Lemmas:
        """Return the terms of some segments' headings."""
        return self._as_terms(lemmas.headings())

    def _as_terms(self, texts: Lemmas) -> Lemmas:
        if self.joined_phrases:
            texts = texts.merged(self.joined_phrases)
        kept = texts.keep(~texts.flags(self.stop_words.__contains__))
        words = [word if self.can_be_term(word) else GAP for word in kept.words]
        return Lemmas(words, kept.tokens, kept.offsets)


ENGLISH = Language("en")


def language_for(code: str) -> Language:
    """The language with this code. For one that is not defined, English serves to split sentences."""
    return Language(code) if code in language_names() else ENGLISH
