"""Reads the explorer's pages, served or saved."""

import re
import subprocess
from contextlib import contextmanager
from functools import cache
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from lxml import html

from policytopics.explorer.server import create_app
from policytopics.storage import Folder
from tests.conftest import COMMAND

ROOT = "http://localhost/"


@contextmanager
def served(workspace, host="127.0.0.1"):
    """Yields the address of a real server, which must have logged nothing else by the end."""
    line = [*COMMAND, "serve", "--host", host, "--port", "0", "--workspace", workspace.path]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.fullmatch(rf"Serving on (http://{re.escape(host)}:\d+/)\n", process.stderr.readline())[1]
        finally:
            process.kill()
        assert [line for line in process.stderr if not re.search(r"\(\d+ s\)$", line)] == []


def client_for(workspace, offers=False):
    return create_app(Folder(workspace.path), offers=offers, local=True).test_client()


def from_server(client):
    """A function that gives the text at an address under `ROOT`."""

    @cache
    def read(address):
        answer = client.get(address, buffered=True)
        assert answer.status_code == 200, address
        return answer.text

    return read


def from_files(reports):
    return lambda address: (reports / unquote(urlsplit(address).path[1:])).read_text("utf-8")


def walk(read):
    """Every page that links lead to from the front page, by address. Each link and its anchor must be there.

    Every path is followed, and of the queries that have the same keys, one for each folder.
    """
    pages, links, seen = {}, [f"{ROOT}index.html"], set()
    for link in links:
        address, anchor = urldefrag(link)
        path, _, query = address.partition("?")
        shapes = {path, (re.sub(r"(?<=s/)[^/]*$", "", path), re.sub(r"=[^&]*", "", query))}
        if not shapes <= seen:
            seen |= shapes
            text = read(address)
            if text.startswith("<!doctype html>"):
                page = html.fromstring(text)
                pages[address] = page, set(page.xpath("//@id"))
                targets = (urljoin(address, target) for target in page.xpath("//@href | //@src"))
                links += [target for target in dict.fromkeys(targets) if target.startswith(ROOT)]
        assert not anchor or address not in pages or anchor in pages[address][1], link
    return {address: page for address, (page, _) in pages.items()}


def words(element):
    """The text of an element, or of a page's main part."""
    element = html.fromstring(element).find(".//main") if isinstance(element, str) else element
    return " ".join(element.text_content().split())


def row_count(text):
    return int(html.fromstring(text).find_class("total")[0].text.split()[0].replace(",", ""))
