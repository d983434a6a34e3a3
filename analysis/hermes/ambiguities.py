"""Places each ambiguous phrase in its sentence, and ranks a policy's phrases by how much they matter."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.categories import passage_importance
from policytopics.analysis.hermes.ambiguity_rules import Hit, Rules, with_discovered
from policytopics.analysis.measures import bundled_vagueness
from policytopics.corpus.document import Document
from policytopics.corpus.language import ENGLISH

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


class _Located(NamedTuple):
    """A hit in the segment at `position`, which starts at `offset` in the text."""

    hit: Hit
    position: int
    offset: int
    sentence: str
    sentence_start: int


def _locate(rules: Rules, document: Document) -> Iterator[_Located]:
    text, offsets = document.layout()
    spans = ENGLISH.sentence_spans(text)
    for position, (segment, offset) in enumerate(zip(document.segments, offsets, strict=True)):
        for hit in rules.find(segment.text):
            hit_start, hit_end = offset + hit.start, offset + hit.end
            start, end = spans[bisect_right(spans, hit_start, key=itemgetter(0)) - 1]
            start = max(start, hit_start - _SENTENCE_CHARACTERS)
            end = min(max(end, hit_end), hit_end + _SENTENCE_CHARACTERS)
            yield _Located(hit, position, offset, text[start:end], start)


def find_ambiguities(discovered: Mapping[str, str], batch: AnnotatedDocuments) -> list[list[Ambiguity]]:
    """Each document's ambiguities, ranked by the sentence's vagueness and by what its passage is about."""
    rules = with_discovered(discovered)
    located = [list(_locate(rules, document)) for document in batch.documents]
    sentences = list(dict.fromkeys(one.sentence for found in located for one in found))
    vague = dict(zip(sentences, bundled_vagueness().scores(ENGLISH.lemmatize(sentences)).tolist(), strict=True))
    matters = passage_importance(batch.categories.categories, batch.probabilities)
    return [_ranked(found, vague, matters[batch.rows(index)].tolist()) for index, found in enumerate(located)]


def _ranked(found: list[_Located], vague: Mapping[str, float], matters: Sequence[float]) -> list[Ambiguity]:
    """A sentence or a phrase counts for less each time that it comes again, so that the first few differ."""
    scored = ((vague[one.sentence] * matters[one.position] * one.hit.rule.weight, one) for one in found)
    seen: defaultdict[str, int] = defaultdict(int)
    ranked = []
    for score, (hit, position, offset, sentence, sentence_start) in sorted(scored, key=itemgetter(0), reverse=True):
        start, end = offset + hit.start, offset + hit.end
        phrase = sentence[start - sentence_start : end - sentence_start]
        ranked.append(
            Ambiguity(
                phrase=phrase,
                pattern=hit.rule.pattern,
                sentence=sentence,
                start=start,
                end=end,
                sentence_start=sentence_start,
                position=position,
                why=hit.rule.why,
                vagueness=round(vague[sentence], 2),
                score=round(score * 0.7 ** seen[sentence] * 0.9 ** seen[phrase.lower()], 3),
                discovered=hit.rule.discovered,
            )
        )
        seen[sentence] += 1
        seen[phrase.lower()] += 1
    return sorted(ranked, key=lambda ambiguity: -ambiguity.score)
