"""Statements as users get them: with their sentences, and with each phrase's kind and words by name."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from policytopics.analysis.statements.flows import flow_of
from policytopics.analysis.statements.stances import introduction_of
from policytopics.analysis.statements.statements import Statement
from policytopics.corpus.document import Segment


@dataclass(frozen=True)
class StatedPhrase:
    """Some of a policy's own words, and the kind of thing that they name.

    :ivar kind: One of the catalogue's kinds, such as `email` or `advertiser`.
    :ivar text: The words.
    """

    kind: str
    text: str


@dataclass(frozen=True)
class QuotedStatement:
    """What one clause says that the operator does with data, or does not do.

    :ivar act: `collects`, `shares`, `sells` or `keeps`. To use data is to collect it.
    :ivar stance: `yes`, which includes "may", or `no`.
    :ivar data, parties, purposes: Which data, who gets it, and why.
    :ivar limits: To whom or when the statement applies, such as to children or with consent.
    :ivar period: How long the data is kept, in the policy's words, if it says so.
    :ivar values: That period in ISO 8601 or as `indefinitely`, or the known companies among the parties.
    :ivar text, heading, position, introduction: As in an `Evidence`.
    """

    act: str
    stance: str
    data: list[StatedPhrase]
    parties: list[StatedPhrase]
    purposes: list[StatedPhrase]
    limits: list[StatedPhrase]
    period: str | None
    values: list[str]
    text: str
    heading: str
    position: int
    introduction: str | None


def quoted_statements(
    segments: Sequence[Segment], statements: Sequence[Sequence[Statement]], bits: int = 0
) -> Iterator[QuotedStatement]:
    """Yield the statements of acts in a policy's segments, if their flows have all of these `bits`."""
    for position, (segment, own) in enumerate(zip(segments, statements, strict=True)):
        for statement in own:
            flow = flow_of(statement)
            if flow and flow & bits == bits:
                yield _quoted(statement, segment, position)


def _quoted(statement: Statement, segment: Segment, position: int) -> QuotedStatement:
    data, parties, purposes, limits = (
        [StatedPhrase(*phrase) for phrase in phrases]
        for phrases in (statement.data, statement.parties, statement.purposes, statement.limits)
    )
    return QuotedStatement(
        act=statement.act,
        stance=statement.stance,
        data=data,
        parties=parties,
        purposes=purposes,
        limits=limits,
        period=statement.period or None,
        values=list(statement.values),
        text=segment.text[statement.start : statement.end],
        heading=segment.heading,
        position=position,
        introduction=introduction_of(statement, segment),
    )
