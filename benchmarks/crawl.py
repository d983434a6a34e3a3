"""The crawler beside a bare Scrapy spider, on sites served on loopback from the saved pages.

Every name resolves to the benchmark's own server or to nothing, so no link in a saved page can be followed.
"""

import asyncio
import multiprocessing
import re
import socket
import subprocess
import sys
import time

from benchmarks.common import fresh, policytopics, watched
from policytopics import extract, find_policy_links, is_policy
from training import datasets

SETTINGS = 'delay = 0\nbrowser = false\nallow_private = true\nhosts = { "*.test" = "127.0.0.1", "*" = "" }\n'
POLICY = "/legal/privacy-policy"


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


def serve(listener, first_request):
    homes, policies = saved_pages()

    async def answer(reader, writer):
        try:
            path, number = re.search(
                rb"GET (\S+).*Host: s(\d+)", await reader.readuntil(b"\r\n\r\n"), re.DOTALL
            ).groups()
            first_request.value = first_request.value or time.time()
            pages = {b"/": homes, POLICY.encode(): policies, b"/robots.txt": [b"User-agent: *\nDisallow: /cart\n"]}.get(
                path
            )
            # Each site's policy differs by a sentence, so that each is a new document to store.
            body = (
                pages[int(number) % len(pages)].replace(b" personal ", b" personal (%s) " % number, 1) if pages else b""
            )
            head = f"HTTP/1.1 {200 if pages else 404} \r\nContent-Type: text/html\r\nContent-Length: {len(body)}\r\n"
            writer.write(f"{head}Connection: close\r\n\r\n".encode() + body)
            await writer.drain()
        except (OSError, asyncio.IncompleteReadError):
            pass
        writer.close()

    async def main():
        first_request.value = 1
        await (await asyncio.start_server(answer, sock=listener, backlog=1024)).serve_forever()

    asyncio.run(main())


def bare(count, port):
    """Fetches the same three pages of each site, and does nothing with them."""
    from scrapy import Request, Spider
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.resolver import dnscache

    class Bare(Spider):
        name = "bare"

        async def start(self):
            for number in range(count):
                dnscache[f"s{number}.test"] = "127.0.0.1"
                for path in ("/robots.txt", "/", POLICY):
                    yield Request(f"http://s{number}.test:{port}{path}", dont_filter=True)

        def parse(self, response):
            pass

    settings = {
        "CONCURRENT_REQUESTS": 100,
        "DNSCACHE_SIZE": 2 * count,
        "LOG_LEVEL": "ERROR",
        "HTTPPROXY_ENABLED": False,
    }
    settings |= {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False, "METAREFRESH_ENABLED": False}
    process = AsyncCrawlerProcess(settings | {"SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue"})
    process.crawl(Bare)
    process.start()


def listed(count, port):
    workspace = fresh("sites")
    (workspace.path / "policytopics.toml").write_text(SETTINGS)
    (workspace.path / "sites.txt").write_text("".join(f"{n + 1},http://s{n}.test:{port}\n" for n in range(count)))
    return workspace, policytopics(workspace, "crawl", workspace.path / "sites.txt")


def main(counts):
    listener, first_request = socket.create_server(("127.0.0.1", 0)), multiprocessing.Value("d")
    port = listener.getsockname()[1]
    multiprocessing.Process(target=serve, args=(listener, first_request), daemon=True).start()
    while not first_request.value:
        time.sleep(0.1)
    for count in counts:
        workspace, line = listed(count, port)
        if count > 100_000:
            first_request.value, started = 0, time.time()
            with subprocess.Popen(line) as process:
                while not first_request.value and process.poll() is None:
                    time.sleep(0.05)
                process.kill()
            print(f"{count:,} sites: the first request after {first_request.value - started:.0f} s")
            continue
        seconds, megabytes = watched(line)
        peer, _ = watched([sys.executable, "-c", f"from benchmarks.crawl import bare; bare({count}, {port})"])
        found = len(workspace.sites(outcome="found"))
        print(
            f"{count:,} sites, {found:,} found: {count / seconds:.0f} sites/s, {megabytes:.0f} MB; bare Scrapy {count / peer:.0f}"
        )
        print(f"  {peer / seconds:.2f} of its speed", flush=True)


if __name__ == "__main__":
    main(list(map(int, sys.argv[1:])) or [1000, 10_000, 1_000_000])
