"""`serve`: runs the app in waitress."""

import logging
import socket
import threading
import time
from contextlib import suppress
from typing import Any

from threadpoolctl import threadpool_limits
from waitress import create_server
from waitress.channel import HTTPChannel
from waitress.task import ErrorTask, WSGITask

from policytopics.corpus import limits
from policytopics.corpus.errors import PolicyTopicsError
from policytopics.corpus.runtime import log
from policytopics.explorer.server import REFUSAL, create_app
from policytopics.storage import Folder

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_THREADS = 8
_DRAIN_SECONDS = 5


class _TooLargeTask(WSGITask):  # type: ignore[misc]
    """Lets the app word the refusal of a request that waitress will not read."""

    def get_environment(self) -> Any:
        return super().get_environment() | {REFUSAL: True}

    def execute(self) -> None:
        self.set_close_on_finish()
        self.channel.has_unread_body = True
        super().execute()


class _Channel(HTTPChannel):  # type: ignore[misc]
    has_unread_body = False

    def error_task_class(self, channel: HTTPChannel, request: Any) -> Any:
        return (_TooLargeTask if request.error.code == 413 else ErrorTask)(channel, request)

    def handle_close(self) -> None:
        if self.has_unread_body:
            self.has_unread_body = False
            threading.Thread(target=_drain, args=(self.socket.dup(),), daemon=True).start()
        super().handle_close()


def _drain(connection: socket.socket) -> None:
    """Closing on a client that is still sending resets the connection, and it would never read the refusal."""
    end = time.monotonic() + _DRAIN_SECONDS
    with suppress(OSError), connection:
        connection.settimeout(_DRAIN_SECONDS)
        connection.shutdown(socket.SHUT_WR)
        while time.monotonic() < end and connection.recv(2**16):
            pass


def serve(folder: Folder, host: str, port: int, offers: bool) -> None:
    app = create_app(folder, offers=offers, local=host in _LOOPBACK, read_ahead=True)
    # A browser asks for several files at once, and a request that waits its turn is no news.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    listeners: dict[int, Any] = {}
    options = {"threads": _THREADS, "max_request_body_size": limits.PAGE_BYTES, "ident": "policytopics"}
    try:
        server = create_server(app, listeners, host=host, port=port, **options)
    except (OSError, ValueError) as error:
        raise PolicyTopicsError(
            f"cannot listen on {host}, port {port}: {error}; pass another --host or --port"
        ) from None
    for listener in listeners.values():
        listener.channel_class = _Channel
    port = server.effective_listen[0][1] if hasattr(server, "effective_listen") else server.effective_port
    log.info("Serving on http://%s:%s/", f"[{host}]" if ":" in host else host, port)
    # The matrices of one policy are small, and on a busy machine BLAS's own threads make them ten times as slow.
    with threadpool_limits(1):
        server.run()
