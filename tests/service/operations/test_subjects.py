"""Topics are subjects and not dialects, they do not depend on the order of rows, and they say how stable they are."""

import random

import pytest
from lxml import html

from policytopics.models.summary import MODELS
from tests import samples
from tests.conftest import offline_workspace

DIALECTS = ("customer dossier", "visitor particulars")


def in_a_dialect(seed):
    """Half of the sites call the data by one name in every passage, and the others by another."""
    ending = (
        f"That is so for the {DIALECTS[seed % 2]}, the {DIALECTS[seed % 2]} of old and any new {DIALECTS[seed % 2]}."
    )
    return "\n\n".join(f"{heading}\n{text} {ending}" for heading, text in samples.sections(seed))


def dialect_topics(workspace):
    return [topic for topic in workspace.topics() if topic.words[0] in " ".join(DIALECTS)]


def test_a_dialect_is_no_topic_unless_the_damping_is_off_at_a_rebuild(workspace, add):
    add([{"site": f"s{seed}.test", "text": in_a_dialect(seed)} for seed in range(40)])
    workspace.update(topics=13)
    assert dialect_topics(workspace) == []
    offline_workspace(workspace.path, "damp_common_terms = false\n")
    add([{"site": "later.test", "text": in_a_dialect(40)}])
    assert (workspace.update().rebuilt, dialect_topics(workspace)) == (False, [])
    assert "fitted with `damp_common_terms`" in workspace.status().next_step
    workspace.update(rebuild=True)
    assert (bool(dialect_topics(workspace)), workspace.status().next_step) == (True, None)


def test_the_order_of_rows_changes_no_topic(fitted, workspace, add):
    rows = samples.rows(range(40), date="2023-05-01")
    random.Random(0).shuffle(rows)
    add(rows)
    workspace.update(topics=13)
    assert [workspace.topics(model) for model in MODELS] == [fitted.topics(model) for model in MODELS]


def test_the_topics_beyond_the_true_number_are_the_unstable_ones(trained):
    assert all(0 <= topic.stability <= 1 for model in MODELS for topic in trained.topics(model))
    assert min(topic.stability for topic in trained.topics()) > 0.9
    trained.update(topics=30)
    assert min(topic.stability for topic in trained.topics()) < 0.6


def test_a_handful_of_sites_gives_no_stability(workspace, add):
    add(samples.rows(range(4)))
    workspace.update(topics=2)
    assert {topic.stability for model in MODELS for topic in workspace.topics(model)} == {None}
    assert "stability 0" not in (workspace.report().parent / "topics.html").read_text()


def test_the_map_has_a_link_for_each_topic_with_its_size_and_its_category(trained):
    trained.rename_topic(1, "<b>Mine</b>")
    page = html.fromstring((trained.report().parent / "topics.html").read_text())
    links = {link.get("href"): link for link in page.find_class("map")[0].iter("a")}
    topics = {f"topics/{topic.id}.html": topic for topic in trained.topics()}
    assert links.keys() == topics.keys()
    areas = [float(links[path].find("circle").get("r")) ** 2 / topic.weight for path, topic in topics.items()]
    assert areas == pytest.approx([areas[0]] * 13, rel=0.02)
    assert len({(link.find("circle").get("cx"), link.find("circle").get("cy")) for link in links.values()}) == 13
    [match] = next(mapping.topics for mapping in trained.align().mappings if mapping.category == "Data Security")
    assert links[f"topics/{match.topic}.html"].find_class("category")[0].text == "Data Security"
    assert "<b>Mine</b>" in links["topics/1.html"].text_content()
