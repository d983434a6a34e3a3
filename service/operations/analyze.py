"""`analyze` and `related`: finds the policy that was asked for, and the corpus to hold it against."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from policytopics.analysis.hermes import Analysis, Hermes, Lexicon, reference
from policytopics.corpus.document import Document, Page
from policytopics.corpus.errors import InputError, PolicyTopicsError
from policytopics.corpus.extraction import MIN_WORDS, extract_pages, extract_text
from policytopics.corpus.lemmas import WordCounts
from policytopics.corpus.site_names import is_url, parse_address
from policytopics.corpus.sources import read_page
from policytopics.corpus.store import Store, crawls, documents, eligible, generations, lemmas, sites, temporary_scratch
from policytopics.corpus.streams import sample_terms
from policytopics.models.algorithms import SAMPLE_ROWS
from policytopics.operations.policies import stored_document
from policytopics.storage import Folder


def hermes_for(folder: Folder, store: Store) -> Hermes:
    """Against the workspace's current generation, or the bundled reference where it has none."""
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


def analyze_site(store: Store, hermes: Hermes, site: str, *, all_ambiguities: bool) -> Analysis:
    name, document = stored_document(store, site, None)
    verdict = documents.verdict(store, document)
    return hermes.analyze(
        documents.load(store, document), leave_out=[name], all_ambiguities=all_ambiguities, verdict=verdict
    )


def analyze(
    folder: Folder, source: str | os.PathLike[str] | bytes, *, all_ambiguities: bool, allow_private: bool
) -> Analysis:
    with folder.reading() as store:
        hermes, leave_out = hermes_for(folder, store), []
        if isinstance(source, bytes):
            document = extract_pages([Page(source)])
        elif isinstance(source, str) and _is_text(source):
            document = extract_text(source)
        elif isinstance(source, str) and is_url(source):
            document, leave_out = _fetch(folder, source, allow_private), [parse_address(source)[0]]
        elif isinstance(source, str) and not _is_file(source):
            if sites.lookup(store, source) is None:
                raise InputError(
                    f"{source[:200]!r} is not a file, a stored site, a URL that begins with https://, "
                    f"or a text of {MIN_WORDS} words or more"
                )
            return analyze_site(store, hermes, source, all_ambiguities=all_ambiguities)
        else:
            try:
                document = extract_pages([read_page(Path(source))])
            except InputError as error:
                raise InputError(f"{os.fspath(source)}: {error}") from None
    return hermes.analyze(document, leave_out=leave_out, all_ambiguities=all_ambiguities)


def _is_text(source: str) -> bool:
    """A shorter text could not be analysed, and is more likely a mistyped name."""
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
        [attempt] = crawl_batch(CrawlBatch([due], settings, scratch))
    if attempt.observation is None:
        raise PolicyTopicsError(
            f"no policy from {url}: {attempt.outcome}" + (attempt.detail and f" ({attempt.detail})")
        )
    return attempt.observation.document
