"""Policies that visitors offer on the web page. They wait in a folder until the owner imports them."""

from contextlib import suppress

from policytopics.analysis.hermes import SHORT_WORDS, refusal
from policytopics.analysis.trends import is_copy, is_stored, word_runs
from policytopics.corpus.document import Document
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction import extract_text, is_policy
from policytopics.corpus.language import Language
from policytopics.storage import Folder, replacing

MAX_WAITING = 1000


def offer(folder: Folder, document: Document, language: Language) -> str:
    """Keep the text in the inbox, and return the site that it will have if it is imported.

    The name comes from the text, so that a visitor cannot add a version to a real site.
    """
    text = document.text
    stored = extract_text(text)
    if reason := refusal(stored, language):
        raise InputError(reason)
    if is_policy(stored) is False or stored.words < SHORT_WORDS:
        raise InputError("This does not look like a whole privacy policy.")
    inbox, site = folder.inbox, f"offered-{stored.hash.hex()[:12]}"
    with folder.reading() as store:
        known = is_stored(store, document)
    if known or _is_waiting(folder, document):
        raise InputError("This policy is a duplicate: the collection has it already.")
    inbox.mkdir(parents=True, exist_ok=True)
    if len(folder.offers()) >= MAX_WAITING:
        raise InputError(f"The inbox is full: {MAX_WAITING:,} policies are waiting for the owner.")
    with replacing(inbox / f"{site}.txt") as temporary:
        temporary.write_text(text, "utf-8")
    return site


def _is_waiting(folder: Folder, document: Document) -> bool:
    runs = word_runs(document.text)
    for file in folder.offers():
        # An import may have taken it meanwhile.
        with suppress(FileNotFoundError):
            if is_copy(runs, file.read_text("utf-8", "replace")):
                return True
    return False
