"""Fits the bundled reference on public data. `make reference` runs it."""
