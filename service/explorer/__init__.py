"""The HTML: `write_report` writes it to files, and `serve` answers with it. Both use `rendering`."""

from policytopics.explorer.feed import FEED_FILE
from policytopics.explorer.relation_graph import draw_relations
from policytopics.explorer.report import write_report
from policytopics.explorer.server import serve

__all__ = ["FEED_FILE", "draw_relations", "serve", "write_report"]
