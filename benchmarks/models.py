"""The topic models beside their peers, and incremental fits beside batch ones. All get the same matrix."""

import shutil
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import svds
from threadpoolctl import threadpool_limits

from benchmarks.common import fitted, fresh, timed, written
from policytopics.corpus.language import ENGLISH
from policytopics.corpus.runtime import Workers
from policytopics.corpus.store import admissions, eligible
from policytopics.corpus.streams import StoredCorpus, segment_sample, segment_terms, word_counts
from policytopics.models.algorithms import Lda, Nmf, Stream, gensim_vectors
from policytopics.models.generations import Trainer, TrainingSettings, quality
from policytopics.models.generations.refits import fitted_nmf
from policytopics.models.terms import unit
from policytopics.storage import Folder
from training import datasets

K, PEER_SEGMENTS, ALONE = 24, 40_000, Workers(1)


def _models(workspace):
    with Folder(workspace.path).reading() as store:
        return Folder(workspace.path).generation(store).models


def _sample(size):
    """The crawl's models, and the counts and the sites of a random sample of its segments."""
    workspace = fitted("crawl")
    models = _models(workspace)
    with Folder(workspace.path).reading() as store:
        sample = segment_sample(store, ENGLISH, size)
    counts = models.terms.count(sample.bodies)
    has_terms = np.diff(counts.indptr) > 0
    return models, counts[has_terms], sample.sites[has_terms]


def coherence():
    """NMF on five samples with no segment in common."""
    from sklearn.decomposition import NMF

    import policytopics.models.algorithms.gensim_bridge  # noqa: F401 - Imports are not timed.

    (models, everything, sites), figures = _sample(5 * PEER_SEGMENTS), []
    terms = models.terms
    for rows in np.array_split(np.random.default_rng(7).permutation(everything.shape[0]), 5):
        counts = everything[rows]
        tfidf = models.weighted("nmf", counts)
        with threadpool_limits(1):
            ours, our_seconds = timed(fitted_nmf, tfidf, sites[rows], K, 0, ALONE)
        peer, peer_seconds = timed(NMF(K, init="nndsvd", random_state=0).fit, tfidf)
        fits = (ours.components, peer.components_)
        npmi = [quality.coherence([terms.top(row) for row in fit], terms, counts) for fit in fits]
        figures.append([*npmi, our_seconds, peer_seconds])
    for name, row in (*enumerate(figures, 1), ("mean", np.mean(figures, axis=0))):
        print("{}: NPMI {:.3f} against scikit-learn's {:.3f}, in {:.1f} s against {:.1f} s".format(name, *row))


def peers():
    import tomotopy
    from gensim.models import LdaModel
    from sklearn.decomposition import NMF

    import policytopics.models.algorithms.gensim_bridge  # noqa: F401 - Imports are not timed.

    models, counts, sites = _sample(PEER_SEGMENTS)
    terms, tfidf = models.terms, models.weighted("nmf", counts)

    def say(name, components, seconds, nmf=False):
        npmi = quality.coherence([terms.top(row) for row in components], terms, counts)
        topics = np.ascontiguousarray(unit(components).T, dtype=np.float32)
        variance = f", variance {Nmf(topics, *[np.zeros(0)] * 3).explained_variance(tfidf):.4f}" if nmf else ""
        print(f"{name}: {seconds:.1f} s, NPMI {npmi:.3f}{variance}", flush=True)

    def our_lda():
        stream = Stream.of(counts)
        weights = nmf.transform(models.weighted("nmf", stream.sample))
        return Lda.start(stream.sample, weights, nmf.topics).learn(stream, ALONE)

    with threadpool_limits(1):
        nmf, nmf_seconds = timed(fitted_nmf, tfidf, sites, K, 0, ALONE)
        lda, seconds = timed(our_lda)
    say("our NMF", nmf.components, nmf_seconds, nmf=True)
    peer, peer_seconds = timed(NMF(K, init="nndsvd", random_state=0).fit, tfidf)
    say("scikit-learn NMF", peer.components_, peer_seconds, nmf=True)
    say(f"our LDA ({seconds + nmf_seconds:.1f} s with the NMF that starts it)", lda.components, seconds)
    corpus = gensim_vectors(counts)
    for passes in (1, 3):
        peer, seconds = timed(
            LdaModel, corpus, K, dict(enumerate(terms.names)), passes=passes, random_state=0, eval_every=None
        )
        say(f"gensim LdaModel, {passes} passes", peer.get_topics(), seconds)
    peer = tomotopy.LDAModel(k=K, seed=0)
    for text in corpus:
        peer.add_doc([str(column) for column, count in text for _ in range(int(count))])
    _, seconds = timed(peer.train, 200)
    components = np.zeros((K, len(terms)))
    components[:, list(map(int, peer.used_vocabs))] = [peer.get_topic_word_dist(topic) for topic in range(K)]
    say("tomotopy, 200 iterations on every core", components, seconds)


