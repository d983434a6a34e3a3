"""Resolves names, and refuses those that lead to private addresses."""

import ipaddress
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Any, ClassVar, Self

from scrapy.resolver import CachingThreadedResolver
from twisted.internet import defer
from twisted.internet.error import DNSLookupError

from policytopics.corpus.site_names import is_ip_address
from policytopics.crawler.settings import CrawlSettings


def is_public(address: str) -> bool:
    parsed = ipaddress.ip_address(address)
    if isinstance(parsed, ipaddress.IPv6Address):
        parsed = parsed.ipv4_mapped or parsed.sixtofour or parsed
    return parsed.is_global and not (parsed.is_multicast or parsed.is_reserved)


class GuardedResolver(CachingThreadedResolver):
    """The address that is checked is the one that is connected to, so a name cannot change in between."""

    # Twisted reports every refusal as an unknown name, so the reason is kept here.
    refused: ClassVar[dict[str, str]] = {}
    settings: CrawlSettings

    @classmethod
    def from_crawler(cls, crawler: Any, reactor: Any) -> Self:
        resolver = super().from_crawler(crawler, reactor)
        resolver.settings = crawler.settings["POLICYTOPICS"]
        return resolver

    def getHostByName(self, name: str, timeout: Sequence[int] = ()) -> defer.Deferred[str]:
        pinned = (address for names, address in self.settings.hosts.items() if fnmatchcase(name, names))
        address = name if is_ip_address(name) else next(pinned, None)
        if address == "":
            return defer.fail(DNSLookupError(name))
        found = super().getHostByName(name, timeout) if address is None else defer.succeed(address)
        return found.addCallback(self._checked, name)

    def _checked(self, address: str, name: str) -> str:
        if not (self.settings.allow_private or is_public(address)):
            self.refused[name] = address
            raise DNSLookupError(name)
        return address
