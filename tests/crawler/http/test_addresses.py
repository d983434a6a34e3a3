"""The address guard. test_crawl.py tries it in a crawl."""

from policytopics.crawler.http.addresses import is_public


def test_which_addresses_are_public():
    private = [
        "127.0.0.1",
        "10.1.2.3",
        "192.168.0.1",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "224.0.0.1",
        "::1",
        "fe80::1",
        "::ffff:10.0.0.1",
    ]
    assert not any(map(is_public, private))
    assert is_public("93.184.216.34")
