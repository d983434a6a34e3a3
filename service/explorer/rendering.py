"""What the report and the web page share: the templates and their filters."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from policytopics.analysis.hermes import CAVEAT, ENGLISH_ONLY, Ambiguity
from policytopics.corpus.document import Document

TEMPLATES, STATIC = Path(__file__).parent / "templates", Path(__file__).parent / "static"


def clip(text: str, length: int = 300) -> str:
    text = text[: length + 1].replace("\n", " ")
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + " …"


def figure(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else f"{value:,.{digits}f}"


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}" if share >= 0.01 or not share else "<1%"


def site_file(site: str) -> str:
    """A path under reports/ that is safe on every file system, whatever the site is called."""
    code = hashlib.sha256(site.encode()).hexdigest()
    return f"sites/{code[:2]}/{re.sub(r'[^a-z0-9]+', '-', site.lower())[:60].strip('-')}-{code[2:12]}.html"


def around(ambiguity: Ambiguity, length: int = 170) -> tuple[str, str, str]:
    """The ambiguity's sentence before, in and after its phrase, shortened at both ends."""
    start, end = ambiguity.start - ambiguity.sentence_start, ambiguity.end - ambiguity.sentence_start
    before, after = ambiguity.sentence[:start], ambiguity.sentence[end:]
    if len(before) > length:
        before = "… " + before[-length:].partition(" ")[2]
    return (
        before,
        ambiguity.sentence[start:end],
        after if len(after) <= length else after[:length].rpartition(" ")[0] + " …",
    )


def highlighted(document: Document, ambiguities: Sequence[Ambiguity]) -> Iterator[list[tuple[str, Ambiguity | None]]]:
    """Each segment's text in runs, each with the ambiguity that it is, if any."""
    pending = sorted(ambiguities, key=lambda ambiguity: -ambiguity.start)
    for position, (segment, offset) in enumerate(zip(document.segments, document.layout()[1], strict=True)):
        runs: list[tuple[str, Ambiguity | None]] = []
        done = 0
        while pending and pending[-1].position == position:
            ambiguity = pending.pop()
            runs += [(segment.text[done : ambiguity.start - offset], None), (ambiguity.phrase, ambiguity)]
            done = ambiguity.end - offset
        yield [*runs, (segment.text[done:], None)]


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(clip=clip, figure=figure, percent=percent, site_file=site_file, around=around)
    environment.globals.update(CAVEAT=CAVEAT, ENGLISH_ONLY=ENGLISH_ONLY)
    return environment


def render(template: str, **context: object) -> str:
    return templates().get_template(template).render(context)
