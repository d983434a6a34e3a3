"""Reads the policy that a request brings, from a form, JSON or the body itself."""

import json
import re
from typing import NamedTuple

from flask import request

from policytopics.corpus.document import Document, Page
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import extract_pages, extract_text
from policytopics.explorer.wording import clip


class Submission(NamedTuple):
    """A policy that was sent. `title` heads its analysis, and `origin` says where the text is from."""

    document: Document
    title: str
    origin: str


def submitted(language: str) -> Submission:
    """Return the request's policy. Of one with translations, `language`'s is kept."""
    if request.is_json:
        return _pasted(extract_text(_json_text(), language))
    if not _is_form():
        return _pasted(extract_pages([Page(request.get_data(), request.content_type or "")], language))
    text, file = request.form.get("text", ""), request.files.get("file")
    if not (file and file.filename):
        return _pasted(extract_text(text, language))
    # The page's script says so where the file was chosen after the text.
    if text.strip() and request.form.get("use") != "file":
        raise InputError(f"Both a text and the file {file.filename} were sent. Send the text alone, or delete it.")
    try:
        return Submission(extract_pages([Page(file.read())], language), file.filename, f"the file {file.filename}")
    except InputError as error:
        raise type(error)(f"{file.filename}: {error}") from None


def _is_form() -> bool:
    """Say whether the body is a form. curl calls any body one, so an encoded form must also have our field."""
    if request.mimetype == "application/x-www-form-urlencoded":
        return re.search(rb"(?:^|&)text=", request.get_data()) is not None
    return request.mimetype == "multipart/form-data"


def _json_text() -> str:
    try:
        text = json.loads(request.get_data())["text"]
    except (ValueError, LookupError, TypeError, RecursionError):
        text = None
    if not isinstance(text, str):
        raise InputError('The body must be a JSON object with a "text".')
    return text


def _pasted(document: Document) -> Submission:
    return Submission(document, "Pasted text", f"pasted text that begins “{clip(document.text, 70)}”")
