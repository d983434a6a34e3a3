"""`analyze` and `related`: finds the policy that was asked for, and the corpus to hold it against."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.hermes import AnalysedPolicy, Hermes, Lexicon, PolicyReading, Relation, reference, refusal
from policytopics.analysis.statements import DocumentPractices, SegmentStatements
from policytopics.corpus.document import Document, Page
from policytopics.corpus.errors import InputError, PolicyTopicsError
from policytopics.corpus.extraction import MIN_WORDS, extract_pages, extract_text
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


def related(folder: Folder, word: str, top: int, depth: int) -> list[Relation]:
    with folder.reading() as store:
        return lexicon_for(store, hermes_for(folder, store)).related(word, top, depth)


def analyze(folder: Folder, source: str | os.PathLike[str] | bytes, *, allow_private: bool) -> AnalysedPolicy:
    """Analyse a file's bytes, a text, the page at an address, a stored site or a file."""
    with folder.reading() as store:
        hermes = hermes_for(folder, store)
        if isinstance(source, bytes):
            return hermes.analyze(extract_pages([Page(source)], hermes.language.code))
        if not isinstance(source, str) or _is_file(source):
            return hermes.analyze(_read(source, hermes.language.code))
        if _is_text(source):
            return hermes.analyze(extract_text(source, hermes.language.code))
        if is_url(source):
            return hermes.analyze(_fetch(folder, source, allow_private), leave_out=[parse_address(source)[0]])
        if sites.lookup(store, source) is None:
            raise InputError(
                f"{source[:200]!r} is not a file, a stored site, a URL that begins with https://, "
                f"or a text of {MIN_WORDS} words or more"
            )
        return analyze_site(store, hermes, source)


def analyze_site(store: Store, hermes: Hermes, site: str) -> AnalysedPolicy:
    """Analyse a site's policy: from what `update` has stored if that is all there, and otherwise afresh."""
    name, id_ = stored_document(store, site, None)
    document = load_structured(store, [id_])[id_]
    is_learnt = not hermes.is_reference and id_ in hermes.sites and is_ready(store, DocumentPractices(hermes.finder))
    if is_learnt and current_versions(store, sites.require(store, site)) and not refusal(document, hermes.language):
        return analyze_stored(store, hermes, [id_], leave_out=[name])[id_]
    return hermes.analyze(document, leave_out=[name], verdict=documents.verdict(store, id_))


def analyze_stored(
    store: Store, hermes: Hermes, ids: Sequence[int], leave_out: Sequence[str] = (), *, in_full: bool = True
) -> dict[int, AnalysedPolicy]:
    """Analyse documents from what `update` has stored. The other arguments are as for `Hermes.analyze_batch`."""
    if not ids:
        return {}
    batch = AnnotatedDocuments.stored(hermes.categories, hermes.language, store, ids)
    topics = hermes.infer_topics(batch) if hermes.is_reference else hermes.stored_topics(store, ids)
    readings = None
    if is_ready(store, DocumentPractices(hermes.finder)):
        stage = SegmentStatements(hermes.finder)
        readings = [
            PolicyReading(stage.of_document(store, id_), stated_in(store, hermes.finder, id_, document))
            for id_, document in zip(ids, batch.documents, strict=True)
        ]
    verdicts = [documents.verdict(store, id_) for id_ in ids]
    analysed = hermes.analyze_batch(batch, topics, readings, verdicts, leave_out, in_full=in_full)
    return dict(zip(ids, analysed, strict=True))


def _read(path: str | os.PathLike[str], language: str) -> Document:
    try:
        return extract_pages([read_page(Path(path))], language)
    except InputError as error:
        raise InputError(f"{os.fspath(path)}: {error}") from None


def _is_text(source: str) -> bool:
    """Say whether a source is a policy's text. A short one is more likely a mistyped name."""
    return len(source.split(maxsplit=MIN_WORDS)) >= MIN_WORDS


def _is_file(name: str) -> bool:
    with suppress(OSError, ValueError):
        return Path(name).exists() and not Path(name).is_dir()
    return False


def _fetch(folder: Folder, address: str, allow_private: bool) -> Document:
    """Fetch the page at the address or, for a home page, the site's policy."""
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
