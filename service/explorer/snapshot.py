"""All that the pages say of the whole corpus, read from the store at one moment.

It holds ids and figures, and little text. A view reads the text that it quotes when it is shown.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from policytopics.analysis.categories import Labels
from policytopics.analysis.changes import Change, find_changes, rank_changes
from policytopics.analysis.hermes import (
    SHORT_WORDS,
    AmbiguityRates,
    Hermes,
    Typicality,
    percentile_sample,
    percentiles_of,
)
from policytopics.analysis.themes import LeadingTopics, TopicShares
from policytopics.analysis.trends import (
    Series,
    documents_with_phrase,
    find_families,
    having_series,
    prevalence_series,
    topic_series,
)
from policytopics.corpus.arrays import Ints
from policytopics.corpus.language import UNKNOWN, Language, english_name, has_sentences
from policytopics.corpus.runtime import Progress, Workers
from policytopics.corpus.store import Site, Store, Version, columns, documents, eligible, labels, observations, sites
from policytopics.explorer import addresses
from policytopics.explorer.charts import Trend, charted_trends
from policytopics.explorer.feed import feed_id
from policytopics.explorer.wording import definitions
from policytopics.models.summary import Topic
from policytopics.operations.categories import align
from policytopics.operations.changes import LISTED_EDITS, diffs_for
from policytopics.operations.emerging import FollowedTheme, followed_themes
from policytopics.operations.method import method_statement
from policytopics.operations.practices import StanceTable, stance_table
from policytopics.operations.statements import policies_by_cell
from policytopics.operations.status import status
from policytopics.operations.topics import listed_subtopics, listed_topics
from policytopics.operations.trends import TrendBook, TrendRequest, trend_book
from policytopics.storage import Folder

_MOST_GROUPS = 16
_ALIGNED_TERMS = 10
_MOST_MENU_WORDS = 1000


@dataclass(frozen=True)
class MeasuredPolicy:
    """A site's current policy. `typicality` is a percentile."""

    site: str
    document: int
    words: int
    reading_grade: float | None
    vagueness: float | None
    typicality: float | None


@dataclass(frozen=True)
class TopicReach:
    """A topic or a subtopic, the `segments` that it leads with the most typical first, and their `documents`.

    `shares` is how much of each current policy a topic takes up.
    """

    topic: Topic
    segments: Ints
    documents: Ints
    shares: Series | None