def incremental():
    """Twenty updates, vocabulary and weights included, beside one fit. The last twentieth and a bit is held out."""
    workspace, scratch = fitted("crawl"), fresh("scratch").path
    with Folder(workspace.path).reading() as store, Workers() as workers, threadpool_limits(1):
        step, site_numbers = admissions.end(store) // 21, admissions.site_numbers(store, 0)
        stretches = [admissions.since(store, start * step) for start in range(21)]

        def train(first, last, parent):
            shutil.rmtree(scratch)
            end, later = (last - first) * step, set(stretches[last].segments)
            stretch = stretches[first]
            own = [pair for pair in zip(stretch.segments, stretch.origins, strict=True) if pair[0] not in later]
            segments, origins = zip(*own, strict=True)
            selection = admissions.Selection(stretch.documents[:end], stretch.sites[:end], segments, 0, origins)
            corpus = StoredCorpus(store, workers, ENGLISH, selection, np.ones(len(selection.documents)), site_numbers)
            return Trainer(corpus, workers, TrainingSettings(), Path(scratch)).train(last * step, parent)

        fits = {"one fit": train(0, 20, None), "20 updates": None}
        for number in range(20):
            fits["20 updates"] = train(number, number + 1, fits["20 updates"])
        held_out = segment_terms(store, ENGLISH, stretches[20].segments)
        policies = stretches[0].documents[: 20 * step]
        # Both are judged on the terms that they share, under the batch fit's weights.
        shared = [name for name in fits["one fit"].terms.names if name in fits["20 updates"].terms.columns]
        columns = {name: [models.terms.columns[term] for term in shared] for name, models in fits.items()}
        counts = fits["one fit"].terms.count(held_out)
        counts, tfidf = (own[:, columns["one fit"]] for own in (counts, fits["one fit"].weighted("nmf", counts)))
        for name, models in fits.items():
            variance = Nmf(models.nmf.topics[columns[name]], *[np.zeros(0)] * 3).explained_variance(tfidf)
            perplexity = Lda(models.lda.counts[columns[name]], 1).perplexity(counts)
            matrix = models.policy_sums.log_entropy(
                sparse.vstack(list(map(models.terms.words.from_counts, word_counts(store, policies))))
            )
            exact = np.sort(svds(matrix, 10, return_singular_vectors=False))[::-1]
            print(f"{name}: {len(models.terms)} terms, held-out variance {variance:.4f}, perplexity {perplexity:.0f}")
            print(
                f"  largest error of LSI's singular values against the exact SVD: {np.abs(models.lsi.singular_values[:10] / exact - 1).max():.1%}"
            )
        for name in ("lsi", "segment_lsi"):
            ratios = (
                getattr(fits["20 updates"], name).singular_values[:10]
                / getattr(fits["one fit"], name).singular_values[:10]
            )
            print(f"{name}, first 10 singular values of 20 updates over one fit:", ratios.round(3))


def stability():
    workspace, rows = fresh("stability"), list(datasets.rows("crawl.jsonl.xz", 2205))
    before = None
    for name, batch in (("2,000", rows[:2000]), ("5 more", rows[2000:2005]), ("10% more", rows[2005:])):
        workspace.import_(written(workspace, batch))
        workspace.update()
        after = {model: workspace.topics(model) for model in ("nmf", "lda", "guided")}
        for model, topics in after.items() if before else ():
            pairs = list(zip(before[model], topics, strict=True))
            kept, cosine = (
                min(len({*a.words} & {*b.words}) for a, b in pairs),
                np.mean([1 - topic.moved for topic in topics]),
            )
            print(
                f"{name}, {model}: at least {kept} top terms kept, mean cosine {cosine:.4f}, ids kept: {all(a.id == b.id for a, b in pairs)}"
            )
        before = after


def replay():
    workspace, years = fresh("replay"), defaultdict(list)
    for row in datasets.rows("history.jsonl.xz"):
        years[row["date"][:4]].append(row)
    for year in sorted(years):
        workspace.import_(written(workspace, years[year]))
        result, models = workspace.update(), _models(workspace)
        with Folder(workspace.path).reading() as store:
            print(
                f"{year}: {len(eligible.current_policies(store))} sites, {'rebuilt' if result.rebuilt else 'updated'}",
                end="",
            )
        for word in sorted({"gdpr", "ccpa"} & models.terms.columns.keys()):
            weights = models.nmf.topics[models.terms.columns[word]]
            print(
                f"; {word} {weights.max():.3f} in [{', '.join(models.terms.top(models.nmf.components[weights.argmax()], 4))}]",
                end="",
            )
        print(flush=True)


if __name__ == "__main__":
    for part in (coherence, peers, incremental, stability, replay):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
