"""Single requests through Scrapy's downloader."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from resiliparse.parse.encoding import bytes_to_str
from scrapy import Request
from scrapy.core.engine import ExecutionEngine

from policytopics.corpus.document import Page
from policytopics.corpus.outcomes import Outcome
from policytopics.crawler.http.handler import CUT_SHORT
from policytopics.crawler.replies import FetchError, Reply


@dataclass(frozen=True)
class Query:
    """What is asked of a server. With a body it is a POST."""

    url: str
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes | None = None


@dataclass(frozen=True)
class Downloader:
    engine: ExecutionEngine

    async def request(self, query: Query, jar: int, seconds: float) -> Reply:
        method, meta = "GET" if query.body is None else "POST", {"cookiejar": jar, "download_timeout": seconds}
        try:
            request = Request(query.url, method=method, headers=dict(query.headers), body=query.body, meta=meta)
            response = await self.engine.download_async(request)
        except FetchError:
            raise
        except Exception as error:  # A middleware may fail in any way on a malformed header.
            raise FetchError(Outcome.CONNECTION, query.url, f"{CUT_SHORT} ({type(error).__name__})") from None
        received = {
            bytes_to_str(name).lower(): bytes_to_str(values[-1]) for name, values in response.headers.items() if values
        }
        return Reply(query.url, response.status, received, Page(response.body, received.get("content-type", "")))
