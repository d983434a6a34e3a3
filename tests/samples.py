"""Fictional policies and pages for the tests."""

import io
import json
import random
import zipfile

from policytopics.demo.sites import DEMO

TERMS = """Terms of Service

By using this website you agree to be bound by these terms and conditions. All content is protected by copyright
and trademark law, and may not be reproduced without a licence.

The service is provided as is, without warranty of any kind. In no event shall the company be liable for indirect or
consequential damages. You agree to indemnify the company against all claims.

These terms are governed by the laws of the State of Ohio, and any dispute shall be settled by binding arbitration.
"""
GERMAN = "Datenschutzerklärung\n\n" + "\n\n".join(
    f"Wir nehmen den Datenschutz ernst und verarbeiten Ihre {data} nur, soweit dies für die Bereitstellung unserer "
    "Dienste erforderlich ist. Sie haben das Recht auf Auskunft, Berichtigung und Löschung der bei uns gespeicherten Daten."
    for data in ("Kontaktdaten", "Zahlungsdaten", "Nutzungsdaten", "Standortdaten", "Bestelldaten")
)
DIALLING_CODES = "Sign in\n\n" + "".join(
    f"{country} (+{code})" for code, country in enumerate(["Azerbaijan", "Djibouti", "Kyrgyzstan", "Mozambique"] * 40)
)


def sections(seed, name="Acme"):
    generator = random.Random(seed)
    return [
        (heading, " ".join(generator.sample(pool, 4)).format(name=name)) for heading, pool in DEMO["sections"].items()
    ]


def policy(seed=0, name="Acme", extra=""):
    return "\n\n".join([*(f"{heading}\n{text}" for heading, text in sections(seed, name)), extra]).strip()


def own_policy(seed, extra=""):
    """A policy that is no near-copy of another seed's, because it names many products of its own."""
    generator = random.Random(seed)
    names = ("".join(generator.choices("bcdfghklmnprstvz", k=7)) for _ in range(240))
    products = [
        " ".join(f"You may use {next(names)} or {next(names)} with your {next(names)} from us." for _ in range(8))
        for _ in range(10)
    ]
    return policy(seed, extra="\n\n".join([*products, extra]))


def page(body, footer=""):
    return (
        '<!doctype html><html><head><title>Acme</title></head><body><nav><a href="/">Home</a><a href="/shop">Shop</a></nav>'
        f"<main>{body}</main><footer>{footer}</footer></body></html>"
    )


def section_html(some):
    return "".join(f"<h2>{heading}</h2><p>{text}</p>" for heading, text in some)


def policy_page(seed=0, extra=""):
    return page(f"<h1>Privacy Policy</h1>{section_html(sections(seed))}{extra}")


def home_page(href="/privacy-notice", text="Privacy Policy"):
    return page(
        "<h1>Welcome</h1><p>We sell anvils, and have done so for many years.</p>", f'<a href="{href}">{text}</a>'
    )


def rows(seeds, **fields):
    return [{"site": f"site{seed}.test", "text": policy(seed), **fields} for seed in seeds]


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def pdf(lines):
    """A one-page PDF with a text layer."""
    return drawn_pdf([[(40, 800 - 12 * number, line) for number, line in enumerate(lines)]])


def drawn_pdf(pages, extra=""):
    """Each page is a list of (x, y, text), drawn in that order in 10-point Courier, whose letters are 6 points wide."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>",
    ]
    for number, pieces in enumerate(pages):
        content = " ".join(f"BT /F1 10 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in pieces) + extra
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 640 842] /Contents {5 + 2 * number} 0 R "
            "/Resources << /Font << /F1 3 0 R >> >> >>",
            f"<< /Length {len(content)} >>\nstream\n{content}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n".encode()


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def docx(body):
    """A Word document with this WordprocessingML in its body."""
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return zipped({"word/document.xml": f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'})


def warc_record(url, body, date="2024-03-01T10:00:00Z", *, kind="response", http="200 OK", headers=()):
    """`http` is the status, and any headers on further lines. `headers` are the record's own."""
    content_type = {"response": "application/http; msgtype=response", "conversion": "text/plain"}.get(kind, "text/html")
    if kind == "response":
        lines = [f"HTTP/1.1 {http}", *["Content-Type: text/html"] * ("Content-Type" not in http), "", ""]
        body = "\r\n".join(lines).encode() + body
    lines = ["WARC/1.0", f"WARC-Type: {kind}", f"WARC-Target-URI: {url}", f"WARC-Date: {date}", *headers]
    lines += [f"Content-Type: {content_type}", f"Content-Length: {len(body)}", "", ""]
    return "\r\n".join(lines).encode() + body + b"\r\n\r\n"
