"""Finds and fetches policies."""
