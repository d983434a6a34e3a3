"""Reads a workspace's policytopics.toml. docs/settings.md describes each setting."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from policytopics.corpus.errors import InputError
from policytopics.corpus.wordlists import language_names
from policytopics.crawler.settings import CrawlSettings

_AT_LEAST = {"timeout": 0.1, "concurrency": 1, "keep_generations": 1}
_AT_MOST = {"concurrency": 500, "seed": 2**32 - 1, "recrawl_days": 36_500, "retry_days": 36_500}
_MOST_ENTRIES = 2000
_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text in quotes",
    dict: "a table",
    list: "a list in square brackets",
}


@dataclass(frozen=True)
class Settings:
    crawl: CrawlSettings = field(default_factory=CrawlSettings)
    recrawl_days: float = 7.0
    retry_days: float = 1.0
    language: str = "en"
    pipeline: str = ""
    stop_words: Sequence[str] = field(default_factory=list)
    phrases: Sequence[str] = field(default_factory=list)
    report_columns: Sequence[str] = field(default_factory=lambda: ["sector"])
    damp_common_terms: bool = True
    seed: int = 0
    half_life: float = 0.0
    keep_generations: int = 5
    workers: int = 0
    accept_offers: bool = False


def read_settings(path: Path) -> Settings:
    if not path.exists():
        return Settings()
    import tomllib

    try:
        given = tomllib.loads(path.read_text("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}") from None
    crawl, own = vars(CrawlSettings()), {item.name: getattr(Settings(), item.name) for item in fields(Settings)[1:]}
    for name, value in given.items():
        if problem := _problem(name, value, crawl | own):
            raise InputError(f"{path}: {problem}")
    for_crawl, for_rest = ({name: given[name] for name in names if name in given} for names in (crawl, own))
    return Settings(CrawlSettings(**for_crawl), **for_rest)


def _problem(name: str, value: Any, defaults: dict[str, Any]) -> str | None:
    if name not in defaults:
        from difflib import get_close_matches

        close = get_close_matches(name.lower(), defaults, 1)
        hint = f"did you mean `{close[0]}`?" if close else f"the settings are {', '.join(sorted(defaults))}"
        return f"there is no setting `{name}`; {hint}"
    kind = type(defaults[name])
    if type(value) is not kind and (kind, type(value)) != (float, int):
        return f"`{name}` must be {_KINDS[kind]}, not {value!r}"
    least, most = _AT_LEAST.get(name, 0), _AT_MOST.get(name, 10**9)
    if kind in (int, float) and not least <= value <= most:
        return f"`{name}` must be from {least} to {most:,}, not {value}"
    if name == "contact" and not (value.isascii() and value.isprintable()):
        return f"`{name}` goes into a header, so it must be one line of ASCII"
    if name == "language" and value not in language_names():
        known = ", ".join(f'"{code}" ({language})' for code, language in language_names().items())
        return f"`language` must be one of {known}, not {value!r}"
    if kind is list and not all(isinstance(entry, str) for entry in value):
        return f'`{name}` must list text in quotes, as in ["first", "second"]'
    if kind is list and len(value) > _MOST_ENTRIES:
        return f"`{name}` may have {_MOST_ENTRIES:,} entries, not {len(value):,}"
    if name == "proxy" and value and not _is_proxy_address(value):
        # The value is not repeated, since it may hold a password.
        return '`proxy` must be the address of an HTTP proxy, as in "http://proxy.university.example:3128"'
    return _hosts_problem(value) if name == "hosts" else None


def _is_proxy_address(address: str) -> bool:
    try:
        parts = urlsplit(address)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0 and len(parts.path) <= 1
    except ValueError:
        return False


def _hosts_problem(hosts: dict[str, Any]) -> str | None:
    from policytopics.corpus.site_names import is_ip_address

    for names, given in hosts.items():
        for address in given if isinstance(given, list) else [given]:
            if not isinstance(address, str) or (address and not is_ip_address(address)):
                return f'`hosts` must give an IP address or "" for each name in quotes, not {address!r} for {names!r}'
    return None
