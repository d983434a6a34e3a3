"""Weights, LSI, NMF, LDA and generations. Knows matrices and terms, and nothing about privacy."""
