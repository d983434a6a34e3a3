"""The crawler over HTTPS, beside a bare Scrapy spider and beside an earlier release."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil

from benchmarks import web
from benchmarks.common import earlier_release, fresh, policytopics, timed, watched
from policytopics.crawler.batches import SPIDER
from tests.servers import AUTHORITY


def bare(numbers, port):
    """Fetches the same three pages of each site in turn, checks no certificate, and does nothing with the pages."""
    from scrapy import Request, Spider
    from scrapy.crawler import AsyncCrawlerProcess
    from scrapy.resolver import dnscache

    class Bare(Spider):
        name = "bare"

        async def start(self):
            for number in numbers:
                dnscache[f"s{number}.test"] = "127.0.0.1"
                yield Request(f"https://s{number}.test:{port}/robots.txt", self.fetch_home)

        def fetch_home(self, response):
            yield Request(response.urljoin("/"), self.fetch_policy)

        def fetch_policy(self, response):
            # Scrapy would keep every site's idle connection for minutes, and run out of open files.
            yield Request(response.urljoin(web.POLICY), headers={"Connection": "close"})

        def parse(self, response):
            pass

    settings = {
        "CONCURRENT_REQUESTS": 100,
        "DNSCACHE_SIZE": 2 * len(numbers),
        "LOG_LEVEL": "ERROR",
        "HTTPPROXY_ENABLED": False,
    }
    settings |= {"TELNETCONSOLE_ENABLED": False, "REMOTE_CONTROL_ENABLED": False, "METAREFRESH_ENABLED": False}
    process = AsyncCrawlerProcess(settings | {"SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue"})
    process.crawl(Bare)
    process.start()


def bare_on_all_cores(count, port):
    cores = len(os.sched_getaffinity(0))
    scripts = (f"from benchmarks.crawl import bare; bare({range(core, count, cores)}, {port})" for core in range(cores))
    spiders = [subprocess.Popen([sys.executable, "-c", script]) for script in scripts]
    assert [spider.wait() for spider in spiders] == [0] * cores


def listed(ports, settings=""):
    """A workspace with a site for each port, and the command that crawls them."""
    workspace = fresh("sites")
    (workspace.path / "policytopics.toml").write_text(settings + web.SETTINGS)
    (workspace.path / "sites.txt").write_text("".join(f"{n + 1},s{n}.test:{port}\n" for n, port in enumerate(ports)))
    return workspace, policytopics(workspace, "crawl", workspace.path / "sites.txt")


def speed():
    with web.serving(10_000) as sites:
        for count in (1000, 10_000):
            workspace, line = listed([sites.port] * count, "delay = 0\n")
            seconds, megabytes = watched(line)
            _, peer = timed(bare_on_all_cores, count, sites.port)
            found = len(workspace.sites(outcome="found"))
            print(f"{count:,} sites, {found:,} found: {count / seconds:.0f} sites/s, {megabytes:.0f} MB")
            print(f"  bare Scrapy {count / peer:.0f} sites/s; ours has {peer / seconds:.2f} of its speed")


def memory():
    for pauses, settings in (((0, 0), "delay = 0\n"), ((0.3, 1), "")):
        with web.serving(2500, pauses) as sites:
            workspace, line = listed([sites.port] * 2500, f"workers = 1\n{settings}")
            peaks = {"crawler": 0, "coordinator": 0}
            with psutil.Popen(line, stdout=subprocess.DEVNULL) as process:
                while process.poll() is None:
                    with suppress(psutil.Error):
                        for one in (process, *process.children()):
                            role = "crawler" if SPIDER in one.cmdline() else "coordinator"
                            peaks[role] = max(peaks[role], one.memory_info().rss // 2**20)
                    time.sleep(0.05)
        print(f"answers after {pauses} s: {len(workspace.sites(outcome='found')):,} of 2,500 found; MB: {peaks}")


def slow_sites():
    """Default settings. Answers take 0.3 to 1 s, and every tenth host hangs."""
    count, speeds = 3000, {}
    with web.serving(count, (0.3, 1)) as sites:
        for name, environment in (("ours", None), ("f00eabe", earlier_release("f00eabe"))):
            workspace, line = listed([sites.port if n % 10 else sites.silent_port for n in range(count)])
            seconds, megabytes = watched(line, env=environment)
            found, speeds[name] = len(workspace.sites(outcome="found")), count / seconds
            print(f"{name}: {found:,} of {count:,} found, {speeds[name]:.1f} sites/s, {megabytes:.0f} MB")
    print(f"{speeds['ours'] / speeds['f00eabe']:.1f} times as fast")


def long_list():
    with web.serving(0) as sites:
        _, line = listed([sites.port] * 1_000_000)
        started = time.time()
        with subprocess.Popen(line) as process:
            while not sites.first_request.value and process.poll() is None:
                time.sleep(0.05)
            process.kill()
        print(f"a million sites: the first request after {sites.first_request.value - started:.0f} s")


if __name__ == "__main__":
    with AUTHORITY.cert_pem.tempfile() as authority:
        os.environ["SSL_CERT_FILE"] = authority
        parts = {part.__name__: part for part in (speed, memory, slow_sites, long_list)}
        for name in sys.argv[1:] or parts:
            parts[name]()
