"""The store, and everything that turns pages into segments and lemmas."""
