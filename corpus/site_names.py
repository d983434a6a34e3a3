"""How a site's name is spelt, and what an address says about whose policy is there.

A site is a lower-cased host without `www.`, with its port if that is unusual, or any name that the user gives. A
further site on a host is named by its address, such as `apps.example/view/chess/privacy`.
"""

import ipaddress
import re
import unicodedata
from contextlib import suppress
from fnmatch import translate
from functools import cache
from urllib.parse import unquote, urlsplit, urlunsplit

from policytopics.corpus.characters import fold, visible
from policytopics.corpus.document import digest
from policytopics.corpus.errors import InputError
from policytopics.corpus.wordlists import words

_NAME_CHARACTERS = 255
_HOST = re.compile(r"(?:[a-z0-9_-]{1,63}\.)+[a-z][a-z0-9-]{1,62}|localhost")
_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+-]*:(?!\d)")
_BARE_ADDRESS = re.compile(r"[\w-]+(?:\.[\w-]+)+\.?(?::\d+)?(?:[/?]\S*)?")
_DATE_OR_VERSION = re.compile(
    r"""(?<![^\W_]) (?:
        (?:19|20)\d\d (?:[-_./]?(?:0[1-9]|1[0-2]) (?:[-_./]?[0-3]\d)? | -?q[1-4])?
        | v\d{1,2} (?:\.\d{1,2})*
        | \(\d\d?\)  # A browser numbers the copies of a download so.
    ) (?![^\W_])""",
    re.VERBOSE,
)


def is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def parse_address(address: str) -> tuple[str, str]:
    """Return the site and the URL for a domain or URL as people type it."""
    address = address.strip()
    try:
        parts = urlsplit(address if _SCHEME.match(address) else f"https://{address.removeprefix('//')}")
        host, port = (parts.hostname or "").rstrip("."), parts.port
        if not host.isascii():
            import idna

            host = idna.encode(host, uts46=True).decode()
    except ValueError as error:
        raise InputError(f"{_quoted(address)} is not a domain or URL: {error}") from None
    if parts.scheme not in ("http", "https"):
        raise InputError(f"{_quoted(address)} is not an HTTP or HTTPS address")
    if parts.username is not None or len(host) > 253 or not (_HOST.fullmatch(host) or is_ip_address(host)):
        raise InputError(f"{_quoted(address)} is not a domain or URL")
    host = f"[{host}]" if ":" in host else host
    netloc = f"{host}:{port}" if port else host
    site = host if port in (80, 443) else netloc
    if site.count(".") > 1:
        site = site.removeprefix("www.")
    return site, urlunsplit((parts.scheme, netloc, parts.path or "/", parts.query, ""))


def without_login(address: str) -> str:
    """Return the address without the `USER:PASSWORD@` that it may have."""
    return re.sub(r"(?<=://)[^/?#]*@", "", address, count=1)


def _quoted(address: str) -> str:
    """Quote an address for a message, which must not repeat a password."""
    return repr(re.sub(r":[^/:@]*@", ":***@", address)[:80])


def split_address(name: str) -> tuple[str, str] | None:
    """Return the host's site and the location on it, or None if the name is no address."""
    if is_url(name):
        return host_and_location(name)
    if _BARE_ADDRESS.fullmatch(name):
        with suppress(InputError):
            return host_and_location(name)
    return None


def host_and_location(address: str) -> tuple[str, str]:
    host, url = parse_address(address)
    return host, location_of(f"{url}#{address.partition('#')[2]}")


def location_of(url: str) -> str:
    """Return a URL's path and query, without a final slash or tracking parameters. A home page's is empty.

    A fragment is kept if it is a script's route, as in `/#/chess/privacy`.
    """
    path, _, query = re.sub(r"^[^/]*//[^/?#]*|#(?![/!]).*", "", url).partition("?")
    asked = "&".join(pair for pair in query.split("&") if pair and not _tracking().match(pair.partition("=")[0]))
    return path.partition(";")[0].rstrip("/") + (asked and f"?{asked}")


def owner_words(location: str) -> tuple[str, ...]:
    """Return the words of a location that may say whose policy is there: `chess` in `/view/chess/privacy.html`."""
    path, _, query = fold(unquote(location)).partition("?")
    values = (pair.rpartition("=")[2] for pair in query.split("&"))
    found = re.findall(r"[^\W_]+", " ".join([_DATE_OR_VERSION.sub(" ", path), *values]))
    return tuple(word for word in found if not _common_word().fullmatch(word))


def without_dates(name: str) -> str:
    """Return a folder's name without the dates and version numbers in it."""
    return _DATE_OR_VERSION.sub("", name.lower()).strip(" _-./\\")


@cache
def _common_word() -> re.Pattern[str]:
    subject, other = ("|".join(sorted(words("corpus", "addresses", key))) for key in ("subject", "other"))
    return re.compile(f"(?:{subject}){{1,4}}|{other}")


@cache
def _tracking() -> re.Pattern[str]:
    return re.compile("|".join(map(translate, words("corpus", "addresses", "tracking"))), re.IGNORECASE)


def site_name(name: str) -> str:
    """Return the site for a name that a user gave. An address has one spelling, and any other name is kept."""
    name = " ".join(visible(name).split())
    if address := split_address(name):
        spelling = fitted_name("".join(address))
        return name if name.lower() == spelling.lower() else spelling
    if not name or len(name) > _NAME_CHARACTERS or not name.isprintable():
        raise InputError(f"{name[:80]!r} cannot name a site: a name has 1 to {_NAME_CHARACTERS} printable characters")
    return name


def fitted_name(name: str) -> str:
    """Shorten a name that is too long for a site, in such a way that two names stay different."""
    if len(name) <= _NAME_CHARACTERS:
        return name
    code = digest(name.encode(errors="replace")).hex()[:8]
    return f"{name[: _NAME_CHARACTERS - len(code) - 1]}-{code}"


def site_key(name: str) -> str:
    """Return what the spellings of one `site_name` have in common, in any letter case and Unicode form."""
    return unicodedata.normalize("NFC", name.casefold())
