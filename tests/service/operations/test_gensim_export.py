"""Someone who knows gensim can carry on with what the workspace hands out."""

import json
import subprocess
import sys

import numpy as np
import pyLDAvis
import pyLDAvis.gensim_models
import pytest
from gensim import corpora, matutils, models

from policytopics import InputError
from policytopics.corpus.store import generations
from policytopics.models.terms import unit
from policytopics.storage import Folder
from tests import samples
from tests.conftest import offline_workspace

CLASSES = {"nmf": models.Nmf, "guided": models.Nmf, "lda": models.LdaModel, "lsi": models.LsiModel}
EVERY_MODEL = pytest.mark.parametrize("model", CLASSES)


def dense(corpus, dictionary):
    return matutils.corpus2dense(corpus, len(dictionary)).T


@EVERY_MODEL
def test_the_classes_are_stock_and_the_streams_can_be_read_again(fitted, model):
    handed, corpus, texts = fitted.gensim_model(model), fitted.gensim_corpus(model), fitted.gensim_texts(model)
    assert (type(handed), type(handed.id2word)) == (CLASSES[model], corpora.Dictionary)
    assert (list(corpus), list(texts)) == (list(corpus), list(texts))
    assert len(list(handed[corpus])) == len(corpus) == len(texts) == len(list(texts)) >= 40


def test_the_corpora_are_the_texts_under_gensims_weights(fitted):
    def counted(model):
        dictionary = fitted.gensim_model(model).id2word
        return dictionary, [dictionary.doc2bow(text) for text in fitted.gensim_texts(model)]

    dictionary, counts = counted("lda")
    assert list(fitted.gensim_corpus("lda")) == counts
    own = corpora.Dictionary(fitted.gensim_texts("lda"))
    assert (dictionary.num_docs, dictionary.num_pos, dictionary.num_nnz) == (own.num_docs, own.num_pos, own.num_nnz)
    assert dictionary.dfs[dictionary.token2id["third party"]] == own.dfs[own.token2id["third party"]]

    dictionary, counts = counted("lsi")
    theirs = dense(models.LogEntropyModel(counts)[counts], dictionary)
    assert dense(fitted.gensim_corpus("lsi"), dictionary) == pytest.approx(theirs, abs=1e-5)


@pytest.mark.parametrize("is_damped", [False, True])
def test_nmfs_corpus_is_tf_idf_with_or_without_the_damping(trained, is_damped):
    offline_workspace(trained.path, f"damp_common_terms = {str(is_damped).lower()}\n")
    trained.update(rebuild=not is_damped)
    dictionary = trained.gensim_model("nmf").id2word
    counts = [dictionary.doc2bow(text) for text in trained.gensim_texts("nmf")]
    local = np.sqrt if is_damped else np.asarray
    smoothed = models.TfidfModel(
        dictionary=dictionary, wlocal=local, wglobal=lambda df, n: np.log((1 + n) / (1 + df)) + 1
    )
    with Folder(trained.path).reading() as store:
        damping = Folder(trained.path).generation(store).models.weighting.damping if is_damped else 1
    expected = unit(dense(smoothed[counts], dictionary) * damping)
    assert dense(trained.gensim_corpus("nmf"), dictionary) == pytest.approx(expected, abs=1e-5)


def test_topics_are_in_the_listed_order_after_a_rebuild(trained):
    trained.update(topics=16)
    with Folder(trained.path).reading() as store:
        by_row = [topic["id"] for topic in generations.current_summary(store)["topics"]["nmf"]]
    assert by_row != sorted(by_row)
    for model in CLASSES:
        handed = trained.gensim_model(model)
        for topic, weights in zip(trained.topics(model), handed.get_topics(), strict=False):
            listed = [weights[handed.id2word.token2id[word]] for word in topic.words]
            assert listed == pytest.approx(np.sort(weights)[::-1][: len(listed)]), model


@EVERY_MODEL
def test_new_text_is_vectorized_as_stored_text_is(fitted, model):
    text = samples.policy(0) if model == "lsi" else fitted.show("site0.test").segments[0].text
    vector, *nothing = fitted.gensim_corpus(model, texts=iter([text, "", "Zorblax!\x01"]))
    assert (vector, nothing) == (next(iter(fitted.gensim_corpus(model))), [[], []])
    assert list(fitted.gensim_texts(model, texts=[text])) == [next(iter(fitted.gensim_texts(model)))]
    assert list(fitted.gensim_corpus(model, texts=[""])) == [[]]


@pytest.mark.parametrize("model", ["nmf", "lda"])
def test_new_text_falls_into_the_listed_topic(fitted, model):
    [vector] = fitted.gensim_corpus(model, texts=["Parents may ask us to delete the data of children under 13."])
    strongest, _ = max(fitted.gensim_model(model)[vector], key=lambda pair: pair[1])
    assert "child" in fitted.topics(model)[strongest].words


@pytest.mark.parametrize(("texts", "cause"), [("One text.", "pass \\[text\\]"), (["a", None], "item 1 is NoneType")])
def test_texts_must_be_strings_in_a_list(fitted, texts, cause):
    with pytest.raises(InputError, match=cause):
        fitted.gensim_corpus(texts=texts)


@EVERY_MODEL
def test_coherence(fitted, model):
    handed, texts = fitted.gensim_model(model), fitted.gensim_texts(model)
    ours = models.CoherenceModel(handed, texts=texts, coherence="c_v", topn=10, processes=1).get_coherence()
    assert (0.2 if model == "lsi" else 0.6) < ours <= 1


def test_pyldavis(fitted):
    lda = fitted.gensim_model("lda")
    prepared = pyLDAvis.gensim_models.prepare(
        lda, fitted.gensim_corpus("lda"), lda.id2word, sort_topics=False, n_jobs=1
    )
    for number, topic in enumerate(fitted.topics("lda"), 1):
        assert topic.words[0] in prepared.sorted_terms(number, _lambda=1).Term.head(5).tolist()
    assert len(json.loads(prepared.to_json())["mdsDat"]["topics"]) == 13


def test_saved_models_load_and_learn_on_without_this_package(fitted, tmp_path):
    for model in CLASSES:
        fitted.gensim_model(model).save(str(tmp_path / model))
        corpora.MmCorpus.serialize(str(tmp_path / f"{model}.mm"), fitted.gensim_corpus(model))
    script = """if True:
        import sys
        sys.modules["policytopics"] = None
        from gensim import corpora, models
        for name, kind in dict(nmf=models.Nmf, guided=models.Nmf, lda=models.LdaModel, lsi=models.LsiModel).items():
            model, corpus = kind.load(name), corpora.MmCorpus(name + ".mm")
            row = -1 if name == "guided" else 0  # gensim knows no guides, so only the free topics stay.
            before = model.get_topics()[row].max()
            (model.add_documents if name == "lsi" else model.update)(corpus)
            print(before, model.get_topics()[row].max())
    """
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    before, after = np.loadtxt(done.stdout.splitlines()).T
    rows = [fitted.gensim_model(model).get_topics()[-1 if model == "guided" else 0] for model in CLASSES]
    assert before == pytest.approx([row.max() for row in rows])
    assert after == pytest.approx(before, rel=0.3)
