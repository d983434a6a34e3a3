"""Who gets which data, and why: the corpus's table, and the sites and sentences behind each of its cells."""

from policytopics.analysis.statements import (
    ACT,
    ANY_DATA,
    FlowCell,
    Placed,
    SegmentStatements,
    introduction_of,
    statements_by_cell,
)
from policytopics.corpus.store import documents, memoized
from policytopics.explorer import addresses
from policytopics.explorer.flow_table import flow_table
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Source
from policytopics.explorer.views.columns import MOST_QUOTED, Quotation, Tally, having_listing

# A saved list that is too long to quote every site has this many quotations above it.
_EXAMPLES = 5
_OPTIONS = {ACT: "--act", "parties": "--party", "purposes": "--purpose"}


def flow_address(cell: FlowCell) -> str:
    return addresses.page("flows", ":".join(cell))


def flows_page(source: Source) -> View:
    snapshot, cells = source.snapshot, {}
    for cell, having in snapshot.flows.items():
        share = len(having) / len(snapshot.policies)
        text = f"{share * 100:.0f}" if share >= 0.005 else "&lt;1"
        link = f'<a href="{flow_address(cell)}?found=yes#list" data-rows="{len(having)}">{text}</a>'
        cells[cell] = f'<td class="blue-{int(4.99 * share**0.5)}">{link}</td>'
    return View("flows.html", {"snapshot": snapshot, "table": flow_table(cells) if cells else None})


def flow_page(source: Source, cell: FlowCell) -> View:
    snapshot, having = source.snapshot, source.snapshot.flows[cell]

    def quote(document: int) -> Quotation:
        position, statement = _surest_statements(source, document)[cell]
        segment = documents.segment_at(source.store, document, position)
        return Quotation(position, segment.text[statement.start : statement.end], introduction_of(statement, segment))

    policies = list(snapshot.policies.values())
    is_quoted = source.live or len(policies) <= MOST_QUOTED
    examples = [] if is_quoted else [policies[index] for index in having[:_EXAMPLES].tolist()]
    data = "" if cell.data == ANY_DATA else f"--data {cell.data} "
    context = {
        "cell": cell,
        "command": f"policytopics statements {data}{_OPTIONS[cell.field]} {cell.kind} --stance yes",
        "tally": Tally(len(having), len(policies)),
        "examples": [(policy.site, quote(policy.document)) for policy in examples],
    }
    listing = having_listing(source, f"flow-{addresses.slug(':'.join(cell))}", snapshot.documents[having], quote)
    return View("flow.html", context, listing)


def _surest_statements(source: Source, document: int) -> dict[FlowCell, Placed]:
    """Return a document's surest statement in each cell. A report asks again for each cell, so it keeps them."""
    return _read_surest(source, document) if source.live else _kept_surest(source, document)


def _read_surest(source: Source, document: int) -> dict[FlowCell, Placed]:
    statements = SegmentStatements(source.snapshot.hermes.finder).of_document(source.store, document)
    return {cell: max(own, key=lambda placed: placed[1].margin) for cell, own in statements_by_cell(statements).items()}


_kept_surest = memoized(_read_surest)
