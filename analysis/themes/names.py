"""Names a group of passages by a short phrase of theirs, such as "international transfers"."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise

from policytopics.analysis.changes import comparable_words
from policytopics.analysis.themes.wording import Terms, Wording
from policytopics.corpus.store.search_query import words_of

# A heading says what a passage is about, so it counts this many times as much as the text.
_HEADING = 6
# Each word is taken to head this many more passages, so that one of a few sites does not seem telling.
_RARE_HEADING = 50
_Users = defaultdict[Terms, set[int]]
# "Information we collect" can be a name, but is worth this much of a plain noun phrase.
_CLAUSE = 0.35
# "Long as necessary" and "Europäischen Union" are cut out of a sentence, and are the last resort.
_FRAGMENT = 0.15
# A phrase with the group's strongest term is worth this many times as much.
_STRONGEST_TERM = 1.3
_LONG_NAME = 3
_BY_LENGTH = {1: 0.3, 2: 1.0, 3: 1.0, 4: 0.8, 5: 0.6}


@dataclass(frozen=True)
class Namer:
    """Names groups of segments. `sites` has the site of each of the wording's segments."""

    wording: Wording
    sites: Sequence[int]

    def name(
        self,
        rows: Sequence[int],
        weights: Mapping[str, float],
        taken: Collection[str],
        headings: float,
        required: Collection[str] = (),
        least_share: float = 0,
    ) -> str | None:
        """The noun phrase that most of these segments' sites use and that has the weightiest terms.

        It does not say the same as any name that is `taken`, even in other words.
        `headings` says how far the segments' headings are trusted to be about them, from 0 to 1.
        If any terms are `required`, a phrase with none of them is the last resort. So is one with a pair of words that
        less than `least_share` of the sites use.
        """
        in_bodies, in_headings = self._sites_using(rows)
        # A word that stands over other groups too, as "privacy" does, says less about this one.
        telling = {
            word: (sites - 1) * (sites / (self._under_word[word] + _RARE_HEADING)) ** 0.5
            for word, sites in _heading_words(in_headings).items()
        }
        blended = _blended(weights, telling, headings)
        scores, strongest = {}, max(weights, key=weights.__getitem__, default="")
        for terms in in_bodies.keys() | in_headings.keys():
            if _weight(terms, weights):
                support = len(in_bodies[terms]) + _HEADING * headings * len(in_headings[terms])
                # So does a phrase that other groups have too, as they have "personal information".
                own_share = len(in_bodies[terms] | in_headings[terms]) / self._having[terms]
                scores[terms] = support**0.6 * own_share**0.15 * self._fitness(terms, blended)
                scores[terms] *= _STRONGEST_TERM if strongest in terms else 1
        # A phrase of one site alone may hold that site's name.
        is_rare = {terms: len(in_bodies[terms] | in_headings[terms]) < 2 for terms in scores}
        needed, least = dict.fromkeys(required, 1), least_share * len({self.sites[row] for row in rows})
        using = _sites_by_part(in_bodies) if least else {}

        def rank(terms: Terms) -> tuple[bool, bool, bool, float, Terms]:
            is_narrow = least > 0 and any(len(using.get(part, ())) < least for part in _parts(terms))
            return is_rare[terms], is_narrow, not _weight(terms, needed), -scores[terms], terms

        ranked = sorted(scores, key=rank)
        candidates = (self.wording.phrases[terms].title for terms in ranked)
        meanings = [self._meaning(name) for name in taken if name]
        return next((text for text in candidates if not _is_among(self._meaning(text), meanings)), None)

    def _meaning(self, name: str) -> frozenset[str]:
        """Return a name's terms, with one word for each set of synonyms."""
        return _comparable(name) - self.wording.language.stop_words

    @cached_property
    def _under_word(self) -> Counter[str]:
        """How many of all the segments have each word in their heading."""
        return Counter(word for phrases in self.wording.in_headings for word in set().union(*phrases))

    @cached_property
    def _having(self) -> Counter[Terms]:
        """How many of all the segments have each phrase."""
        both = zip(self.wording.in_bodies, self.wording.in_headings, strict=True)
        return Counter(terms for body, heading in both for terms in {*body, *heading})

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
        words, rules = phrase.title.lower().split(), self.wording.language.rules
        if not (rules.clause_words.isdisjoint(words) and rules.reversing_words.isdisjoint(words)):
            as_noun *= _CLAUSE
        if self.wording.is_oblique(phrase.title) or not self.wording.ends_in_noun(phrase.title):
            as_noun *= _FRAGMENT
        if self.wording.is_cut_short(terms):
            as_noun *= _FRAGMENT
        return float(_weight(terms, weights) / len(terms) ** 0.5 * as_noun * _BY_LENGTH.get(len(words), 0))


@lru_cache(maxsize=4096)
def _comparable(name: str) -> frozenset[str]:
    return frozenset(comparable_words(words_of(name)))


def _is_among(meaning: frozenset[str], others: Sequence[frozenset[str]]) -> bool:
    """Return whether a name has the terms of another. Between long names, one term more makes no difference."""
    return any(
        meaning == other or (len(meaning ^ other) == 1 and len(meaning & other) >= _LONG_NAME) for other in others
    )


def _weight(terms: Terms, weights: Mapping[str, float]) -> float:
    """Return the weight of a phrase's words and pairs together."""
    return sum(weights.get(term, 0) for term in _parts(terms))


def _parts(terms: Terms) -> list[str]:
    """Return a phrase's words and its pairs of words."""
    return list(dict.fromkeys([*terms, *map(" ".join, pairwise(terms))]))


def _sites_by_part(users: _Users) -> dict[str, set[int]]:
    """Return the sites that have each word, and each pair, in any of the phrases."""
    sites: defaultdict[str, set[int]] = defaultdict(set)
    for terms, own in users.items():
        for part in _parts(terms):
            sites[part] |= own
    return sites


def _heading_words(in_headings: _Users) -> dict[str, int]:
    """How many sites have each word in a heading."""
    return {part: len(sites) for part, sites in _sites_by_part(in_headings).items() if " " not in part}


def _blended(first: Mapping[str, float], second: Mapping[str, float], share: float) -> dict[str, float]:
    """The sum of the two, each scaled to a greatest weight of 1, and the second then by `share`."""
    blend: defaultdict[str, float] = defaultdict(float)
    for weights, scale in ((first, 1), (second, share)):
        greatest = max(weights.values(), default=0) or 1
        for term, weight in weights.items():
            blend[term] += scale * weight / greatest
    return blend
