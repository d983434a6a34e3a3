"""Servers on loopback: one that plays any number of sites, over HTTPS or plain HTTP, and a proxy in front of it."""

import select
import socket
import ssl
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import trustme

from tests import samples

# Every name but those of the test's own sites fails to resolve, without a lookup.
OFFLINE = 'delay = 0\ntimeout = 5\nbrowser = false\nhosts = { "*.test" = "127.0.0.1", "*" = "" }\n'
AUTHORITY = trustme.CA()


@dataclass
class Answer:
    body: str | bytes = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    pause: float = 0
    # Sent as they are, after the others.
    header_lines: bytes = b""


def redirect(location):
    return Answer(status=302, headers={"Location": location})


def in_turn(*answers):
    """Gives each answer once, and then the last for ever."""
    waiting = iter(answers)
    return lambda seen: next(waiting, answers[-1])


@dataclass
class Seen:
    method: str
    host: str
    path: str
    headers: dict
    time: float


@cache
def certificate(name, authority=AUTHORITY):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name).configure_cert(context)
    return context


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.headers["Host"].partition(":")[0]
        seen = Seen(self.command, host, self.path, dict(self.headers), time.monotonic())
        self.server.seen.append(seen)
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.sites.get(seen.host, {}).get(self.path, Answer("Not found", 404))
        answer = answer(seen) if callable(answer) else answer
        answer = answer if isinstance(answer, Answer) else Answer(answer)
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        time.sleep(answer.pause)
        with suppress(OSError):
            self.send_response(answer.status)
            for name, value in ({"Content-Type": "text/html", "Content-Length": len(body)} | answer.headers).items():
                self.send_header(name, str(value))
            self.flush_headers()
            self.wfile.write(answer.header_lines + b"\r\n")
            self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass


class Server(ThreadingHTTPServer):
    """Over HTTPS it has a trusted certificate for every name, unless `certificates` gives another."""

    request_queue_size = 512

    def __init__(self, address, scheme):
        self.address_family = socket.AF_INET6 if ":" in address else socket.AF_INET
        super().__init__((address, 0), Handler)
        self.scheme, self.sites, self.certificates, self.seen, self.connections = scheme, {}, {}, [], 0
        if scheme == "https":
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.sni_callback = self._choose_certificate
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    def _choose_certificate(self, connection, name, _):
        connection.context = self.certificates.get(name) or certificate(name or self.server_address[0])

    def verify_request(self, *arguments):
        self.connections += 1
        return True

    def url(self, host, path="/"):
        return f"{self.scheme}://{host}:{self.server_port}{path}"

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


class Tunnel(Handler):
    """A proxy that leads every name to its `target` server."""

    def do_CONNECT(self):
        self.server.seen.append(Seen(self.command, self.path.partition(":")[0], "", dict(self.headers), 0))
        with socket.create_connection(self.server.target.server_address) as target:
            self.send_response(200)
            self.end_headers()
            other_end = {self.connection: target, target: self.connection}
            while data := (ready := select.select(other_end, [], [])[0][0]).recv(65536):
                other_end[ready].sendall(data)


@contextmanager
def serving(scheme="https", address="127.0.0.1"):
    with Server(address, scheme) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def proxy_to(target):
    with serving("http") as proxy:
        proxy.RequestHandlerClass, proxy.target = Tunnel, target
        yield proxy
