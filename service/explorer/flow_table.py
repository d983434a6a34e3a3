"""The table of data by recipient and purpose, for one policy and for the corpus."""

from collections.abc import Mapping, Sequence

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup, escape

from policytopics.analysis.statements import (
    COLUMN_TITLES,
    ROW_TITLES,
    FlowCell,
    Statement,
    introduction_of,
    statements_by_cell,
)
from policytopics.corpus.document import Document

_GROUP_TITLES = dict(zip(COLUMN_TITLES, ("What is done", "Who gets it", "Why"), strict=True))
_COLUMNS = [(field, kind) for field, kinds in COLUMN_TITLES.items() for kind in kinds]
_DARKEST = 4


def cell_title(cell: FlowCell) -> str:
    return f"{ROW_TITLES[cell.data]}: {COLUMN_TITLES[cell.field][cell.kind]}"


def flow_table(cells: Mapping[FlowCell, str]) -> Markup:
    """Write the rows and the columns that have any of these `td` elements."""
    rows, used = {cell.data for cell in cells}, {cell[1:] for cell in cells}
    columns = [column for column in _COLUMNS if column in used]
    widths = {field: sum(own == field for own, _ in columns) for field in COLUMN_TITLES}
    groups = (
        f'<th colspan="{width}" class="group">{_GROUP_TITLES[field]}</th>' for field, width in widths.items() if width
    )
    heads = (f'<th scope="col"><span>{COLUMN_TITLES[field][kind]}</span></th>' for field, kind in columns)
    lines = [
        '<div class="scroll" tabindex="0" role="group" aria-label="Data by recipient and purpose">',
        f'<table class="heat flows"><thead><tr><td></td>{"".join(groups)}</tr>',
        f"<tr><td></td>{''.join(heads)}</tr></thead>",
    ]
    for data in filter(rows.__contains__, ROW_TITLES):
        own = "".join([cells.get((data, *column), "<td></td>") for column in columns])  # type: ignore[call-overload]
        lines.append(f'<tr><th scope="row">{escape(ROW_TITLES[data])}</th>{own}</tr>')
    return Markup("\n".join([*lines, "</table></div>"]))


def policy_flows(statements: Sequence[Sequence[Statement]], document: Document) -> Markup:
    """Write one policy's table, or nothing if it is empty.

    A cell links to its first passage, and has the numbers of its sentences. `page.js` quotes those from a list that has
    each one's position, start, end and introduction.
    """
    cells, numbers = {}, {}
    sentences: list[tuple[int, int, int, str]] = []
    for cell, placed in statements_by_cell(statements).items():
        own = {}
        for position, statement in placed:
            if (key := (position, statement.start)) not in numbers:
                numbers[key] = str(len(sentences))
                sentences.append((*key, statement.end, introduction_of(statement, document.segments[position]) or ""))
            own[key] = numbers[key]
        link = f'<a href="#passage-{placed[0][0]}" data-sentences="{" ".join(own.values())}">{len(own)}</a>'
        cells[cell] = f'<td class="blue-{min(len(own), _DARKEST)}">{link}</td>'
    if not cells:
        return Markup()
    listed = htmlsafe_json_dumps(sentences, separators=(",", ":"))
    return flow_table(cells) + Markup(f"""<div id="flow-sentences" aria-live="polite" data-all='{listed}'></div>""")