class Snapshot:
    """The corpus at one moment. `policies` are those that count in figures, by their site's name and in its order.

    `categories` has the documents that have each, and `flows` has the indices of the `policies` that have each.
    `ambiguity_rates` has only the documents that percentiles are measured on.
    `menus` are the sites whose text only seems to be in another language, since it has no sentences.
    """

    # Nothing in it changes once it is read, so `memoized` functions may keep their results in its `caches`.
    is_frozen = True

    def __init__(self, folder: Folder, store: Store, hermes: Hermes, workers: Workers) -> None:
        self.caches: defaultdict[str, dict[Any, Any]] = defaultdict(dict)
        self.folder = folder = folder.as_last_updated(store)
        if hermes.finder != folder.practice_finder():
            hermes = replace(hermes, finder=folder.practice_finder())
        self.hermes, self.language, self.diffs = hermes, folder.generation_language(store), diffs_for(folder)
        self.changes = rank_changes(find_changes(store, self.diffs, workers), LISTED_EDITS)
        with Progress("Reading the corpus's figures"):
            self.status, self.method = status(folder, store), method_statement(folder, store)
            self.feed_id = feed_id(store, folder.where)
            self.sites, self.versions = _shown_sites(folder, store), _versions(store)
            self.menus = _menus(store, self.language, self.sites, self.versions)
            self.policies = _policies(store, hermes, self.language)
            has_topics, has_labels = not hermes.is_reference, bool(self.policies) and self.language.is_english
            has_alignment = has_topics and self.language.is_english
            has_themes = has_topics and hermes.generation.summary.announced
            self.ambiguity_rates = _ambiguity_rates(store, self.policies) if has_labels else {}
            self.stances = stance_table(store, hermes.finder) if has_labels else StanceTable({})
            has_flows = bool(self.stances.by_document)
            self.flows = policies_by_cell(store, hermes.finder, self.documents.tolist()) if has_flows else {}
            self.categories = _categories(store, hermes) if has_labels else {}
            self.topics = _topics(folder, store, hermes, self.documents) if has_topics else {}
            self.alignment = align(folder, store, "nmf", _ALIGNED_TERMS) if has_alignment else None
            self.themes = followed_themes(folder, store, None, None) if has_themes else []
            self.families = find_families(store, self.language) if self.policies else []
            self.book = _trend_book(folder, store, self.topics, self.themes) if self.policies else None

    @cached_property
    def site_at(self) -> dict[str, str]:
        """Each site's name by its page's address."""
        return {addresses.site(name): name for name in self.sites}

    @cached_property
    def documents(self) -> Ints:
        """The document id of each of the `policies`."""
        return np.array([policy.document for policy in self.policies.values()], np.int64)

    @cached_property
    def trends(self) -> dict[tuple[str, str], Trend]:
        return charted_trends(self.book) if self.book else {}

    @cached_property
    def changes_of(self) -> dict[str, list[Change]]:
        """Each site's changes, the latest first."""
        found = defaultdict(list)
        for change in sorted(self.changes, key=lambda change: -change.version):
            found[change.site].append(change)
        return dict(found)

    @cached_property
    def read_for_practices(self) -> set[str]:
        practice = next(iter(self.stances.by_document), None)
        return set(compress(self.policies, self.stances.codes(practice, self.documents) >= 0)) if practice else set()

    @cached_property
    def in_families(self) -> set[str]:
        return {site for family in self.families for site in family.sites}

    @cached_property
    def group_column(self) -> str | None:
        """`sector` or, failing that, the first of the shown columns that sorts the sites into a few groups."""
        sizes: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for site in self.sites.values():
            for name, value in site.columns.items():
                sizes[name][value] += 1
        few = (name for name, own in sorted(sizes.items()) if 1 < len(own) <= min(_MOST_GROUPS, own.total() / 2))
        return "sector" if "sector" in sizes else next(few, None)

    def group(self, site: str) -> str | None:
        return self.sites[site].columns.get(self.group_column or "")

    def trend(self, kind: str, name: str | int) -> Trend | None:
        return self.trends.get((kind, str(name)))

    def shown_version(self, site: str) -> Version | None:
        """Return the version on the site's page: its policy that counts, or else the last text that it showed."""
        versions, policy = self.versions.get(site, []), self.policies.get(site)
        counting = [version for version in versions if policy and version.document == policy.document]
        return (counting or versions)[-1] if versions else None

    def text_address(self, site: str, number: int) -> str:
        """Return the address of the page that has this version's text, with an anchor for each passage."""
        shown = self.shown_version(site)
        return addresses.site(site) if shown and shown.number == number else addresses.version(site, number)

    def standing(self, name: str) -> str:
        """Say whether a site counts in the figures or why not, as a key of `standings` in the definitions."""
        site = self.sites[name]
        if name in self.policies:
            return "analysed"
        if not site.versions:
            return "no_policy"
        if site.lapsed:
            return "lapsed"
        if name in self.menus:
            return "no_prose"
        if site.language != self.language.code:
            is_doubtful = site.language == UNKNOWN or (site.words or 0) < SHORT_WORDS
            return "too_short" if is_doubtful else "other_language"
        if site.is_policy is False:
            return "not_a_policy"
        return "no_prose" if self.policies and not self.status.next_step else "waiting"

    def reason(self, name: str) -> str:
        """Say in a sentence why a site is left out."""
        site, standing = self.sites[name], self.standing(name)
        if standing == "no_policy":
            return f"{definitions()['outcomes'][site.outcome]} {f'({site.detail})' if site.detail else ''}".strip()
        if standing == "other_language":
            return f"The text seems to be in {english_name(site.language or UNKNOWN)}."
        return str(definitions()["standings"][standing]["line"])


@dataclass(frozen=True)
class Source:
    """What a view reads. It is `live` on the server, which shows a page of a list and never saves all of it.

    `themes` has those of the years whose themes were found beforehand.
    """

    snapshot: Snapshot
    store: Store
    live: bool
    themes: Mapping[int, list[FollowedTheme]] = field(default_factory=dict)

    # A `memoized` function that reads the store keeps its results for as long as the snapshot lasts.
    is_frozen = True

    @property
    def caches(self) -> defaultdict[str, dict[Any, Any]]:
        return self.snapshot.caches


