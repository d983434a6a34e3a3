"""`serve`: every page of the report, and the routes that need a server, in Flask and waitress."""

import json
import logging
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request, send_file
from threadpoolctl import threadpool_limits
from waitress import create_server
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from policytopics.analysis.hermes import refusal
from policytopics.corpus import limits
from policytopics.corpus.errors import InputError, PolicyTopicsError, TooLargeError
from policytopics.corpus.runtime import log
from policytopics.corpus.site_names import is_ip_address
from policytopics.explorer import addresses, feed, rendering
from policytopics.explorer.addresses import Place
from policytopics.explorer.live import Models, Snapshots
from policytopics.explorer.rendering import View
from policytopics.explorer.snapshot import Snapshot, Source
from policytopics.explorer.submissions import submitted
from policytopics.explorer.views.analysis import analysis_page, stored_analysis_page
from policytopics.explorer.views.catalogue import tables, view_at
from policytopics.explorer.views.front import front_page
from policytopics.explorer.views.search import search_page
from policytopics.explorer.views.site import comparison_page
from policytopics.explorer.views.words import lexicon_page, reference_sites_page, related_page
from policytopics.operations.offers import offer
from policytopics.storage import Folder, csv_text

_THREADS = 8
# waitress reads a body of up to this size into a temporary file, so that the app can refuse it in its own words.
_MOST_BYTES_READ = 5 * limits.PAGE_BYTES
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
}


def serve(folder: Folder, host: str, port: int, offers: bool) -> None:
    is_loopback = host.lower() == "localhost" or (is_ip_address(host) and ip_address(host).is_loopback)
    app = create_app(folder, offers=offers, local=is_loopback, read_ahead=True)
    # A browser asks for several files at once, and a request that waits its turn is no news.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    options = {"threads": _THREADS, "max_request_body_size": _MOST_BYTES_READ, "ident": "policytopics"}
    try:
        server = create_server(app, host=host, port=port, **options)
    except (OSError, ValueError) as error:
        raise PolicyTopicsError(
            f"cannot listen on {host}, port {port}: {error}; pass another --host or --port"
        ) from None
    port = server.effective_listen[0][1] if hasattr(server, "effective_listen") else server.effective_port
    log.info("Serving on http://%s:%s/", f"[{host}]" if ":" in host else host, port)
    # The matrices of one policy are small, and on a busy machine BLAS's own threads make them ten times as slow.
    with threadpool_limits(1):
        server.run()


def _page(view: View, status: int = 200, **more: object) -> Response:
    place = Place(request.path.removeprefix("/"), live=True)
    html = view.with_context(**more).html(place, request.args.to_dict())
    return Response(html.encode(errors="replace"), status, mimetype="text/html")


def _message(title: str, message: str, status: int) -> Response:
    return _page(View("message.html", {"title": title, "message": message}), status)


def _json(value: Any, status: int = 200) -> Response:
    return Response(json.dumps(value, default=vars), status, mimetype="application/json")


def _required(name: str) -> str:
    return request.args.get(name) or abort(400, f"This address lacks a value for `{name}`.")


def _guard(local: bool) -> None:
    if local and (name := urlsplit(f"//{request.host}").hostname or "") != "localhost" and not is_ip_address(name):
        # Another site's name that resolves to loopback would make that site's pages our origin.
        abort(403, "This server answers only as localhost or by its address.")
    if request.method == "POST":
        origin, site = request.headers.get("Origin"), request.headers.get("Sec-Fetch-Site")
        own_origins = (None, f"http://{request.host}", f"https://{request.host}")
        if site not in (None, "same-origin", "none") or origin not in own_origins:
            abort(403, "Other sites may not post here.")


