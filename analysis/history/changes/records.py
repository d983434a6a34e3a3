"""What a user is given: a `Change` with its `Finding`s and `Edit`s."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

MAJOR, MINOR, COSMETIC = LEVELS = ("major", "minor", "cosmetic")
_FORMS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


def marked(marks: Iterable[tuple[str, str]]) -> str:
    return " ".join(_FORMS[kind].format(text) for kind, text in marks)


@dataclass(frozen=True)
class Edit:
    """One sentence. `marks` are runs of words, each `same`, `removed` or `added`.

    `position` is its segment's number in the new version or, for a removed sentence, in the old. `score` is 0 if the
    meaning is the same. A short item of a list has that list's `introduction`.
    """

    heading: str
    position: int
    marks: list[tuple[str, str]]
    categories: list[str]
    score: float
    introduction: str | None = None

    def marked(self) -> str:
        """As `git diff --word-diff` writes it."""
        return marked(self.marks)

    def sides(self) -> tuple[str, str]:
        """The sentence before and after."""
        before, after = (" ".join(text for kind, text in self.marks if kind != other) for other in ("added", "removed"))
        return before, after


@dataclass(frozen=True)
class Finding:
    """What an edit means, in a sentence. `before` and `after` are the policy's words, and one may be empty.

    It is about a `practice`, by its id, or else about a `subject`, such as "voice or audio recordings".
    """

    summary: str
    kind: str
    practice: str | None
    subject: str | None
    before: str
    after: str

    def is_shown_by(self, edit: Edit) -> bool:
        """A reversal may be two edits: a sentence that went, and another that came."""
        before, after = edit.sides()
        return after == self.after if after else before == self.before


@dataclass(frozen=True)
class Change:
    """The step to a site's version number `version` from its `previous`. What matters most comes first.

    Where several sites made one change, the first to make it lists the `other_sites`, and they name it in `same_as`.
    """

    site: str
    date: str
    material: bool
    reason: str
    score: float
    version: int
    previous: int
    url: str | None
    categories: list[str]
    vagueness_shift: float | None
    edit_count: int
    edits: list[Edit]
    level: str = COSMETIC
    findings: list[Finding] = field(default_factory=list)
    other_sites: list[str] = field(default_factory=list)
    same_as: str | None = None

    def shown_by(self, edit: Edit) -> list[Finding]:
        return [finding for finding in self.findings if finding.is_shown_by(edit)]

    def explained_edits(self) -> Iterator[tuple[Edit, list[Finding]]]:
        """Each edit with the findings that it shows. One that only repeats an earlier one's evidence is left out."""
        told: set[Finding] = set()
        for edit in self.edits:
            shown = self.shown_by(edit)
            if not shown or not told.issuperset(shown):
                yield edit, [finding for finding in shown if finding not in told]
            told.update(shown)
