"""Reads Markdown into lines, by way of HTML. Link targets and images are dropped."""

import re

import cmarkgfm
from cmarkgfm.cmark import Options

from policytopics.corpus.text.dom import outline, parse
from policytopics.corpus.text.lines import Line
from policytopics.corpus.text.plain import is_hard_wrapped

_SIGNS = re.compile(r"\]\([^\s)]{1,2000}[ )]|\*\*\w[^\n*]{1,200}\*\*|\n(?:#{1,6} \w|={3,}\n|-{3,}\n|\| ?:?-{3})")
# Markdown allows HTML, but in a policy "<script>" or "<your name>" is text to be kept.
_LITERAL_BRACKET = re.compile(r"(?<!\\)<(?!/?(?:a|b|br|div|em|i|img|li|p|span|strong|sup|u|ul)[ />]|https?:|\S{1,64}@)")


def looks_like_markdown(text: str) -> bool:
    return _SIGNS.search("\n" + text) is not None


def markdown_lines(text: str) -> list[Line]:
    breaks = 0 if is_hard_wrapped(text) else Options.CMARK_OPT_HARDBREAKS
    html = cmarkgfm.markdown_to_html_with_extensions(
        _LITERAL_BRACKET.sub("&lt;", text), options=Options.CMARK_OPT_UNSAFE | breaks, extensions=["table"]
    )
    return outline(parse(html)).lines
