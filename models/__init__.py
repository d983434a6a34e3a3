"""Topic models. This package knows matrices and terms, and nothing of the store, of a language or of privacy.

Start at `generations`, which fits the `algorithms` on the `terms`.
"""
