"""The columns and the counts that the lists of sites have in common."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from markupsafe import Markup, escape

from policytopics.analysis.statistics import share_interval
from policytopics.corpus.arrays import Floats, Ints
from policytopics.corpus.store import Store, documents, memoized
from policytopics.explorer import addresses
from policytopics.explorer.listing import Coded, Column, Listing, number_column
from policytopics.explorer.snapshot import MeasuredPolicy, Snapshot, Source
from policytopics.explorer.wording import clip, fine_percent

# A saved list holds all of its rows, and with more than this their quotations would outweigh the rest of the report.
MOST_QUOTED = 1000
_MOST_CHOICES = 100
_QUOTED_CHARACTERS = 320


class Quotation(NamedTuple):
    """Some words of the passage at a `position`. They are shown after their `lead`, which is no part of the link."""

    position: int
    text: str
    lead: str | None = None


@dataclass(frozen=True)
class Tally:
    """A share of the sites: `count` of `total`."""

    count: int
    total: int

    @property
    def share(self) -> float:
        return self.count / self.total if self.total else 0

    @property
    def interval(self) -> tuple[float, float]:
        return share_interval(self.count, self.total)


def tally(snapshot: Snapshot, having: Ints) -> Tally:
    return Tally(int(np.isin(snapshot.documents, having).sum()), len(snapshot.policies))


def link(address: str, text: str) -> Markup:
    return Markup(f'<a href="{escape(address)}">{escape(text)}</a>')


def prevalence_column(key: str, title: str, shares: Floats) -> Column:
    """Make a column of a topic's shares of the policies."""
    return Column(key, title, Coded.of_numbers(np.round(shares, 3)), fine_percent, style="number")


def site_column(names: Sequence[str], root: str, file: str | None = None) -> Column:
    """Make the column of links to sites. `root` leads from the list's page to the top."""

    def cell(name: str) -> Markup:
        return link(root + addresses.site(name), name)

    return Column("site", "Site", names, cell, style="name", is_searched=True, order=str.lower, file=file)


def group_columns(snapshot: Snapshot, names: Sequence[str], file: str | None = None) -> list[Column]:
    """Return a filter by the user's column that sorts the sites into groups, if there is one."""
    groups = list(map(snapshot.group, names))
    commonest = Counter(filter(None, groups)).most_common(_MOST_CHOICES)
    choices = {group: clip(group, 40) for group in sorted(dict(commonest), key=str.lower)}
    title = (snapshot.group_column or "").replace("_", " ").capitalize()
    return [Column("group", title, groups, choices=choices, file=file)] if choices else []


@memoized
def _policy_columns(snapshot: Snapshot) -> list[Column]:
    names, words = list(snapshot.policies), [policy.words for policy in snapshot.policies.values()]
    length = number_column("words", "Words", words, file="policies")
    return [site_column(names, "../", "policies"), length, *group_columns(snapshot, names, "policies")]


def policy_listing(
    source: Source,
    name: str,
    own: Column,
    quote: Callable[[MeasuredPolicy, str], Sequence[Quotation]],
    defaults: dict[str, str],
    more: Sequence[Column] = (),
) -> Listing:
    """List each current policy with its value in the column `own`, for which `quote` finds the evidence."""
    policies, (values, codes) = list(source.snapshot.policies.values()), own.coded

    def quoted(row: int) -> str:
        found = quote(policies[row], values[codes[row]]) if codes[row] >= 0 else ()
        return Markup("<br>").join([_linked(policies[row].site, quotation) for quotation in found])

    site, *others = _policy_columns(source.snapshot)
    columns = [site, own, *more, *others]
    if source.live or len(policies) <= MOST_QUOTED:
        columns.append(Column("quote", "Its words", Coded.of_rows(len(policies)), quoted, "quote", is_sortable=False))
    return Listing(name, "site", columns, defaults)


def _linked(site: str, quotation: Quotation) -> Markup:
    words = link(f"../{addresses.site(site)}#passage-{quotation.position}", clip(quotation.text, _QUOTED_CHARACTERS))
    return Markup('<span class="faint">{}</span> {}').format(quotation.lead, words) if quotation.lead else words


def most_typical(store: Store, segments: Ints) -> Callable[[int], tuple[int, int]]:
    """Return a function that gives the position and the id of whichever of a document's segments is first in these."""

    @cache
    def ranks() -> dict[int, int]:
        return {segment: rank for rank, segment in enumerate(segments.tolist())}

    def find(document: int) -> tuple[int, int]:
        own = documents.segment_ids(store, document)
        segment = min(ranks().keys() & own, key=ranks().__getitem__)
        return own.index(segment), segment

    return find


def having_listing(
    source: Source, name: str, having: Ints, quote: Callable[[int], Quotation], more: Sequence[Column] = ()
) -> Listing:
    """List the policies, at first only the documents `having` something. `quote` is given one of those."""
    labels = {"yes": "found", "no": "not found"}
    values = Coded(("no", "yes"), np.isin(source.snapshot.documents, having).astype(np.int8))
    found = Column("found", "Passage", values, labels.__getitem__, style="short", choices=labels)

    def evidence(policy: MeasuredPolicy, value: str) -> list[Quotation]:
        return [quote(policy.document)] if value == "yes" else []

    return policy_listing(source, name, found, evidence, {"found": "yes"}, more)
