"""`topics emerging`: the themes that are new since a date or a generation, and which of them `update` announces."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import NamedTuple

from policytopics.analysis.themes import (
    Adoption,
    Theme,
    Window,
    default_start,
    find_themes,
    theme_passages,
    theme_quotations,
)
from policytopics.analysis.trends import Point, Sample, family_numbers, having_series, share_by_period
from policytopics.corpus.arrays import Ints
from policytopics.corpus.errors import InputError
from policytopics.corpus.language import Language
from policytopics.corpus.runtime import Workers, log
from policytopics.corpus.sources import parse_bound
from policytopics.corpus.store import Match, Store, Version, admissions, documents, eligible, generations
from policytopics.models.summary import Announcement
from policytopics.operations.topic_detail import CURVE_PERIODS, curve_panel
from policytopics.storage import Folder

_QUOTATIONS = 3
# With fewer policies, the search takes less time than it does to start the workers.
_POLICIES_FOR_WORKERS = 2000
# A theme has been announced if an earlier one had any of its first so many words.
_TELLING_WORDS = 3


@dataclass(frozen=True)
class EmergingTheme:
    """Wording that many sites have taken up.

    :ivar name: A phrase from its passages.
    :ivar words, phrases: Its terms as lemmas, and as the policies write them.
    :ivar since: The date or the generation from which text counts as new.
    :ivar sites: The sites that took it up since then: those that added it, the earliest first, and then the `joined`.
    :ivar first_seen: When the first of them added it. It is None if all of them joined with it.
    :ivar joined: Those of them that had it in their first stored policy.
    :ivar earlier_sites: The sites that had it before.
    :ivar families: The number of template families that took it up.
    :ivar rise: Their rate of taking it up, as a multiple of the earlier rate. It means little if no site had it before.
    :ivar strength: The G statistic of that rise.
    :ivar curve: The share of sites that have it, by period.
    :ivar passages: Some passages that show it, each with the `sentence` that does.
    """

    name: str
    words: list[str]
    phrases: list[str]
    since: str
    sites: list[str]
    first_seen: str | None
    joined: list[str]
    earlier_sites: list[str]
    families: int
    rise: float
    strength: float
    curve: list[Point]
    passages: list[Match]


class FollowedTheme(NamedTuple):
    """A theme with its evidence: the `segments` and the `documents` that have it, and each adopter's first version."""

    theme: EmergingTheme
    votes: Mapping[str, float]
    segments: Ints
    documents: Set[int]
    adopted: Sequence[Version]


def emerging(folder: Folder, store: Store, since: str | None, generation: int | None) -> list[EmergingTheme]:
    return [followed.theme for followed in followed_themes(folder, store, since, generation)]


def followed_themes(folder: Folder, store: Store, since: str | None, generation: int | None) -> list[FollowedTheme]:
    folder.require_models(store)
    window, language = _window(store, since, generation), folder.generation_language(store)
    if window is None:
        log.warning("there is nothing to compare yet: themes need policies of several dates, or of several updates")
        return []
    if not (window.before and window.since):
        side = "before" if window.since else "since"
        log.warning("no policy is from %s %s; on an undated corpus, use --generation", side, window.label)
    stored = folder.required_generation(store).themes.get(window.checksum())
    themes = _themes(store, language, window) if stored is None else [Theme(**theme) for theme in stored]
    return list(_followed(store, language, window, zip(themes, theme_passages(store, language, themes), strict=True)))


def themes_by_year(
    folder: Folder, store: Store, years: Sequence[int], workers: Workers
) -> dict[int, list[FollowedTheme]]:
    """Return the `followed_themes` since each of the years began. The years share one search for their passages."""
    language = folder.generation_language(store)
    windows = [Window.at_date(store, str(parse_bound(str(year)))) for year in years]
    if admissions.end(store) < _POLICIES_FOR_WORKERS:
        found = [_themes(store, language, window) for window in windows]
    else:
        found = list(workers.map(partial(_themes_in_a_worker, folder, language), windows))
    passages = iter(theme_passages(store, language, list(chain(*found))))
    return {
        year: list(_followed(store, language, window, zip(themes, passages, strict=False)))
        for year, window, themes in zip(years, windows, found, strict=True)
    }


