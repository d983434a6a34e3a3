"""Categories, alignment, Hermes, changes and trends."""
