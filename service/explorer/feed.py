"""The Atom feed of major changes, which stands beside the report."""

import re
import uuid
from collections.abc import Sequence

from policytopics.analysis.changes import MAJOR, Change
from policytopics.corpus.store import Condition, Store
from policytopics.explorer import rendering

FEED_FILE = "changes.atom"
_ENTRIES = 100
_NO_DATE = "1970-01-01T00:00:00+00:00"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def feed_id(store: Store, where: Sequence[Condition]) -> str:
    """Return the feed's id. The store holds it, so it stays when the workspace moves. A subset's feed has its own."""
    own = str(store.state("id"))
    return _id(" ".join([own, *map(str, where)])) if where else own


def atom_feed(changes: Sequence[Change], id_: str) -> str:
    """Write the feed, the latest first. An entry keeps its id, so that a feed reader shows it once."""
    rows = [change for change in changes if change.level == MAJOR and not change.same_as]
    latest = sorted(rows, key=lambda change: change.date, reverse=True)[:_ENTRIES]
    text = rendering.render(
        "feed.xml",
        id=id_,
        updated=latest[0].date if latest else _NO_DATE,
        entries=[(_id(f"{change.site} {change.date}"), change) for change in latest],
    )
    return _NOT_IN_XML.sub("", text)


def _id(name: str) -> str:
    return uuid.uuid5(uuid.NAMESPACE_URL, name).urn
