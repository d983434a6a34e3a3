"""Scrapy's download handler for HTTP and HTTPS. It names each failure by its outcome.

Scrapy's own handlers take no resolver or TLS context, and its default one loads all root certificates for each request
and tries a single IPv4 address. This one uses aiohttp, which Scrapy installs.
"""

import aiohttp
from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from yarl import URL

from policytopics.corpus import limits
from policytopics.corpus.compression import decoded_body
from policytopics.corpus.errors import InputError, TooLargeError
from policytopics.corpus.outcomes import Outcome
from policytopics.crawler.http.addresses import GuardedResolver
from policytopics.crawler.http.headers import use_lenient_parser
from policytopics.crawler.http.tls import tls_context
from policytopics.crawler.replies import FetchError
from policytopics.crawler.settings import CONNECT_SECONDS, HEADER_BYTES, HEADERS, CrawlSettings

BAD_CERTIFICATE = "the certificate is not valid"
NO_CONNECTION = "no connection was made in time"
CUT_SHORT = "the answer was broken or cut short"
# Another request nearly always follows these, and is spared a handshake. After any other the connection is closed,
# so that idle ones do not pile up.
_OPENING_PATHS = ("/robots.txt", "/")
_IDLE_SECONDS = 2


class GuardedHandler(BaseDownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        settings: CrawlSettings = crawler.settings["POLICYTOPICS"]
        self._resolver = GuardedResolver(settings)
        connector = aiohttp.TCPConnector(
            resolver=self._resolver, ssl=tls_context(), limit=0, keepalive_timeout=settings.delay + _IDLE_SECONDS
        )
        use_lenient_parser()
        # Cookies are left to Scrapy's middleware.
        self._session = aiohttp.ClientSession(
            connector=connector,
            proxy=settings.proxy or None,
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
            max_field_size=HEADER_BYTES,
            max_headers=HEADERS,
        )

    async def download_request(self, request: Request) -> Response:
        url, seconds = URL(request.url, encoded=True), request.meta["download_timeout"]
        await self._resolver.check(url.raw_host or "", request.url)
        request.headers["Connection"] = "keep-alive" if url.path in _OPENING_PATHS else "close"
        try:
            async with self._session.request(
                request.method,
                url,
                data=request.body or None,
                headers=request.headers.to_tuple_list(),
                timeout=aiohttp.ClientTimeout(total=seconds, connect=CONNECT_SECONDS),
                allow_redirects=False,
            ) as answer:
                headers, body = Headers(answer.raw_headers), await _body(answer, request.url)
                return Response(request.url, answer.status, headers, body)
        except (aiohttp.ClientError, TimeoutError) as error:
            outcome, detail = _failure(error, seconds)
            raise FetchError(outcome, request.url, detail) from None

    async def close(self) -> None:
        await self._session.close()
        await self._resolver.close()


def _too_large(url: str) -> FetchError:
    return FetchError(Outcome.TOO_LARGE, url, f"the limit is {limits.PAGE_BYTES:,} bytes")


async def _body(answer: aiohttp.ClientResponse, url: str) -> bytes:
    """Read and decompress a body. A part of one is a failure, since it would read as a policy that lost its end."""
    body = bytearray()
    async for chunk in answer.content.iter_any():
        body += chunk
        if max(len(body), answer.content_length or 0) > limits.PAGE_BYTES:
            raise _too_large(url)
    try:
        data, is_whole = decoded_body(
            bytes(body), answer.status, lambda name: ",".join(answer.headers.getall(name, ()))
        )
    except TooLargeError:
        raise _too_large(url) from None
    except InputError:
        data, is_whole = b"", False
    # Of an error or a redirect, the status says enough.
    if answer.status < 300 and not is_whole:
        raise FetchError(Outcome.CONNECTION, url, CUT_SHORT)
    return data


def _failure(error: Exception, seconds: float) -> tuple[Outcome, str]:
    """Return an error's outcome and detail. aiohttp's own message is left out: it can hold the proxy's password."""
    match error:
        case aiohttp.ConnectionTimeoutError():
            return Outcome.TIMEOUT, NO_CONNECTION
        case TimeoutError():
            return Outcome.TIMEOUT, f"no full answer in {seconds:g} s"
        case aiohttp.ClientHttpProxyError():
            return Outcome.CONNECTION, f"the proxy answered HTTP {error.status}"
        case aiohttp.ClientProxyConnectionError() | aiohttp.ClientConnectorDNSError():
            return Outcome.CONNECTION, "the proxy could not be reached"
        case aiohttp.ClientConnectorCertificateError():
            return Outcome.TLS, BAD_CERTIFICATE
        case aiohttp.ClientSSLError():
            return Outcome.TLS, "the TLS handshake failed"
        case aiohttp.ClientConnectorError():
            return Outcome.CONNECTION, "the connection was refused"
    return Outcome.CONNECTION, CUT_SHORT
