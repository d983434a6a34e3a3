"""Removes the characters and the spacing that no reader sees, and repairs garbled ones."""

import re
import unicodedata

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060\ufeff\ufffe\ud800-\udfff]")
# A ligature, or what a UTF-8 character looks like in Windows-1252. Few lines have either, and ftfy is slow.
_REPAIRABLE = re.compile("[ﬀ-ﬆ]|[Â-ô][^\x00-\x7fÀ-ÿ]|Ã ")


def visible(text: str) -> str:
    """`text` without control and zero-width characters, and with one spelling of each accented letter."""
    return unicodedata.normalize("NFC", text if text.isprintable() else _INVISIBLE.sub("", text))


def tidy(line: str) -> str:
    """One visible line, with single spaces between its words, "é" for the garbled "Ã©", and no ligatures."""
    if not line.isascii() and _REPAIRABLE.search(line):
        import ftfy

        line = ftfy.fixes.fix_latin_ligatures(ftfy.fix_encoding(line))
    if "  " not in line and line.isprintable():
        return unicodedata.normalize("NFC", line.strip())
    line = " ".join(line.split())
    return unicodedata.normalize("NFC", line) if line.isprintable() else " ".join(visible(line).split())


def fold(text: str) -> str:
    """Lower case without accents."""
    return (
        text.lower()
        if text.isascii()
        else unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    )
