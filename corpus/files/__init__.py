"""Reads the files that users bring: site lists, imports and labelled segments."""
