"""`report`: static, offline HTML. Each file is replaced in one step, and the index last."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from policytopics.analysis.categories import Labels
from policytopics.analysis.hermes import Hermes, Scores
from policytopics.analysis.history import MAJOR, Change, find_changes, find_families, rank_changes
from policytopics.analysis.themes import LeadingTopics, quotations
from policytopics.corpus.errors import InputError
from policytopics.corpus.runtime import Progress, batched
from policytopics.corpus.store import Store, eligible, labels, sites
from policytopics.explorer import feed, overview, rendering, report_files, site_pages
from policytopics.operations.analyze import hermes_for
from policytopics.operations.categories import align
from policytopics.operations.changes import LISTED_EDITS, diffs_for
from policytopics.operations.emerging import emerging
from policytopics.operations.models import list_generations
from policytopics.operations.status import status
from policytopics.operations.topics import listed_subtopics, topics_by_row, usable_models
from policytopics.storage import ADD_POLICIES, Folder, write_if_changed

_SITES_PER_LIST = 1000
_LISTED = 15
_RECENT_DAYS = 90
# A shorter text is vague or odd by chance.
_RANKED_WORDS = 300


def write_report(folder: Folder, output: Path | None = None) -> Path:
    reports = report_files.report_folder(folder, output)
    with folder.reading() as store:
        if not sites.count(store):
            raise InputError(
                f"there is nothing to report: {'--where selects no site' if folder.where else ADD_POLICIES}"
            )
    with (Folder(output) if output else folder).locked("report", "report"), folder.reading() as store:
        hermes, listed = hermes_for(folder, store), list(sites.listing(store))
        language = folder.generation_language(store)
        # Without models, the bundled reference stands in, and that is English.
        is_prepared = Labels(hermes.categories).has_run(store) if language.is_english else not hermes.is_reference
        labelled = labels.measures(store) if is_prepared else {}
        policies = {
            policy.site: policy.document for policy in eligible.current_policies(store) if policy.document in labelled
        }
        related = find_families(store, language) if policies else []
        with folder.workers() as workers:
            found = rank_changes(find_changes(store, diffs_for(folder), workers), LISTED_EDITS)
            sizes = {site: family.size for family in related for site in family.sites}
            wanted = list(site_pages.described_sites(store, listed, found, policies, sizes))
            scores = site_pages.write_site_pages(folder, reports, hermes, wanted, workers)
        with Progress("Writing the overview"):
            lists = list(batched(listed, _SITES_PER_LIST))
            spans = [(chunk[0].site, chunk[-1].site) for chunk in lists]
            for number, chunk in enumerate(lists, 1):
                html = rendering.render(
                    "report_sites.html",
                    root="",
                    language=language,
                    sites=chunk,
                    scores=scores,
                    spans=spans,
                    number=number,
                )
                write_if_changed(reports / f"sites-{number}.html", html)
            write_if_changed(
                reports / feed.FEED_FILE, feed.atom_feed(found, folder.path if reports == folder.reports else reports)
            )
            write_if_changed(reports / "style.css", (rendering.STATIC / "style.css").read_text("utf-8"))
            index = rendering.render(
                "report.html",
                root="",
                hermes=hermes,
                language=language,
                status=status(folder, store),
                where=folder.where,
                outcomes=sites.outcome_counts(store),
                fictional=any("fictional" in site.columns for site in listed),
                attempted=max((site.attempted or "" for site in listed), default=""),
                analysed=len(policies),
                coverage=overview.coverage(store, policies, hermes.categories.categories) if policies else None,
                families=related,
                **_changes(found),
                **_rankings(scores),
                **_topics(folder, store, hermes),
                **_trends(folder, store, bool(policies)),
            )
            write_if_changed(reports / "index.html", index)
            list_files = [f"sites-{number}.html" for number in range(1, len(lists) + 1)]
            report_files.delete_other_pages(reports, (page.site.site for page in wanted), list_files)
    return reports / "index.html"


def _changes(found: list[Change]) -> dict[str, Any]:
    """The list is of the latest changes, or a long history would bury them."""
    material = [change for change in found if change.material]
    latest = max((change.date for change in material), default=None)
    since = latest and (datetime.fromisoformat(latest) - timedelta(days=_RECENT_DAYS)).date().isoformat()
    recent = [change for change in material if since and change.date >= since]
    return {
        "change_count": len(found),
        "material_count": len(material),
        "major_count": sum(change.level == MAJOR for change in found),
        "recent": [change for change in rank_changes(recent, LISTED_EDITS) if not change.same_as],
        "since": since,
    }


def _rankings(scores: dict[str, Scores]) -> dict[str, Any]:
    rows = sorted(scores.items())
    rows = [row for row in rows if (row[1]["words"] or 0) >= _RANKED_WORDS] or rows
    return {
        "vaguest": sorted(rows, key=lambda row: -(row[1]["vagueness"] or 0))[:_LISTED],
        "least_typical": sorted(rows, key=lambda row: row[1]["raw"] or 0)[:_LISTED],
    }


def _topics(folder: Folder, store: Store, hermes: Hermes) -> dict[str, Any]:
    if hermes.is_reference:
        return {"topics": None}
    topics = {model: topics_by_row(folder, store, model) for model in usable_models(store)}
    leaders = LeadingTopics.of(hermes.generation, hermes.language).leaders(store)
    return {
        "topics": topics,
        "examples": {
            topic.id: quotations(store, hermes.language, leaders.passages(topic.id), 1) for topic in topics["nmf"]
        },
        "subtopics": listed_subtopics(folder, store),
        "themes": emerging(folder, store, None, None) if hermes.generation.summary.announced else [],
        "alignment": align(folder, store, "nmf", 10) if hermes.language.is_english else None,
        "generations": list_generations(store, pruned=True)[-10:],
    }


def _trends(folder: Folder, store: Store, labelled: bool) -> dict[str, Any]:
    trends = overview.report_trends(folder, store) if labelled else None
    return {"trends": trends, "charts": overview.charts(trends) if trends else {}}
