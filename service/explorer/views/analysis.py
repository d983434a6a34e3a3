"""The analysis of one policy, which a site's page shares, and its two downloads."""

import json
from base64 import b64encode
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from policytopics.analysis.annotated import AnnotatedDocuments
from policytopics.analysis.hermes import Analysis, Hermes, refusal
from policytopics.analysis.statements import DocumentPractices, StatedPractice
from policytopics.corpus.document import Document
from policytopics.corpus.extraction import is_policy
from policytopics.corpus.store import Store, documents, now, observations, sites
from policytopics.explorer import addresses
from policytopics.explorer.addresses import Place
from policytopics.explorer.rendering import View
from policytopics.explorer.wording import day, highlighted, is_web_address, practice_groups
from policytopics.operations.policies import stored_document
from policytopics.operations.practices import current_versions, stated_in


class _Analysed(NamedTuple):
    """`led` has the positions of the passages that each topic leads."""

    document: Document
    analysis: Analysis
    led: Mapping[int, Sequence[int]]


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


def analysis_page(hermes: Hermes, document: Document, title: str, origin: str) -> View:
    """Of a text that was sent to the server. `origin` says where it is from."""
    return _page(hermes, _analysed_afresh(hermes, document, [], is_policy(document)), title, origin, None)


def stored_analysis_page(store: Store, hermes: Hermes, site: str) -> View:
    name, id_ = stored_document(store, site, None)
    site_id, document, verdict = sites.require(store, site), documents.load(store, id_), documents.verdict(store, id_)
    if _is_annotated(store, hermes, site_id, id_) and not refusal(document, hermes.language):
        analysed = _analysed_from_store(store, hermes, id_, [name], verdict)
    else:
        analysed = _analysed_afresh(hermes, document, [name], is_policy(document) if verdict is None else verdict)
    origin = f"the last page that was seen on {name}"
    if version := observations.current_version(store, site_id):
        origin = f"{name}, version {version.number}, {day(version.first_seen)}"
        origin += f", from {version.url}" if is_web_address(version.url) else ""
    return _page(hermes, analysed, name, origin, name)


def _is_annotated(store: Store, hermes: Hermes, site_id: int, document: int) -> bool:
    """Whether `update` has stored all that the analysis needs, down to the practices."""
    is_learnt = not hermes.is_reference and document in hermes.sites
    return is_learnt and DocumentPractices(hermes.finder).has_run(store) and bool(current_versions(store, site_id))


def _analysed_from_store(store: Store, hermes: Hermes, id_: int, own: list[str], verdict: bool | None) -> _Analysed:
    batch = AnnotatedDocuments.stored(hermes.categories, hermes.language, store, [id_])
    [topics] = hermes.infer_topics(batch)
    analysis = hermes.analyze_annotated(batch, topics, stated_in(store, hermes.finder, id_), own, verdict)
    return _Analysed(batch.documents[0], analysis, topics.led)


def _analysed_afresh(hermes: Hermes, document: Document, own: list[str], verdict: bool | None) -> _Analysed:
    if refusal(document, hermes.language):
        return _Analysed(document, hermes.analyze(document, verdict=verdict), {})
    batch = hermes.annotated(document)
    [topics] = hermes.infer_topics(batch)
    return _Analysed(
        document, hermes.analyze_annotated(batch, topics, hermes.practices(document), own, verdict), topics.led
    )


def _page(hermes: Hermes, analysed: _Analysed, title: str, origin: str, site: str | None) -> View:
    """The downloads are in the page itself, so that the server keeps nothing."""
    document, analysis, led = analysed
    practices = analysis.practices if analysis.typicality is not None and hermes.language.is_english else None
    context = policy_context(hermes, document, analysis, practices, led)
    context |= {"title": title, "origin": origin, "site": site, "today": now()[:10]}
    name = f"analysis-{addresses.slug(title)}"
    downloads = {
        f"{name}.html": _data_url("text/html", View("analysis.html", context).html(Place(name, alone=True))),
        f"{name}.json": _data_url("application/json", json.dumps({"source": origin, **vars(analysis)}, default=vars)),
    }
    return View("analysis.html", context | {"downloads": downloads})


def _data_url(kind: str, text: str) -> str:
    return f"data:{kind};charset=utf-8;base64,{b64encode(text.encode(errors='replace')).decode()}"
