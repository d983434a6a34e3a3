"""Turns pages into documents: lines first, then headed segments."""
