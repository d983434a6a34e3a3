"""Reads Markdown into lines, by way of HTML. Link targets and images are dropped."""

import re

import cmarkgfm
from cmarkgfm.cmark import Options

from policytopics.corpus.extraction.dom import outline, parse
from policytopics.corpus.extraction.lines import Line
from policytopics.corpus.extraction.plain import is_hard_wrapped

_SIGNS = tuple(
    map(
        re.compile,
        (r"\]\([^\s()]{1,2000}+[ )]", r"\*\*\w[^\n*]{1,200}\*\*", r"\n(?:#{1,6} \w|={3,}\n|-{3,}\n|\| ?:?-{3})"),
    )
)
# Converters write targets with spaces in them, which Markdown would leave in the text.
_TARGET = re.compile(r"\]\((?:[a-z]+:|[/#])[^()\n]{0,2000}\)")
# Markdown allows HTML, but in a policy "<script>" or "<your name>" is text to be kept.
_LITERAL_BRACKET = re.compile(
    r"<(?<!\\<)(?!/?(?:a|b|br|div|em|i|img|li|p|span|strong|sup|u|ul)[ />]|https?:|\S{1,64}@)"
)


def looks_like_markdown(text: str) -> bool:
    return any(sign.search("\n" + text) for sign in _SIGNS)


def markdown_lines(text: str) -> list[Line]:
    breaks = 0 if is_hard_wrapped(text) else Options.CMARK_OPT_HARDBREAKS
    html = cmarkgfm.markdown_to_html_with_extensions(
        _LITERAL_BRACKET.sub("&lt;", _TARGET.sub("]()", text)),
        options=Options.CMARK_OPT_UNSAFE | breaks,
        extensions=["table"],
    )
    return outline(parse(html)).lines
