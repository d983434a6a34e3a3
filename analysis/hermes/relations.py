"""Latent relations between words (Stamey and Rossi 2009): cosines of the rows of U·S, on segments."""

import difflib
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from policytopics.analysis.hermes.ambiguity_rules import listed_words, seed_words
from policytopics.analysis.measures import bundled_vagueness
from policytopics.corpus.arrays import Floats
from policytopics.corpus.errors import InputError
from policytopics.corpus.language import Language
from policytopics.models.generations import FittedModels
from policytopics.models.terms import Matrix, unit

MAX_DEPTH = 3
_BRANCHES = 3
_RAW_NEIGHBOURS = 20
_DISCOVERY_SIMILARITY = 0.3
_DISCOVERY_MARKS = 0.58
# A word in more of the segments than this is the subject of policies, and no hedge.
_DISCOVERY_SHARE = 0.02


@dataclass(frozen=True)
class Relation:
    """A word that policies use in the same contexts as another.

    :ivar word: The related word.
    :ivar similarity: The cosine of their LSI vectors.
    :ivar source: The word that it is near.
    :ivar depth: The number of steps from the word that was asked for.
    :ivar latent: Whether it is not among the 20 nearest by raw co-occurrence. It is None with the bundled reference.
    """

    word: str
    similarity: float
    source: str
    depth: int
    latent: bool | None


@dataclass(frozen=True)
class Lexicon:
    """The models' words. `segments` is a weighted sample of the corpus over the words, for raw co-occurrence."""

    models: FittedModels
    language: Language
    segments: Matrix | None = None

    @cached_property
    def _vectors(self) -> Floats:
        return unit(self.models.segment_lsi.directions * self.models.segment_lsi.singular_values)

    @cached_property
    def _established(self) -> Floats:
        """Whether each word is common enough.

        A rare word's place in the reduced space is that of its few segments, and says little.
        """
        having = self.models.word_sums.having
        return (having >= min(2, having.max()) + self.models.segment_sums.texts / 4000).astype(np.float32)

    def _spellings(self, word: str) -> tuple[str, str]:
        """Return a word as it was typed, and as a lemma."""
        [lemma] = self.language.phrase_lemmas([word.strip()])
        return word.strip().lower(), lemma.replace(" ", "_")

    def _close_to(self, typed: str, lemma: str) -> list[str]:
        """The words that it may be a misspelling of."""
        return difflib.get_close_matches(lemma or typed, self.models.terms.words.columns, 3)

    def find(self, text: str) -> list[str]:
        """The words that have this text in them, or that it is an inflection or else a misspelling of."""
        typed, lemma = self._spellings(text)
        found = [name for name in self.models.terms.words.names if typed in name or name == lemma]
        return found or self._close_to(typed, lemma)

    def lemma(self, word: str) -> str:
        spellings = self._spellings(word)
        for spelling in spellings:
            if spelling in self.models.terms.words.columns:
                return spelling
        close = self._close_to(*spellings)
        hint = f"; did you mean {', '.join(close)}?" if close else ""
        raise InputError(f"{word!r} is not in the lexicon, which has no stop words and none that few sites use{hint}")

    def nearest(self, word: str, count: int) -> list[tuple[str, float]]:
        words = self.models.terms.words
        column = words.columns[word]
        similarities = (self._vectors @ self._vectors[column]) * self._established
        similarities[column] = 0
        return [
            (name, round(min(1, float(similarities[words.columns[name]])), 4))
            for name in words.top(similarities, count)
        ]

    def _raw_neighbours(self, word: str) -> list[str] | None:
        if self.segments is None:
            return None
        words, matrix = self.models.terms.words, self.segments
        products = (matrix.T @ matrix[:, [words.columns[word]]]).toarray()[:, 0]
        lengths = np.sqrt(np.bincount(matrix.indices, matrix.data**2, len(words)))
        return words.top(products / np.maximum(lengths, 1e-9), _RAW_NEIGHBOURS + 1)

    def related(self, word: str, count: int = 10, depth: int = 1) -> list[Relation]:
        """The nearest words and, at each further depth, the nearest few of each of those."""
        if not 1 <= depth <= MAX_DEPTH:
            raise InputError(f"the depth must be 1 to {MAX_DEPTH}, not {depth}")
        sources = [self.lemma(word)]
        seen, relations = set(sources), []
        for level in range(1, depth + 1):
            found = []
            for source in sources:
                raw = self._raw_neighbours(source)
                fresh = [pair for pair in self.nearest(source, count + len(seen)) if pair[0] not in seen]
                for name, similarity in fresh[: count if level == 1 else _BRANCHES]:
                    found.append(Relation(name, similarity, source, level, None if raw is None else name not in raw))
                    seen.add(name)
            relations += found
            sources = [relation.word for relation in found]
        return relations

    @cached_property
    def discovered(self) -> dict[str, str]:
        """Words near one of the paper's 30 that raters also marked as vague by themselves, each with that seed word."""
        seeds, listed, model = list(seed_words()), listed_words(), bundled_vagueness()
        found: dict[str, str] = {}
        words, shares = self.models.terms.words, self.models.word_sums.having / self.models.segment_sums.texts
        for seed, lemma in zip(seeds, self.language.phrase_lemmas(seeds), strict=True):
            for word, similarity in self.nearest(lemma, 25) if lemma in words.columns else ():
                new = word not in seeds and word not in listed and shares[words.columns[word]] <= _DISCOVERY_SHARE
                if new and similarity >= _DISCOVERY_SIMILARITY and model.marks_per_use(word) >= _DISCOVERY_MARKS:
                    found.setdefault(word, seed)
        return found
