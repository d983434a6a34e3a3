"""`Workspace`: the library's face. Each method mirrors a command, and delegates to a module of `operations`.

A module that needs NumPy is imported when it is first used, so that `status` does not wait for it.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from policytopics import operations
from policytopics.corpus.errors import InputError
from policytopics.corpus.outcomes import outcome_named
from policytopics.corpus.runtime import log
from policytopics.corpus.store import Import, Match, MatchCount, Site, Store, documents, imports, sites, subsets
from policytopics.models.summary import Topic
from policytopics.operations.models import GenerationInfo, compare_topics, list_generations, prune, rollback
from policytopics.operations.policies import overrule, set_paused, stored_document
from policytopics.operations.status import Status, status
from policytopics.operations.topics import listed_topics, rename_topic
from policytopics.operations.update import UpdateResult, update
from policytopics.storage import Folder

if TYPE_CHECKING:
    from policytopics.analysis.categories import Alignment, Evaluation
    from policytopics.analysis.changes import Change
    from policytopics.analysis.hermes import Analysis, Relation
    from policytopics.analysis.statements import Accuracy
    from policytopics.analysis.trends import Family, Trends
    from policytopics.corpus.document import Document
    from policytopics.corpus.sources import ImportResult
    from policytopics.models.algorithms import Reiterable, Vector
    from policytopics.models.generations import Comparison
    from policytopics.operations import export, gensim_export, import_  # noqa: F401 - So that mypy sees them.
    from policytopics.operations.backup import BackupResult
    from policytopics.operations.check import CheckResult
    from policytopics.operations.columns import ColumnsResult
    from policytopics.operations.compare import Contrasts
    from policytopics.operations.crawl import CrawlResult
    from policytopics.operations.emerging import EmergingTheme
    from policytopics.operations.practice_accuracy import AuditRow, PracticeInfo
    from policytopics.operations.practices import SitePractice
    from policytopics.operations.remove import Removal
    from policytopics.operations.statements import FlowCount, SiteStatement
    from policytopics.operations.topic_detail import TopicDetail
    from policytopics.run import RunResult

Place = str | os.PathLike[str]
Where = str | Iterable[str] | Mapping[str, object] | None


def _at_least_one(value: int, name: str) -> int:
    if value < 1:
        raise InputError(f"{name} must be at least 1, not {value}")
    return value


def _names(sites: Iterable[str | Iterable[str]]) -> list[str]:
    return [name for item in sites for name in ([item] if isinstance(item, str) else item)]


def _renew_reports(folder: Folder) -> None:
    from policytopics.explorer.report import renew_reports

    renew_reports(folder)


class Workspace:
    """One folder of policies, models and reports. The first crawl or import creates it.

    Until then only the methods that need no corpus work, such as `analyze`. The others raise `InputError`, so that a
    misspelt path does not pass for an empty result.

    A method that lists or counts sites takes `where`: a condition on the sites' own columns, such as `"rank<1000"`, or
    a list of them, or a dict of columns and values.

    :param path: The folder. Its `policytopics.toml`, if it has one, is read again by each call.

    Example::

        workspace = Workspace("policytopics-demo")
        print([topic.name for topic in workspace.topics()])
    """

    def __init__(self, path: Place) -> None:
        self.path = Folder(Path(path).expanduser()).path

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    def _folder(self, where: Where) -> Folder:
        folder = Folder(self.path, subsets.parse_conditions(where))
        folder.require_workspace()
        return folder

    @contextmanager
    def _reading(self, where: Where = None) -> Iterator[tuple[Folder, Store]]:
        folder = self._folder(where)
        with folder.reading() as store:
            yield folder, store

    @contextmanager
    def _writing(self) -> Iterator[tuple[Folder, Store]]:
        folder = Folder(self.path)
        with folder.writing() as store:
            yield folder, store

    def demo(self) -> Path:
        """Crawl the bundled fictional sites on loopback, twice, and return the report's path."""
        from policytopics.demo import run_demo

        return run_demo(Folder(self.path))

    def run(
        self,
        sites: Place | Iterable[str] | None = None,
        *,
        force: bool = False,
        retry: Sequence[str] = (),
        allow_private: bool = False,
        budget: float | None = None,
        topics: int | None = None,
        scheduler: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> RunResult:
        """Run `crawl`, `update` and `report`, with their arguments. The result is also left in reports/run.json."""
        from policytopics.run import run

        options = operations.crawl.CrawlOptions(force, retry, allow_private, budget, scheduler)
        return run(Folder(self.path), operations.crawl.read_sites(sites, columns), options, topics)

    def crawl(
        self,
        sites: Place | Iterable[str] | None = None,
        *,
        force: bool = False,
        retry: Sequence[str] = (),
        allow_private: bool = False,
        budget: float | None = None,
        scheduler: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> CrawlResult:
        """Add sites, and fetch the policies of those that are due. Bad rows are counted, and raise no error.

        :param sites: A site list's path, or some domains or URLs. Without it, only earlier sites are fetched. A site
            that the same file had before, and that no list has now, is no longer crawled.
        :param force: Fetch every site in full, due or not.
        :param retry: Also fetch the sites whose last outcome is one of these, such as `["timeout"]`.
        :param allow_private: Allow private and loopback addresses.
        :param budget: Begin no site after this many seconds.
        :param scheduler: The address of a Dask scheduler to send the work to.
        :param columns: The names of the list's columns for the roles `url`, `site` and `policy_url`, where they are
            others, such as `{"url": "Web address"}`.
        """
        options = operations.crawl.CrawlOptions(force, retry, allow_private, budget, scheduler)
        return operations.crawl.crawl(Folder(self.path), operations.crawl.read_sites(sites, columns), options)

    def import_(
        self,
        *paths: Place | Iterable[Place],
        site: str | None = None,
        date: str | None = None,
        day_first: bool | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        scheduler: str | None = None,
    ) -> ImportResult:
        """Import policies. Importing twice adds nothing. Bad rows are counted, and raise no error.

        :param paths: Files, folders and zips, or lists of them.
        :param site: The site of the files and rows that name none.
        :param date: The date of those that give none, such as `"2024-05-31"`.
        :param day_first: Whether `01/02/2024` is the first of February. If None, such a date is refused.
        :param columns: The names of the tables' columns for the roles `text`, `site`, `url` and `date`, where they are
            others, such as `{"text": "Body"}`.
        :param encoding: The encoding of text that is not Unicode, such as `"mac_roman"`. By default Windows-1252, and
            text that makes no sense in that is refused.
        :param scheduler: The address of a Dask scheduler to send the work to.
        """
        places = [Path(path) for item in paths for path in ([item] if isinstance(item, str | os.PathLike) else item)]
        options = operations.import_.ImportOptions(site, date, day_first, columns, encoding)
        return operations.import_.import_files(Folder(self.path), places, options, scheduler)

    def update(self, *, topics: int | None = None, rebuild: bool = False, scheduler: str | None = None) -> UpdateResult:
        """Lemmatize, label and compare the new text, and train the models on it.

        :param topics: The number of topics: by default as before, or 24. Another number means a rebuild.
        :param rebuild: Fit the models afresh on each site's current policy.
        :param scheduler: The address of a Dask scheduler to send the work to.
        """
        return update(Folder(self.path), _renew_reports, topics, rebuild=rebuild, scheduler=scheduler)

    def status(self, *, where: Where = None) -> Status:
        """Count what the workspace holds, and say what to do next.

        :param where: Only the sites that meet these conditions on their own columns.
        """
        with self._reading(where) as (folder, store):
            return status(folder, store)

    def sites(self, *, outcome: str | None = None, where: Where = None) -> list[Site]:
        """List the sites by name.

        :param outcome: Only those whose last crawl had this outcome, such as `"blocked"`.
        :param where: Only the sites that meet these conditions on their own columns.
        """
        with self._reading(where) as (_, store):
            return list(sites.listing(store, outcome and outcome_named(outcome)))

    def show(self, site: str, *, version: int | None = None) -> Document:
        """Return a site's policy or, if it has none, the page that was rejected.

        :param site: Its name or its address.
        :param version: An earlier version, counted from 1. By default, the current one.
        """
        with self._reading() as (_, store):
            return documents.load(store, stored_document(store, site, version)[1])

    def overrule(self, site: str, *, is_policy: bool = True, version: int | None = None) -> None:
        """Correct the classifier on the page that was last seen on a site.

        :param site: Its name or its address.
        :param is_policy: Whether that page is a privacy policy. If not, it is no change, and the policy before it
            stays in force.
        :param version: This version, counted from 1, in place of the last page.
        """
        with self._writing() as (_, store):
            overrule(store, site, is_policy, version)

    def columns(self, path: Place, *, columns: Mapping[str, str] | None = None) -> ColumnsResult:
        """Attach a table's columns to the stored sites. An empty cell changes nothing. Bad rows raise no error.

        :param path: A table with `site`, `domain` or `url`, and any other columns.
        :param columns: The names of its columns for the roles `site` and `url`, where they are others.
        """
        return operations.columns.attach_columns(Folder(self.path), Path(path), columns)

    def imports(self) -> list[Import]:
        """List the imports that `remove` can undo, the oldest first."""
        with self._reading() as (_, store):
            return imports.listing(store)

    def remove(
        self,
        *sites: str | Iterable[str],
        version: int | None = None,
        undo_import: int | str | None = None,
        dry_run: bool = False,
    ) -> Removal:
        """Remove sites, a version or an import from the store, the report and the disk, for good and without asking.

        The models forget the text at the next `update(rebuild=True)`.

        :param sites: Their names or addresses, or lists of them.
        :param version: Only this version of one site, counted from 1.
        :param undo_import: In place of sites, what the import with this id added, or the `"last"` one.
        :param dry_run: Only say what would go.

        Example::

            print(workspace.remove("coinwren.example", dry_run=True).versions)
        """
        return operations.remove.remove(Folder(self.path), _renew_reports, _names(sites), version, undo_import, dry_run)

    def pause(self, *sites: str | Iterable[str]) -> None:
        """Stop crawling sites, even if a site list has them. Their history stays.

        :param sites: Their names or addresses, or lists of them.
        """
        with self._writing() as (_, store):
            set_paused(store, _names(sites), is_paused=True)

    def resume(self, *sites: str | Iterable[str]) -> None:
        """Crawl paused sites again.

        :param sites: As for `pause`.
        """
        with self._writing() as (_, store):
            set_paused(store, _names(sites), is_paused=False)

    def check(self) -> CheckResult:
        """Read the whole workspace, and name any damage with its remedy. Nothing is changed."""
        return operations.check.check(Folder(self.path))

    def backup(self, path: Place) -> BackupResult:
        """Copy the workspace as it is at one moment, even while a writer runs, and check the copy.

        :param path: A new folder. It becomes a workspace, without the reports.
        """
        return operations.backup.backup(Folder(self.path), Path(path))

    def topics(self, model: str = "nmf") -> list[Topic]:
        """List a model's topics by id or, for LSI, by singular value.

        :param model: `nmf`, `lda`, `lsi` or `guided`.
        """
        with self._reading() as (folder, store):
            return listed_topics(folder, store, model)

    def topic(self, topic: int, *, model: str = "nmf", where: Where = None) -> TopicDetail:
        """Describe one topic or subtopic: its subtopics, its categories, its share over time, and typical passages.

        :param topic: Its id.
        :param model: `nmf`, `lda` or `guided`. Only NMF's topics have subtopics.
        :param where: Only the sites that meet these conditions on their own columns.
        """
        with self._reading(where) as (folder, store):
            return operations.topic_detail.topic_detail(folder, store, model, topic)

    def emerging(
        self, *, since: str | None = None, generation: int | None = None, where: Where = None
    ) -> list[EmergingTheme]:
        """Find the themes that many sites have taken up, the strongest first.

        By default it looks at the last year of dated policies or, without dates, at what the last update learnt.

        :param since: From this year, month or day on, such as `"2023"`.
        :param generation: In what has been learnt after this generation.
        :param where: Only the sites that meet these conditions on their own columns.
        """
        with self._reading(where) as (folder, store):
            return operations.emerging.emerging(folder, store, since, generation)

    def rename_topic(self, topic: int, name: str, *, model: str = "nmf") -> None:
        """Give a topic or a subtopic a name, which it keeps for as long as it keeps its meaning.

        :param topic: Its id.
        :param name: Up to 200 characters.
        :param model: As for `topics`.
        """
        rename_topic(Folder(self.path), model, topic, name)

    def models(self) -> list[GenerationInfo]:
        """List the generations that are kept, the oldest first."""
        with self._reading() as (_, store):
            return list_generations(store)

    def rollback(self, generation: int | None = None) -> int:
        """Make another generation current, and return its id.

        :param generation: One that is kept. By default, the current one's parent.
        """
        with self._writing() as (folder, store):
            return rollback(folder, store, generation)

    def prune(self, keep: int = 1) -> list[int]:
        """Delete old generations, never the current one, and return their ids.

        :param keep: How many to keep, the current one among them.
        """
        with self._writing() as (folder, store):
            # An earlier generation may be the only sound one.
            if generation := folder.generation(store):
                generation.load_all()
            return prune(folder, store, keep)

    def compare_topics(self, counts: Sequence[int], *, figure: Place | None = None) -> list[Comparison]:
        """Try NMF with several numbers of topics, and choose one. Nothing is changed.

        :param counts: The numbers to try, such as `[12, 24, 48]`.
        :param figure: Also draw the results in this PNG, SVG or PDF file.
        """
        with self._reading() as (folder, store):
            found = compare_topics(folder, store, counts)
        if figure is not None:
            from policytopics.explorer.drawings import draw_comparisons

            draw_comparisons(found, Path(figure))
        return found

    def vocabulary(self, top: int = 10) -> dict[str, list[str]]:
        """Return the terms that mark each category most.

        :param top: How many for each category.
        """
        return Folder(self.path).categories().vocabulary(_at_least_one(top, "top"))

    def train_categories(self, path: Place) -> Evaluation:
        """Fit the workspace's own category model, label the policies with it, and return its cross-validation.

        :param path: OPP-115, or a table with the columns `text` and `label`.
        """
        return operations.categories.train(Folder(self.path), Path(path))

    def evaluate_categories(self, path: Place) -> Evaluation:
        """Cross-validate a category model in five folds by policy. Nothing is changed.

        :param path: As for `train_categories`.
        """
        return operations.categories.evaluate(Path(path))

    def align(self, model: str = "nmf", *, top: int = 10, subtopics: bool = False) -> Alignment:
        """Match the categories with the topics, as Liu et al. (2016) do.

        :param model: As for `topics`.
        :param top: How many of each one's terms are compared.
        :param subtopics: Compare NMF's subtopics too, which the paper does not. They follow the topics in the result.
        """
        with self._reading() as (folder, store):
            return operations.categories.align(folder, store, model, _at_least_one(top, "top"), subtopics=subtopics)

    def analyze(self, source: Place | bytes, *, all_ambiguities: bool = False, allow_private: bool = False) -> Analysis:
        """Analyse one policy against this corpus or, if there are no models yet, the bundled reference.

        :param source: A policy's text, a file's path, a URL, a stored site's name, or a file's bytes. A string of 20
            words or more is a text, unless a file has that name.
        :param all_ambiguities: List every ambiguity, and not only the first 15.
        :param allow_private: Allow a URL with a private or loopback address.
        """
        analysed = operations.analyze.analyze(Folder(self.path), source, allow_private=allow_private)
        return analysed.result(all_ambiguities=all_ambiguities)

    def related(self, word: str, *, top: int = 10, depth: int = 1) -> list[Relation]:
        """List the words that policies use in the same contexts as one word.

        :param word: In any inflection.
        :param top: How many of its nearest words.
        :param depth: Follow the relations this many steps, up to 3.
        """
        return operations.analyze.related(Folder(self.path), word, _at_least_one(top, "top"), depth)

    def practices(
        self, site: str | None = None, *, practice: str | None = None, stance: str | None = None, where: Where = None
    ) -> list[SitePractice]:
        """Give each site's stance on each practice, with the sentences of its current policy that show it.

        :param site: Only this site, by its name or its address.
        :param practice: Only this practice, such as `"sells"`, or those that begin alike, such as `"right:*"`.
        :param stance: Only `yes`, `no`, `mixed` or `silent`.
        :param where: Only the sites that meet these conditions on their own columns.

        Example::

            for row in workspace.practices(practice="trains-ai", stance="yes"):
                print(row.site, row.evidence[0].text)
        """
        with self._reading(where) as (folder, store):
            return operations.practices.site_practices(folder, store, site, practice, stance)

    def statements(
        self,
        site: str | None = None,
        *,
        act: str | None = None,
        data: str | None = None,
        party: str | None = None,
        purpose: str | None = None,
        stance: str | None = None,
        where: Where = None,
    ) -> list[SiteStatement]:
        """Give what the current policies say is collected, shared, sold or kept: which data, who gets it, and why.

        :param site: Only this site, by its name or its address.
        :param act: Only `collects`, `shares`, `sells` or `keeps`.
        :param data, party, purpose: Only the statements that name this kind, such as `"location"`, `"advertiser"` or
            `"marketing"`.
        :param stance: Only `yes` or `no`.
        :param where: Only the sites that meet these conditions on their own columns.

        Example::

            for statement in workspace.statements(party="advertiser", stance="yes"):
                print(statement.site, [phrase.text for phrase in statement.data])
        """
        wanted = {"act": act, "stance": stance, "data": data, "parties": party, "purposes": purpose}
        with self._reading(where) as (folder, store):
            return list(operations.statements.site_statements(folder, store, site, wanted))

    def flows(self, *, where: Where = None) -> list[FlowCount]:
        """Count the sites that affirm each act, recipient and purpose for each kind of data. Zeros are left out.

        :param where: Only the sites that meet these conditions on their own columns.
        """
        with self._reading(where) as (folder, store):
            return operations.statements.flow_counts(folder, store)

    def list_practices(self, *, where: Where = None) -> list[PracticeInfo]:
        """List the bundled practices and the workspace's own, with their accuracy and their counts of sites.

        :param where: Only the sites that meet these conditions on their own columns.
        """
        folder = Folder(self.path, subsets.parse_conditions(where))
        with folder.reading() as store:
            return operations.practice_accuracy.list_practices(folder, store)

    def evaluate_practices(self, path: Place | None = None) -> list[Accuracy]:
        """Give precision and recall for each practice and stance. Nothing is changed.

        :param path: A table with the columns `text`, `practice` and `stance`. Without one, the figures are those that
            were measured on each set of test data.
        """
        return operations.practice_accuracy.evaluate(Folder(self.path), None if path is None else Path(path))

    def draw_audit(
        self, practices: str | Sequence[str] = (), *, size: int = 25, output: Place | None = None, where: Where = None
    ) -> list[AuditRow]:
        """Draw a random sample of sites, for a person to check their stances.

        :param practices: One or more ids. By default, all.
        :param size: How many sites for each stance on each practice.
        :param output: Also write it to this new CSV file, which `read_audit` reads back.
        :param where: Only the sites that meet these conditions on their own columns.
        """
        names, path = [practices] if isinstance(practices, str) else practices, None if output is None else Path(output)
        with self._reading(where) as (folder, store):
            return operations.practice_accuracy.draw_audit(folder, store, names, _at_least_one(size, "size"), path)

    def read_audit(self, path: Place) -> list[Accuracy]:
        """Estimate precision and recall for the corpus from a checked sample. Those of your own practices are kept.

        :param path: What `draw_audit` wrote, with `true_stance` filled in.
        """
        return operations.practice_accuracy.read_audit(Folder(self.path), Path(path))

    def changes(
        self,
        site: str | None = None,
        *,
        since: str | None = None,
        until: str | None = None,
        all_changes: bool = False,
        level: str | None = None,
        category: str | None = None,
        practice: str | None = None,
        limit: int | None = None,
        where: Where = None,
    ) -> list[Change]:
        """List the changes from version to version, the weightiest first, each with its findings and first ten edits.

        :param site: Only this site's changes, with all of their edits.
        :param since: From this year, month or day on, such as `"2024-05"`.
        :param until: Up to the end of this year, month or day.
        :param all_changes: Include those that are not material.
        :param level: Only those that are `major`, `minor` or `cosmetic`.
        :param category: Only the edits in this category, and the changes that have any.
        :param practice: Only the findings on this practice, such as `"sells"`, and the changes that have any.
        :param limit: Only this many rows, or with 0 all rows. A change that several sites made is then one row, that
            of the first to make it. Without a limit, every site's change is listed.
        :param where: Only the sites that meet these conditions on their own columns.

        Example::

            for change in workspace.changes(level="major", since="2026-01", limit=5):
                print(change.site, [finding.summary for finding in change.findings])
        """
        filters = operations.changes.ChangeFilters(site, since, until, all_changes, level, category, practice)
        with self._reading(where) as (folder, store):
            return operations.changes.changes(folder, store, filters, limit)

    def diff(self, site: str, start: int | str | None = None, end: int | str | None = None) -> Change:
        """Compare two versions of a site's policy. The result has all edits, cosmetic ones too, in the text's order.

        :param site: Its name or its address.
        :param start: A version's number, or a year, a month or a day for the version in force at its end. By default,
            the version before `end`.
        :param end: The same for the later version. By default, the current one.
        """
        with self._reading() as (folder, store):
            return operations.changes.diff(folder, store, site, start, end)

    def trends(
        self,
        phrase: str | Sequence[str] | None = None,
        *,
        by: str = "year",
        group_by: str | None = None,
        constant_panel: bool = False,
        since: str | None = None,
        until: str | None = None,
        practice: str | Sequence[str] | None = None,
        topic: int | Sequence[int] | None = None,
        only: str | Sequence[str] = (),
        carry_days: int | None = None,
        one_per_family: bool = False,
        where: Where = None,
        figure: Place | None = None,
        method: bool = False,
    ) -> Trends:
        """Give shares and measures, period by period, with their intervals: for all sites, and for the same throughout.

        :param phrase: One or more phrases to look for, with `OR` between alternatives. Without any, an overview:
            categories, topics and their prevalence, measures, practices, and the phrases that rise and fade.
        :param by: `month`, `quarter` or `year`.
        :param group_by: One of the sites' own columns, such as `"sector"`.
        :param constant_panel: Count only the same sites throughout.
        :param since: From this year, month or day on.
        :param until: Up to the end of this year, month or day.
        :param practice: In place of a phrase, the share of each stance on one or more practices.
        :param topic: In place of a phrase, the share of sites that have these NMF topics, and their prevalence.
        :param only: Only these of the overview, each a measure, a category, a topic's id or a practice.
        :param carry_days: Count only the policies that were seen in a period, or up to this many days before it.
        :param one_per_family: Count each template family once, by its site with the longest history.
        :param where: Only the sites that meet these conditions on their own columns.
        :param figure: Also draw them in this PNG, SVG or PDF file. Of an overview, the measures are drawn.
        :param method: Print the statement of method under the figure.

        Example::

            for point in workspace.trends(only="words").points:
                print(point.period, point.median, point.median_low, point.median_high)
        """
        request = operations.trends.TrendRequest(
            phrase, practice, only, group_by, carry_days, one_per_family, by, constant_panel, since, until, topic=topic
        )
        with self._reading(where) as (folder, store):
            found = operations.trends.trend_book(folder, store, request).trends()
        if figure is not None:
            from policytopics.explorer.drawings import draw_trends

            draw_trends(found, Path(figure), only_measures=request.is_overview, with_method=method)
        return found

    def compare(
        self,
        phrase: str | Sequence[str] | None = None,
        *,
        around: str | None = None,
        days: int = 365,
        group_by: str | None = None,
        until: str | None = None,
        practice: str | Sequence[str] | None = None,
        topic: int | Sequence[int] | None = None,
        only: str | Sequence[str] = (),
        carry_days: int | None = None,
        one_per_family: bool = False,
        where: Where = None,
    ) -> Contrasts:
        """Test the change in the same sites around a date, or the difference between groups of sites.

        The arguments that are not described here are as for `trends`.

        :param around: Compare the policy that each site had just before this day with the one that it had `days` later.
        :param days: The length of a period, which `carry_days` counts back from.
        :param group_by: Compare the groups by this column or, with `around`, give the change in each group.
        :param until: Compare the groups as they were at the end of this year, month or day. By default, as they are.

        Example::

            [row] = workspace.compare(group_by="sector", only="sells", where=["sector=news", "sector=health"]).rows
            print(row.first.value, row.second.value, row.p_value)
        """
        request = operations.compare.ContrastRequest(
            phrase, practice, only, group_by, carry_days, one_per_family, around, days, until, topic=topic
        )
        with self._reading(where) as (folder, store):
            return operations.compare.compare(folder, store, request)

    def families(self, *, where: Where = None) -> list[Family]:
        """List the groups of sites whose current policies are near-copies, the largest first.

        :param where: Only the sites that meet these conditions on their own columns.
        """
        from policytopics.analysis.trends import find_families

        with self._reading(where) as (folder, store):
            folder.require_models(store)
            return find_families(store, folder.generation_language(store))

    def search(
        self,
        query: str = "",
        *,
        topic: int | None = None,
        model: str = "nmf",
        category: str | None = None,
        practice: str | None = None,
        stance: str | None = None,
        site: str | None = None,
        since: str | None = None,
        until: str | None = None,
        limit: int = 20,
        current: bool = False,
        where: Where = None,
    ) -> list[Match]:
        """Find passages in all versions of the policies, the best match first.

        :param query: Words that must all occur, in any inflection. Words in double quotes must stand together.
            `a OR b` asks for either, and `-a` for passages without it.
        :param topic: Only the passages that this topic or subtopic leads. Without a query, the most typical come first.
        :param model: Whose topic that is: `nmf`, `lda` or `guided`.
        :param category: Only passages in the category with this name, or this part of a name.
        :param practice: Only passages that affirm or deny this practice. Without a query, the surest come first.
        :param stance: Only those that say `yes` to it, or `no`.
        :param site: Only this site's passages.
        :param since: Only those that a site first showed from this year, month or day on.
        :param until: Only those that it first showed by the end of this one.
        :param limit: How many passages.
        :param current: Only those that a site shows today.
        :param where: Only the sites that meet these conditions on their own columns.
        """
        request = operations.search.SearchRequest(
            query, topic, model, category, practice, stance, site, since, until, current
        )
        with self._reading(where) as (folder, store):
            return operations.search.find(folder, store, request).passages(0, _at_least_one(limit, "limit"))

    def count_matches(self, query: str = "", *, where: Where = None, **filters: Any) -> MatchCount:
        """Count all the passages that `search` would find, and their sites. It takes the same arguments but `limit`."""
        with self._reading(where) as (folder, store):
            return operations.search.find(folder, store, operations.search.SearchRequest(query, **filters)).count()

    def export(
        self,
        table: str,
        output: Place | IO[str],
        *,
        format: str | None = None,
        matrix: bool = False,
        where: Where = None,
        method: bool = False,
        **trend_options: Any,
    ) -> int:
        """Write a table, and return its number of rows.

        :param table: `sites`, `outcomes`, `versions`, `segments`, `labels`, `topics`, `ambiguities`, `changes`,
            `practices`, `statements` or `trends`.
        :param output: A path, or a file that is open for text.
        :param format: `csv` or `jsonl`. By default as the path's suffix says, or else `csv`.
        :param matrix: Write `practices` with a row for each site and a column for each practice.
        :param where: Only the sites that meet these conditions on their own columns.
        :param method: Write a statement of method to `PATH.method.txt` or, for an open file, to the log.
        :param trend_options: For the table `trends`, the arguments of that method, such as `phrase` and `by`.
        """
        target = Path(output) if isinstance(output, str | os.PathLike) else output
        folder, trend = self._folder(where), operations.trends.TrendRequest(**trend_options)
        return operations.export.export(folder, table, target, format, matrix=matrix, method=method, trend=trend)

    def report(self, *, where: Where = None, output: Place | None = None, renew: bool = False) -> Path:
        """Write reports/index.html and the pages that it links to, and return its path.

        :param where: Only the sites that meet these conditions. That report gets a folder under reports/subsets.
        :param output: Write it in this folder, which must be new or an earlier report's.
        :param renew: Make every site's page again, with the current generation's percentiles and topics.
        """
        from policytopics.explorer.report import write_report

        return write_report(self._folder(where), None if output is None else Path(output).expanduser(), renew=renew)

    def serve(self, *, host: str = "127.0.0.1", port: int = 8000, accept_offers: bool = False) -> None:
        """Serve the explorer until interrupted.

        :param host: The address to listen on.
        :param port: The port. With 0, a free one is picked and logged.
        :param accept_offers: Let visitors offer policies, which wait in the inbox until you import them.
        """
        from policytopics.explorer.server import serve

        folder = Folder(self.path)
        if not folder.database.exists():
            log.warning("%s has no store, so only the form for a policy is served", self.path)
        serve(folder, host, port, accept_offers or folder.settings.accept_offers)

    def gensim_model(self, model: str = "nmf") -> Any:
        """Return a copy of a model as gensim's `Nmf`, `LdaModel` or `LsiModel`, with a `Dictionary` as its `id2word`.

        Its topic `i` is `topics(model)[i]`.

        :param model: As for `topics`.
        """
        with self._reading() as (folder, store):
            return operations.gensim_export.gensim_model(folder, store, model)

    def gensim_corpus(self, model: str = "nmf", *, texts: Iterable[str] | None = None) -> Reiterable[Vector]:
        """Return the current policies as a re-iterable gensim corpus, weighted for a model and streamed from the store.

        It has a vector for each policy for LSI, and for each distinct segment for the other models.

        :param model: As for `topics`.
        :param texts: Vectorize these instead, each as one segment or, for LSI, as one policy.

        Example::

            lda = workspace.gensim_model("lda")
            [vector] = workspace.gensim_corpus("lda", texts=["We keep your data for a year."])
            print(lda[vector])
        """
        with self._reading() as (folder, store):
            return operations.gensim_export.gensim_corpus(folder, store, model, texts)

    def gensim_texts(self, model: str = "nmf", *, texts: Iterable[str] | None = None) -> Reiterable[list[str]]:
        """Return the re-iterable lists of terms behind `gensim_corpus`, which takes the same arguments."""
        with self._reading() as (folder, store):
            return operations.gensim_export.gensim_texts(folder, store, model, texts)
