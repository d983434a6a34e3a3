"""Judges fitted models: their quality, their drift, and whether a rebuild is due."""

from policytopics.corpus.lemmas import GAP
from policytopics.models.generations import quality
from policytopics.models.generations.corpus import TrainingCorpus
from policytopics.models.generations.generation import FittedModels, Generation
from policytopics.models.generations.identity import carried_over
from policytopics.models.summary import MODELS, Fit, Summary, Topic
from policytopics.models.terms import MAX_WORDS, Matrix

_FIT_SAMPLE = 3000
# Fewer new segments than this say too little about drift.
_TELLING_SEGMENTS = 200


def _fit_to(models: FittedModels, corpus: TrainingCorpus) -> Fit:
    sample = corpus.sample(_FIT_SAMPLE)
    counts = models.terms.count(sample)
    explained = models.nmf.explained_variance(models.weighted("nmf", counts))
    possible_terms = int((~sample.where(GAP)).sum())
    known_terms = int(sample.flags(models.terms.columns.__contains__).sum())
    unknown_share = (possible_terms - known_terms) / max(1, possible_terms)
    return Fit(round(explained, 4), round(models.lda.perplexity(counts), 1), round(unknown_share, 4))


def keep_signs(models: FittedModels, before: FittedModels) -> None:
    """Turn LSI's directions after a rebuild the way that they pointed before."""
    for name in ("lsi", "segment_lsi"):
        earlier = carried_over(before.model(name).components, before.terms.words, models.terms.words)
        setattr(models, name, getattr(models, name).signed_like(earlier.T))


def summarise(
    models: FittedModels,
    corpus: TrainingCorpus,
    counts: Matrix,
    topics: dict[str, list[Topic]],
    parent: Generation | None,
    *,
    rebuilt: bool,
) -> Summary:
    """Sum up a generation. `corpus` is what it learnt, and `counts` are of a sample of all the segments learnt."""
    words = {model: [topic.words for topic in found] for model, found in topics.items()}
    earlier = None if rebuilt or parent is None else parent
    segments = int(models.segment_sums.texts)
    baseline = earlier.summary.baseline if earlier else _fit_to(models, corpus)
    drift = _fit_to(earlier.models, corpus) if earlier and corpus.segment_count else None
    at_rebuild = earlier.summary.segments_at_rebuild if earlier else segments
    telling = drift if corpus.segment_count >= _TELLING_SEGMENTS else None
    return Summary(
        kind="update" if earlier else "rebuild",
        parent=parent.id if parent else None,
        topic_count=len(topics["nmf"]),
        terms=len(models.terms),
        policies=int(models.policy_sums.texts),
        segments=segments,
        new_policies=corpus.document_count,
        new_segments=segments - (earlier.summary.segments if earlier else 0),
        new_terms=len(models.terms) - (earlier.summary.terms if earlier else 0),
        segments_at_rebuild=at_rebuild,
        baseline=baseline,
        drift=drift,
        rebuild_due=_reasons_to_rebuild(models, baseline, telling, segments / at_rebuild),
        coherence={model: round(quality.coherence(words[model], models.terms, counts), 4) for model in MODELS},
        diversity={model: round(quality.diversity(words[model]), 4) for model in MODELS},
        topics=topics,
        is_damped=earlier.summary.is_damped if earlier else models.weighting.is_damped,
    )


def _reasons_to_rebuild(models: FittedModels, baseline: Fit, drift: Fit | None, growth: float) -> list[str]:
    reasons = []
    if growth >= 2:
        reasons.append(f"the corpus is {growth:.1f} times its size at the last rebuild")
    if drift and drift.explained_variance < 0.7 * baseline.explained_variance:
        reasons.append(
            f"the topics explain {drift.explained_variance:.1%} of the new text, "
            f"against {baseline.explained_variance:.1%} of the old"
        )
    if drift and drift.unknown_share > baseline.unknown_share + 0.1:
        reasons.append(f"{drift.unknown_share:.0%} of the new text's words were unknown")
    if len(models.terms.words) >= MAX_WORDS:
        reasons.append("the vocabulary is full")
    return reasons
