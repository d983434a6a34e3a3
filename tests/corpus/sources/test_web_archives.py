import gzip
import io
import json

import brotli
import pytest

from tests import samples
from tests.samples import warc_record


@pytest.fixture
def archive(workspace, tmp_path):
    """Imports records, each compressed by itself as crawlers do."""

    def import_(*records, name="crawl.warc.gz"):
        (tmp_path / name).write_bytes(b"".join(map(gzip.compress, records) if name.endswith("gz") else records))
        return workspace.import_(tmp_path / name)

    return import_


def versions(workspace):
    text = io.StringIO()
    workspace.export("versions", text, format="jsonl")
    return [(row["site"], row["url"], row["first_seen"][:10]) for row in map(json.loads, text.getvalue().splitlines())]


def policy(url, seed=0, date="2024-03-01T10:00:00Z", **options):
    return warc_record(url, samples.policy_page(seed).encode(), date, **options)


def test_policies_are_kept_with_their_addresses_and_dates_and_the_rest_is_counted(archive, workspace):
    packed = gzip.compress(samples.policy_page(1).encode())
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    kept = [
        policy("<https://www.a.test/p/17>"),
        warc_record(
            "http://b.test/legal", chunked, http="200 OK\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked"
        ),
        policy("https://c.test/privacy", 2, kind="resource"),
        warc_record("https://d.test/datenschutz", samples.GERMAN.encode(), http="200 OK\r\nContent-Type: text/plain"),
        warc_record("https://e.test/privacy", samples.policy(3).encode(), "2021-07-04T00:00:00Z", kind="conversion"),
    ]
    article = samples.GERMAN.replace("Datenschutzerklärung", "Neues aus der Werkstatt", 1)
    others = [
        warc_record("https://a.test/", samples.home_page().encode()),
        warc_record("https://a.test/terms", samples.page(samples.TERMS).encode()),
        warc_record("https://d.test/blog/1", article.encode(), http="200 OK\r\nContent-Type: text/plain"),
        warc_record("https://a.test/logo", b"\x89PNG", http="200 OK\r\nContent-Type: image/png"),
        warc_record("https://a.test/broken.pdf", b"%PDF-1.4", http="200 OK\r\nContent-Type: application/pdf"),
        warc_record("dns:a.test", b"a.test. 300 IN A 192.0.2.1", kind="resource"),
        policy("https://f.test/privacy", http="404 Not Found"),
    ]
    result = archive(*others, *kept)
    assert (result.added, result.not_policies, result.failed) == (5, 7, 0)
    assert versions(workspace) == [
        ("a.test", "https://www.a.test/p/17", "2024-03-01"),
        ("b.test", "http://b.test/legal", "2024-03-01"),
        ("c.test", "https://c.test/privacy", "2024-03-01"),
        ("d.test", "https://d.test/datenschutz", "2024-03-01"),
        ("e.test", "https://e.test/privacy", "2021-07-04"),
    ]
    again = archive(*others, *kept, name="again.warc")
    assert (again.added, again.known) == (0, 5)


def test_a_sites_second_policy_is_no_version_of_its_first(archive, workspace):
    archive(policy("https://a.test/privacy"), policy("https://a.test/privacy?ref=1"), policy("https://a.test/kids/", 1))
    later = "2025-03-01T10:00:00Z"
    archive(policy("https://a.test/kids", 2, later), policy("https://a.test/legal/privacy", 3, later))
    assert sorted((site, date) for site, _, date in versions(workspace)) == [
        ("a.test", "2024-03-01"),
        ("a.test", "2025-03-01"),
        ("a.test/kids", "2024-03-01"),
        ("a.test/kids", "2025-03-01"),
    ]


def test_a_policy_that_the_archive_cut_short_is_named_and_not_stored(archive):
    result = archive(policy("https://a.test/privacy", headers=["WARC-Truncated: length"]))
    assert (result.added, "only the beginning of https://a.test/privacy" in result.problems[0]) == (0, True)


def test_a_damaged_record_costs_no_other(archive):
    result = archive(policy("https://a.test/p", http="200 OK\r\nContent-Encoding: gzip"), policy("https://b.test/p"))
    assert (result.added, result.failed) == (1, 1)


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_a_download_that_stopped_keeps_the_whole_records(workspace, tmp_path, compress):
    path = tmp_path / ("a.warc" if compress is bytes else "a.warc.gz")
    path.write_bytes(compress(policy("https://a.test/p")) + compress(policy("https://b.test/p", 1))[:-400])
    result = workspace.import_(path)
    assert ([site.site for site in workspace.sites()], result.failed) == (["a.test"], 1)


def test_another_file_under_the_name(archive):
    assert "not a WARC" in archive(b"<html>Access denied</html>").problems[0]


PAGE = samples.policy_page().encode()
PACKED = gzip.compress(PAGE)


@pytest.mark.parametrize(
    ("body", "http", "headers"),
    [
        (PAGE[:-300], f"Content-Length: {len(PAGE)}", []),
        (PACKED[:-100], "Content-Encoding: gzip", []),
        (brotli.compress(PAGE)[:-30], "Content-Encoding: br", []),
        (b"%x\r\n%s" % (len(PAGE), PAGE[:-300]), "Transfer-Encoding: chunked", []),
        (b"%x\r\n%s\r\n" % (len(PAGE) - 300, PAGE[:-300]), "Transfer-Encoding: chunked", []),
        (PAGE[:-300], "Server: a", ["WARC-Segment-Number: 1"]),
        (PAGE[:-300], f"Content-Range: bytes 0-{len(PAGE) - 301}/{len(PAGE)}", []),
        (PAGE[:-300], f"Content-Length: {len(PAGE) - 300}\r\nX-Crawler-Content-Length: {len(PAGE)}", []),
    ],
    ids=["short", "gzip", "brotli", "in a chunk", "between chunks", "segmented", "range", "Common Crawl"],
)
def test_a_body_that_is_not_whole_is_no_version(archive, body, http, headers):
    cut = warc_record("https://a.test/privacy", body, http=f"200 OK\r\n{http}", headers=headers)
    whole = warc_record("https://b.test/privacy", PAGE, http=f"200 OK\r\nContent-Length: {len(PAGE)}")
    result = archive(cut, whole)
    assert (result.added, "only the beginning of https://a.test/privacy" in result.problems[0]) == (1, True)
