"""Removes the characters that no reader sees, repairs garbled ones, and knows which scripts have no spaces."""

import re
import unicodedata

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u2060\ufeff\ufffe\ud800-\udfff]"
    # A joiner shapes the letters around it. Site builders also put one in each empty paragraph.
    r"|[\u200c\u200d](?<!\S.)[\u200c\u200d]*"
)
# A ligature, or what a UTF-8 character looks like in Windows-1252. Few lines have either, and ftfy is slow.
_REPAIRABLE = re.compile("[ﬀ-ﬆ]|[Â-ô][^\x00-\x7fÀ-ÿ]|Ã ")
# The mark of a note, after a word or a number. "m²" is a unit.
_RAISED_NUMBER = re.compile(r"[⁰¹²³⁴-⁹](?<=\S.)(?<!\bm.)(?<!\b[ck]m.)[⁰¹²³⁴-⁹]*")
_SUSPECT = re.compile("[ﬀ-ﬆÂ-ô⁰¹²³⁴-⁹]")
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f]")
_PLAIN_LETTERS = {"ł": "l", "ø": "o", "đ": "d", "ı": "i", "ħ": "h", "æ": "ae", "œ": "oe", "’": "'", "\u200c": " "}
# On text that is not ASCII, this is many times as fast as `str.translate`.
_SPECIAL_LETTER = re.compile(f"[{''.join(_PLAIN_LETTERS)}]")
HAN_AND_KANA, THAI = "\u3040-\u30ff\u3400-\u9fff", "\u0e00-\u0e7f"
# In UTF-8, no character of those scripts begins with one of these. Bytes are sifted far faster than a pattern searches.
_OTHER_BYTES = bytes(byte for byte in range(256) if byte != 0xE0 and not 0xE3 <= byte <= 0xE9)
_UNSPACED_WORD_LENGTHS = {re.compile(f"[{HAN_AND_KANA}]+"): 2, re.compile(f"[{THAI}]+"): 5}


def visible(text: str) -> str:
    """Return `text` without control and zero-width characters, and with one spelling of each accented letter."""
    return unicodedata.normalize("NFC", text if text.isprintable() else _INVISIBLE.sub("", text))


def tidy(line: str) -> str:
    """Return one visible line, with single spaces, "é" for the garbled "Ã©", and no ligatures or marks of notes."""
    if not line.isascii() and _SUSPECT.search(line):
        if _REPAIRABLE.search(line):
            import ftfy

            line = ftfy.fixes.fix_latin_ligatures(ftfy.fix_encoding(line))
        line = _RAISED_NUMBER.sub("", line)
    if "  " not in line and line.isprintable():
        return unicodedata.normalize("NFC", line.strip())
    line = " ".join(line.split())
    return unicodedata.normalize("NFC", line) if line.isprintable() else " ".join(visible(line).split())


def fold(text: str) -> str:
    """Return the text in lower case and without accents, in any script."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", _SPECIAL_LETTER.sub(lambda letter: _PLAIN_LETTERS[letter[0]], bare))


def unspaced_words(text: str) -> int:
    """Estimate the words in the scripts that put no space between them: Chinese, Japanese and Thai."""
    if text.isascii() or not text.encode(errors="ignore").translate(None, _OTHER_BYTES):
        return 0
    return sum(sum(map(len, script.findall(text))) // length for script, length in _UNSPACED_WORD_LENGTHS.items())
