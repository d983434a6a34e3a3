"""The HTML that a policy's page repeats for each passage, ambiguity and stance.

A report writes millions of these, and a template takes several times as long. All text goes through `escape`.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from markupsafe import Markup, escape

from policytopics.analysis.hermes import Ambiguity, Analysis
from policytopics.analysis.statements import MIXED, Evidence, Span, StatedPractice
from policytopics.corpus.document import Document
from policytopics.corpus.phrasing import counted, last_words
from policytopics.explorer.wording import clip, practice_title, spoken_values

# An ambiguity is shown with up to this much of its sentence on either side.
_CHARACTERS_AROUND = 170
_CLOSEST_CHARACTERS = 300


def passages(document: Document, analysis: Analysis | None = None) -> Markup:
    """Write a text with its headings. With an analysis, its ambiguities are marked and its categories in the margin."""
    if analysis:
        bodies = _annotated(document, analysis)
    else:
        bodies = (f"<p>{escape(segment.text)}</p>" for segment in document.segments)
    parts, heading = [], ""
    for position, (segment, body) in enumerate(zip(document.segments, bodies, strict=True)):
        if segment.heading and segment.heading != heading:
            parts.append(f"<h3>{escape(segment.heading)}</h3>")
        heading = segment.heading
        parts.append(f'<div class="passage" id="passage-{position}">{body}</div>\n')
    return Markup("".join(parts))


def _annotated(document: Document, analysis: Analysis) -> Iterator[str]:
    labels, ambiguities = defaultdict(list), defaultdict(list)
    for found in analysis.categories:
        label = f'<span class="tag">{escape(found.category)}</span>'
        for position in found.positions:
            labels[position].append(label)
    for ambiguity in sorted(analysis.ambiguities, key=lambda ambiguity: ambiguity.start):
        ambiguities[ambiguity.position].append(ambiguity)
    for position, (segment, offset) in enumerate(zip(document.segments, document.layout()[1], strict=True)):
        text = _highlighted(segment.text, offset, ambiguities.get(position, ()))
        yield f"<p>{text}</p><div>{''.join(labels.get(position, ()))}</div>"


def _highlighted(text: str, offset: int, ambiguities: Sequence[Ambiguity]) -> str:
    """Mark the ambiguities in a segment's text, which begins at `offset` in its document's."""
    parts: list[str] = []
    done = 0
    for ambiguity in ambiguities:
        parts += (
            escape(text[done : ambiguity.start - offset]),
            _mark(ambiguity.pattern, ambiguity.phrase, ambiguity.why),
        )
        done = ambiguity.end - offset
    return "".join([*parts, escape(text[done:])])


@lru_cache(maxsize=2048)
def _mark(pattern: str, phrase: str, why: str = "") -> str:
    title = f' title="{escape(why)}"' if why else ""
    return f'<mark class="{escape(pattern)}"{title}>{escape(phrase)}</mark>'


def ambiguity_items(ambiguities: Iterable[Ambiguity]) -> Markup:
    """Write a list's item for each ambiguity: its sentence, what it leaves open, and a link to its passage."""
    return Markup("".join(map(_ambiguity_item, ambiguities)))


def _ambiguity_item(ambiguity: Ambiguity) -> str:
    start, end = ambiguity.start - ambiguity.sentence_start, ambiguity.end - ambiguity.sentence_start
    before, phrase, after = ambiguity.sentence[:start], ambiguity.sentence[start:end], ambiguity.sentence[end:]
    before = last_words(before, _CHARACTERS_AROUND)
    if len(after) > _CHARACTERS_AROUND:
        after = after[:_CHARACTERS_AROUND].rpartition(" ")[0] + " …"
    sentence = f"{escape(before)}{_mark(ambiguity.pattern, phrase)}{escape(after)}"
    reason = _reason(ambiguity.pattern, ambiguity.why, ambiguity.discovered)
    return f'<li>{sentence}<br><small>{reason} <a href="#passage-{ambiguity.position}">In the text</a></small></li>\n'


@lru_cache(maxsize=256)
def _reason(pattern: str, why: str, is_discovered: bool) -> str:
    return escape(f"{pattern.capitalize()}{', discovered' if is_discovered else ''}. {why}")


def passage_links(positions: Sequence[int], is_open: bool) -> Markup:
    """Write the number of some passages, which opens into a link to each."""
    summary = f"<summary>{counted(len(positions), 'passage')}</summary>"
    links = "".join([f'<a href="#passage-{position}">¶{position + 1}</a> ' for position in positions])
    return Markup(f'<details{" open" if is_open else ""}>{summary}<p class="places">{links}</p></details>\n')


def stance_label(stated: StatedPractice) -> Markup:
    """Write a stance with its practice's title, and any values."""
    label = stance_title(stated.practice, stated.stance)
    if not stated.values:
        return label
    values = clip(spoken_values(stated.values, stated.practice), 160)
    return Markup(f'{label} <span class="faint">{escape(values)}</span>')


@lru_cache(maxsize=1024)
def stance_title(practice: str, stance: str) -> Markup:
    return tag(stance) + Markup(" <b>{}</b>").format(practice_title(practice))


def tag(name: str) -> Markup:
    """Write a stance or a level in its colour."""
    return Markup('<span class="tag {0}">{0}</span>').format(name)


def quoted_evidence(sentences: Iterable[Evidence], stated: StatedPractice) -> Markup:
    """Quote some of the sentences that show a stance, each with a link to its passage."""
    quotations = []
    for evidence in sentences:
        notes = f"Says {escape(evidence.stance)}. " if stated.stance == MIXED else ""
        if evidence.has_exception:
            notes += "With an exception. "
        if evidence.values and evidence.applies_to:
            notes += f"{escape(spoken_values(evidence.values, stated.practice))} for {escape(evidence.applies_to)}. "
        link = f'<a href="#passage-{evidence.position}">In the text</a>'
        lead = f'<span class="faint">{escape(evidence.introduction)}</span> ' if evidence.introduction else ""
        quotations.append(
            f"<blockquote><p>{lead}{escape(evidence.text)}</p><small>{notes}{link}</small></blockquote>\n"
        )
    return Markup("".join(quotations))


def closest_quotation(span: Span, document: Document) -> Markup:
    """Quote the sentence that comes closest to a practice on which the policy is silent."""
    position, start, end = span
    text = escape(clip(document.segments[position].text[start:end], _CLOSEST_CHARACTERS))
    note = f'The closest passage. <a href="#passage-{position}">In the text</a>'
    return Markup(f'<blockquote class="faint"><p>{text}</p><small>{note}</small></blockquote>\n')


def silent_titles(titles: Mapping[str, str], stated: Container[str], closest: Mapping[str, Span]) -> Markup:
    """List the practices that are not stated, each with a link to its closest passage if it has one."""
    listed = [
        f'<a href="#passage-{closest[id_][0]}">{escape(title)}</a>' if id_ in closest else escape(title)
        for id_, title in titles.items()
        if id_ not in stated
    ]
    return Markup(" · ".join(listed))
