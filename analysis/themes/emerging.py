"""Finds the themes that are new in a corpus, without being told what to look for.

A term that has risen beyond chance is a seed. The new passages that have it show which other terms go with it, and
those terms find the theme's other passages. Seeds are taken in turn, the strongest first.
"""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from policytopics.analysis.themes.names import Namer
from policytopics.analysis.themes.rises import MIN_FAMILIES, Contrast, FamilyNumbers, Rises
from policytopics.analysis.themes.spelling import spelling_of
from policytopics.analysis.themes.windows import Window
from policytopics.analysis.themes.wording import Wording
from policytopics.corpus.arrays import Flags, Floats
from policytopics.corpus.language import Language
from policytopics.corpus.stages import stored_tokens
from policytopics.corpus.store import Store

# The chance that any term at all is taken to have risen when none has, by Bonferroni's correction.
_FALSE_ALARM = 0.05
_LEAST_RATIO = 2.5
# At the earlier rate, a seed that has risen this much is in a tenth of its passages. Below that it has other senses,
# as "addendum" has beside "UK Addendum", and counts only together with another of the theme's terms.
_SURE_RATIO = 10
_ROUNDING = 1e-6
_ROUNDS = 2
# A term votes for a theme if this many families use it there, and this share of the passages that have it are there.
_VOTERS, _VOTER_FAMILIES, _VOTER_PRECISION = 20, 3, 0.3
# A term describes a theme if it does so at least this well, relative to the best.
_TELLING = 0.15
# A group is part of a stronger one if this share of its passages have a term that describes that one.
_PART_OF = 2 / 3
_NAMING_PASSAGES = 300
_TRUST_IN_HEADINGS = 0.3
# So that a name is no narrower than its theme, these shares of the families use one of its terms, and all of them.
_TERM_SHARE, _PHRASE_SHARE = 0.9, 0.6


@dataclass(frozen=True)
class Theme:
    """A new theme. A passage has it if the `votes` of its terms add up to 1.

    `families` took it up, at `rise` times the earlier rate. `strength` is the G statistic of that.
    """

    name: str
    words: list[str]
    phrases: list[str]
    votes: Mapping[str, float]
    families: int
    rise: float
    strength: float


@dataclass(frozen=True)
class _Group:
    """The new passages that are `members` and, for each term, its vote and how well it describes them."""

    members: Flags
    votes: Floats
    profile: Floats


def find_themes(store: Store, language: Language, window: Window, family_numbers: FamilyNumbers) -> list[Theme]:
    """Return the themes that are new in a window, the strongest first."""
    if not window.before or len(window.since) < MIN_FAMILIES:
        return []
    contrast = Contrast.of(store, language, window, family_numbers)
    themes: list[Theme] = []
    for group in _groups(contrast) if contrast.vocabulary else ():
        themes.append(_described(store, language, contrast, group, {theme.name.lower() for theme in themes}))
    return sorted(themes, key=lambda theme: -theme.strength)


def _groups(contrast: Contrast) -> list[_Group]:
    groups: list[_Group] = []
    free, has_voted = np.ones(len(contrast.new.segments), bool), np.zeros(len(contrast.vocabulary), bool)
    for seed, ratio in _seeds(contrast):
        group = None if has_voted[seed] else _grown(contrast, seed, free, is_sure=ratio >= _SURE_RATIO)
        if group is None or not _have_risen(contrast, _rise_of(contrast, group)).all():
            continue
        free &= ~group.members
        has_voted |= group.votes > 0.5
        whole = next((place for place, other in enumerate(groups) if _is_part_of(contrast, group, other)), None)
        if whole is None:
            groups.append(group)
        else:
            votes = np.maximum(groups[whole].votes, group.votes)
            groups[whole] = replace(groups[whole], members=groups[whole].members | group.members, votes=votes)
    return groups


def _seeds(contrast: Contrast) -> list[tuple[int, float]]:
    """Return each term that has risen with the ratio of its rates, the strongest first."""
    rises = contrast.rises(contrast.before.terms, contrast.new.terms)
    risen = sorted(np.flatnonzero(_have_risen(contrast, rises)).tolist(), key=lambda term: -rises.strengths[term])
    return [(term, rises.ratios[term]) for term in risen]


