"""An HTTP server on loopback that plays any number of sites."""

import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests import samples

# Every name but those of the test's own sites fails to resolve, without a lookup.
OFFLINE = 'delay = 0\ntimeout = 5\nbrowser = false\nhosts = { "*.test" = "127.0.0.1", "*" = "" }\n'


@dataclass
class Answer:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    pause: float = 0


def redirect(location):
    return Answer(status=302, headers={"Location": location})


@dataclass
class Seen:
    host: str
    path: str
    headers: dict
    time: float


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        seen = Seen(self.headers["Host"].partition(":")[0], self.path, dict(self.headers), time.monotonic())
        self.server.seen.append(seen)
        answer = self.server.sites.get(seen.host, {}).get(self.path, Answer("Not found", 404))
        answer = answer(seen) if callable(answer) else answer
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        time.sleep(answer.pause)
        with suppress(OSError):
            self.send_response(answer.status)
            for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | answer.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 512

    def __init__(self, address):
        super().__init__((address, 0), Handler)
        self.sites, self.seen, self.connections = {}, [], 0

    def verify_request(self, *arguments):
        self.connections += 1
        return True

    def url(self, host, path="/"):
        return f"http://{host}:{self.server_port}{path}"

    def name(self, host):
        return f"{host}:{self.server_port}"

    def add(self, host, seed=0, pages=None):
        """An ordinary site, unless `pages` says otherwise."""
        self.sites[host] = {"/": samples.home_page(), "/privacy-notice": samples.policy_page(seed), **(pages or {})}
        return self.url(host)

    def requests(self, host, path=None):
        return [seen for seen in self.seen if seen.host == host and path in (None, seen.path)]

    def handle_error(self, *arguments):
        pass


@contextmanager
def serving(tls=None, address="127.0.0.1"):
    with Server(address) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
