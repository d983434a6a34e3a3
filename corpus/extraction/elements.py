"""Small operations on the elements of an lxml tree."""

from typing import Any

from lxml import etree

Element = Any


def text_of(element: Element) -> str:
    return " ".join(etree.tostring(element, method="text", encoding=str, with_tail=False).split())


def remove(element: Element) -> None:
    """Take an element out of its tree, but not the text that follows it."""
    parent, before = element.getparent(), element.getprevious()
    if before is None:
        parent.text = (parent.text or "") + (element.tail or "")
    else:
        before.tail = (before.tail or "") + (element.tail or "")
    parent.remove(element)
