"""Turns an RTF file into the text that a word processor shows."""

import re
from collections.abc import Iterator

from striprtf.striprtf import rtf_to_text

from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction.appearance import symbol

# A control word with its number, a character by its code, or any other sign or text.
_TOKEN = re.compile(r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'([0-9a-fA-F]{2})|\\.|[{}]|[^\\{}]+", re.DOTALL)
_SYMBOL_FONT = re.compile(r"\\f(\d+)(?:\\[a-z]+\d*|\{[^{}]{0,80}\}| ){1,12}(W[a-z]+dings(?: 2)?|Symbol)[;{]")
_UNSEEN = frozenset(("v", "strike", "striked", "deleted"))
_CHARACTERS = frozenset(["u", "emdash", "endash", "lquote", "rquote", "ldblquote", "rdblquote", "bullet", "tab"])


def rtf_text(body: bytes) -> str:
    """Return the file's text, with a line for each paragraph, and bars between the cells of a row."""
    try:
        text = rtf_to_text("".join(_as_shown(body.decode("latin-1"))), errors="replace")  # type: ignore[no-untyped-call]
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(f"the RTF file is damaged ({error})") from None
    return str(text)


def _as_shown(source: str) -> Iterator[str]:
    """Yield the tokens, less what striprtf would keep: hidden, struck and deleted text, and marks of notes."""
    fonts = dict(_SYMBOL_FONT.findall(source))
    # The number of each control word that is in force, for each open group.
    groups: list[dict[str, str]] = [{}]
    for match in _TOKEN.finditer(source):
        token, (word, number, code), state = match.group(), match.groups(), groups[-1]
        if token == "{":
            groups.append(dict(state))
        elif token == "}":
            del groups[max(1, len(groups) - 1) :]
        elif word in _UNSEEN or word in ("f", "super", "intbl"):
            state[word] = number or "1"
        elif word in ("plain", "pard", "nosupersub"):
            for ended in {"plain": (*_UNSEEN, "super", "f"), "pard": ("intbl",), "nosupersub": ("super",)}[word]:
                state.pop(ended, None)
        elif word == "cell":
            token = " | "
        elif word in ("par", "line") and "intbl" in state:
            token = " "
        elif (word in _CHARACTERS or not word) and token != "\\*":
            is_note = state.get("super", "0") != "0" and token.strip().isdigit()
            if is_note or any(state.get(name, "0") != "0" for name in _UNSEEN):
                token = ""
            elif state.get("f") in fonts and (code or len(token.strip()) == 1):
                shown = symbol(fonts[state["f"]], int(code, 16) if code else ord(token.strip()))
                token = f"\\uc0\\u{ord(shown)} " if shown else token
        # A control word must not run into what takes the place of the next token.
        yield token if token == match.group() else f"{{{token}}}"