def _shown_sites(folder: Folder, store: Store) -> dict[str, Site]:
    """Return the sites by name, with only the columns that pages may show. The demo marks its sites as `fictional`."""
    shown = {*map(columns.column_name, folder.settings.report_columns), "fictional"}
    return {
        site.site: replace(site, columns={name: value for name, value in site.columns.items() if name in shown})
        for site in sites.listing(store)
    }


def _versions(store: Store) -> dict[str, list[Version]]:
    found = defaultdict(list)
    for version in observations.all_versions(store):
        found[version.site].append(version)
    return dict(found)


def _menus(
    store: Store, language: Language, by_name: Mapping[str, Site], versions: Mapping[str, list[Version]]
) -> set[str]:
    foreign = (site for site in by_name.values() if site.language not in (None, language.code))
    short = (site.site for site in foreign if (site.words or 0) < _MOST_MENU_WORDS)
    return {name for name in short if not has_sentences(documents.load(store, versions[name][-1].document).text)}


def _policies(store: Store, hermes: Hermes, language: Language) -> dict[str, MeasuredPolicy]:
    # Without models, the bundled reference stands in, and that is English.
    is_prepared = Labels(hermes.categories).has_run(store) if language.is_english else not hermes.is_reference
    measures = labels.measures(store) if is_prepared else {}
    current = [policy for policy in eligible.current_policies(store) if policy.document in measures]
    ids = sorted({policy.document for policy in current})
    scores = Typicality.of(hermes.generation, hermes.language).results(store, ids)
    ranks = (percentiles_of(hermes.generation, {"typicality": score}).get("typicality") for score in scores)
    typicality = dict(zip(ids, ranks, strict=True))
    return {
        policy.site: MeasuredPolicy(
            policy.site, policy.document, *measures[policy.document], typicality[policy.document]
        )
        for policy in sorted(current, key=lambda policy: policy.site.lower())
    }


def _ambiguity_rates(store: Store, policies: Mapping[str, MeasuredPolicy]) -> dict[int, float]:
    sample = percentile_sample({policy.document for policy in policies.values()})
    return dict(zip(sample, AmbiguityRates().results(store, sample), strict=True))


def _categories(store: Store, hermes: Hermes) -> dict[str, Ints]:
    having = labels.documents_by_category(store)
    return {name: np.array(having.get(name, ()), np.int64) for name in hermes.categories.categories}


def _topics(folder: Folder, store: Store, hermes: Hermes, current: Ints) -> dict[int, TopicReach]:
    """Return NMF's topics and then their subtopics, each the largest first."""
    leaders = LeadingTopics.of(hermes.generation, hermes.language).leaders(store)
    topics = sorted(listed_topics(folder, store, "nmf"), key=lambda topic: -topic.weight)
    led, none = leaders.documents(store), np.zeros(0, np.int64)
    table = TopicShares.of(hermes.generation, hermes.language).table(store, np.unique(current).tolist())
    shares = {topic.id: prevalence_series(topic, table) for topic in topics}
    return {
        topic.id: TopicReach(topic, leaders.passages(topic.id), led.get(topic.id, none), shares.get(topic.id))
        for topic in (*topics, *listed_subtopics(folder, store))
    }


def _trend_book(
    folder: Folder, store: Store, topics: Mapping[int, TopicReach], themes: Sequence[FollowedTheme]
) -> TrendBook | None:
    """Return the overview of `trends`, or None until the corpus spans more than one period.

    It also has a series for each subtopic, each theme and each phrase that rises or fades.
    """
    book = trend_book(folder, store, TrendRequest(by=None))
    if len(book.panel.periods) < 2:
        return None
    ids, phrases = book.panel.documents(), [phrase.written for phrase in (*book.rising, *book.fading)]
    more = [
        *(topic_series(reach.topic, ids, reach.documents) for reach in topics.values() if reach.topic.parent),
        *(having_series("theme", followed.theme.name, ids, followed.documents) for followed in themes),
        *(having_series("phrase", phrase, ids, documents_with_phrase(store, phrase)) for phrase in phrases),
    ]
    return replace(book, series=[*book.series, *more])
