"""The analysis of one policy, which a site's page shares, and its two downloads."""

import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Mapping, Sequence

from policytopics.analysis.hermes import Analysis, Hermes
from policytopics.analysis.practices import StatedPractice
from policytopics.corpus.document import Document
from policytopics.corpus.store import Store, documents, now, observations, sites
from policytopics.explorer import addresses
from policytopics.explorer.addresses import Place
from policytopics.explorer.rendering import View
from policytopics.explorer.wording import day, highlighted, practice_groups
from policytopics.operations.policies import stored_document


def policy_context(
    hermes: Hermes,
    document: Document,
    analysis: Analysis,
    practices: Sequence[StatedPractice] | None,
    led: Mapping[int, Sequence[int]],
) -> dict[str, object]:
    """For `policy.html`. `practices` is None if they have not been read. `led` has each topic's passages."""
    labels = defaultdict(list)
    for found in analysis.categories:
        for position in found.positions:
            labels[position].append(found.category)
    return {
        "hermes": hermes,
        "document": document,
        "analysis": analysis,
        "runs": list(highlighted(document, analysis.ambiguities)),
        "labels": labels,
        "groups": practice_groups(hermes.finder.practices),
        "stated": None if practices is None else {one.practice: one for one in practices},
        "led": led,
    }


def analysis_page(
    hermes: Hermes,
    document: Document,
    title: str,
    origin: str,
    site: str | None = None,
    verdict: bool | None = None,
) -> View:
    """`origin` says where the text is from. The downloads are in the page itself, so that the server keeps nothing."""
    analysis = hermes.analyze(document, leave_out=[site] if site else [], all_ambiguities=True, verdict=verdict)
    is_analysed = analysis.typicality is not None
    practices = analysis.practices if is_analysed and hermes.language.is_english else None
    led = hermes.led_positions(hermes.annotated(document))[0] if is_analysed else {}
    context = policy_context(hermes, document, analysis, practices, led)
    context |= {"title": title, "origin": origin, "site": site, "today": now()[:10]}
    name = f"analysis-{addresses.slug(title)}"
    downloads = {
        f"{name}.html": _data_url("text/html", View("analysis.html", context).html(Place(name, alone=True))),
        f"{name}.json": _data_url("application/json", json.dumps({"source": origin, **vars(analysis)}, default=vars)),
    }
    return View("analysis.html", context | {"downloads": downloads})


def stored_analysis_page(store: Store, hermes: Hermes, site: str) -> View:
    name, id_ = stored_document(store, site, None)
    version = observations.current_version(store, sites.require(store, site))
    origin = f"the last page that was seen on {name}"
    if version:
        origin = f"{name}, version {version.number}, {day(version.first_seen)}" + f", from {version.url}" * bool(
            version.url
        )
    return analysis_page(hermes, documents.load(store, id_), name, origin, name, documents.verdict(store, id_))


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};charset=utf-8;base64,{b64encode(text.encode(errors='replace')).decode()}"
