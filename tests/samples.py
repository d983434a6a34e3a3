"""Fictional policies and pages for the tests."""

import json
import random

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
    text = "BT /F1 10 Tf 40 800 Td 12 TL " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>",
        f"<< /Length {len(text)} >>\nstream\n{text}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n".encode()
