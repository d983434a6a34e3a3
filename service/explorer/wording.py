"""Puts numbers, practices and findings into the words that pages show. The definitions are in `data`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from policytopics.analysis.changes import Change
from policytopics.analysis.statements import PracticeFinder, group_titles, presentation_of, spoken_duration
from policytopics.corpus.wordlists import wordlist


def definitions() -> dict[str, Any]:
    return wordlist("explorer", "definitions")


def clip(text: str, length: int = 300) -> str:
    text = text[: length + 1].replace("\n", " ")
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + " …"


def figure(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else f"{value:,.{digits}f}"


def percent(share: float | None) -> str:
    """Write a share as a percentage. Only none is 0%, and only all is 100%."""
    if share is None:
        return "–"
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def fine_percent(share: float | None) -> str:
    """Write a share as a percentage with one decimal."""
    return "–" if share is None else f"{share:.1%}"


def day(time: str | None) -> str:
    return time[:10] if time else "undated"


def change_score(score: float) -> str:
    """Write a score rounded down, so that it never seems to be on the other side of a level's bound."""
    return "<0.01" if 0 < score < 0.01 else figure(round(1000 * score) // 10 / 100, 2)


def notice(message: str) -> Markup:
    """Write a message of the command line's, with what stands between backticks set as code."""
    return _every_second_in("code", re.split(r"`([^`]+)`", message))


def _every_second_in(tag: str, parts: Sequence[str]) -> Markup:
    """Join what `re.split` gave, with each match in this element."""
    element = Markup("<{0}>{1}</{0}>")
    return Markup().join(element.format(tag, part) if index % 2 else part for index, part in enumerate(parts))


def headline(change: Change) -> str:
    if not change.material:
        return f"{change.reason[:1].upper()}{change.reason[1:]}."
    edit, findings = next(change.explained_edits())
    if findings:
        return findings[0].summary
    before, after = edit.sides()
    verb = "Changed" if before and after else "Added" if after else "Removed"
    return f"{verb}: “{clip(after or before, 160)}”"


@dataclass(frozen=True)
class PracticeGroup:
    """Practices that are shown together. `titles` has each one's title by its id."""

    title: str
    titles: dict[str, str]


def practice_groups(finder: PracticeFinder) -> list[PracticeGroup]:
    """Group the practices as pages show them, with a workspace's own last."""
    return _grouped(tuple(practice.id for practice in finder.practices))


@lru_cache(maxsize=1)
def _grouped(ids: tuple[str, ...]) -> list[PracticeGroup]:
    groups = {title: PracticeGroup(title, {}) for title in group_titles()}
    for id_ in ids:
        groups[presentation_of(id_).group].titles[id_] = practice_title(id_)
    return [group for group in groups.values() if group.titles]


def practice_title(id_: str) -> str:
    return presentation_of(id_).title


def spoken_values(values: Sequence[str], practice: str) -> str:
    return ", ".join(map(spoken_duration, values) if practice == "retention" else values)


def marked_words(text: str, words: Sequence[str]) -> Markup:
    """Return the text with each of these words or phrases highlighted."""
    longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    parts = re.split(rf"(?<!\w)({longest_first})(?!\w)", text) if words else [text]
    return _every_second_in("mark", parts)


def is_web_address(url: str | None) -> bool:
    """Say whether a page may show a version's address. An imported `url` may be a path on the user's own machine."""
    return bool(url and re.match(r"https?://|[\w-]+(\.[\w-]+)+/", url, re.IGNORECASE))
