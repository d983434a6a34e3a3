"""The HTML that is written without a template, and so without its escaping."""

from dataclasses import replace

from lxml import html

from policytopics import Document, Segment, analyze
from policytopics.analysis.statements import Evidence, StatedPractice
from policytopics.explorer import fragments
from tests import samples

HOSTILE = '"><img src=x>&amp;'


def occurrences(markup):
    """Count the hostile text where it is still text, in an element or an attribute."""
    root = html.fragment_fromstring(markup, create_parent=True)
    assert not root.xpath("//img")
    return sum(text.count(HOSTILE) for text in (root.text_content(), *root.xpath("//@*")))


def test_every_text_stays_text():
    analysis, text, size = analyze(samples.policy()), HOSTILE * 3, len(HOSTILE)
    document = Document((Segment(HOSTILE, text),), "en")
    [offset] = document.layout()[1]
    place = {"position": 0, "sentence_start": offset, "start": offset + size, "end": offset + 2 * size}
    ambiguity = replace(analysis.ambiguities[0], phrase=HOSTILE, why=HOSTILE, sentence=text, **place)
    category = replace(analysis.categories[0], category=HOSTILE, positions=[0])
    assert occurrences(fragments.passages(document)) == 4
    assert (
        occurrences(fragments.passages(document, replace(analysis, ambiguities=[ambiguity], categories=[category])))
        == 6
    )
    assert occurrences(fragments.ambiguity_items([ambiguity])) == 4

    evidence = Evidence(HOSTILE, "", 0, "no", True, [HOSTILE], HOSTILE, HOSTILE)
    stated = StatedPractice(HOSTILE, "mixed", [HOSTILE], [evidence])
    assert occurrences(fragments.stance_label(stated)) == 2
    assert occurrences(fragments.quoted_evidence([evidence], stated)) == 4
