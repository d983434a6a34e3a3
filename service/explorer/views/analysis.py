"""The analysis of one policy, which a site's page shares, and its two downloads."""

import json
from base64 import b64encode

from policytopics.analysis.hermes import AnalysedPolicy, Hermes
from policytopics.corpus.document import Document
from policytopics.corpus.store import Store, now, observations, sites
from policytopics.explorer import addresses
from policytopics.explorer.addresses import Place
from policytopics.explorer.rendering import View
from policytopics.explorer.wording import day, is_web_address, practice_groups
from policytopics.operations.analyze import analyze_site
from policytopics.operations.policies import stored_document


def policy_context(hermes: Hermes, analysed: AnalysedPolicy, *, has_practices: bool) -> dict[str, object]:
    """Return what a page shows of one policy. It `has_practices` if those have been read."""
    document, analysis, led, statements, closest = analysed
    return {
        "hermes": hermes,
        "document": document,
        "analysis": analysis,
        "groups": practice_groups(hermes.finder),
        "stated": {stated.practice: stated for stated in analysis.practices} if has_practices else None,
        "statements": statements,
        "closest": closest,
        "led": led,
    }


def analysis_page(hermes: Hermes, document: Document, title: str, origin: str) -> View:
    """Show the analysis of a text that was sent to the server. `origin` says where it is from."""
    return _page(hermes, hermes.analyze(document), title, origin, None)


def stored_analysis_page(store: Store, hermes: Hermes, site: str) -> View:
    name, _ = stored_document(store, site, None)
    origin = f"the last page that was seen on {name}"
    if version := observations.current_version(store, sites.require(store, site)):
        origin = f"{name}, version {version.number}, {day(version.first_seen)}"
        origin += f", from {version.url}" if is_web_address(version.url) else ""
    return _page(hermes, analyze_site(store, hermes, site), name, origin, name)


def _page(hermes: Hermes, analysed: AnalysedPolicy, title: str, origin: str, site: str | None) -> View:
    """Show an analysis. The downloads are in the page itself, so that the server keeps nothing."""
    analysis = analysed.analysis
    has_practices = analysis.typicality is not None and hermes.language.is_english
    context = policy_context(hermes, analysed, has_practices=has_practices)
    context |= {"title": title, "origin": origin, "site": site, "today": now()[:10]}
    name = f"analysis-{addresses.slug(title)}"
    downloads = {
        f"{name}.html": _data_url("text/html", View("analysis.html", context).html(Place(name, alone=True))),
        f"{name}.json": _data_url("application/json", json.dumps({"source": origin, **vars(analysis)}, default=vars)),
    }
    return View("analysis.html", context | {"downloads": downloads})


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};charset=utf-8;base64,{b64encode(text.encode(errors='replace')).decode()}"
