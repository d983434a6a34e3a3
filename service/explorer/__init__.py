"""The HTML and the figures. `write_report` writes pages to files, and `serve` answers with them, by `rendering`."""

from policytopics.explorer.feed import FEED_FILE
from policytopics.explorer.relation_graph import draw_relations
from policytopics.explorer.report import write_report
from policytopics.explorer.report_files import delete_report
from policytopics.explorer.server import serve
from policytopics.explorer.trend_figure import draw_trends

__all__ = ["FEED_FILE", "delete_report", "draw_relations", "draw_trends", "serve", "write_report"]
