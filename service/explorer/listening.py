"""`serve`: runs the app in waitress."""

import logging

from threadpoolctl import threadpool_limits
from waitress import create_server

from policytopics.corpus import limits
from policytopics.corpus.errors import PolicyTopicsError
from policytopics.corpus.runtime import log
from policytopics.explorer.server import create_app
from policytopics.storage import Folder

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_THREADS = 8
# waitress reads a body of up to this size into a temporary file, so that the app can refuse it in its own words.
_MOST_BYTES_READ = 5 * limits.PAGE_BYTES


def serve(folder: Folder, host: str, port: int, offers: bool) -> None:
    app = create_app(folder, offers=offers, local=host in _LOOPBACK, read_ahead=True)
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
