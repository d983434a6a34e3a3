"""Thousands of HTTPS sites on loopback, made of the saved pages.

With `SETTINGS` every name resolves to this server or to nothing, so no link in a saved page can be followed.
"""

import asyncio
import multiprocessing
import random
import re
import socket
import ssl
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.sharedctypes import Synchronized

from policytopics import extract, find_policy_links, is_policy
from tests.servers import certificate
from training import datasets

SETTINGS = 'browser = false\nallow_private = true\nhosts = { "*.test" = "127.0.0.1", "*" = "" }\n'
POLICY = "/legal/privacy-policy"
_REQUEST = re.compile(rb"GET (\S+).*Host: s(\d+)", re.DOTALL)


@dataclass(frozen=True)
class Web:
    """A host at `silent_port` takes a connection and never answers. `first_request` is a time, or 0 until one comes."""

    port: int
    silent_port: int
    first_request: Synchronized


def saved_pages():
    """Home pages with their policy links turned inward, and policies."""
    homes = []
    for row, page in datasets.pages("site-pages"):
        page = re.sub(
            rb'href="[^"]*(?:privacy|datenschutz)[^"]*"', f'href="{POLICY}"'.encode(), page, flags=re.IGNORECASE
        )
        if row["policy_urls"] and find_policy_links(page, "http://a.test/")[:1] == [f"http://a.test{POLICY}"]:
            homes.append(page)
    policies = [
        p for row, p in datasets.pages("legal-pages") if row["kind"] == "privacy_policy" and row["format"] == "html"
    ]
    return homes, [page for page in policies if is_policy(extract(page))]


def _serve(listener, silent, first_request, pauses):
    homes, policies = saved_pages()
    by_path = {b"/": homes, POLICY.encode(): policies, b"/robots.txt": [b"User-agent: *\nDisallow: /cart\n"]}
    generator = random.Random(0)

    def response(path, number):
        pages = by_path.get(path)
        page = pages[int(number) % len(pages)] if pages else b""
        # Each site's policy differs by a sentence, so that each is a new document to store.
        body = page.replace(b" personal ", b" personal (%s) " % number, 1)
        head = f"HTTP/1.1 {200 if pages else 404} \r\nContent-Type: text/html\r\nContent-Length: {len(body)}\r\n"
        return f"{head}\r\n".encode() + body

    async def answer(reader, writer):
        """A connection stays open until the client closes it or asks for that, as on the web."""
        request = b""
        with suppress(OSError, asyncio.IncompleteReadError):
            while b"Connection: close" not in request:
                request = await reader.readuntil(b"\r\n\r\n")
                first_request.value = first_request.value or time.time()
                await asyncio.sleep(generator.uniform(*pauses))
                writer.write(response(*_REQUEST.search(request).groups()))
                await writer.drain()
        writer.close()

    async def hang(reader, writer):
        with suppress(OSError):
            await reader.read()
        writer.close()

    def choose_certificate(connection, name, _):
        connection.context = certificate(name)

    async def main():
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.sni_callback = choose_certificate
        await asyncio.start_server(hang, sock=silent, backlog=1024)
        server = await asyncio.start_server(answer, sock=listener, ssl=tls, backlog=1024)
        first_request.value = 0
        await server.serve_forever()

    asyncio.run(main())


@contextmanager
def serving(sites, pauses=(0, 0)):
    """Each answer waits for a random time between the `pauses`. The first `sites` have their certificates ready."""
    for number in range(sites):
        certificate(f"s{number}.test")
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_server(("127.0.0.1", 0)) as silent:
        context = multiprocessing.get_context("fork")
        first_request = context.Value("d", 1)
        process = context.Process(target=_serve, args=(listener, silent, first_request, pauses), daemon=True)
        process.start()
        while first_request.value:
            time.sleep(0.1)
        yield Web(listener.getsockname()[1], silent.getsockname()[1], first_request)
        process.kill()
