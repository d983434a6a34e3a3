"""Vagueness, and the counts behind the reading grade."""

from policytopics import vagueness
from policytopics.analysis.measures.syllables import words_and_syllables


def test_vagueness():
    clear, vague = (
        vagueness("We delete your password."),
        vagueness("We may sometimes share certain information with various other parties."),
    )
    assert 1 <= vagueness("") <= clear < vague - 1 <= 4


def test_syllables():
    words, syllables = words_and_syllables(["We shared the table", "", "privacy notices"])
    assert (words.tolist(), syllables.tolist()) == ([4, 0, 2], [5, 0, 6])
