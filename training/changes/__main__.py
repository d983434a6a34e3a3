"""Fits and saves the two models that score edits.

Usage: python -m training.changes WORKSPACE, where the workspace has imported and learnt the history.
"""

import sys

from policytopics import Workspace
from policytopics.models.generations import save_arrays
from training import datasets
from training.changes.fitting import examples, fit_edits, fit_lawyers
from training.changes.labels import fitting_pairs

DATA = datasets.ROOT / "analysis" / "changes" / "data"

lawyers = fit_lawyers()
labelled = examples(lawyers, fitting_pairs(Workspace(sys.argv[1])))
save_arrays(DATA / "lawyers.npz", lawyers, small=True)
save_arrays(DATA / "edits.npz", fit_edits(labelled), small=True)
