"""Site names: a lower-cased host without `www.`, with its port if that is unusual."""

import ipaddress
import re
from urllib.parse import urlsplit, urlunsplit

from policytopics.corpus.errors import InputError

_HOST = re.compile(r"(?:[a-z0-9_-]{1,63}\.)+[a-z][a-z0-9-]{1,62}|localhost")
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+-]*:(?!\d)")


def is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def parse_address(address: str) -> tuple[str, str]:
    """The site and the URL for a domain or URL as people type it."""
    address = address.strip()
    try:
        parts = urlsplit(address if _SCHEME.match(address) else f"https://{address.removeprefix('//')}")
        host, port = (parts.hostname or "").rstrip("."), parts.port
        if not host.isascii():
            import idna

            host = idna.encode(host, uts46=True).decode()
    except ValueError as error:
        raise InputError(f"{address[:80]!r} is not a domain or URL: {error}") from None
    if parts.scheme not in ("http", "https"):
        raise InputError(f"{address[:80]!r} is not an HTTP or HTTPS address")
    if parts.username is not None or len(host) > 253 or not (_HOST.fullmatch(host) or is_ip_address(host)):
        raise InputError(f"{address[:80]!r} is not a domain or URL")
    host = f"[{host}]" if ":" in host else host
    netloc = f"{host}:{port}" if port else host
    site = host if port in (80, 443) else netloc
    if site.count(".") > 1:
        site = site.removeprefix("www.")
    return site, urlunsplit((parts.scheme, netloc, parts.path or "/", parts.query, ""))


def site_name(name: str) -> str:
    """The site for a name that a user gave: a URL or a `www.` host is reduced, and any other name is kept."""
    name = " ".join(name.split())
    if name.lower().startswith(("http://", "https://", "www.")) or (
        name.endswith("/") and _HOST.fullmatch(name[:-1].lower())
    ):
        return parse_address(name)[0]
    if not name or len(name) > 255 or not name.isprintable():
        raise InputError(f"{name[:80]!r} cannot name a site: a name has 1 to 255 printable characters")
    if not name.isascii() and re.fullmatch(r"[\w-]+(?:\.[\w-]+)+", name):
        return parse_address(name)[0]
    return name
