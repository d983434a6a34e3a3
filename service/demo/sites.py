"""Serves the demo's fictional sites on loopback."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from policytopics.corpus.wordlists import wordlist

DEMO = wordlist("demo", "demo")
SITES: dict[str, dict[str, str]] = {f"{site['name'].lower().replace(' ', '-')}.example": site for site in DEMO["sites"]}


def _page(site: dict[str, str], body: str) -> str:
    link = "" if site.get("trouble") == "no_link" else '<a href="/legal/your-privacy">Privacy policy</a>'
    return (
        f'<!doctype html><html lang="en"><title>{escape(site["name"])}</title>'
        f'<nav><a href="/">Home</a> <a href="/about">About</a></nav><main>{body}</main>'
        f'<footer>A fictional site, made for the policytopics demo. <a href="/terms">Terms</a> {link}</footer></html>'
    )


def policy(site: dict[str, str], *, edited: bool) -> str:
    generator, parts = (
        random.Random(site.get("copies", site["name"])),
        [f"<h1>{escape(site['name'])} privacy policy</h1>"],
    )
    for heading, sentences in DEMO["sections"].items():
        edits = [
            e["after" if edited else "before"]
            for e in DEMO["edits"]
            if (e["site"], e["section"]) == (site["name"], heading)
        ]
        chosen = [
            sentences[index] for index in sorted(generator.sample(range(len(sentences)), generator.randint(3, 4)))
        ]
        if generator.random() < 0.85 or edits or not parts[1:3]:
            parts.append(f"<h2>{heading}</h2><p>{escape(' '.join(chosen + edits).format(name=site['name']))}</p>")
    return _page(site, "".join(parts))


class DemoServer(ThreadingHTTPServer):
    request_queue_size = 128
    edited = False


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
            return 200, policy(site, edited=self.server.edited)
        return 404, _page(site, "<h1>Page not found</h1>")

    def log_message(self, format: str, *args: Any) -> None:
        """The crawl reports its own progress."""


@contextmanager
def serving() -> Iterator[DemoServer]:
    with DemoServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
