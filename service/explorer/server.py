"""`serve`: Hermes on a web page, with the same analysis as JSON. The pages have no script and no outside asset."""

import json
import threading
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request, send_file
from werkzeug.exceptions import HTTPException

from policytopics.analysis.hermes import Hermes, Lexicon, refusal
from policytopics.corpus import limits
from policytopics.corpus.document import Document, Page, Segment
from policytopics.corpus.errors import InputError, PolicyTopicsError, TooLargeError
from policytopics.corpus.extraction import extract_pages, extract_text
from policytopics.corpus.runtime import log
from policytopics.corpus.site_names import is_ip_address
from policytopics.corpus.store import documents, generations, observations
from policytopics.explorer import rendering
from policytopics.operations.analyze import hermes_for, lexicon_for
from policytopics.operations.offers import offer
from policytopics.operations.policies import stored_document
from policytopics.storage import Folder

_PER_PAGE = 300
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; img-src data:; form-action 'self'; "
    "frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
}


@dataclass
class Models:
    """The current models, loaded again when the workspace has others."""

    folder: Folder
    _lock: threading.Lock = field(default_factory=threading.Lock)
    _loaded: tuple[object, Hermes] | None = None
    _lexicon: Lexicon | None = None

    def hermes(self) -> Hermes:
        with self._lock, self.folder.reading() as store:
            own = self.folder.own_categories
            key = (
                generations.current_id(store),
                observations.removal_count(store),
                generations.topic_names(store, "nmf"),
                own.exists() and own.stat().st_mtime_ns,
            )
            if self._loaded is None or self._loaded[0] != key:
                hermes = hermes_for(self.folder, store)
                # This reads every array that requests need, while the generation cannot have been pruned.
                hermes.analyze(Document((Segment("", "A few words. " * 10),), hermes.language.code))
                self._loaded, self._lexicon = (key, hermes), None
            return self._loaded[1]

    def lexicon(self) -> Lexicon:
        hermes = self.hermes()
        with self._lock, self.folder.reading() as store:
            self._lexicon = self._lexicon or lexicon_for(store, hermes)
            return self._lexicon


def _page(template: str, status: int = 200, **context: object) -> Response:
    return Response(rendering.render(template, root="/", **context), status, mimetype="text/html")


def _json(value: Any, status: int = 200) -> Response:
    return Response(json.dumps(value, default=vars), status, mimetype="application/json")


def _submitted() -> Document:
    if request.is_json:
        try:
            text = json.loads(request.get_data())["text"]
        except (ValueError, LookupError, TypeError, RecursionError):
            text = None
        if not isinstance(text, str):
            raise InputError('The body must be a JSON object with a "text".')
        return extract_text(text)
    if request.mimetype not in ("multipart/form-data", "application/x-www-form-urlencoded"):
        return extract_pages([Page(request.get_data(), request.content_type or "")])
    file = request.files.get("file")
    return extract_pages([Page(file.read())]) if file and file.filename else extract_text(request.form.get("text", ""))


def _guard(local: bool) -> None:
    if local and (name := urlsplit(f"//{request.host}").hostname or "") != "localhost" and not is_ip_address(name):
        # Another site's name that resolves to loopback would make that site's pages our origin.
        abort(403, "This server answers only as localhost or by its address.")
    if request.method == "POST":
        origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
        if site not in (None, "same-origin", "none") or origin not in (
            None,
            f"http://{request.host}",
            f"https://{request.host}",
        ):
            abort(403, "Other sites may not post here.")


def _refused(error: Exception) -> Response:
    status = 413 if isinstance(error, TooLargeError) else 400 if isinstance(error, InputError) else 500
    message = str(error)
    if isinstance(error, HTTPException):
        status, message = error.code or 500, error.description or ""
    if request.path.startswith("/api/"):
        return _json({"error": message}, status)
    return _page("web_message.html", status, title="That did not work", message=message)


def _listing(title: str, introduction: str, names: list[str], link: str | None, key: str) -> Response:
    query, page = request.args.get("q", "").strip(), max(1, request.args.get("page", 1, type=int))
    names = [name for name in names if query.lower() in name.lower()]
    shown, more = names[(page - 1) * _PER_PAGE : page * _PER_PAGE], len(names) > page * _PER_PAGE
    context = {"title": title, "introduction": introduction, "link": link, "key": key, "query": query}
    return _page("web_list.html", 200, names=shown, total=len(names), page=page, more=more, **context)


