"""The certificates that the crawler trusts."""

import os
import ssl
from functools import cache

import certifi

from policytopics.corpus.errors import InputError


@cache
def tls_context() -> ssl.SSLContext:
    """Return the one context of all connections, since each copy of the roots takes a megabyte.

    certifi has roots where the system offers Python none. The system's and `SSL_CERT_FILE` add an institution's own.
    """
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    context.load_default_certs()
    if path := os.environ.get("SSL_CERT_FILE"):
        try:
            context.load_verify_locations(path)
        except OSError as error:
            raise InputError(
                f"SSL_CERT_FILE must name a file of PEM certificates, and {path} is none ({error})"
            ) from None
    return context
