"""`Statement`, and how the reader's scores for some passages become statements."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from policytopics.analysis.statements import outputs
from policytopics.analysis.statements.outputs import ACT_HEADS, HEADS, ROLE_KINDS, ROLES
from policytopics.analysis.statements.passages import OWN, PREVIOUS, ReaderPassages
from policytopics.analysis.statements.phrases import Phrases
from policytopics.analysis.statements.values import phrase_values, receiving_companies
from policytopics.corpus.arrays import Floats

# The roles that every act can have, and the further one of some acts.
_COMMON_ROLES = (outputs.DATA, outputs.PURPOSES, outputs.LIMITS)
_OWN_ROLE = {outputs.SHARES: outputs.PARTIES, outputs.SELLS: outputs.PARTIES, outputs.KEEPS: outputs.PERIOD}
_LEAST_BELONGING = -2.0
NAMES_PARTIES = "names-parties"

# The kind of thing that some of a policy's words name, and those words.
Phrase = tuple[str, str]


class Statement(NamedTuple):
    """The text from `start` to `end` in a segment says `yes` or `no` to an `act`, or to a practice that is no act.

    `margin` is the log-odds of that. `lead` is where the sentence before starts, if that is needed to understand this
    one, and otherwise `start`. `period` has the words that say how long data is kept. `values` are that period in ISO
    8601, the companies among the parties, or a minimum age.
    """

    act: str
    stance: str
    start: int
    end: int
    margin: float
    lead: int
    data: Sequence[Phrase] = ()
    purposes: Sequence[Phrase] = ()
    parties: Sequence[Phrase] = ()
    limits: Sequence[Phrase] = ()
    values: Sequence[str] = ()
    period: str = ""

    def data_kinds(self) -> list[str]:
        """Return the kinds of its data. What is affirmed of a precise location is affirmed of a location."""
        kinds = [kind for kind, _ in self.data]
        return [*kinds, "location"] if self.stance == "yes" and "precise-location" in kinds else kinds


class _Marked(NamedTuple):
    """A phrase with all that statements need of it. `kinds` has it once for each of its kinds."""

    role: str
    text: str
    kinds: list[Phrase]
    values: Sequence[str]
    part: int
    belongs: list[bool]


def statements_in(passages: ReaderPassages, of_passages: Floats, of_words: Floats) -> Iterator[tuple[int, Statement]]:
    """Yield each statement that the reader's scores make, with the index of its segment."""
    units = passages.units
    marked = _marked_phrases(passages, Phrases.of(passages, of_words), of_passages)
    starts, ends = (offsets.tolist() for offsets in units.spans)
    leads, owners = passages.previous_starts().tolist(), units.owners.tolist()
    rows, heads = np.nonzero(of_passages > 0)
    margins = of_passages[rows, heads].astype(float).round(1).tolist()
    for row, head, margin in zip(rows.tolist(), heads.tolist(), margins, strict=True):
        act, stance = HEADS[head]
        for phrases in _clauses(_phrases_of(head, marked[row])):
            by_role: dict[str, list[Phrase]] = {role: [] for role in ROLES}
            values: list[str] = []
            for phrase in phrases:
                by_role[phrase.role] += phrase.kinds
                values += phrase.values
            is_whole = any(phrase.part == OWN for phrase in phrases) and all(p.part != PREVIOUS for p in phrases)
            if values or act != "minimum-age":
                statement = Statement(
                    act,
                    stance,
                    starts[row],
                    ends[row],
                    margin,
                    starts[row] if is_whole else leads[row],
                    by_role[outputs.DATA],
                    by_role[outputs.PURPOSES],
                    by_role[outputs.PARTIES],
                    by_role[outputs.LIMITS],
                    list(dict.fromkeys(values)),
                    "; ".join([phrase.text for phrase in phrases if phrase.role == outputs.PERIOD]),
                )
                yield owners[row], statement
    for row, odds in receiving_companies(passages, of_words).items():
        if _affirms_or_is_silent(of_passages[row]):
            place = starts[row], ends[row], round(max(odds.values()), 1), starts[row]
            yield owners[row], Statement(NAMES_PARTIES, "yes", *place, values=list(odds))


def _affirms_or_is_silent(scores: Floats) -> bool:
    """Say whether a passage's companies may get data, which they do not if it only denies an act."""
    affirmed, denied = scores[: len(ACT_HEADS)].reshape(-1, 2).max(axis=0) > 0
    return bool(affirmed or not denied)


def _marked_phrases(passages: ReaderPassages, phrases: Phrases, of_passages: Floats) -> dict[int, list[_Marked]]:
    """Return each passage's phrases. One that belongs to none of its statements goes to the likeliest."""
    owners = passages.owners[phrases.starts]
    scores = np.where(of_passages[owners, : len(ACT_HEADS)] > 0, phrases.belongs, -np.inf)
    belongs = (scores > 0) | ((scores == scores.max(axis=1, keepdims=True)) & (scores > _LEAST_BELONGING))
    texts = passages.texts(phrases.starts, phrases.ends)
    kinds: list[list[Phrase]] = [[] for _ in texts]
    for index, column in zip(*map(np.ndarray.tolist, np.nonzero(phrases.kinds)), strict=True):
        kinds[index].append((ROLE_KINDS[column][1], texts[index]))
    roles, parts = [ROLES[role] for role in phrases.roles.tolist()], passages.parts[phrases.starts].tolist()
    marked = defaultdict(list)
    found = map(_Marked, roles, texts, kinds, phrase_values(passages, phrases), parts, belongs.tolist())
    for owner, phrase in zip(owners.tolist(), found, strict=True):
        marked[owner].append(phrase)
    return marked


def _phrases_of(head: int, marked: list[_Marked]) -> list[_Marked]:
    """Return the phrases of one statement. A practice that is no act has only its ages, or a denial's limits."""
    act, stance = HEADS[head]
    if head < len(ACT_HEADS):
        roles = (*_COMMON_ROLES, _OWN_ROLE.get(act))
        return [phrase for phrase in marked if phrase.belongs[head] and phrase.role in roles]
    if stance == "no":
        return [phrase for phrase in marked if phrase.role == outputs.LIMITS]
    return [phrase for phrase in marked if phrase.role == outputs.AGE and act == "minimum-age"]


def _clauses(phrases: list[_Marked]) -> list[list[_Marked]]:
    """Part "logs for a week and invoices for ten years", where data takes turns with periods or with parties."""
    paired = [phrase for phrase in phrases if phrase.role not in (outputs.PURPOSES, outputs.LIMITS)]
    turns = [list(run) for _, run in groupby(paired, lambda phrase: phrase.role)] if len(paired) >= 4 else []
    if len(turns) < 4 or len(turns) % 2:
        return [phrases]
    clauses: list[list[_Marked]] = [[]]
    for phrase in phrases:
        if any(phrase is turn[0] for turn in turns[2::2]):
            clauses.append([])
        clauses[-1].append(phrase)
    return clauses
