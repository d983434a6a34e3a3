"""Resolves addresses, and tells who owns them."""

from functools import lru_cache
from urllib.parse import urldefrag, urljoin, urlsplit

from tldextract import TLDExtract

_DOMAINS = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


@lru_cache(maxsize=1024)
def _owner_of(host: str) -> str:
    parts = _DOMAINS(host)
    # An ending that is not on the public list, such as `.test`, is taken for the domain.
    return parts.subdomain.rpartition(".")[2] if parts.subdomain and not parts.suffix else parts.domain


def owner(url: str) -> str:
    """Return the name that was registered: `example` for `www.example.co.uk`."""
    return _owner_of(urlsplit(url).hostname or "")


def host_of(url: str) -> str:
    """Return the host and the port, with `www.` counted as the bare name."""
    return urlsplit(url).netloc.lower().removeprefix("www.")


def same_owner(url: str, other: str) -> bool:
    return owner(url) == owner(other)


def absolute(base: str, href: str) -> str | None:
    """Return the HTTP address that `href` leads to, without its fragment, or None if it has none."""
    try:
        url = urldefrag(urljoin(base, href.strip())).url
        parts = urlsplit(url)
        return url if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 else None
    except ValueError:
        return None
