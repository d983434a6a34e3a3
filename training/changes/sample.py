"""Draws 200 of the history's changes at random, and writes a sheet for each that shows no score.

Usage: python -m training.changes.sample WORKSPACE FOLDER, where the workspace has imported and learnt the history.
With `retest` after them, it draws 200 others, all from the sites that are set aside.
"""

import random
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from pathlib import Path

from policytopics import Workspace
from policytopics.corpus.store import observations
from policytopics.storage import Folder
from training import datasets

_CHANGES = 200
_MARKUP = re.compile(r"\]\([^()\s]*(?:\([^()]*\)[^()\s]*)*(?: \"[^\"]*\")?\)|[\[*_\\]|-{4,}|={4,}|<br>")
_SENTENCE_BREAK = re.compile(r"\n|(?<=[a-z)][.?!]) (?=[A-Z])")
_CONTEXT_WORDS = 14


def set_aside_sites(workspace: Workspace) -> set[str]:
    """Half of the sites. Those with nearly the same policy go to the same half."""
    first_of_family = {site: min(family.sites) for family in workspace.families() for site in family.sites}
    names = {row["site"] for row in datasets.rows("history.jsonl.xz")}
    return {name for name in names if zlib.crc32(first_of_family.get(name, name).encode()) % 2}


def _sentences(markdown: str) -> list[str]:
    """The product's own reading of the text is left out, so that the labels do not depend on it."""
    parts = (" ".join(part.split()) for part in _SENTENCE_BREAK.split(_MARKUP.sub("", markdown)))
    return list(dict.fromkeys(filter(None, parts)))


def _sheet(old: list[str], new: list[str]) -> Iterator[str]:
    in_both = set(old) & set(new)
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        removed, added = ([one for one in side if one not in in_both] for side in (old[a:b], new[c:d]))
        if tag != "equal" and (removed or added):
            yield f"@ {new[c - 1][-70:] if c else ''}"
            yield from _passage(" ¶ ".join(removed).split(), " ¶ ".join(added).split())


def _passage(old: list[str], new: list[str]) -> Iterator[str]:
    matcher = SequenceMatcher(None, old, new, autojunk=len(old) > 2000)
    if matcher.ratio() < 0.6:
        yield from (f"{sign} {' '.join(words)}" for sign, words in (("-", old), ("+", new)) if words)
        return
    parts = []
    for tag, a, b, c, d in matcher.get_opcodes():
        if tag != "equal":
            parts += [f"[-{' '.join(old[a:b])}-]"] * (b > a) + [f"{{+{' '.join(new[c:d])}+}}"] * (d > c)
        elif b - a > 2 * _CONTEXT_WORDS:
            parts += [*old[a : a + _CONTEXT_WORDS], "…", *old[b - _CONTEXT_WORDS : b]]
        else:
            parts += old[a:b]
    yield f"~ {' '.join(parts)}"


def write_sheets(workspace: Workspace, folder: Path, steps: Iterable[tuple[str, int, int]]) -> None:
    """For each site, version and previous version: a numbered sheet, both texts, and a row of index.tsv."""
    texts = {(row["site"].lower(), row["date"][:10]): row["text"] for row in datasets.rows("history.jsonl.xz")}
    with Folder(workspace.path).reading() as store:
        dates = {(one.site, one.number): (one.first_seen or "")[:10] for one in observations.all_versions(store)}
    set_aside = set_aside_sites(workspace)
    index = ["number\tsite\tfrom\tto\tpart"]
    for number, (site, version, previous) in enumerate(steps, 1):
        start, end = dates[site, previous], dates[site, version]
        old, new = (_sentences(texts[site.lower(), date]) for date in (start, end))
        for name, lines in (("diff", _sheet(old, new)), ("old", old), ("new", new)):
            (folder / f"{number}.{name}").write_text("\n".join(lines) + "\n", "utf-8")
        index.append(f"{number}\t{site}\t{start}\t{end}\t{'test' if site in set_aside else 'fit'}")
    (folder / "index.tsv").write_text("\n".join(index) + "\n", "utf-8")


def main(workspace: Workspace, folder: Path, is_retest: bool) -> None:
    steps = sorted((change.site, change.version, change.previous) for change in workspace.changes(all_changes=True))
    drawn = random.Random(0).sample(steps, _CHANGES)
    if is_retest:
        set_aside = set_aside_sites(workspace)
        drawn = random.Random(0).sample([one for one in steps if one[0] in set_aside and one not in drawn], _CHANGES)
    write_sheets(workspace, folder, drawn)


if __name__ == "__main__":
    main(Workspace(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] == ["retest"])
