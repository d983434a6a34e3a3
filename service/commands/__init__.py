"""The command line: a thin layer over `Workspace`, and the only code that prints."""

import atexit
import gc
import io
import os
import sqlite3
import sys

# These register their commands.
from policytopics.commands import (  # noqa: F401
    analysis,
    changes,
    collection,
    models,
    monitoring,
    practices,
    search,
    statements,
    topics,
    trends,
    upkeep,
)
from policytopics.commands.app import app
from policytopics.commands.logs import logging_to_stderr
from policytopics.commands.output import note
from policytopics.corpus.errors import InputError, PolicyTopicsError


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # The workers use the cores, and starting BLAS threads slows every import of NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)
    # Python would search all objects for cycles as it exits, which takes a tenth of a short command's time.
    atexit.register(gc.freeze)
    try:
        with logging_to_stderr():
            app(prog_name="policytopics")
    except (PolicyTopicsError, OSError, sqlite3.Error) as error:
        note(f"error: {_explained(error)}")
        sys.exit(2 if isinstance(error, InputError) else 1)


def _explained(error: Exception) -> str:
    if isinstance(error, sqlite3.Error):
        return f"the store policies.db could not be used: {error}. `policytopics check` says whether it is sound"
    if isinstance(error, OSError):
        return f"{error.filename or 'a file could not be written or read'}: {error.strerror or error}"
    return str(error)
