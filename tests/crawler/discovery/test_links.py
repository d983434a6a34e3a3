import pytest

from policytopics import find_policy_links
from tests import samples

URL = "https://www.acme.co.uk/"


def links(body="", footer=""):
    return find_policy_links(samples.page(body, footer).encode(), URL)


@pytest.mark.parametrize(
    "text",
    [
        "Privacy", "Privacy & Cookies", "Datenschutzerklärung", "Politique de confidentialité", "Données personnelles",
        "Política de privacidad", "Informativa sulla privacy", "Política de Privacidade", "Privacyverklaring",
    ],
)  # fmt: skip
def test_languages(text):
    assert links(footer=f'<a href="/t">Terms</a><a href="/p?id=3#top">{text}</a>') == [f"{URL}p?id=3"]


def test_the_general_policy_comes_first():
    names = {
        "a": "Your Privacy Choices",
        "b": "Privacy Policy",
        "c": "California Privacy Notice",
        "d": "Privacy Center",
    }
    assert links(footer="".join(f'<a href="/{path}">{text}</a>' for path, text in names.items()))[0] == f"{URL}b"


def test_rel_address_and_another_domain():
    assert links(footer='<a rel="privacy-policy" href="/x">Legal stuff</a>') == [f"{URL}x"]
    assert links(footer='<a href="/legal/privacy-policy"><img src="i.png"></a>') == [f"{URL}legal/privacy-policy"]
    assert links(footer='<a href="https://parent.test/p">Privacy Policy</a>') == ["https://parent.test/p"]


@pytest.mark.parametrize(
    "body",
    [
        '<p>This site is protected by reCAPTCHA and the Google <a href="https://policies.google.com/privacy">Privacy Policy</a> applies.</p>',
        '<a href="/blog/2024/05/privacy-tips">Ten ways that your phone ruins your privacy</a>',
        '<a href="javascript:show()">Privacy Policy</a><a href="#">Privacy</a><a href="mailto:privacy@acme.test">Privacy</a>',
        '<a href="file:///etc/privacy">Privacy Policy</a><a href="http://[bad">Privacy</a>',
        "",
    ],
)
def test_what_is_not_the_sites_policy(body):
    assert links(body) == []
