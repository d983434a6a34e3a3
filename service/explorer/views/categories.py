"""What the policies cover: the categories' shares, their alignment with the topics, and the sites behind each."""

from collections import defaultdict

import numpy as np

from policytopics.corpus.store import documents, labels, memoized
from policytopics.explorer import addresses
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot, Source
from policytopics.explorer.views.columns import Quotation, Tally, having_listing, tally

_GROUPS = 16


@memoized
def _by_group(snapshot: Snapshot) -> dict[str, dict[str, Tally]]:
    """Count the sites that have each category, in each of the largest groups."""
    members = defaultdict(list)
    for policy in snapshot.policies.values():
        if group := snapshot.group(policy.site):
            members[group].append(policy.document)
    largest = sorted(members.items(), key=lambda pair: -len(pair[1]))[:_GROUPS]
    return {
        group: {name: Tally(int(np.isin(ids, having).sum()), len(ids)) for name, having in snapshot.categories.items()}
        for group, ids in largest
    }


def categories_page(source: Source) -> View:
    snapshot = source.snapshot
    tallies = {name: tally(snapshot, having) for name, having in snapshot.categories.items()}
    context = {"snapshot": snapshot, "tallies": tallies, "groups": _by_group(snapshot), "most_groups": _GROUPS}
    return View("categories.html", context)


def category_page(source: Source, name: str) -> View:
    snapshot, having = source.snapshot, source.snapshot.categories[name]
    mappings = snapshot.alignment.mappings if snapshot.alignment else []

    def quote(document: int) -> Quotation:
        position = labels.surest_position(source.store, document, name)
        return Quotation(position, documents.segment_at(source.store, document, position).text)

    context = {
        "snapshot": snapshot,
        "name": name,
        "tally": tally(snapshot, having),
        "words": snapshot.hermes.categories.vocabulary(10)[name],
        "mapping": next((mapping for mapping in mappings if mapping.category == name), None),
        "trend": snapshot.trend("category", name),
    }
    return View("category.html", context, having_listing(source, f"category-{addresses.slug(name)}", having, quote))
