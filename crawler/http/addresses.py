"""Resolves names, and refuses those that lead to private addresses."""

import asyncio
import ipaddress
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fnmatch import fnmatchcase

from aiohttp.abc import AbstractResolver, ResolveResult

from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.site_names import is_ip_address
from policytopics.crawler.replies import FetchError
from policytopics.crawler.settings import CrawlSettings

_LOOKUPS = 2


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    if isinstance(parsed, ipaddress.IPv6Address):
        parsed = parsed.ipv4_mapped or parsed.sixtofour or parsed
    return parsed.is_global and not (parsed.is_multicast or parsed.is_reserved)


class GuardedResolver(AbstractResolver):
    """Gives connections only the addresses that `check` has passed, so that a name cannot change in between."""

    def __init__(self, settings: CrawlSettings) -> None:
        self._settings = settings
        self._passed: dict[str, list[str]] = {}
        # A lookup that hangs keeps its thread, and must not make the others wait.
        self._threads = ThreadPoolExecutor(settings.most_sites)

    async def check(self, host: str, url: str) -> None:
        """Raise unless the host has an address that may be connected to."""
        if host in self._passed:
            return
        addresses = await self._addresses(host)
        if not addresses and self._is_left_to_proxy(host):
            return
        if not addresses:
            raise FetchError(Outcome.DNS, url, f"{host} was not found")
        allowed = [address for address in addresses if self._settings.allow_private or is_public(address)]
        # A proxy picks the address itself, so all of them must pass.
        if not allowed or (self._settings.proxy and allowed != addresses):
            private = next(address for address in addresses if address not in allowed)
            raise FetchError(Outcome.PRIVATE_ADDRESS, url, f"{private} is not a public address; pass --allow-private")
        self._passed[host] = allowed

    async def resolve(self, host: str, port: int = 0, family: int = socket.AF_UNSPEC) -> list[ResolveResult]:
        """Return a host's addresses. With a proxy the only name asked for is the proxy's, which may be private."""
        addresses = await self._addresses(host) if self._settings.proxy else self._passed.get(host)
        if not addresses:
            raise socket.gaierror(f"{host} was not found")
        return [
            ResolveResult(hostname=host, host=address, port=port, family=_family(address), proto=0, flags=0)
            for address in addresses
        ]

    async def close(self) -> None:
        self._threads.shutdown(wait=False)

    async def _addresses(self, host: str) -> list[str]:
        if is_ip_address(host):
            return [host]
        if (pinned := self._pinned(host)) is not None:
            return pinned
        with suppress(TimeoutError):
            async with asyncio.timeout(self._settings.timeout):
                return await asyncio.get_running_loop().run_in_executor(self._threads, _look_up, host)
        return []

    def _pinned(self, host: str) -> list[str] | None:
        for names, addresses in self._settings.hosts.items():
            if fnmatchcase(host, names):
                return list(filter(None, [addresses] if isinstance(addresses, str) else addresses))
        return None

    def _is_left_to_proxy(self, host: str) -> bool:
        """Whether a name may be an outside one, which on some networks only the proxy can look up. It needs a dot."""
        return bool(self._settings.proxy) and "." in host.strip(".") and self._pinned(host) is None


def _look_up(host: str) -> list[str]:
    """Return the host's IPv4 and IPv6 addresses. One failed answer is not believed."""
    for _ in range(_LOOKUPS):
        with suppress(OSError, UnicodeError):
            found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
            return list(dict.fromkeys(str(address[0]) for *_, address in found))
    return []


def _family(address: str) -> int:
    return socket.AF_INET6 if ":" in address else socket.AF_INET
