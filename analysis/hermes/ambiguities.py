"""Places each ambiguous phrase in its sentence, and ranks a policy's phrases by how much they matter."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.categories import passage_importance
from policytopics.analysis.hermes.ambiguity_rules import Hit, find_hits, with_discovered
from policytopics.analysis.measures import bundled_vagueness
from policytopics.corpus.document import Document

_SENTENCE_CHARACTERS = 1000


@dataclass(frozen=True)
class Ambiguity:
    """A phrase that leaves open what is done.

    :ivar phrase: Its words.
    :ivar pattern: `mitigation`, `enhancement`, `obfuscation` or `omission`.
    :ivar sentence: The sentence that it stands in.
    :ivar start, end, sentence_start: The offsets of the phrase and the sentence in the analysis's `text`.
    :ivar position: Its segment's number.
    :ivar why: What it leaves open.
    :ivar vagueness: The sentence's vagueness, from 1 to 5.
    :ivar score: What the phrases are ranked by.
    :ivar discovered: Whether it is on no list, and was found because the corpus uses it like a listed word.
    """

    phrase: str
    pattern: str
    sentence: str
    start: int
    end: int
    sentence_start: int
    position: int
    why: str
    vagueness: float
    score: float
    discovered: bool


def find_ambiguities(discovered: Mapping[str, str], batch: AnnotatedDocuments) -> list[list[Ambiguity]]:
    """Return each document's ambiguities, ranked by the sentence's vagueness and by what its passage is about."""
    hits = find_hits(with_discovered(discovered), batch.sentences)
    indices = np.array([hit.sentence for hit in hits], np.int64)
    sentences = batch.sentences.take(indices)
    vagueness = bundled_vagueness().scores(batch.sentence_lemmas.take(indices))
    importance = passage_importance(batch.categories.categories, batch.probabilities)[sentences.owners]
    scores = vagueness * importance * [hit.rule.weight for hit in hits]
    scored = list(map(_Scored, scores.tolist(), hits, sentences.texts, sentences.spans[0].tolist(), vagueness.tolist()))
    offsets = np.searchsorted(batch.owners[sentences.owners], np.arange(len(batch) + 1))
    return [
        _ranked(scored[offsets[index] : offsets[index + 1]], document, batch.rows(index).start)
        for index, document in enumerate(batch.documents)
    ]


class _Scored(NamedTuple):
    score: float
    hit: Hit
    sentence: str
    sentence_start: int
    vagueness: float


def _ranked(scored: Sequence[_Scored], document: Document, first_segment: int) -> list[Ambiguity]:
    """Rank a document's hits. A sentence or a phrase counts for less each time, so that the first few differ."""
    text, offsets = document.layout()
    seen: defaultdict[str, int] = defaultdict(int)
    ranked = []
    for score, hit, sentence, sentence_start, vagueness in sorted(scored, key=itemgetter(0), reverse=True):
        position = hit.segment - first_segment
        start, end = offsets[position] + hit.start, offsets[position] + hit.end
        cut = max(0, hit.start - sentence_start - _SENTENCE_CHARACTERS)
        phrase = text[start:end]
        ranked.append(
            Ambiguity(
                phrase=phrase,
                pattern=hit.rule.pattern,
                sentence=sentence[cut : hit.end - sentence_start + _SENTENCE_CHARACTERS],
                start=start,
                end=end,
                sentence_start=offsets[position] + sentence_start + cut,
                position=position,
                why=hit.rule.why,
                vagueness=round(vagueness, 2),
                score=round(score * 0.7 ** seen[sentence] * 0.9 ** seen[phrase.lower()], 3),
                discovered=hit.rule.discovered,
            )
        )
        seen[sentence] += 1
        seen[phrase.lower()] += 1
    return sorted(ranked, key=lambda ambiguity: -ambiguity.score)
