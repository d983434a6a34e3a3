"""All sites, what became of them in the crawl, their ambiguity and their template families."""

from collections import Counter

from markupsafe import Markup

from policytopics.corpus.store import memoized
from policytopics.explorer import addresses
from policytopics.explorer.listing import Column, Listing, number_column
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot, Source
from policytopics.explorer.views.columns import group_columns, link, site_column
from policytopics.explorer.wording import definitions

# A shorter text is vague or odd by chance.
_RANKED_WORDS = 300
_SHOWN_MEMBERS = 12
_FOLDED = Markup("{} <details><summary>and {:,} more</summary>{}</details>")


@memoized
def outcome_counts(snapshot: Snapshot) -> dict[str, int]:
    return dict(Counter(site.outcome for site in snapshot.sites.values()).most_common())


@memoized
def standing_counts(snapshot: Snapshot) -> dict[str, int]:
    return dict(Counter(map(snapshot.standing, snapshot.sites)).most_common())


@memoized
def _site_listing(snapshot: Snapshot) -> Listing:
    names, sites, terms = list(snapshot.sites), snapshot.sites.values(), definitions()["terms"]
    policies = [snapshot.policies.get(name) for name in names]
    measures = [
        number_column(
            key, terms[key]["name"], [getattr(policy, key, None) for policy in policies], terms[key]["digits"]
        )
        for key in ("vagueness", "reading_grade", "typicality")
        if snapshot.language.is_english or key == "typicality"
    ]
    reasons = [None if policy else snapshot.reason(name) for name, policy in zip(names, policies, strict=True)]
    standings = {key: definitions()["standings"][key]["name"] for key in standing_counts(snapshot)}
    outcomes = {outcome: outcome.replace("_", " ") for outcome in outcome_counts(snapshot)}
    lengths = [site.words and ("long" if site.words >= _RANKED_WORDS else "short") for site in sites]
    length_choices = {"long": f"{_RANKED_WORDS} words or more", "short": f"under {_RANKED_WORDS} words"}
    columns = [
        site_column(names, ""),
        number_column("versions", "Versions", [site.versions for site in sites]),
        number_column("words", "Words", [site.words for site in sites]),
        *measures,
        Column("reason", "Left out because", reasons, str, "note"),
        Column("standing", "Status", list(map(snapshot.standing, names)), choices=standings),
        Column("outcome", "Last crawl", [site.outcome for site in sites], choices=outcomes),
        Column("length", "Length", lengths, choices=length_choices),
        *group_columns(snapshot, names),
    ]
    return Listing("sites", "site", columns, files=addresses.SITE_PAGES)


def site_list(source: Source, page: int = 1) -> View:
    return View("sites.html", {"snapshot": source.snapshot}, _site_listing(source.snapshot), {"page": str(page)})


def crawl_page(source: Source) -> View:
    snapshot = source.snapshot
    context = {"snapshot": snapshot, "outcomes": outcome_counts(snapshot), "standings": standing_counts(snapshot)}
    return View("crawl.html", context)


def ambiguity_list(source: Source) -> View:
    snapshot, term = source.snapshot, definitions()["terms"]["ambiguity_rate"]
    rates = snapshot.ambiguity_rates
    sampled = [policy for policy in snapshot.policies.values() if policy.document in rates]
    sampled.sort(key=lambda policy: -rates[policy.document])
    columns = [
        site_column([policy.site for policy in sampled], ""),
        number_column("rate", term["name"], [rates[policy.document] for policy in sampled], term["digits"]),
        number_column("words", "Words", [policy.words for policy in sampled]),
    ]
    return View("ambiguity.html", {"snapshot": snapshot, "count": len(sampled)}, Listing("ambiguity", "site", columns))


def family_list(source: Source) -> View:
    members = [tuple(family.sites) for family in source.snapshot.families]
    columns = [
        number_column("size", "Sites", list(map(len, members))),
        Column("members", "Members", members, _members, "note", is_sortable=False, is_searched=True),
    ]
    return View("families.html", {"snapshot": source.snapshot}, Listing("families", "family", columns))


def _members(sites: tuple[str, ...]) -> Markup:
    links = [link(addresses.site(site), site) for site in sites]
    first, rest = (Markup(", ").join(some) for some in (links[:_SHOWN_MEMBERS], links[_SHOWN_MEMBERS:]))
    return _FOLDED.format(first, len(links) - _SHOWN_MEMBERS, rest) if rest else first
