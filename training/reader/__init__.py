"""Trains the reader of statements, and measures it."""
