"""The demo's fictional sites: their past policies, and a server for them on loopback."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from policytopics.corpus.wordlists import wordlist

_ARCHIVED_MONTHS = 18
DEMO = wordlist("demo", "demo")
SITES: dict[str, dict[str, str]] = {f"{site['name'].lower().replace(' ', '-')}.example": site for site in DEMO["sites"]}


def _page(site: dict[str, str], body: str) -> str:
    link = "" if site.get("trouble") == "no_link" else '<a href="/legal/your-privacy">Privacy policy</a>'
    return (
        f'<!doctype html><html lang="en"><title>{escape(site["name"])}</title>'
        f'<nav><a href="/">Home</a> <a href="/about">About</a></nav><main>{body}</main>'
        f'<footer>A fictional site, made for the policytopics demo. <a href="/terms">Terms</a> {link}</footer></html>'
    )


def policy(site: dict[str, str], months_ago: int) -> str:
    """Return a site's page as it was some months ago. The second crawl is at 0, and the first at 1."""
    name, theme, claims = site["name"], DEMO["theme"], DEMO["claims"][site["sector"]]
    generator = random.Random(site.get("copies", name))
    sections: dict[str, list[str]] = {}
    for heading, sentences in DEMO["sections"].items():
        edits = [
            edit["after" if months_ago <= edit.get("months_ago", 0) else "before"]
            for edit in DEMO["edits"]
            if (edit["site"], edit["section"]) == (name, heading)
        ]
        chosen = _some_of(sentences, generator) + ([claims[heading]] if heading in claims else [])
        if generator.random() < 0.85 or edits or not sections:
            sections[heading] = chosen + edits
    if months_ago <= theme["months_ago"].get(name, -1):
        sections[theme["heading"]] = _some_of(theme["sentences"], generator)
    paragraphs = {heading: escape(" ".join(own).format(name=name)) for heading, own in sections.items()}
    body = "".join(f"<h2>{heading}</h2><p>{text}</p>" for heading, text in paragraphs.items())
    return _page(site, f"<h1>{escape(name)} privacy policy</h1>{body}")


def _some_of(sentences: list[str], generator: random.Random) -> list[str]:
    return [sentences[index] for index in sorted(generator.sample(range(len(sentences)), generator.randint(3, 4)))]


def archived_policies(today: date) -> Iterator[tuple[str, date, str]]:
    """Yield each site with its page at the start of each earlier month, as a web archive might have kept it."""
    for months_ago in range(_ARCHIVED_MONTHS, 0, -1):
        year, month = divmod(12 * today.year + today.month - 1 - months_ago, 12)
        for host, site in SITES.items():
            if "trouble" not in site:
                yield host, date(year, month + 1, 1), policy(site, months_ago)


class DemoServer(ThreadingHTTPServer):
    request_queue_size = 128
    edited = False

    def home_url(self, host: str) -> str:
        return f"http://{host}:{self.server_port}/"


class _Handler(BaseHTTPRequestHandler):
    server: DemoServer

    def do_GET(self) -> None:
        status, text = self._answer(SITES.get(self.headers.get("Host", "").partition(":")[0]))
        body = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def _answer(self, site: dict[str, str] | None) -> tuple[int, str]:
        if site is None:
            return 404, "No such site."
        if self.path == "/robots.txt":
            return 200, f"User-agent: *\nDisallow: {'/' if site.get('trouble') == 'robots' else '/basket'}\n"
        if site.get("trouble") == "blocked":
            return 403, "Please verify that you are a human."
        if self.path == "/":
            return 200, _page(site, f"<h1>Welcome to {escape(site['name'])}</h1>")
        if self.path == "/legal/your-privacy":
            return 200, policy(site, 0 if self.server.edited else 1)
        return 404, _page(site, "<h1>Page not found</h1>")

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing, since the crawl reports its own progress."""


@contextmanager
def serving() -> Iterator[DemoServer]:
    with DemoServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
