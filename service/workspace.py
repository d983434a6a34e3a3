"""The library's face. Each method mirrors a command, and imports what it needs only when it is called."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from policytopics.corpus.errors import InputError
from policytopics.corpus.outcomes import outcome_named
from policytopics.corpus.store import documents
from policytopics.corpus.store import sites as stored_sites
from policytopics.operations import models, policies, status, topics
from policytopics.operations.models import GenerationInfo
from policytopics.operations.status import Status
from policytopics.storage import Folder, replacing

if TYPE_CHECKING:
    from policytopics.analysis.categories import Alignment, Evaluation
    from policytopics.analysis.hermes import Analysis, Relation
    from policytopics.analysis.history import Change, Family, Trends
    from policytopics.corpus.document import Document
    from policytopics.corpus.sources import ImportResult, Problem
    from policytopics.corpus.store import Match
    from policytopics.models.algorithms import Corpus
    from policytopics.models.generations import Comparison
    from policytopics.models.summary import Topic
    from policytopics.operations.crawl import CrawlResult
    from policytopics.operations.run import RunResult
    from policytopics.operations.update import UpdateResult

Place = str | os.PathLike[str]


def _listed(sites: Place | Iterable[str] | None) -> Iterator[stored_sites.ListedSite | Problem] | None:
    from policytopics.corpus.sources import listed_sites, read_site_list

    if sites is None:
        return None
    if not isinstance(sites, str | os.PathLike):
        return listed_sites(sites)
    return read_site_list(Path(sites))


def _at_least_one(value: int, name: str) -> int:
    if value < 1:
        raise InputError(f"{name} must be at least 1, not {value}")
    return value


class Workspace:
    """One folder of policies, models and reports. It is created by the first method that writes to it."""

    def __init__(self, path: Place) -> None:
        self.path = Path(path).expanduser()
        self._folder = Folder(self.path)

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    def demo(self) -> Path:
        """Crawl the bundled fictional sites on loopback, twice, and return the report's path."""
        from policytopics.demo import run_demo

        return run_demo(self._folder)

    def run(
        self,
        sites: Place | Iterable[str] | None = None,
        *,
        force: bool = False,
        retry: Sequence[str] = (),
        allow_private: bool = False,
        budget: float | None = None,
        topics: int | None = None,
        scheduler: str | None = None,
    ) -> RunResult:
        """`crawl`, `update` and `report`. The result is also left in reports/run.json."""
        from policytopics.operations.crawl import CrawlOptions
        from policytopics.operations.run import run

        return run(self._folder, _listed(sites), CrawlOptions(force, retry, allow_private, budget, scheduler), topics)

    def crawl(
        self,
        sites: Place | Iterable[str] | None = None,
        *,
        force: bool = False,
        retry: Sequence[str] = (),
        allow_private: bool = False,
        budget: float | None = None,
        scheduler: str | None = None,
    ) -> CrawlResult:
        """Add `sites`, a site list's path or some addresses, and fetch those that are due. `budget` is in seconds."""
        from policytopics.operations.crawl import CrawlOptions, crawl

        return crawl(self._folder, _listed(sites), CrawlOptions(force, retry, allow_private, budget, scheduler))

    def import_(
        self,
        *paths: Place | Iterable[Place],
        site: str | None = None,
        date: str | None = None,
        day_first: bool | None = None,
    ) -> ImportResult:
        """Import files and folders. `site` and `date` apply where a file gives none. Bad rows are counted."""
        from policytopics.corpus.preparation import remake_documents
        from policytopics.corpus.site_names import site_name
        from policytopics.corpus.sources import Defaults, import_records, parse_time, read_records

        defaults = Defaults(site and site_name(site), date and parse_time(date, day_first), day_first)
        places = [Path(one) for item in paths for one in ([item] if isinstance(item, str | os.PathLike) else item)]
        with self._folder.writing() as store, self._folder.workers() as workers:
            remake_documents(store, workers)
            return import_records(store, workers, (row for place in places for row in read_records(place, defaults)))

    def update(self, *, topics: int | None = None, rebuild: bool = False, scheduler: str | None = None) -> UpdateResult:
        """Prepare new text and train on it. Another number of `topics` than before means a rebuild."""
        from policytopics.operations.update import update

        return update(self._folder, topics, rebuild, scheduler)

    def status(self) -> Status:
        with self._folder.reading() as store:
            return status.status(store)

    def sites(self, *, outcome: str | None = None) -> list[stored_sites.Site]:
        with self._folder.reading() as store:
            return list(stored_sites.listing(store, outcome and outcome_named(outcome)))

    def show(self, site: str, *, version: int | None = None) -> Document:
        """A site's current policy, or an earlier version, counted from 1."""
        with self._folder.reading() as store:
            return documents.load(store, policies.stored_document(store, site, version)[1])

    def overrule(self, site: str, *, is_policy: bool = True) -> None:
        """Say whether the page last seen on a site is a policy, whatever the classifier said."""
        with self._folder.writing() as store:
            policies.overrule(store, site, is_policy)

    def topics(self, model: str = "nmf") -> list[Topic]:
        """By id; for LSI, by singular value."""
        with self._folder.reading() as store:
            listed = topics.list_topics(self._folder, store, model)
        return listed if model == "lsi" else sorted(listed, key=lambda topic: topic.id)

    def rename_topic(self, topic: int, name: str, *, model: str = "nmf") -> None:
        topics.rename_topic(self._folder, model, topic, name)

    def models(self) -> list[GenerationInfo]:
        with self._folder.reading() as store:
            return models.list_generations(store)

    def rollback(self, generation: int | None = None) -> int:
        """Make a kept generation current: by default, the current one's parent."""
        with self._folder.writing() as store:
            return models.rollback(self._folder, store, generation)

    def prune(self, keep: int = 1) -> list[int]:
        """Delete all but `keep` generations, never the current one, and return the ids of those deleted."""
        with self._folder.writing() as store:
            return models.prune(self._folder, store, keep)

    def compare_topics(self, counts: Sequence[int]) -> list[Comparison]:
        """Try NMF with each of several numbers of topics. Nothing is changed."""
        from policytopics.models.generations import compare
        from policytopics.operations.update import check_topics

        for count in counts:
            check_topics(count)
        with self._folder.reading() as store:
            return compare(store, self._folder.required_generation(store).models, counts, self._folder.settings.seed)

    def vocabulary(self, top: int = 10) -> dict[str, list[str]]:
        """The terms that mark each category most."""
        return self._folder.categories().vocabulary(_at_least_one(top, "top"))

    def train_categories(self, path: Place) -> Evaluation:
        """Fit the workspace's own category model on OPP-115 or on labelled segments, and label the policies with it."""
        from policytopics.operations.categories import train

        return train(self._folder, Path(path))

    def evaluate_categories(self, path: Place) -> Evaluation:
        from policytopics.operations.categories import evaluate

        return evaluate(Path(path))

    def align(self, model: str = "nmf", *, top: int = 10) -> Alignment:
        from policytopics.operations.categories import align

        with self._folder.reading() as store:
            return align(self._folder, store, model, _at_least_one(top, "top"))

    def analyze(self, source: Place | bytes, *, all_ambiguities: bool = False, allow_private: bool = False) -> Analysis:
        """`source` is a file, a URL, a stored site, or the bytes of a text, a page or a PDF."""
        from policytopics.operations.analyze import analyze

        return analyze(self._folder, source, all_ambiguities=all_ambiguities, allow_private=allow_private)

    def related(self, word: str, *, top: int = 10, depth: int = 1) -> list[Relation]:
        from policytopics.operations.analyze import hermes_for, lexicon_for

        with self._folder.reading() as store:
            return lexicon_for(store, hermes_for(self._folder, store)).related(word, _at_least_one(top, "top"), depth)

    def changes(self, site: str | None = None, *, since: str | None = None, all_changes: bool = False) -> list[Change]:
        """The weightiest first. Each has its first ten edits or, for one `site`, all of them."""
        from policytopics.operations.changes import changes

        with self._folder.reading() as store:
            return changes(self._folder, store, site, since, all_changes)

    def trends(
        self,
        phrase: str | None = None,
        *,
        by: str = "year",
        group_by: str | None = None,
        constant_panel: bool = False,
        since: str | None = None,
        until: str | None = None,
    ) -> Trends:
        from policytopics.operations.trends import trends

        with self._folder.reading() as store:
            return trends(self._folder, store, phrase, by, group_by, constant_panel, since, until)

    def families(self) -> list[Family]:
        """Sites whose current policies are near-copies of each other."""
        from policytopics.analysis.history import find_families

        with self._folder.reading() as store:
            self._folder.require_models(store)
            return find_families(store)

    def search(
        self,
        query: str,
        *,
        category: str | None = None,
        site: str | None = None,
        since: str | None = None,
        until: str | None = None,
        limit: int = 20,
    ) -> list[Match]:
        from policytopics.corpus.sources import parse_bound
        from policytopics.corpus.store.search import search

        with self._folder.reading() as store:
            if category:
                from policytopics.operations.categories import category_named, require_labels

                category = category_named(self._folder, category)
                require_labels(self._folder, store)
            site_id, limit = stored_sites.require(store, site) if site else None, _at_least_one(limit, "limit")
            since, until = parse_bound(since), parse_bound(until, end=True)
            return search(store, query, category=category, site_id=site_id, since=since, until=until, limit=limit)

    def export(self, table: str, output: Place | IO[str], *, format: str | None = None) -> int:
        """Write a table as `csv` or `jsonl`, by default as the file's name says, and return the number of rows."""
        from policytopics.operations.export import export

        with self._folder.reading() as store:
            if not isinstance(output, str | os.PathLike):
                return export(self._folder, store, table, output, format or "csv")
            format = format or ("jsonl" if Path(output).suffix.lower() in (".jsonl", ".ndjson", ".json") else "csv")
            if not Path(output).parent.is_dir() or Path(output).is_dir():
                raise InputError(f"cannot write {output}: it must be a file in a folder that exists")
            # Excel reads a CSV as UTF-8 only if it begins with a byte order mark.
            encoding = "utf-8-sig" if format == "csv" else "utf-8"
            with replacing(Path(output)) as temporary, temporary.open("w", encoding=encoding, newline="") as file:
                return export(self._folder, store, table, file, format)

    def report(self) -> Path:
        """Write reports/index.html and the pages that it links to, and return its path."""
        from policytopics.explorer import write_report

        return write_report(self._folder)

    def serve(self, *, host: str = "127.0.0.1", port: int = 8000, accept_offers: bool = False) -> None:
        """Serve the web page until interrupted."""
        from policytopics.explorer import serve

        serve(self._folder, host, port, accept_offers or self._folder.settings.accept_offers)

    def gensim_model(self, model: str = "nmf") -> Any:
        """A copy of one of the current models as gensim's `Nmf`, `LdaModel` or `LsiModel`."""
        from policytopics.operations.gensim_export import gensim_model

        return gensim_model(self._folder, model)

    def gensim_corpus(self, model: str = "nmf") -> Corpus:
        """The current policies as that model takes them: a re-iterable gensim corpus, streamed from the store."""
        from policytopics.operations.gensim_export import gensim_corpus

        return gensim_corpus(self._folder, model)
