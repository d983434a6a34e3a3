"""Trains the bundled practice model. Run it with `python -m training.practices`."""
