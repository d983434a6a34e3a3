"""`run`: crawl, update and report under one lock, with a summary for whatever watches the schedule."""

import json
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import policytopics
from policytopics.corpus.errors import InputError, TooLittleTextError
from policytopics.corpus.phrasing import counted
from policytopics.corpus.runtime import log
from policytopics.corpus.store import now
from policytopics.operations.crawl import CrawlOptions, CrawlResult, SiteList, crawl
from policytopics.operations.update import UpdateResult, check_topics, update
from policytopics.storage import Folder, write_if_changed


@dataclass
class RunResult:
    """What a run did.

    :ivar started, finished: When.
    :ivar exit_status: The command's exit status.
    :ivar errors: Why any step did not finish.
    :ivar crawl, update: Each step's result, or None if it did not finish.
    :ivar report, feed: The paths of the report and the feed, likewise. In run.json they are relative to that file.
    """

    started: str
    finished: str | None = None
    exit_status: int = 0
    errors: list[str] = field(default_factory=list)
    crawl: CrawlResult | None = None
    update: UpdateResult | None = None
    report: str | None = None
    feed: str | None = None


def run(folder: Folder, listed: SiteList | None, options: CrawlOptions, topics: int | None) -> RunResult:
    if listed is None:
        folder.require_workspace()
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
            _write_summary(folder, _without_paths(result, folder, listed))
    return result


def _without_paths(result: RunResult, folder: Folder, listed: SiteList | None) -> RunResult:
    """Return the result as it may be published with the report, which is without this machine's folders."""
    places = {folder.path: "WORKSPACE", Path.home(): "HOME", Path(tempfile.gettempdir()): "TMP"}
    places |= {Path(policytopics.__file__).parent: "policytopics"}
    if listed and listed.path:
        places[listed.path] = listed.path.name
    names = {str(way): name for path, name in places.items() for way in (path, path.resolve()) if len(way.parts) > 1}

    def cleaned(texts: list[str]) -> list[str]:
        for place in sorted(names, key=len, reverse=True):
            texts = [text.replace(place, names[place]) for text in texts]
        return texts

    return replace(
        result,
        errors=cleaned(result.errors),
        crawl=result.crawl and replace(result.crawl, problems=cleaned(result.crawl.problems)),
        report=result.report and Path(result.report).name,
        feed=result.feed and Path(result.feed).name,
    )


def _write_summary(folder: Folder, result: RunResult) -> None:
    path = folder.reports / "run.json"
    with suppress(FileNotFoundError):
        earlier = path.read_bytes()
        if earlier and not earlier.startswith(b'{\n  "started": '):
            return log.warning("%s is not the summary of a run, so it is not replaced; move it away", path)
    return write_if_changed(path, json.dumps(asdict(result), indent=2))


def _steps(
    folder: Folder, listed: SiteList | None, options: CrawlOptions, topics: int | None, result: RunResult
) -> None:
    from policytopics.explorer.feed import FEED_FILE
    from policytopics.explorer.report import renew_reports, write_report

    check_topics(topics)
    result.crawl = crawl(folder, listed, options)
    if result.crawl.all_failed:
        result.exit_status = 1
        result.errors.append("no policy was found on any site")
    if result.crawl.failed:
        result.exit_status = result.exit_status or 2
        result.errors.append(f"{counted(result.crawl.failed, 'row')} of the site list could not be read")
    try:
        result.update = update(folder, renew_reports, topics, scheduler=options.scheduler)
    except TooLittleTextError as error:
        # A first few sites still deserve their report.
        log.warning("no topics yet: %s", error)
        result.errors.append(str(error))
    report = write_report(folder)
    result.report, result.feed = str(report), str(report.with_name(FEED_FILE))
