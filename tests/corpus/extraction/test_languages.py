"""Which language a document is in, and which of its translations is kept."""

import pytest

from policytopics.corpus.extraction import extract_text
from tests import samples

ENGLISH = """Privacy

When you open an account with us, we ask for your name and your address, and we keep them for as long as the account is open. We use them to send you the goods that you have ordered, and to answer the questions that you put to us.

Your rights

We do not sell your data to anyone. You can ask us at any time to show you what we hold about you, to correct it or to delete it, and we will answer you within a month of the day on which you asked."""
SPANISH = """Privacidad

Cuando abre una cuenta con nosotros, le pedimos su nombre y su dirección, y los conservamos mientras la cuenta esté abierta. Los usamos para enviarle los productos que ha pedido y para responder a las preguntas que nos haga.

Sus derechos

No vendemos sus datos a nadie. Puede pedirnos en cualquier momento que le mostremos lo que tenemos sobre usted, que lo corrijamos o que lo borremos, y le responderemos en el plazo de un mes desde el día de su solicitud."""
FRENCH = """Confidentialité

Lorsque vous ouvrez un compte chez nous, nous vous demandons votre nom et votre adresse, et nous les conservons tant que le compte est ouvert. Nous les utilisons pour vous envoyer les produits que vous avez commandés et pour répondre à vos questions.

Vos droits

Nous ne vendons vos données à personne. Vous pouvez nous demander à tout moment de vous montrer ce que nous détenons sur vous, de le corriger ou de le supprimer, et nous vous répondrons dans un délai d'un mois."""


@pytest.mark.parametrize(("text", "code"), [(samples.GERMAN, "de"), (SPANISH, "es"), (ENGLISH, "en")], ids=range(3))
def test_capitals_do_not_change_the_language(text, code):
    assert extract_text(text.upper()).language == code


@pytest.mark.parametrize(
    ("texts", "kept"),
    [((ENGLISH, SPANISH, FRENCH), ENGLISH), ((FRENCH, ENGLISH, SPANISH), ENGLISH), ((SPANISH, FRENCH), SPANISH)],
    ids=range(3),
)
def test_a_policy_with_its_translations_is_that_policy(texts, kept):
    assert extract_text("\n\n".join(texts)) == extract_text(kept)


def test_a_short_supplement_in_another_language_is_kept():
    document = extract_text(f"{samples.policy()}\n\n{SPANISH}")
    assert document.language == "en"
    assert "No vendemos" in document.text


def test_a_banner_in_english_is_no_translation():
    banner = "We would like to set cookies, which you can accept or refuse with the buttons that are shown below. " * 6
    assert "No vendemos" in extract_text(f"{SPANISH}\n\n{banner}").text