def create_app(folder: Folder, *, offers: bool, local: bool) -> Flask:
    app, models = Flask(__name__, static_folder=None), Models(folder)
    app.config.update(MAX_CONTENT_LENGTH=limits.PAGE_BYTES, MAX_FORM_MEMORY_SIZE=limits.PAGE_BYTES)
    app.before_request(lambda: _guard(local))
    for kind in (PolicyTopicsError, HTTPException):
        app.register_error_handler(kind, _refused)
    models.hermes()

    def analysed(title: str, document: Document, site: str | None = None, verdict: bool | None = None) -> Response:
        hermes = models.hermes()
        analysis = hermes.analyze(document, leave_out=[site] if site else [], all_ambiguities=True, verdict=verdict)
        passages = list(zip(document.segments, rendering.highlighted(document, analysis.ambiguities), strict=True))
        return _page(
            "web_analysis.html",
            title=title,
            analysis=analysis,
            passages=passages,
            hermes=hermes,
            offers=offers and not site,
        )

    @app.after_request
    def secured(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.get("/style.css")
    def style() -> Response:
        return send_file(rendering.STATIC / "style.css")

    @app.get("/")
    def form(message: str = "", text: str = "") -> Response:
        return _page(
            "web_form.html", 422 if message else 200, hermes=models.hermes(), offers=offers, message=message, text=text
        )

    @app.post("/analyze")
    def analyze() -> Response:
        document = _submitted()
        reason = refusal(document, models.hermes().language)
        return form(reason, document.text) if reason else analysed("Your policy", document)

    @app.post("/api/analyze")
    def analyze_as_json() -> Response:
        document = _submitted()
        if reason := refusal(document, models.hermes().language):
            return _json({"error": reason}, 422)
        return _json(models.hermes().analyze(document, all_ambiguities="all" in request.args))

    @app.post("/offer")
    def take_offer() -> Response:
        if not offers:
            abort(403, "This server takes no offers; its operator can start it with --accept-offers.")
        site = offer(folder, _submitted(), models.hermes().language)
        message = f"It will join the collection as {site} at the next update."
        return _page("web_message.html", 202, title="Thank you", message=message)

    @app.get("/sites")
    def corpus() -> Response:
        hermes = models.hermes()
        names = sorted((name for names in hermes.sites.values() for name in names), key=str.lower)
        if hermes.is_reference:
            return _listing(
                "The corpus", "The bundled reference has these sites' vectors, and none of their text.", names, None, ""
            )
        return _listing(
            "The corpus", "The sites whose current policies the analysis compares with.", names, "/policy", "site"
        )

    @app.get("/policy")
    def policy() -> Response:
        with folder.reading() as store:
            site, id_ = stored_document(store, request.args.get("site", ""), None)
            document, verdict = documents.load(store, id_), documents.verdict(store, id_)
        return analysed(site, document, site, verdict)

    @app.get("/lexicon")
    def lexicon() -> Response:
        names = list(models.hermes().generation.models.terms.words.names)
        return _listing(
            "The lexicon", "The words that the models know, the most used first.", names, "/related", "word"
        )

    @app.get("/related")
    def related() -> Response:
        word = request.args.get("word", "")
        return _page("web_word.html", word=word, relations=models.lexicon().related(word, 20))

    return app


def serve(folder: Folder, host: str, port: int, offers: bool) -> None:
    from waitress import create_server

    app = create_app(folder, offers=offers, local=host in _LOOPBACK)
    try:
        server = create_server(app, host=host, port=port, max_request_body_size=limits.PAGE_BYTES, ident="policytopics")
    except (OSError, ValueError) as error:
        raise PolicyTopicsError(
            f"cannot listen on {host}, port {port}: {error}; pass another --host or --port"
        ) from None
    port = server.effective_listen[0][1] if hasattr(server, "effective_listen") else server.effective_port
    log.info("Serving on http://%s:%s/", f"[{host}]" if ":" in host else host, port)
    server.run()
