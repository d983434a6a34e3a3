"""`run`: crawl, update and report under one lock, with a summary for whatever watches the schedule."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

from policytopics.corpus.errors import InputError, TooLittleTextError
from policytopics.corpus.phrasing import counted
from policytopics.corpus.runtime import log
from policytopics.corpus.sources import Problem
from policytopics.corpus.store import ListedSite, now
from policytopics.operations.crawl import CrawlOptions, CrawlResult, crawl
from policytopics.operations.update import UpdateResult, check_topics, update
from policytopics.storage import Folder, replacing


@dataclass
class RunResult:
    """What a run did.

    :ivar started, finished: When.
    :ivar exit_status: The command's exit status.
    :ivar errors: Why any step did not finish.
    :ivar crawl, update: Each step's result, or None if it did not finish.
    :ivar report, feed: The paths of the report and the feed, likewise.
    """

    started: str
    finished: str | None = None
    exit_status: int = 0
    errors: list[str] = field(default_factory=list)
    crawl: CrawlResult | None = None
    update: UpdateResult | None = None
    report: str | None = None
    feed: str | None = None


def run(
    folder: Folder, listed: Iterable[ListedSite | Problem] | None, options: CrawlOptions, topics: int | None
) -> RunResult:
    with folder.locked():
        result = RunResult(now())
        try:
            _steps(folder, listed, options, topics, result)
        except BaseException as error:
            result.exit_status = 2 if isinstance(error, InputError) else 1
            result.errors.append(str(error) or type(error).__name__)
            raise
        finally:
            result.finished = now()
            folder.reports.mkdir(exist_ok=True)
            with replacing(folder.reports / "run.json") as temporary:
                temporary.write_text(json.dumps(asdict(result), indent=2), "utf-8")
    return result


def _steps(
    folder: Folder,
    listed: Iterable[ListedSite | Problem] | None,
    options: CrawlOptions,
    topics: int | None,
    result: RunResult,
) -> None:
    from policytopics.explorer import FEED_FILE, write_report

    check_topics(topics)
    result.crawl = crawl(folder, listed, options)
    if result.crawl.all_failed:
        result.exit_status = 1
        result.errors.append("no policy was found on any site")
    if result.crawl.failed:
        result.exit_status = result.exit_status or 2
        result.errors.append(f"{counted(result.crawl.failed, 'row')} of the site list could not be read")
    try:
        result.update = update(folder, topics, False, options.scheduler)
    except TooLittleTextError as error:
        # A first few sites still deserve their report.
        log.warning("no topics yet: %s", error)
        result.errors.append(str(error))
    report = write_report(folder)
    result.report, result.feed = str(report), str(report.with_name(FEED_FILE))
