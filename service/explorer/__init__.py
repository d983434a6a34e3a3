"""The explorer: one site, which `serve` answers with and `write_report` saves. It also draws the figures for papers.

Start at `views`. A view turns a `Snapshot` of the corpus into a template's context, and `addresses` says where it is.
"""

from policytopics.explorer.feed import FEED_FILE
from policytopics.explorer.listening import serve
from policytopics.explorer.relation_graph import draw_relations
from policytopics.explorer.report import renew_reports, write_report
from policytopics.explorer.report_files import ReportFiles
from policytopics.explorer.trend_figure import draw_trends

__all__ = ["FEED_FILE", "ReportFiles", "draw_relations", "draw_trends", "renew_reports", "serve", "write_report"]
