"""Single requests through Scrapy's downloader, each failure named by its outcome."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from resiliparse.parse.encoding import bytes_to_str
from scrapy import Request, exceptions
from scrapy.core.engine import ExecutionEngine

from policytopics.corpus import limits
from policytopics.corpus.document import Page
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.site_names import is_ip_address
from policytopics.crawler.http.addresses import GuardedResolver, is_public
from policytopics.crawler.replies import FetchError, Reply
from policytopics.crawler.settings import CrawlSettings

BAD_CERTIFICATE = "the certificate is not valid"


@dataclass(frozen=True)
class Downloader:
    engine: ExecutionEngine
    settings: CrawlSettings

    async def request(self, url: str, jar: int, headers: Mapping[str, str], body: bytes | None = None) -> Reply:
        host = urlsplit(url).hostname or ""
        # An IPv6 literal never reaches the resolver.
        if is_ip_address(host) and not (self.settings.allow_private or is_public(host)):
            raise _private(url, host)
        try:
            method = "GET" if body is None else "POST"
            request = Request(url, method=method, headers=dict(headers), body=body, meta={"cookiejar": jar})
            response = await self.engine.download_async(request)
        except Exception as error:  # Twisted, OpenSSL and the decompressors each have their own kinds.
            raise self._failure(url, host, error) from error
        received = {
            bytes_to_str(name).lower(): bytes_to_str(values[-1]) for name, values in response.headers.items() if values
        }
        return Reply(url, response.status, received, Page(response.body, received.get("content-type", "")))

    def _failure(self, url: str, host: str, error: Exception) -> FetchError:
        text = str(error)
        if isinstance(error, exceptions.CannotResolveHostError):
            if host in GuardedResolver.refused:
                return _private(url, GuardedResolver.refused[host])
            return FetchError(Outcome.DNS, url, f"{host} was not found")
        if isinstance(error, exceptions.DownloadTimeoutError):
            return FetchError(Outcome.TIMEOUT, url, f"no full answer in {self.settings.timeout:g} s")
        if isinstance(error, exceptions.DownloadCancelledError | exceptions.IgnoreRequest):
            return FetchError(Outcome.TOO_LARGE, url, f"the limit is {limits.PAGE_BYTES:,} bytes")
        if re.search("certificate|VerificationError", text, re.IGNORECASE):
            return FetchError(Outcome.TLS, url, BAD_CERTIFICATE)
        if "SSL" in text:
            return FetchError(Outcome.TLS, url, "the TLS handshake failed")
        if isinstance(error, exceptions.DownloadConnectionRefusedError):
            return FetchError(Outcome.CONNECTION, url, "the connection was refused")
        return FetchError(Outcome.CONNECTION, url, f"the answer was broken or cut short ({type(error).__name__})")


def _private(url: str, address: str) -> FetchError:
    return FetchError(Outcome.PRIVATE_ADDRESS, url, f"{address} is not a public address; pass --allow-private")
