"""The `pipeline` setting, with pipelines that these tests save; and a language that they define."""

import io
import shutil

import pytest
import spacy

from policytopics import InputError, Segment
from policytopics.corpus.language import Language
from tests import samples
from tests.conftest import command, offline_workspace


def saved(folder, lemma="biscuit", code="en"):
    """spaCy's lookups, after a rule that needs the next word: "use cookies" is not "use" alone."""
    nlp = spacy.blank(code)
    ruler = nlp.add_pipe("attribute_ruler")
    nlp.add_pipe("lemmatizer", config={"mode": "lookup"})
    nlp.initialize()
    ruler.add([[{"LOWER": {"IN": ["cookie", "cookies"]}}]], {"LEMMA": lemma})
    ruler.add([[{"LOWER": "use"}, {"LOWER": "cookies"}]], {"LEMMA": "bake"}, index=0)
    nlp.to_disk(folder)
    return folder


@pytest.fixture(scope="module")
def biscuits(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("pipelines") / "biscuits")


def labels(workspace):
    text = io.StringIO()
    workspace.export("labels", text)
    return text.getvalue()


def words(workspace, model="nmf"):
    return {word for topic in workspace.topics(model) for word in topic.words}


def test_its_lemmas_are_kept_in_context_and_the_tables_mistakes_are_corrected(biscuits):
    segments = [Segment("Cookies", "We use cookies. We use data, see www.a.test\nOpt out"), Segment("", "")]
    assert [" ".join(text) for text in Language("en", str(biscuits)).topic_lemmas(segments)] == [
        "biscuit <.> <h> we bake biscuit <.> we use data see <url> <.> opt-out <.>",
        "<h>",
    ]


def test_the_topics_follow_the_setting_and_the_labels_do_not(trained, biscuits, add):
    before, text = labels(trained), samples.policy(3).encode()
    categories = trained.analyze(text).categories
    shutil.copytree(biscuits, trained.path / "mine")
    offline_workspace(trained.path, 'pipeline = "mine"\n')
    # Until the update, text is still read as the current generation read it.
    assert trained.related("cookies")[0].source == "cookie"
    assert trained.update().rebuilt
    for model in ("nmf", "lda", "lsi"):
        assert {"biscuit", "cookie"} & {*trained.gensim_model(model).id2word.values()} == {"biscuit"}
    assert "biscuit" in words(trained)
    assert (labels(trained), trained.analyze(text).categories) == (before, categories)
    assert trained.related("cookies")[0].source == "biscuit"
    about_biscuits = {topic.id for topic in trained.topics() if "biscuit" in topic.words}
    assert about_biscuits & {topic.id for topic in trained.analyze(text).topics}
    assert trained.analyze(text).neighbours[0].similarity == 1
    assert list(trained.gensim_texts(texts=["Cookies!"])) == [["biscuit"]]
    assert "biscuit" in trained.report().with_name("topics.html").read_text()
    assert not trained.update().changed

    add(samples.rows([77]))
    result = trained.update()
    assert (result.rebuilt, result.new_policies) == (False, 1)
    offline_workspace(trained.path)
    assert trained.update().rebuilt
    assert "cookie" in words(trained)
    trained.rollback()
    assert any("biscuit" in terms for terms in trained.gensim_texts())
    assert trained.analyze(text).neighbours[0].similarity == 1


def test_a_pipeline_that_changed_is_not_used_with_the_old_topics(trained, biscuits):
    shutil.copytree(biscuits, trained.path / "mine")
    offline_workspace(trained.path, 'pipeline = "mine"\n')
    trained.update()
    saved(trained.path / "mine", "wafer")
    done = command(trained, "related", "cookies")
    assert (done.returncode, "has changed since the topics were fitted" in done.stderr) == (1, True)
    assert "from scratch" in command(trained, "update").stdout
    assert "wafer" in command(trained, "related", "cookies").stdout


def test_pipelines_with_one_name_and_version_are_told_apart(biscuits, tmp_path):
    folders = biscuits, shutil.copytree(biscuits, tmp_path / "copy"), saved(tmp_path / "other", "cracker")
    first, copy, other = (Language("en", str(folder)).topic_version for folder in folders)
    assert first == copy != other


@pytest.mark.parametrize(("name", "cause"), [("en_absent_sm", "cannot be loaded"), ("blank:de", "language 'de'")])
def test_a_wrong_pipeline_is_named_and_costs_nothing(trained, name, cause):
    before = trained.analyze("site1.test")
    offline_workspace(trained.path, f'pipeline = "{name}"\n')
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        trained.update()
    assert trained.analyze("site1.test") == before
