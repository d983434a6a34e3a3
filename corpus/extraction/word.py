"""Turns a Word document into HTML that has what Word shows."""

import io
import zipfile

import mammoth
from lxml import etree

from policytopics.corpus import limits
from policytopics.corpus.errors import InputError
from policytopics.corpus.extraction.appearance import symbol
from policytopics.corpus.extraction.elements import Element

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_UNSEEN = ("vanish", "strike", "dstrike")


def word_html(body: bytes) -> str:
    """Return the document's HTML, with its tracked changes accepted, by way of mammoth."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(body))
        if not any(name.startswith("word/") for name in archive.namelist()):
            raise InputError("this is a zip, OpenDocument or other Office file, not a Word document; save it as .docx")
        members = [member for member in archive.infolist() if member.filename.endswith((".xml", ".rels"))]
        limits.check(
            sum(member.file_size for member in members), limits.PAGE_BYTES, "bytes of markup in a Word document"
        )
        parts = {member.filename: archive.read(member) for member in members}
        no_picture = mammoth.images.img_element(lambda image: {})
        return str(mammoth.convert_to_html(_as_shown(parts), convert_image=no_picture).value)
    except InputError:
        raise
    # mammoth has no errors of its own, and lets through whatever its parsers raise.
    except Exception as error:
        raise InputError(f"the Word document is damaged ({error})") from None


def _as_shown(parts: dict[str, bytes]) -> io.BytesIO:
    """Return the document without the hidden and struck runs that mammoth keeps, with fields and symbols as text."""
    parser = etree.XMLParser(resolve_entities=False)
    styles = etree.fromstring(parts.get("word/styles.xml", b"<none/>"), parser).iter(f"{_W}style")
    by_id = {style.get(f"{_W}styleId"): style for style in styles}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, markup in parts.items():
            if name.startswith(("word/document", "word/footnotes", "word/endnotes")):
                root = etree.fromstring(markup, parser)
                etree.strip_tags(root, f"{_W}fldSimple")
                for run in list(root.iter(f"{_W}r")):
                    _show(run, by_id)
                markup = etree.tostring(root)
            archive.writestr(name, markup)
    return file


def _show(run: Element, styles: dict[str, Element]) -> None:
    # A run's own properties come before those of its style, and those before its paragraph's style's.
    references = (run.find(f"{_W}rPr/{_W}rStyle"), run.getparent().find(f"{_W}pPr/{_W}pStyle"))
    named = (styles.get(reference.get(f"{_W}val")) for reference in references if reference is not None)
    owners = [owner for owner in (run, *named) if owner is not None]
    settings = {setting.tag: setting for owner in reversed(owners) for setting in owner.iterfind(f"{_W}rPr/*")}
    switches = (settings[_W + name].get(f"{_W}val") for name in _UNSEEN if _W + name in settings)
    if any(value not in ("0", "false", "off") for value in switches):
        run.clear()
    font = settings[f"{_W}rFonts"].get(f"{_W}ascii", "") if f"{_W}rFonts" in settings else ""
    for text in run.iterchildren(f"{_W}t") if font else ():
        text.text = "".join(symbol(font, ord(character)) or character for character in text.text or "")
    for sign in run.iterchildren(f"{_W}sym"):
        if shown := symbol(sign.get(f"{_W}font", ""), int(sign.get(f"{_W}char", "0"), 16)):
            sign.tag, sign.text = f"{_W}t", shown
