import numpy as np
import pytest

import policytopics
from policytopics import InputError, PolicyTopicsError, Workspace
from policytopics.analysis.changes import diffs
from policytopics.corpus.extraction import pages as extraction
from policytopics.corpus.stages import SegmentStage
from policytopics.corpus.store import observations, results
from policytopics.models.generations.generation import FORMAT
from policytopics.storage import Folder
from tests import samples

BIOMETRIC = [
    "We scan biometric identifiers, such as your fingerprints, to unlock the app.",
    "Biometric templates of your face are kept on your own phone.",
    "You can turn off biometric login in the settings at any time that you like.",
    "Where the law requires it, we ask for your consent to collect biometric samples.",
]


def words(workspace, model="nmf"):
    return set(workspace.gensim_model(model).id2word.values())


def test_topics_are_readable(fitted):
    for model in ("nmf", "lda"):
        tops = [set(topic.words) for topic in fitted.topics(model)]
        assert all(len(top) == 10 for top in tops)
        for pair in ({"cookie", "browser"}, {"child", "parent"}, {"third party", "share"}):
            assert any(pair <= top for top in tops), (model, pair)
    assert [topic.name for topic in fitted.topics("guided")[:12]] == list(fitted.vocabulary())
    values = [topic.weight for topic in fitted.topics("lsi")]
    assert values == sorted(values, reverse=True)


def test_nothing_new_changes_nothing(trained, add):
    assert not trained.update().changed
    add([{"site": "terms.test", "text": samples.TERMS}, {"site": "de.test", "text": samples.GERMAN}])
    result = trained.update()
    assert (result.changed, result.generation, result.not_english, result.not_policies) == (False, 1, 1, 1)
    trained.overrule("terms.test")
    assert trained.update().new_policies == 1


def test_an_update_reads_only_what_is_new_and_keeps_the_topics(trained, add):
    before = trained.topics()
    trained.rename_topic(before[3].id, "Mine")
    add([{"site": "new.test", "text": samples.policy(0, extra=f"Sensors\n{BIOMETRIC[0]}")}])
    result = trained.update()
    assert (result.generation, result.rebuilt, result.new_policies, result.new_segments) == (2, False, 1, 1)
    after = trained.topics()
    assert [topic.id for topic in after] == [topic.id for topic in before]
    assert all(len(set(a.words) & set(b.words)) >= 9 and a.moved < 0.01 for a, b in zip(after, before, strict=True))
    assert after[3].name == "Mine"
    assert trained.models()[-1].drift.unknown_share > 0.3


def test_ids_and_names_survive_a_rebuild_and_new_topics_get_new_ids(trained):
    children = next(topic for topic in trained.topics() if "child" in topic.words)
    trained.rename_topic(children.id, "Kids")
    signs = trained.gensim_model("lsi").projection.u[:, :3]
    assert not trained.update(rebuild=True).new_topics
    assert (np.diag(signs.T @ trained.gensim_model("lsi").projection.u[:, :3]) > 0.9).all()
    result = trained.update(topics=16)
    assert result.rebuilt
    assert len(result.new_topics) >= 3
    assert min(result.new_topics) > 13
    kept = next(topic for topic in trained.topics() if topic.id == children.id)
    assert (kept.name, "child" in kept.words) == ("Kids", True)


def test_a_word_enters_once_enough_sites_use_it_and_a_brand_never_does(trained, add):
    brand = [f"Sensors\nHondaro {sentence}" for sentence in BIOMETRIC]
    add(
        [
            {"site": "one.test", "date": f"202{i}-01-01", "text": samples.policy(50 + i, extra=text)}
            for i, text in enumerate(brand)
        ]
    )
    trained.update()
    before = list(trained.gensim_model().id2word.values())
    assert not {"biometric", "hondaro"} & set(before)
    add(
        [
            {"site": f"other{i}.test", "text": samples.policy(60 + i, extra=f"Sensors\n{text}")}
            for i, text in enumerate(BIOMETRIC)
        ]
    )
    assert not trained.update().rebuilt
    assert list(trained.gensim_model().id2word.values())[: len(before)] == before
    assert all(
        "biometric" in words(trained, model) and "hondaro" not in words(trained, model)
        for model in ("nmf", "lda", "lsi")
    )


def test_copies_do_not_vote(trained, add):
    form = "Zebras\n{0} keeps zebra records for the zebra club, and {0} may show them to the other members of the club."
    names = [
        f"{first} {second} Ltd"
        for first in ("Red", "Blue", "Old", "Big", "New")
        for second in ("Oak", "Bay", "Fox", "Inn")
    ]
    add([{"site": name, "text": samples.policy(0, extra=form.format(name))} for name in names])
    assert trained.update().new_segments == 1
    assert not any("zebra" in topic.words for topic in trained.topics())
    assert trained.families()[0].size >= 20


