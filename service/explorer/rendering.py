"""Turns a view into HTML, for the report and the server alike."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Self

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from policytopics.analysis.hermes import CAVEAT, ENGLISH_ONLY
from policytopics.analysis.statements import WORDING_ONLY
from policytopics.corpus.phrasing import counted, plural
from policytopics.explorer import addresses, flow_table, fragments, wording
from policytopics.explorer.addresses import Place
from policytopics.explorer.listing import Listing
from policytopics.models.summary import direction_label

_HERE = Path(__file__).parent
STATIC = _HERE / "static"
ASSETS = ("style.css", "page.js", "lists.js")
# Each site's page calls these, mostly with the same arguments as the others.
_REPEATED_MACROS = ("header", "footer", "link", "topic", "more", "definition", "explain", "category_head", "legend")
_FILTERS = (
    counted,
    direction_label,
    plural,
    flow_table.cell_title,
    flow_table.policy_flows,
    fragments.ambiguity_items,
    fragments.closest_quotation,
    fragments.silent_titles,
    fragments.passage_links,
    fragments.passages,
    fragments.quoted_evidence,
    fragments.stance_label,
    fragments.stance_title,
    fragments.tag,
    addresses.slug,
    wording.change_score,
    wording.clip,
    wording.day,
    wording.figure,
    wording.fine_percent,
    wording.headline,
    wording.marked_words,
    wording.notice,
    wording.percent,
    wording.practice_title,
)


@dataclass(frozen=True)
class View:
    """A template with what it shows. `query` is what its listing shows unless the address asks for something else."""

    template: str
    context: Mapping[str, object]
    listing: Listing | None = None
    query: Mapping[str, str] = field(default_factory=dict)

    def with_context(self, **more: object) -> Self:
        return replace(self, context={**self.context, **more})

    def html(self, place: Place, query: Mapping[str, str] | None = None) -> str:
        # A query is answered from its first page, wherever it is asked.
        selection = self.listing and self.listing.select(query or self.query)
        common = _common_macros(place.path.count("/"), place.live, place.alone)
        return render(self.template, at=place, common=common, listing=self.listing, selection=selection, **self.context)


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader([_HERE / "templates", STATIC]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update({function.__name__: function for function in _FILTERS})
    environment.tests.update(web_address=wording.is_web_address)
    environment.globals.update(CAVEAT=CAVEAT, ENGLISH_ONLY=ENGLISH_ONLY, WORDING_ONLY=WORDING_ONLY)
    environment.globals.update(addresses=addresses, defined=wording.definitions())
    return environment


@lru_cache(maxsize=16)
def _common_macros(depth: int, live: bool, alone: bool) -> SimpleNamespace:
    """Load the macros for the pages that stand so many folders deep."""
    macros = vars(templates().get_template("parts/common.html").make_module({"at": Place("/" * depth, live, alone)}))
    cached = {name: lru_cache(maxsize=2048, typed=True)(macros[name]) for name in _REPEATED_MACROS}
    return SimpleNamespace(**macros | cached)


def render(template: str, **context: object) -> str:
    return templates().get_template(template).render(context)
