import json

import pytest

from policytopics import InputError
from policytopics.analysis.themes import LeadingTopics
from policytopics.analysis.themes.passages import are_statements
from policytopics.corpus.extraction import passage
from policytopics.corpus.language import ENGLISH
from tests import samples
from tests.conftest import command, output
from tests.corpus.store.test_migrations import unpacked


def about(workspace, word, model="nmf"):
    return next(topic for topic in workspace.topics(model) if word in topic.words)


def subtopics(workspace):
    return [one for topic in workspace.topics() for one in workspace.topic(topic.id).subtopics]


def test_a_topic_down_to_its_passages(fitted):
    detail = fitted.topic(about(fitted, "child").id)
    assert 2 <= len(detail.subtopics) <= 5
    assert {one.parent for one in detail.subtopics} == {detail.id}
    assert sum(one.weight for one in detail.subtopics) == pytest.approx(detail.weight, abs=1e-3)
    assert next(iter(detail.categories)) == "International and Specific Audiences"
    assert len({passage.site for passage in detail.passages}) == len(detail.passages) > 1
    assert all(passage.text in fitted.show(passage.site).text for passage in detail.passages)
    assert all(passage.heading == "Children" for passage in detail.passages)
    [point] = (point for point in fitted.trends().points if point.name == f"{detail.id}. {detail.name}")
    assert (detail.site_count, detail.sites) == (detail.trend[-1].count, 40) == (point.count, point.sites)


@pytest.mark.parametrize("model", ["nmf", "lda"])
def test_names_and_phrases_occur_in_the_text(fitted, model):
    text = " ".join(fitted.show(site.site).text for site in fitted.sites()).lower()
    topics = fitted.topics(model) + (subtopics(fitted) if model == "nmf" else [])
    assert [topic.name for topic in topics if topic.name.lower() not in text or len(topic.name.split()) > 5] == []
    assert [phrase for topic in topics for phrase in topic.phrases if phrase.lower() not in text] == []
    assert len({topic.name for topic in topics}) == len(topics)


def test_a_table_of_contents_is_never_quoted(trained, add):
    contents = [
        "1. What we collect from a child under 13\n2. What a parent or guardian can ask of us\n3. The age of your child",
        "Do we know the age of your child?\nCan a parent ask us about a child under 13?\nIs this for your child?",
    ]
    add(
        [
            {"site": f"toc{n}.test", "text": f"# Contents\n\n{contents[n]}\n\n# Policy\n\n{samples.policy()}"}
            for n in range(2)
        ]
    )
    trained.update()
    topic = about(trained, "child").id
    assert "Contents" in {match.heading for match in trained.search(topic=topic, limit=100)}
    every = [topic, *(one.id for one in trained.topic(topic).subtopics)]
    assert "Contents" not in {passage.heading for id_ in every for passage in trained.topic(id_).passages}


def test_search_gives_the_rest(fitted):
    detail = fitted.topic(about(fitted, "child").id)
    found = fitted.search(topic=detail.id, limit=1000)
    assert (len(found), {match.heading for match in found}) == (detail.passage_count, {"Children"})
    narrowed = fitted.search("guardian", topic=detail.id, limit=1000)
    assert 0 < len(narrowed) == sum("guardian" in match.text.lower() for match in found) < len(found)
    assert [match.site for match in fitted.search(topic=detail.id, site="site3.test")] == ["site3.test"]
    within = fitted.search(topic=detail.subtopics[0].id, limit=1000)
    assert {match.text for match in within} < {match.text for match in found}
    by_lda = fitted.search(topic=about(fitted, "child", "lda").id, model="lda")
    assert {match.heading for match in by_lda} == {"Children"}


def test_readers_use_what_the_update_stored(fitted, monkeypatch):
    monkeypatch.setattr(LeadingTopics, "compute", lambda self, chunk: pytest.fail("computed again"))
    assert fitted.topic(1).passage_count > 0


