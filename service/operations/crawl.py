"""`crawl`: adds sites, hands those that are due to the crawler in batches, and stores what comes back."""

import os
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import chain
from pathlib import Path

from policytopics.corpus.errors import InputError
from policytopics.corpus.outcomes import Outcome, outcome_named
from policytopics.corpus.phrasing import some_of
from policytopics.corpus.runtime import Progress, Workers, batched, log
from policytopics.corpus.sources import ListNamer, Problem, Problems, listed_sites, read_site_list
from policytopics.corpus.stages import Reextraction
from policytopics.corpus.store import ListedSite, Schedule, Store, crawls, site_lists, temporary_scratch
from policytopics.crawler.attempts import CrawlBatch
from policytopics.crawler.batches import crawl_batch, crawl_batches
from policytopics.crawler.recording import record_attempts
from policytopics.crawler.settings import CrawlSettings
from policytopics.storage import Folder

_BATCH_SITES = range(200, 2501)
# A cluster's worker returns a batch whole, so less is lost with it if the batch is small.
_CLUSTER_BATCH_SITES = 200
# A cron line that fires at the same hour finds yesterday's sites a little short of a day old.
_EARLY = 0.95
# A server may say "not modified" for ever, so it is not asked once the last full answer is this old.
_FULL_FETCH_DAYS = 28
_LISTED_CHUNK = 50_000


@dataclass(frozen=True)
class CrawlResult:
    """What a crawl did.

    :ivar attempted: The number of sites that were visited.
    :ivar outcomes: How many of them had each outcome.
    :ivar remaining: The number that were due, and were not reached within the budget.
    :ivar failed, problems: The number of bad rows in the site list, and what was wrong with the first 100.
    :ivar all_failed: Whether no site gave a policy. It is false if only sites that were failing already
        were retried, and others have a policy.
    :ivar left_list: The number of sites that have now left the list's file, and are no longer crawled.
    :ivar not_on_list: The number of sites that are still crawled because another list gave them.
    """

    attempted: int
    outcomes: dict[str, int]
    remaining: int
    failed: int
    problems: list[str]
    all_failed: bool
    left_list: int
    not_on_list: int


@dataclass(frozen=True)
class CrawlOptions:
    force: bool = False
    retry: Sequence[str] = ()
    allow_private: bool = False
    budget: float | None = None
    scheduler: str | None = None


@dataclass(frozen=True)
class SiteList:
    """The rows of a site list, and its file if it has one."""

    rows: Iterable[ListedSite | Problem]
    path: Path | None = None


def read_sites(
    given: str | os.PathLike[str] | Iterable[str] | None, columns: Mapping[str, str] | None
) -> SiteList | None:
    """Open a site list, given as its path or as the addresses themselves."""
    if isinstance(given, str | os.PathLike):
        return SiteList(read_site_list(Path(given), columns), Path(given))
    return None if given is None else SiteList(listed_sites(given))


def crawl(
    folder: Folder, listed: SiteList | None, options: CrawlOptions, settings: CrawlSettings | None = None
) -> CrawlResult:
    deadline = None if options.budget is None else time.time() + options.budget
    retry, problems, outcomes = [outcome_named(name) for name in options.retry], Problems(), Counter[str]()
    settings, language = settings or folder.settings.crawl, folder.settings.language
    settings = replace(settings, allow_private=settings.allow_private or options.allow_private)
    with folder.writing(may_create=listed is not None) as store, folder.workers(options.scheduler) as workers:
        if listed is None and not crawls.listed_count(store):
            raise InputError("there are no sites to crawl: give a site list, as in `policytopics crawl sites.txt`")
        left_list = _add_sites(store, listed, problems) if listed else []
        if left_list:
            log.info("These have left the site list, and are no longer crawled: %s", some_of(left_list))
        not_on_list = site_lists.count_others(store) if listed else 0
        Reextraction(language).run(store, workers)
        settled, transient = _days_ago(folder.settings.recrawl_days), _days_ago(folder.settings.retry_days)
        schedule = Schedule(settled, transient, retry, options.force, _days_ago(_FULL_FETCH_DAYS))
        groups = crawls.due_groups(store, schedule)
        due = sum(map(len, groups))
        routine = not (options.force or retry) and crawls.only_retries(store, chain.from_iterable(groups))
        if due and not settings.contact and not settings.allow_private:
            log.warning("set `contact` in policytopics.toml, so that site owners can reach you")
        with Progress("Crawling", due) as progress, temporary_scratch() as scratch:
            chunks = (crawls.due_sites(store, ids, schedule) for ids in _chunks(groups, workers, deadline))
            batches = (
                CrawlBatch(chunk, settings, scratch, deadline, crawls.host_waits(store), language) for chunk in chunks
            )
            results = workers.map(crawl_batch, batches) if workers.scheduler else crawl_batches(batches, workers.count)
            for attempts in results:
                outcomes.update(record_attempts(store, attempts))
                progress.advance(len(attempts))
    return CrawlResult(
        attempted=outcomes.total(),
        outcomes={str(outcome): count for outcome, count in outcomes.most_common()},
        remaining=due - outcomes.total(),
        failed=problems.count,
        problems=problems.first,
        all_failed=bool(outcomes) and Outcome.FOUND not in outcomes and not routine,
        left_list=len(left_list),
        not_on_list=not_on_list,
    )


def _days_ago(days: float) -> str:
    return (datetime.now(UTC) - timedelta(days=days * _EARLY)).isoformat(timespec="seconds")


def _add_sites(store: Store, listed: SiteList, problems: Problems) -> list[str]:
    """Store a list's sites, and return those that have left it."""
    # A link is not resolved, since it may be pointed at each new edition of a list. A pipe has no lasting name.
    file = Path(os.path.abspath(listed.path)) if listed.path and listed.path.is_file() else None  # noqa: PTH100
    namer = ListNamer(store, str(listed.path or "sites"), file)
    site_lists.begin(store)
    with Progress("Reading the site list") as progress:
        for chunk in batched(problems.sift(listed.rows), _LISTED_CHUNK):
            site_lists.add(store, list(problems.sift(namer.named(chunk))))
            progress.advance(len(chunk))
    if not progress.done and not problems.count:
        raise InputError("the site list has no sites: it needs a domain or a URL on each line")
    is_whole = bool(progress.done) and not problems.has_stopped
    return site_lists.finish(store, file, is_whole=is_whole) if file else []


def _chunks(groups: list[list[int]], workers: Workers, deadline: float | None) -> Iterator[list[int]]:
    """Yield batches of sites. Those of one host stay together, so that one process reads its robots.txt."""
    size = min(max(-(-len(groups) // workers.count), _BATCH_SITES[0]), _BATCH_SITES[-1])
    for chunk in batched(groups, _CLUSTER_BATCH_SITES if workers.scheduler else size):
        if deadline and time.time() > deadline:
            return
        yield list(chain.from_iterable(chunk))
