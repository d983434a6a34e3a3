"""Chooses a few passages that show what a topic or a theme is about."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import compress, islice, product, tee

import numpy as np

from policytopics.corpus.arrays import Flags, Ints, offsets_of
from policytopics.corpus.language import Language, Sentences
from policytopics.corpus.lemmas import Lemmas
from policytopics.corpus.phrasing import last_words
from policytopics.corpus.runtime import batched
from policytopics.corpus.stages import stored_sentences
from policytopics.corpus.store import Match, Store, search
from policytopics.models.terms import Vocabulary, term_words

_CANDIDATES, _READ_AT_ONCE = 200, 30
_CHARACTERS_BEFORE = 180
_READABLE_WORDS = range(25, 120)
# At least this share of a passage's words stand in statements of at least this many words.
_STATEMENT_SHARE, _STATEMENT_WORDS = 0.6, 7
# The greatest Jaccard similarity of two passages' words: at first, and if too few passages differ so much.
_LIKENESS_LIMITS = (0.4, 0.8)


def quotations(store: Store, language: Language, segments: Ints, count: int) -> list[Match]:
    """Choose some of the segments, which come with the most typical first, that read well and are of several sites."""
    return list(_chosen(store, language, segments, count, None).values())


def theme_quotations(
    store: Store, language: Language, segments: Ints, count: int, sites: Container[str], votes: Mapping[str, float]
) -> list[Match]:
    """Choose `quotations` of these sites, each with its `theme_sentence`."""
    chosen = _chosen(store, language, segments, count, sites)
    return [replace(match, sentence=theme_sentence(store, language, id_, votes)) for id_, match in chosen.items()]


def _chosen(
    store: Store, language: Language, segments: Ints, count: int, sites: Container[str] | None
) -> dict[int, Match]:
    """Return matches by their segments. Text that a site still shows is preferred, and so are a few sentences."""
    chosen: dict[int, Match] = {}
    searches = list(product(_LIKENESS_LIMITS, (True, False)))
    for (most_alike, current), ids in zip(
        searches, tee(_in_statements(store, language, segments), len(searches)), strict=True
    ):
        found = search.matches(store, ids, search.Filters(current=current))
        candidates = ((id_, match) for id_, match in found if sites is None or match.site in sites)
        for id_, match in _readable_first(islice(candidates, _CANDIDATES)):
            differs = all(
                match.site != other.site and _likeness(match.text, other.text) <= most_alike
                for other in chosen.values()
            )
            if differs:
                chosen[id_] = match
            if len(chosen) == count:
                return chosen
    return chosen


def theme_sentence(store: Store, language: Language, segment_id: int, votes: Mapping[str, float]) -> str:
    """Return the segment's sentence that has the most of a theme's votes. A long one begins shortly before them."""
    sentences, voters = stored_sentences(store, language, [segment_id]), Vocabulary(tuple(votes))
    terms = language.terms(Lemmas.of([lemma for _, lemma in sentence.tokens if lemma] for sentence in sentences))
    scores = voters.count(terms).sign().toarray() * np.array(list(votes.values()))
    best = int(scores.sum(axis=1).argmax())
    sentence, words = list(sentences)[best], term_words(voters.names[scores[best].argmax()])
    place = next((place for place, (_, lemma) in enumerate(sentence.tokens) if lemma == words[0]), 0)
    before, rest = ("".join(text for text, _ in part) for part in (sentence.tokens[:place], sentence.tokens[place:]))
    return (last_words(before.lstrip(), _CHARACTERS_BEFORE) + rest).strip()


def _readable_first(matches: Iterable[tuple[int, Match]]) -> Iterator[tuple[int, Match]]:
    """Yield those of a readable length first. Unlike sorting, it reads no more of them than are asked for."""
    others = []
    for id_, match in matches:
        if len(match.text.split()) in _READABLE_WORDS:
            yield id_, match
        else:
            others.append((id_, match))
    yield from others


def _in_statements(store: Store, language: Language, segments: Ints) -> Iterator[int]:
    for ids in batched(segments.tolist(), _READ_AT_ONCE):
        yield from compress(ids, are_statements(stored_sentences(store, language, ids)))


def are_statements(sentences: Sentences) -> Flags:
    """Return whether each segment is mostly statements. A table of contents has short lines, questions or items."""
    words_before, count = offsets_of(sentences.tokens.is_word), len(sentences.segments)
    lengths = words_before[sentences.last] - words_before[sentences.first]
    is_statement = [
        block is None and text[0].isupper() and text.rstrip("\"'”’») ").endswith(".")
        for text, block in zip(sentences.texts, sentences.blocks, strict=True)
    ]
    stated = np.bincount(sentences.owners, lengths * is_statement * (lengths >= _STATEMENT_WORDS), count)
    begins_whole = [not segment.text[:1].islower() for segment in sentences.segments]
    found: Flags = (stated >= _STATEMENT_SHARE * np.bincount(sentences.owners, lengths, count)) & begins_whole
    return found


def _likeness(first: str, second: str) -> float:
    words, others = set(first.lower().split()), set(second.lower().split())
    return len(words & others) / len(words | others)