def test_subtopics_keep_their_ids_and_names_as_they_learn(trained, add):
    before = subtopics(trained)
    assert min(one.id for one in before) > 13
    trained.rename_topic(before[0].id, "Mine")
    add(samples.rows(range(40, 43)))
    trained.update()
    after = {one.id: one for one in subtopics(trained)}
    assert (after[before[0].id].name, after[before[0].id].parent) == ("Mine", before[0].parent)
    assert len(after.keys() & {one.id for one in before}) >= 0.9 * len(before)
    assert any(one.moved for one in after.values())


def test_align_may_use_the_subtopics(fitted):
    flat, fine = fitted.align(), fitted.align(subtopics=True)
    assert (fine.topics[:13], [row[:13] for row in fine.jaccard]) == (flat.topics, flat.jaccard)
    assert {topic.id for topic in fine.topics[13:]} == {one.id for one in subtopics(fitted)}
    assert any(match.topic > 13 for mapping in fine.mappings for match in mapping.topics)
    assert set(fine.unmatched_topics) <= set(flat.unmatched_topics)
    assert "  subtopic " in output(fitted, "align", "--subtopics")


def test_a_released_generation_can_be_read_and_gains_subtopics_with_new_text(tmp_path):
    workspace = unpacked("format-1", tmp_path)
    detail = workspace.topic(1)
    assert (detail.name, detail.subtopics, detail.phrases, bool(detail.passages)) == ("Mine", [], detail.words, True)
    workspace.import_(samples.write_jsonl(tmp_path / "rows.jsonl", samples.rows([1])))
    assert not workspace.update().rebuilt
    assert (workspace.topic(1).name, len(workspace.topic(1).subtopics) >= 2) == ("Mine", True)


def test_the_commands(fitted):
    shown = json.loads(output(fitted, "topics", "show", 2, "--json"))
    assert {"id", "name", "words"} <= shown.keys() & shown["subtopics"][0].keys()
    assert {"site", "text"} <= shown["passages"][0].keys()
    assert shown["subtopics"][0]["name"] in output(fitted, "topics", "show", 2)
    assert len(json.loads(output(fitted, "search", "--topic", 2, "--limit", 3, "--json"))) == 3
    assert command(fitted, "search").returncode == 2


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda workspace: workspace.topic(999), "no nmf topic 999"),
        (lambda workspace: workspace.search(topic=0), "no nmf topic 0"),
        (lambda workspace: workspace.topic(1, model="lsi"), "lead no passages"),
        (lambda workspace: workspace.align("lda", subtopics=True), "only nmf"),
    ],
)
def test_what_does_not_exist_is_named(fitted, attempt, cause):
    with pytest.raises(InputError, match=cause):
        attempt(fitted)


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ("1. What we collect from you and why\n2. How long we keep your personal data\n3. Contact", False),
        ("What do we collect from you, and why do we? How long do we keep all of your data?", False),
        ("1. Our data.\n2. Your rights.\n3. Cookies.\n4. Who we are.\n5. Changes.", False),
        ("This explains:\n• What we may collect from you and why.\n• How long we keep all of your data.", False),
        ("below), and no longer.\nWe keep your data for as long as you have an account with us.", False),
        ("How long?\nWe keep your data for as long as you have an account (but no longer).", True),
    ],
)
def test_only_statements_are_quoted(text, quoted):
    assert are_statements(ENGLISH.read([passage(text)])).tolist() == [quoted]


def test_a_direction_is_shown_by_both_of_its_ends(fitted):
    first, second, *_ = fitted.topics("lsi")
    assert (first.name.startswith("what the policies share"), first.opposite_words) == (True, [])
    assert second.name == f"{', '.join(second.phrases[:3])} versus {', '.join(second.opposite_phrases[:3])}"
    weights = dict(fitted.gensim_model("lsi").show_topic(1, 10_000))
    assert second.opposite_words[0] == min(weights, key=weights.get)
    header, _, row, *_ = output(fitted, "topics", "--model", "lsi").splitlines()
    assert ("name" in header, row.index(second.opposite_phrases[0], 30)) == (False, header.index("the other end"))


def test_a_direction_shows_the_name_that_the_user_gave_it(trained):
    trained.rename_topic(2, "Shops against news", model="lsi")
    assert "2. Shops against news" in output(trained, "topics", "--model", "lsi")
    assert ">2. Shops against news<" in (trained.report().parent / "topics.html").read_text()
