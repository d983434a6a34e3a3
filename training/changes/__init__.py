"""Draws changes and edits for labelling, and fits the model of how much an edit matters."""
