"""Reads Markdown into lines, by way of HTML. Link targets and images are dropped."""

import re

import cmarkgfm
from cmarkgfm.cmark import Options

from policytopics.corpus.extraction.dom import outline, parse
from policytopics.corpus.extraction.lines import Line
from policytopics.corpus.extraction.plain import is_hard_wrapped

_SIGNS = (
    re.compile(r"\]\([^\s()]{1,2000}+[ )]"),
    re.compile(r"\*\*\w[^\n*]{1,200}\*\*"),
    re.compile(r"~~\w[^\n~]{0,500}+~~"),
    re.compile(r"\n(?:#{1,6} \w|={3,}\n|-{3,}\n|\| ?:?-{3})"),
)
# Converters write targets with spaces in them, which Markdown would leave in the text.
_TARGET = re.compile(r"\]\((?:[a-z]+:|[/#])[^()\n]{0,2000}\)")
_NOTE_MARK = re.compile(r"\[\^(?:(?<=\n..)[\w-]{1,30}\]: ?|[\w-]{1,30}\])")
# Markdown allows HTML, but in a policy "<script>" or "<your name>" is text to be kept.
_HTML_TAGS = (
    "a|b|br|del|details|div|em|h[1-6]|hr|i|img|ins|li|ol|p|s|span|strike|strong|sub|summary|sup|table|tbody|td|th|thead|"
    "tr|u|ul"
)
_LITERAL_BRACKET = re.compile(rf"<(?<!\\<)(?!/?(?:{_HTML_TAGS})[ />]|https?:|\S{{1,64}}@)")


def looks_like_markdown(text: str) -> bool:
    return any(sign.search("\n" + text) for sign in _SIGNS)


def markdown_lines(text: str) -> list[Line]:
    breaks = 0 if is_hard_wrapped(text) else Options.CMARK_OPT_HARDBREAKS
    html = cmarkgfm.markdown_to_html_with_extensions(
        _LITERAL_BRACKET.sub("&lt;", _TARGET.sub("]()", _NOTE_MARK.sub("", text))),
        options=Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE | breaks,
        extensions=["table", "strikethrough"],
    )
    return outline(parse(html)).lines