def _status(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.code or 500
    return 413 if isinstance(error, TooLargeError) else 400 if isinstance(error, InputError) else 500


def _refused(error: Exception) -> Response:
    message = (error.description or "") if isinstance(error, HTTPException) else str(error)
    if isinstance(error, RequestEntityTooLarge):
        message = f"The request is too large: the limit is {limits.PAGE_BYTES // limits.MEGABYTE} MB."
    if request.path.startswith("/api/"):
        return _json({"error": message}, _status(error))
    return _message("That did not work", message, _status(error))


def _secured(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def create_app(folder: Folder, *, offers: bool, local: bool, read_ahead: bool = False) -> Flask:
    """Make the app. It reads the corpus for the first page or, with `read_ahead`, in the background from now."""
    app, models = Flask(__name__, static_folder=None), Models(folder)
    app.config.update(MAX_CONTENT_LENGTH=limits.PAGE_BYTES, MAX_FORM_MEMORY_SIZE=limits.PAGE_BYTES)
    app.before_request(lambda: _guard(local))
    app.after_request(_secured)
    for kind in (PolicyTopicsError, HTTPException):
        app.register_error_handler(kind, _refused)
    models.hermes()
    snapshots = Snapshots(models)
    if read_ahead:
        snapshots.renew()
    _add_analysis_routes(app, models, offers)
    _add_corpus_routes(app, models, snapshots, offers)
    return app


def _form(models: Models, offers: bool, message: str = "") -> dict[str, object]:
    """Return what the form for a policy shows. It keeps what was typed."""
    typed = request.form.get("text", "")
    return {"hermes": models.hermes(), "offers": offers, "message": message, "text": typed, "limit": limits.PAGE_BYTES}


def _add_analysis_routes(app: Flask, models: Models, offers: bool) -> None:
    @app.get("/analyze")
    def form(message: str = "", status: int = 200) -> Response:
        return _page(View("submit.html", _form(models, offers, message)), status)

    @app.post("/analyze")
    def analyze() -> Response:
        hermes = models.hermes()
        try:
            document, title, origin = submitted(hermes.language.code)
        except InputError as error:
            return form(str(error), _status(error))
        if reason := refusal(document, hermes.language):
            return form(reason, 422)
        return _page(analysis_page(hermes, document, title, origin), offers=offers)

    @app.post("/api/analyze")
    def analyze_as_json() -> Response:
        hermes = models.hermes()
        document = submitted(hermes.language.code).document
        if reason := refusal(document, hermes.language):
            return _json({"error": reason}, 422)
        return _json(hermes.analyze(document).result(all_ambiguities="all" in request.args))

    @app.post("/offer")
    def take_offer() -> Response:
        if not offers:
            abort(403, "This server takes no offers; its operator can start it with --accept-offers.")
        language = models.hermes().language
        try:
            site = offer(models.folder, submitted(language.code).document, language)
        except InputError as error:
            return form(str(error), _status(error))
        return _message("Thank you", f"It will join the collection as {site} if the owner admits it.", 202)

    @app.get("/policy")
    def policy() -> Response:
        with models.folder.reading() as store:
            view = stored_analysis_page(store, models.hermes(), _required("site"))
        return _page(view, offers=False)

    @app.get("/lexicon")
    def lexicon() -> Response:
        return _page(lexicon_page(models.hermes().lexicon, request.args))

    @app.get("/reference")
    def reference_sites() -> Response:
        return _page(reference_sites_page(request.args))

    @app.get("/related")
    def related() -> Response:
        word = _required("word")
        try:
            view = related_page(models.lexicon(), word)
        except InputError as error:
            return _page(lexicon_page(models.hermes().lexicon, {"q": word}), 400, message=str(error))
        return _page(view, has_text=not models.hermes().is_reference)


def _add_corpus_routes(app: Flask, models: Models, snapshots: Snapshots, offers: bool) -> None:
    folder = models.folder

    @app.get("/")
    def front() -> Response:
        snapshot = snapshots.current()
        view = front_page(snapshot) if snapshot.sites else View("submit.html", {})
        return _page(view, 200, is_behind=snapshots.is_renewing, **_form(models, offers))

    @app.get("/search")
    def search() -> Response:
        snapshot = snapshots.current()
        with folder.reading() as store:
            return _page(search_page(Source(snapshot, store, live=True), request.args))

    @app.get("/compare")
    def compare() -> Response:
        site, first, second = map(_required, ("site", "from", "to"))
        diffs = snapshots.current().diffs
        with folder.reading() as store:
            return _page(comparison_page(store, diffs, site, first, second, rated=request.args.get("rated") == "yes"))

    @app.get("/<path:path>")
    def saved_page(path: str) -> Response:
        """Answer with any file of a report."""
        if path in rendering.ASSETS:
            return send_file(rendering.STATIC / path)
        if path == addresses.FRONT:
            return front()
        snapshot = snapshots.current()
        if path == feed.FEED_FILE:
            return Response(feed.atom_feed(snapshot.changes, snapshot.feed_id), mimetype="application/atom+xml")
        page = page_at(snapshot, path)
        if page is None and path.startswith(addresses.SITE_FOLDER):
            # A search reads the store itself, and so can link to a site that only the next snapshot has.
            page = page_at(snapshots.current(wait=True), path)
        return page or abort(404, "There is no such page. What it showed may have been removed, or have moved.")

    def page_at(snapshot: Snapshot, path: str) -> Response | None:
        with folder.reading() as store:
            source = Source(snapshot, store, live=True)
            if table := tables(source, addresses.theme_year(path)).get(path):
                return Response(csv_text(table()), mimetype="text/csv")
            view = view_at(source, path)
            return _page(view, is_behind=snapshots.is_renewing) if view else None
