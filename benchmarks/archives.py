"""Importing WARC files of mixed pages: what is kept, and whether memory grows with the file."""

import gzip
import random
from collections import Counter
from itertools import cycle

from benchmarks.common import fresh, policytopics, watched
from tests.samples import warc_record
from training import datasets

POLICY_SHARE = 0.1
SIZES = (2_000, 20_000)


def real_pages():
    """Saved pages, each with its kind. Their addresses in the archive say nothing of it."""
    legal = [(f"{row['kind']} ({row['lang']})", page) for row, page in datasets.pages("legal-pages")]
    others = [(f"ordinary page ({row['lang']})", page) for row, page in datasets.pages("site-pages")]
    policies = [one for one in legal if one[0].startswith("privacy_policy")]
    policies += [("OPP-115 (en)", page) for _, page, _ in datasets.opp115_originals()]
    return policies, [one for one in legal if one not in policies] + others


def write_archive(path, size):
    """Returns each site's kind of page. The saved pages come round again, each time on another site."""
    generator, (policies, others) = random.Random(0), map(cycle, real_pages())
    kinds = {}
    with path.open("wb") as file:
        for number in range(size):
            site = f"site{number}.test"
            kinds[site], page = next(policies if generator.random() < POLICY_SHARE else others)
            content_type = "application/pdf" if page.startswith(b"%PDF") else "text/html"
            record = warc_record(f"https://{site}/page", page, http=f"200 OK\r\nContent-Type: {content_type}")
            file.write(gzip.compress(record, 1))
    return kinds


def main():
    for size in SIZES:
        workspace = fresh("archives")
        path = workspace.path / "crawl.warc.gz"
        kinds = write_archive(path, size)
        seconds, megabytes = watched(policytopics(workspace, "import", path))
        print(f"{size:,} pages, {path.stat().st_size / 2**20:,.0f} MB: {seconds:.0f} s, {megabytes:.0f} MB of memory")
        path.unlink()
    kept = Counter(kinds[site.site] for site in workspace.sites())
    for kind, count in sorted(Counter(kinds.values()).items()):
        print(f"{kind}: {kept[kind]:,} of {count:,} kept")


if __name__ == "__main__":
    main()
