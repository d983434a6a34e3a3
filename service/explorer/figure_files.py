"""Saves a Matplotlib figure as PNG, SVG or PDF."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from policytopics.corpus.errors import InputError
from policytopics.storage import refuse_workspace_file, replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Each format's name for a description in its metadata.
_DESCRIPTION_KEYS = {"png": "Description", "svg": "Description", "pdf": "Subject"}


@contextmanager
def saved_figure(path: Path, inches: tuple[float, float], description: str) -> Iterator["Figure"]:
    """A figure to draw in, which is saved when the block ends."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    form = path.suffix.lower().removeprefix(".")
    if form not in _DESCRIPTION_KEYS or not path.parent.is_dir() or path.is_dir():
        raise InputError(f"cannot draw in {path}: it must be a .png, .svg or .pdf file in a folder that exists")
    refuse_workspace_file(path)
    # Text stays text: a dollar sign begins no formula, and an editor or a publisher's checker finds the fonts.
    with rc_context({"text.parse_math": False, "svg.fonttype": "none", "pdf.fonttype": 42, "font.size": 9}):
        figure = Figure(figsize=inches, layout="constrained")
        yield figure
        with replacing(path) as temporary:
            figure.savefig(temporary, format=form, dpi=200, metadata={_DESCRIPTION_KEYS[form]: description})
