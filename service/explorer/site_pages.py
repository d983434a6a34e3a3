"""The report's page for each site. A page is made again only if something that it shows has changed."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.hermes import Hermes, Review, Scores, TopicShare, percentiles_of
from policytopics.analysis.history import Change
from policytopics.analysis.themes import TopicShares
from policytopics.corpus.document import digest
from policytopics.corpus.outcomes import Outcome
from policytopics.corpus.runtime import Progress, Workers, batched
from policytopics.corpus.store import Site, Store, Version, observations
from policytopics.explorer import rendering
from policytopics.explorer.report_files import MADE_FILE
from policytopics.operations.analyze import hermes_for
from policytopics.storage import Folder, write_if_changed

_SITES_PER_CHUNK = 150


@dataclass(frozen=True)
class SitePage:
    """`document` is the current policy's, where it can be analysed. `family` is how many sites share its template."""

    site: Site
    versions: Sequence[Version]
    current: Version
    changes: Sequence[Change]
    document: int | None
    family: int


def described_sites(
    store: Store,
    sites: Sequence[Site],
    changes: Sequence[Change],
    analysable: Mapping[str, int],
    families: Mapping[str, int],
) -> Iterator[SitePage]:
    """Without the times of the latest crawl, which would change every page every night."""
    versions, own_changes = defaultdict(list), defaultdict(list)
    for version in observations.all_versions(store):
        versions[version.site].append(replace(version, last_seen=None))
    for change in sorted(changes, key=lambda change: -change.version):
        own_changes[change.site].append(replace(change, other_sites=[], same_as=None))
    for site in (site for site in sites if site.versions):
        name = site.site
        shown = [version for version in versions[name] if version.document == analysable.get(name)]
        current = (shown or versions[name])[-1]
        is_fresh = current == versions[name][-1] and site.outcome in (Outcome.FOUND, "imported")
        yield SitePage(
            replace(site, attempted=None, last_seen=None if is_fresh else site.last_seen),
            versions[name],
            current,
            own_changes[name],
            analysable.get(name),
            families.get(name, 1),
        )


def write_site_pages(
    folder: Folder, reports: Path, hermes: Hermes, wanted: Sequence[SitePage], workers: Workers
) -> dict[str, Scores]:
    """Returns the scores of each site that has any."""
    templates = [path.read_bytes() for path in sorted(rendering.TEMPLATES.iterdir())]
    edition = digest(
        *templates, repr((hermes.is_reference, hermes.generation.id, hermes.categories.version, hermes.names)).encode()
    )
    stamps = {page.site.site: digest(edition, repr(page).encode()).hex() for page in wanted}
    made: dict[str, tuple[str, Scores]] = {}
    with suppress(OSError, ValueError):
        made = json.loads((reports / MADE_FILE).read_bytes())
    made = {
        name: entry
        for name, entry in made.items()
        if entry[0] == stamps.get(name) and (reports / rendering.site_file(name)).exists()
    }
    stale = [page for page in wanted if page.site.site not in made]
    # Forget first: if this run is cut short, a page that it rewrote must not pass for its earlier self.
    write_if_changed(reports / MADE_FILE, json.dumps(made, sort_keys=True))
    with Progress("Writing site pages", len(stale)) as progress:
        for scores in workers.map(
            partial(_write_chunk, folder.path.resolve(), reports.resolve(), edition), batched(stale, _SITES_PER_CHUNK)
        ):
            made |= {name: (stamps[name], found) for name, found in scores.items()}
            progress.advance(len(scores))
    write_if_changed(reports / MADE_FILE, json.dumps(made, sort_keys=True))
    return {name: scores for name, (_, scores) in made.items() if scores}


@lru_cache(maxsize=1)
def _hermes(path: Path, edition: bytes) -> Hermes:
    """A worker loads the models once for each edition of the report."""
    with Folder(path).reading() as store:
        return hermes_for(Folder(path), store)


def _write_chunk(path: Path, reports: Path, edition: bytes, chunk: list[SitePage]) -> dict[str, Scores]:
    """Report workers are always local, so they read the store and write their pages themselves."""
    hermes, scores = _hermes(path, edition), {}
    with Folder(path).reading() as store:
        language = Folder(path).generation_language(store)
    analysed = _analysed(Folder(path), hermes, sorted({page.document for page in chunk if page.document}))
    for page in chunk:
        name = page.site.site
        review, topics = analysed[page.document] if page.document else (None, [])
        ranks = percentiles_of(hermes.generation, review.scores) if review else {}
        scores[name] = (
            review.scores | {"typicality": ranks["typicality"], "raw": review.scores["typicality"]} if review else {}
        )
        html = rendering.render(
            "report_site.html",
            root="../../",
            page=page,
            review=review,
            ranks=ranks,
            topics=topics,
            hermes=hermes,
            language=language,
        )
        write_if_changed(reports / rendering.site_file(name), html)
    return scores


def _analysed(folder: Folder, hermes: Hermes, ids: list[int]) -> dict[int, tuple[Review, list[TopicShare]]]:
    if not ids:
        return {}
    with folder.reading() as store:
        batch = AnnotatedDocuments.stored(hermes.categories, hermes.language, store, ids)
        if hermes.is_reference:
            shares = hermes.infer_shares(batch)
        else:
            stored = TopicShares.of(hermes.generation, hermes.language).of_documents(store, ids)
            shares = [found.shares["nmf"] for found in stored]
    return dict(zip(ids, zip(hermes.review(batch), map(hermes.topic_mix, shares), strict=True), strict=True))