def _themes_in_a_worker(folder: Folder, language: Language, window: Window) -> list[Theme]:
    """Open the store again, which gives the same themes: the window names its documents, and those never change."""
    with folder.reading() as store:
        return _themes(store, language, window)


def _followed(
    store: Store, language: Language, window: Window, themes: Iterable[tuple[Theme, Ints]]
) -> Iterator[FollowedTheme]:
    """Describe each of the themes, which come with their segments, if any site took it up."""
    panel = curve_panel(store) if window.date else None
    for theme, segments in themes:
        having = documents.containing(store, segments)
        adoption = Adoption.of(window, having)
        if not adoption.versions:
            continue
        sites = [version.site for version in adoption.versions]
        described = EmergingTheme(
            name=theme.name,
            words=theme.words,
            phrases=theme.phrases,
            since=window.label,
            sites=sites,
            first_seen=adoption.first_added,
            joined=adoption.joined,
            earlier_sites=adoption.earlier,
            families=theme.families,
            rise=theme.rise,
            strength=theme.strength,
            curve=(
                share_by_period(panel, "theme", theme.name, having)
                if panel
                else _share_by_generation(store, window, theme.name, having)
            ),
            passages=theme_quotations(store, language, segments, _QUOTATIONS, set(sites), theme.votes),
        )
        yield FollowedTheme(described, theme.votes, segments, having, adoption.versions)


def coming_themes(store: Store, language: Language) -> dict[str, list[Theme]]:
    """Find the themes of the next generation's default window, and return them under the window's checksum."""
    window = _default_window(store, generations.current_id(store), admissions.end(store))
    return {window.checksum(): _themes(store, language, window)} if window else {}


def announcements(themes: Iterable[Theme], earlier: Sequence[Announcement]) -> list[Announcement]:
    """Announce those of the themes that have not been announced."""
    known = {word for announcement in earlier for word in announcement.words}
    return [Announcement(theme.name, theme.words) for theme in themes if known.isdisjoint(theme.words[:_TELLING_WORDS])]


def _themes(store: Store, language: Language, window: Window) -> list[Theme]:
    return find_themes(store, language, window, partial(family_numbers, store, language))


def _window(store: Store, since: str | None, generation: int | None) -> Window | None:
    if since is not None and generation is not None:
        raise InputError("give --since or --generation, not both")
    if start := parse_bound(since):
        return Window.at_date(store, start)
    if generation is None:
        return _default_window(store, generations.current_id(store), generations.position(store))
    records = generations.lineage(store, generation)
    if not records:
        raise InputError(f"there is no generation {generation}; `policytopics models` lists them")
    return Window.at_generation(store, generation, records[0].position)


def _default_window(store: Store, generation: int | None, position: int) -> Window | None:
    """Return the last year or, without dates, what came after the last generation that is short of `position`."""
    if start := default_start(store):
        return Window.at_date(store, start)
    last = next((record for record in generations.lineage(store, generation) if record.position < position), None)
    return last and Window.at_generation(store, last.id, last.position)


def _share_by_generation(store: Store, window: Window, name: str, having: Set[int]) -> list[Point]:
    positions, points = eligible.counted(store), []
    series = having_series("theme", name, list(positions), having)
    versions = [version for side in (window.before, window.since) for shown in side.values() for version in shown]
    for record in reversed(generations.lineage(store, generations.current_id(store))[:CURVE_PERIODS]):
        shown = {
            version.site: version.document for version in versions if positions[version.document] <= record.position
        }
        points.append(Sample.current(list(shown.values()), f"generation {record.id}").point(series))
    return list(filter(None, points))
