"""Runs work on local processes or a Dask cluster, and reports its progress. Start at `Workers`."""

from policytopics.corpus.runtime.progress import Progress, log
from policytopics.corpus.runtime.workers import Workers, batched, follow_parent

__all__ = ["Progress", "Workers", "batched", "follow_parent", "log"]
