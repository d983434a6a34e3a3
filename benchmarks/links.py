"""Link finding on saved home pages."""

from collections import Counter
from urllib.parse import urldefrag

from policytopics import find_policy_links
from training import datasets


def _plain(urls):
    return {urldefrag(url).url.rstrip("/") for url in urls}


def results():
    """For each page: its row, the first candidate, and right, wrong, false, none or related."""
    for row, page in datasets.pages("site-pages"):
        first = find_policy_links(page, row["url"])[:1]
        if _plain(first) & _plain(row["policy_urls"]):
            yield row, first, "right"
        elif _plain(first) & _plain(row["related_urls"]):
            yield row, first, "related"
        else:
            yield row, first, "wrong" if row["policy_urls"] else "false" if first else "none"


def main():
    counts = Counter()
    for row, first, result in results():
        counts.update([("all", result), (row["lang"], result)])
        if result in ("wrong", "false"):
            print(f"{result}: {row['url']} gave {first}, not {row['policy_urls']}")
    for language in sorted({key[0] for key in counts}):
        right, wrong, false, none = (counts[language, key] for key in ("right", "wrong", "false", "none"))
        print(f"{language}: first link right on {right} of {right + wrong}; a false link on {false} of {false + none}")


if __name__ == "__main__":
    main()
