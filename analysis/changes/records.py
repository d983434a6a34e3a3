"""What a user is given: a `Change` with its `Finding`s and `Edit`s."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

MAJOR, MINOR, COSMETIC = LEVELS = ("major", "minor", "cosmetic")
_FORMS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


def marked(marks: Iterable[tuple[str, str]]) -> str:
    return " ".join(_FORMS[kind].format(text) for kind, text in marks)


@dataclass(frozen=True)
class Edit:
    """A sentence that was added, removed or altered. `marked()` gives it as `git diff --word-diff` would.

    :ivar heading: The heading that it stands under.
    :ivar position: Its segment's number in the later version or, if it was removed, in the earlier one.
    :ivar marks: Its runs of words in order, each as `same`, `removed` or `added`, and the words.
    :ivar categories: Its segment's categories.
    :ivar score: How much it matters: 0 if the meaning is the same, and about 1 or more for a reversal.
    :ivar introduction: For a short item of a list, the sentence that introduces the list.
    """

    heading: str
    position: int
    marks: list[tuple[str, str]]
    categories: list[str]
    score: float
    introduction: str | None = None

    def marked(self) -> str:
        """Return the edit as `git diff --word-diff` writes it."""
        return marked(self.marks)

    def sides(self) -> tuple[str, str]:
        """The sentence before and after."""
        before, after = (" ".join(text for kind, text in self.marks if kind != other) for other in ("added", "removed"))
        return before, after


@dataclass(frozen=True)
class Finding:
    """What an edit means.

    :ivar summary: The meaning, in a sentence.
    :ivar kind: What happened, such as `reversed` or `longer`.
    :ivar practice: The id of the practice that it is about, if any.
    :ivar subject: Otherwise what it is about, such as "voice or audio recordings".
    :ivar before, after: The policy's own words. One of them may be empty.
    """

    summary: str
    kind: str
    practice: str | None
    subject: str | None
    before: str
    after: str

    def is_shown_by(self, edit: Edit) -> bool:
        """Return whether an edit is this finding's evidence.

        A reversal may be two edits: a sentence that went, and another that came.
        """
        before, after = edit.sides()
        return after == self.after if after else before == self.before


@dataclass(frozen=True)
class Change:
    """The step from one version of a site's policy to another.

    :ivar site: The site's name.
    :ivar date: When the later version was first seen.
    :ivar material: Whether the level is `major` or `minor`.
    :ivar reason: How much changed, or why the change is cosmetic.
    :ivar score: How much it matters. It is 0 for a cosmetic change.
    :ivar version, previous: The numbers of the later version and the earlier one.
    :ivar url: Where the later version was found.
    :ivar categories: The categories of the edited passages.
    :ivar vagueness_shift: The later version's vagueness minus the earlier one's.
    :ivar edit_count: The number of edits, of which `edits` may have only the first ten.
    :ivar edits: The edited sentences, the most important first.
    :ivar level: `major`, `minor` or `cosmetic`.
    :ivar findings: What the edits mean.
    :ivar other_sites: The sites that made the same change later.
    :ivar same_as: The site that made the same change first, if it was another.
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
        """Yield each edit with the findings that it shows.

        One that only repeats an earlier one's evidence is left out.
        """
        told: set[Finding] = set()
        for edit in self.edits:
            shown = self.shown_by(edit)
            if not shown or not told.issuperset(shown):
                yield edit, [finding for finding in shown if finding not in told]
            told.update(shown)
