"""The text itself: how it is read, stored, split and lemmatized.

Start at `document`, whose values pass between all of the packages, and then at `stages`.
"""
