"""Names a group of passages by a short phrase of theirs, such as "international transfers"."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from policytopics.analysis.themes.wording import Terms, Wording

# A heading says what a passage is about, so it counts this many times as much as the text.
_HEADING = 6
_Users = defaultdict[Terms, set[int]]
# "Information we collect" can be a name, but is worth this much of a plain noun phrase.
_CLAUSE = 0.35
# "Long as necessary" and "Europäischen Union" are cut out of a sentence, and are the last resort.
_FRAGMENT = 0.15
_BY_LENGTH = {1: 0.3, 2: 1.0, 3: 1.0, 4: 0.8, 5: 0.6}


@dataclass(frozen=True)
class Namer:
    """Names groups of segments. `sites` has the site of each of the wording's segments."""

    wording: Wording
    sites: Sequence[int]

    def name(
        self, rows: Sequence[int], weights: Mapping[str, float], taken: Collection[str], headings: float
    ) -> str | None:
        """The noun phrase that most of these segments' sites use and that has the weightiest terms.

        It is none of those that are `taken`, in lower case.
        `headings` says how far the segments' headings are trusted to be about them, from 0 to 1.
        """
        in_bodies, in_headings = self._sites_using(rows)
        blended = _blended(weights, _heading_words(in_headings), headings)
        scores = {}
        for terms in in_bodies.keys() | in_headings.keys():
            if _weight(terms, weights):
                support = len(in_bodies[terms]) + _HEADING * headings * len(in_headings[terms])
                scores[terms] = support**0.5 * self._fitness(terms, blended)
        ranked = sorted(scores, key=lambda terms: (-scores[terms], terms))
        candidates = (self.wording.phrases[terms].title for terms in ranked)
        return next((text for text in candidates if text.lower() not in taken), None)

    def _sites_using(self, rows: Sequence[int]) -> tuple[_Users, _Users]:
        """Return the sites that use each phrase, in the bodies and in the headings."""
        in_bodies: _Users = defaultdict(set)
        in_headings: _Users = defaultdict(set)
        for row in rows:
            for terms in self.wording.in_bodies[row]:
                in_bodies[terms].add(self.sites[row])
            for terms in self.wording.in_headings[row]:
                in_headings[terms].add(self.sites[row])
        return in_bodies, in_headings

    def _fitness(self, terms: Terms, weights: Mapping[str, float]) -> float:
        phrase = self.wording.phrases[terms]
        as_noun = 1 - phrase.as_verb / phrase.uses
        words = phrase.title.lower().split()
        if not self.wording.language.rules.clause_words.isdisjoint(words):
            as_noun *= _CLAUSE
        if self.wording.is_oblique(phrase.title) or not self.wording.ends_in_noun(phrase.title):
            as_noun *= _FRAGMENT
        return float(_weight(terms, weights) / len(terms) ** 0.5 * as_noun * _BY_LENGTH.get(len(words), 0))


def _weight(terms: Terms, weights: Mapping[str, float]) -> float:
    """Return the weight of a phrase's words and pairs together."""
    return sum(weights.get(term, 0) for term in dict.fromkeys([*terms, *map(" ".join, pairwise(terms))]))


def _heading_words(in_headings: _Users) -> dict[str, float]:
    """How many sites have each word in a heading."""
    sites: defaultdict[str, set[int]] = defaultdict(set)
    for terms, users in in_headings.items():
        for word in terms:
            sites[word] |= users
    return {word: len(users) - 1 for word, users in sites.items()}


def _blended(first: Mapping[str, float], second: Mapping[str, float], share: float) -> dict[str, float]:
    """The sum of the two, each scaled to a greatest weight of 1, and the second then by `share`."""
    blend: defaultdict[str, float] = defaultdict(float)
    for weights, scale in ((first, 1), (second, share)):
        greatest = max(weights.values(), default=0) or 1
        for term, weight in weights.items():
            blend[term] += scale * weight / greatest
    return blend