def _have_risen(contrast: Contrast, rises: Rises) -> Flags:
    risen: Flags = (rises.chances <= _FALSE_ALARM / len(contrast.vocabulary)) & (rises.ratios >= _LEAST_RATIO)
    return risen & (rises.adopters >= MIN_FAMILIES)


def _rise_of(contrast: Contrast, group: _Group) -> Rises:
    in_before = contrast.before.totals(group.votes) >= 1
    return contrast.rises(sparse.csr_matrix(in_before[:, None]), sparse.csr_matrix(group.members[:, None]))


def _grown(contrast: Contrast, seed: int, free: Flags, *, is_sure: bool) -> _Group | None:
    """The group around a seed, of passages that are `free`. It is None if most of the seed's are not."""
    new = contrast.new
    with_seed = new.totals(np.arange(len(contrast.vocabulary)) == seed) > 0
    members = with_seed & free
    if 2 * members.sum() < with_seed.sum():
        return None
    for _ in range(_ROUNDS):
        # For each term: how many families use it in the group, and what share of its passages are the group's.
        inside = new.only(members)
        families = np.asarray(inside.by_family(inside.terms).sum(axis=0))[0]
        precision = np.asarray(inside.terms.sum(axis=0))[0] / contrast.passage_counts
        profile = families * precision * (families >= _VOTER_FAMILIES)
        # Squaring keeps many doubtful terms from adding up to a sure one.
        votes = precision**2 * _among_highest(profile * (precision >= _VOTER_PRECISION), _VOTERS)
        votes[seed] = 1
        members = (new.totals(votes) >= 1) & free
    if not is_sure:
        # The least of the other votes then makes up the rest.
        votes[seed] = 1 - votes[votes > 0].min() + _ROUNDING
        members = (new.totals(votes) >= 1) & free
    return _Group(members, votes, profile * _among_highest(profile * (profile >= _TELLING * profile.max()), _VOTERS))


def _among_highest(values: Floats, count: int) -> Flags:
    """Which of the values are positive and among the `count` highest."""
    chosen, positive = np.zeros(len(values), bool), np.flatnonzero(values > 0)
    chosen[positive[np.argsort(-values[positive], kind="stable")[:count]]] = True
    return chosen


def _is_part_of(contrast: Contrast, group: _Group, other: _Group) -> bool:
    described_by_other = contrast.new.totals(other.profile) > 0
    return bool(described_by_other[group.members].mean() >= _PART_OF)


def _described(store: Store, language: Language, contrast: Contrast, group: _Group, taken: Collection[str]) -> Theme:
    vocabulary, rows = contrast.vocabulary, np.flatnonzero(group.members)
    rows = rows[:: len(rows) // _NAMING_PASSAGES + 1]
    tokens = stored_tokens(store, language, contrast.new.segments[rows])
    weights, votes = (
        {vocabulary.names[term]: float(values[term]) for term in np.flatnonzero(values)}
        for values in (group.profile, group.votes)
    )
    words, wording = vocabulary.top(group.profile), Wording(language, tokens)
    namer = Namer(wording, contrast.new.families[rows].tolist())
    required = _shared_by_nearly_all(contrast, group)
    name = namer.name(range(len(rows)), weights, taken, _TRUST_IN_HEADINGS, required, _PHRASE_SHARE)
    name = name or spelling_of(words[0].replace("_", " "), tokens)
    adopters, ratio, strength, _ = (float(values[0]) for values in _rise_of(contrast, group))
    phrases = wording.written(words) or [name]
    return Theme(name, words, phrases, votes, int(adopters), round(ratio, 1), round(strength, 1))


def _shared_by_nearly_all(contrast: Contrast, group: _Group) -> list[str]:
    """Return the group's describing terms that nearly all of its families use or, failing that, the most of them."""
    inside, describing = contrast.new.only(group.members), np.flatnonzero(group.profile)
    families = np.asarray(inside.by_family(inside.terms[:, describing]).sum(axis=0))[0]
    least = min(_TERM_SHARE * len(np.unique(inside.families)), families.max(initial=0))
    return [contrast.vocabulary.names[term] for term in describing[families >= least]]
