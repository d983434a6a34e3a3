"""A module for each thing that a user can ask. `Workspace` delegates to them.

They are imported one at a time, so that a quick command does not load what a slow one needs. Start at `update`.
"""