def test_rollback_and_prune(trained, add):
    first = trained.topics()
    add(samples.rows(range(40, 50)))
    learnt, second = trained.update().new_segments, trained.topics()
    assert (trained.rollback(), trained.topics()) == (1, first)
    result = trained.update()
    assert (result.generation, result.new_segments, trained.topics()) == (3, learnt, second)
    assert trained.prune(1) == [1, 2]
    assert [path.name for path in (trained.path / "models").iterdir()] == ["3"]
    with pytest.raises(InputError, match="no generation 2"):
        trained.rollback(2)


def test_growth_makes_a_rebuild_due(workspace, add):
    add(samples.rows(range(6)))
    workspace.update(topics=5)
    add(samples.rows(range(6, 30)))
    assert "times its size" in workspace.update().rebuild_due[0]
    assert "--rebuild" in workspace.status().next_step
    assert workspace.update(rebuild=True).rebuild_due == []


def test_too_little_text(workspace, add):
    with pytest.raises(InputError, match="policytopics import"):
        workspace.update()
    add(samples.rows(range(3)))
    with pytest.raises(InputError, match=r"too little text for 24 topics.*--topics \d+"):
        workspace.update()
    assert len(workspace.topics() if workspace.update(topics=3).changed else ()) == 3


def test_comparing_numbers_of_topics(fitted, tmp_path):
    few, many, too_many = fitted.compare_topics([3, 13, 40], figure=tmp_path / "counts.svg")
    assert (many.chosen, too_many.chosen, many.stability > too_many.stability + 0.1) == (True, False, True)
    assert "chosen: 13 topics" in (tmp_path / "counts.svg").read_text()
    assert few.explained_variance < many.explained_variance
    assert few.coherence < many.coherence


def test_a_damaged_model_is_named_and_a_rebuild_mends_it(trained, add):
    path = trained.path / "models" / "1" / "nmf.npz"
    path.write_bytes(path.read_bytes()[:500] + b"\0" * 50 + path.read_bytes()[550:])
    add(samples.rows([77]))
    for attempt in (trained.update, trained.align):
        with pytest.raises(PolicyTopicsError, match=r"nmf\.npz is damaged.*--rebuild"):
            attempt()
    assert trained.update(rebuild=True).generation == 2


def test_a_newer_generation_is_refused(trained):
    path = trained.path / "models" / "1" / "generation.json"
    path.write_text(path.read_text().replace(f'"format": {FORMAT}', '"format": 99'))
    with pytest.raises(PolicyTopicsError, match="newer release"):
        trained.update(rebuild=True)


def test_a_better_extractor_is_no_change_of_the_sites(workspace, add, monkeypatch):
    row = {"site": "a.test", "text": samples.policy()}
    with monkeypatch.context() as earlier:
        earlier.setattr(observations, "EXTRACTOR_VERSION", 0)
        earlier.setattr(extraction, "segment", lambda lines, whole=extraction.segment: whole(lines)[:5])
        add([row | {"date": "2020-01-01"}])
        assert len(workspace.show("a.test").segments) == 5
    add([row | {"date": "2021-01-01"}])
    assert (workspace.sites()[0].versions, workspace.changes(all_changes=True)) == (1, [])


def test_processes_give_what_one_process_gives(tmp_path, monkeypatch):
    monkeypatch.setattr(SegmentStage, "chunk_size", 100)
    path, found = samples.write_jsonl(tmp_path / "rows.jsonl", samples.rows(range(30))), []
    for count in (1, 2):
        (tmp_path / str(count)).mkdir()
        (tmp_path / str(count) / "policytopics.toml").write_text(f"workers = {count}")
        workspace = Workspace(tmp_path / str(count))
        workspace.import_(path)
        workspace.update(topics=8)
        found.append([workspace.topics(model) for model in ("nmf", "lda", "lsi", "guided")])
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dealy = 2", "did you mean `delay`"),
        ('delay = "2"', "must be a number"),
        ("workers = -1", "from 0"),
        ("[", "not valid TOML"),
        ("[crawl]\ndelay = 1", "no setting `crawl`"),
        ('contact = "a\\nb"', "one line"),
    ],
)
def test_a_mistyped_setting_is_named(trained, text, cause):
    (trained.path / "policytopics.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        trained.update()


def test_other_files_in_the_folder_are_left_alone(trained, tmp_path):
    mine = [
        trained.path / "models" / "2024" / "mine.bin",
        trained.path / "inbox" / "note.txt",
        tmp_path / "project/models/1/x",
    ]
    for path in mine:
        path.parent.mkdir(parents=True)
        path.write_text("Mine.")
    trained.update(rebuild=True)
    with pytest.raises(InputError, match="another workspace"):
        Workspace(tmp_path / "project").update()
    assert all(path.exists() for path in mine)


def test_an_update_with_no_new_text_still_runs_a_stage_that_a_release_has_changed(trained, tmp_path, monkeypatch):
    def stored_version():
        with Folder(trained.path).reading() as store:
            return results.version(store, "diffs")

    release = tmp_path / "release" / "__init__.py"
    release.parent.mkdir()
    release.touch()
    monkeypatch.setattr(policytopics, "__file__", str(release))
    monkeypatch.setattr(diffs, "_VERSION", 99)
    assert not stored_version().startswith("99-")
    assert not trained.update().changed
    assert stored_version().startswith("99-")
