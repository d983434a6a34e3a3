"""`analyze` and `related`: finds the policy that was asked for, and the corpus to hold it against."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.hermes import Analysis, Hermes, Lexicon, reference, refusal
from policytopics.analysis.statements import DocumentPractices, StatedPractice
from policytopics.corpus.document import Document, Page
from policytopics.corpus.errors import InputError, PolicyTopicsError
from policytopics.corpus.extraction import MIN_WORDS, extract_pages, extract_text, is_policy
from policytopics.corpus.lemmas import WordCounts
from policytopics.corpus.site_names import is_url, parse_address
from policytopics.corpus.sources import read_page
from policytopics.corpus.stages import load_structured
from policytopics.corpus.store import Store, crawls, documents, eligible, generations, lemmas, sites, temporary_scratch
from policytopics.corpus.streams import sample_terms
from policytopics.models.algorithms import SAMPLE_ROWS
from policytopics.operations.policies import stored_document
from policytopics.operations.practices import current_versions, stated_in
from policytopics.operations.readiness import is_ready
from policytopics.storage import Folder


class AnalysedPolicy(NamedTuple):
    """A policy with its analysis, which has all ambiguities. `led` has the passages that each topic leads."""

    document: Document
    analysis: Analysis
    led: Mapping[int, Sequence[int]]


def hermes_for(folder: Folder, store: Store) -> Hermes:
    """Make the analyzer for the workspace's current generation or, where it has none, the bundled reference."""
    generation = folder.generation(store)
    if generation is None:
        return replace(reference(), categories=folder.categories(), finder=folder.practice_finder())

    def read_counts(ids: list[int]) -> WordCounts:
        with folder.reading() as later:
            return lemmas.counts(later, ids)

    return Hermes(
        generation,
        folder.generation_language(store),
        folder.categories(),
        sites=eligible.sites_by_document(store),
        names=generations.topic_names(store, "nmf"),
        read_counts=read_counts,
        finder=folder.practice_finder(),
    )


def lexicon_for(store: Store, hermes: Hermes) -> Lexicon:
    if hermes.is_reference:
        return hermes.lexicon
    models = hermes.generation.models
    counts = models.terms.words.count(sample_terms(store, hermes.language, SAMPLE_ROWS))
    return Lexicon(models, hermes.language, models.word_sums.log_entropy(counts))


def analyze_document(
    hermes: Hermes, document: Document, leave_out: Sequence[str] = (), verdict: bool | None = None
) -> AnalysedPolicy:
    """Analyse a text afresh. `leave_out` names its own sites, and `verdict` stands in for the classifier's."""
    verdict = is_policy(document) if verdict is None else verdict
    if refusal(document, hermes.language):
        return AnalysedPolicy(document, hermes.analyze(document, verdict=verdict), {})
    batch = hermes.annotated(document)
    return _analyze_batch(hermes, batch, hermes.practices(batch), leave_out, verdict)


def analyze_stored(store: Store, hermes: Hermes, site: str, id_: int) -> AnalysedPolicy:
    """Analyse a site's document, from what `update` has stored if that is all there, down to the practices."""
    document, verdict = load_structured(store, [id_])[id_], documents.verdict(store, id_)
    is_learnt = not hermes.is_reference and id_ in hermes.sites and is_ready(store, DocumentPractices(hermes.finder))
    if not (is_learnt and current_versions(store, sites.require(store, site))) or refusal(document, hermes.language):
        return analyze_document(hermes, document, [site], verdict)
    batch = AnnotatedDocuments.stored(hermes.categories, hermes.language, store, [id_])
    return _analyze_batch(hermes, batch, stated_in(store, hermes.finder, id_, document), [site], verdict)


def _analyze_batch(
    hermes: Hermes,
    batch: AnnotatedDocuments,
    practices: list[StatedPractice],
    leave_out: Sequence[str],
    verdict: bool | None,
) -> AnalysedPolicy:
    [topics] = hermes.infer_topics(batch)
    analysis = hermes.analyze_annotated(batch, topics, practices, leave_out, verdict)
    return AnalysedPolicy(batch.documents[0], analysis, topics.led)


def review_stored(store: Store, hermes: Hermes, ids: Sequence[int]) -> dict[int, AnalysedPolicy]:
    """Analyse many stored policies at once, less their neighbours, their practices and their categories' terms."""
    if not ids:
        return {}
    batch = AnnotatedDocuments.stored(hermes.categories, hermes.language, store, ids)
    topics = hermes.infer_topics(batch) if hermes.is_reference else hermes.stored_topics(store, ids)
    analysed = {}
    for id_, document, review, own in zip(
        ids, batch.documents, hermes.review(batch, with_terms=False), topics, strict=True
    ):
        analysis = hermes.reviewed(document, review, own.shares, verdict=True)
        analysed[id_] = AnalysedPolicy(document, analysis, {} if hermes.is_reference else own.led)
    return analysed


def analyze(
    folder: Folder, source: str | os.PathLike[str] | bytes, *, all_ambiguities: bool, allow_private: bool
) -> Analysis:
    with folder.reading() as store:
        hermes, leave_out, verdict = hermes_for(folder, store), [], None
        language = hermes.language.code
        if isinstance(source, bytes):
            document = extract_pages([Page(source)], language)
        elif isinstance(source, str) and _is_text(source):
            document = extract_text(source, language)
        elif isinstance(source, str) and is_url(source):
            document, leave_out = _fetch(folder, source, allow_private), [parse_address(source)[0]]
        elif isinstance(source, str) and not _is_file(source):
            if sites.lookup(store, source) is None:
                raise InputError(
                    f"{source[:200]!r} is not a file, a stored site, a URL that begins with https://, "
                    f"or a text of {MIN_WORDS} words or more"
                )
            name, id_ = stored_document(store, source, None)
            document, leave_out, verdict = load_structured(store, [id_])[id_], [name], documents.verdict(store, id_)
        else:
            try:
                document = extract_pages([read_page(Path(source))], language)
            except InputError as error:
                raise InputError(f"{os.fspath(source)}: {error}") from None
    return hermes.analyze(document, leave_out=leave_out, all_ambiguities=all_ambiguities, verdict=verdict)


def _is_text(source: str) -> bool:
    """Say whether a source is a policy's text. A short one is more likely a mistyped name."""
    return len(source.split(maxsplit=MIN_WORDS)) >= MIN_WORDS and not _is_file(source)


def _is_file(name: str) -> bool:
    with suppress(OSError, ValueError):
        return Path(name).exists() and not Path(name).is_dir()
    return False


def _fetch(folder: Folder, address: str, allow_private: bool) -> Document:
    """The page at the address or, for a home page, the site's policy."""
    from policytopics.crawler.attempts import CrawlBatch
    from policytopics.crawler.batches import crawl_batch

    site, url = parse_address(address)
    settings = folder.settings.crawl
    settings = replace(settings, allow_private=settings.allow_private or allow_private)
    due = crawls.DueSite(0, site, url, policy_url=url if url.split("/", 3)[3] else None)
    with temporary_scratch() as scratch:
        [attempt] = crawl_batch(CrawlBatch([due], settings, scratch, language=folder.settings.language))
    if attempt.observation is None:
        raise PolicyTopicsError(
            f"no policy from {url}: {attempt.outcome}" + (attempt.detail and f" ({attempt.detail})")
        )
    return attempt.observation.document
