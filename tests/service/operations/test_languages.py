import io
import random

import pytest

from policytopics import InputError, Workspace
from policytopics.corpus.language import Language
from policytopics.explorer import addresses
from tests import samples, servers
from tests.conftest import offline_workspace, output
from tests.service.explorer.pages import ROOT, client_for, from_files, walk

# For each language: sentences on cookies, on rights and on sharing.
SENTENCES = {
    "de": """
        Wir verwenden Cookies, damit Ihr Browser unsere Webseite wiedererkennt. Sie können Cookies in den Einstellungen
        Ihres Browsers löschen. Ein Cookie ist eine kleine Datei, die der Browser auf dem Gerät ablegt. Ohne Cookies
        funktioniert die Webseite in Ihrem Browser nicht. Einige Cookies bleiben auf dem Gerät, wenn Sie es ausschalten.
        | Sie haben das Recht auf Auskunft über Ihre Daten. Zu Ihren Rechten gehört auch die Löschung der Daten. Das
        Recht auf Berichtigung können Sie jederzeit ausüben. Um Ihre Rechte auszuüben, senden Sie uns einen Antrag. Sie
        haben außerdem das Recht auf eine Beschwerde bei der Behörde.
        | Eine Weitergabe an Dritte findet nur mit Ihrer Einwilligung statt. Wir geben Ihre Adresse an unsere Partner
        weiter. Bestellungen werden an Dritte weitergegeben, die den Versand übernehmen. Unsere Partner dürfen nichts an
        Dritte weitergeben. Die Weitergabe an Partner ist durch Verträge geregelt.""",
    "fr": """
        Nous utilisons des cookies pour reconnaître votre navigateur. Vous pouvez effacer les cookies dans les
        paramètres du navigateur. Un cookie est un petit fichier que le navigateur dépose sur l'appareil. Sans cookies,
        le site ne fonctionne pas dans votre navigateur. Certains cookies restent sur l’appareil après votre visite.
        | Vous disposez d'un droit d'accès à vos données. Vos droits comprennent aussi l'effacement des données. Vous
        pouvez exercer le droit de rectification à tout moment. Pour exercer vos droits, envoyez-nous une demande. Vous
        avez enfin le droit de déposer une réclamation auprès de l'autorité.
        | Nous ne partageons rien avec des tiers sans votre accord. Votre adresse est partagée avec nos partenaires. Les
        commandes sont transmises à des tiers qui assurent la livraison. Nos partenaires ne peuvent rien partager avec
        des tiers. Un contrat encadre ce que nous partageons avec les partenaires.""",
    "es": """
        Utilizamos cookies para reconocer su navegador cuando nos visita. Puede borrar las cookies en los ajustes de su
        navegador. Una cookie es un pequeño archivo que el navegador guarda en el dispositivo. Sin las cookies, el sitio
        no funciona en su navegador. Algunas cookies permanecen en el dispositivo después de la visita.
        | Usted tiene derecho de acceso a sus datos. Entre sus derechos está también la supresión de los datos. Puede
        ejercer el derecho de rectificación en cualquier momento. Para ejercer sus derechos, envíenos una solicitud por
        correo. Tiene además derecho a presentar una reclamación ante la autoridad.
        | No compartimos nada con terceros sin su consentimiento. Su dirección se comparte con nuestros socios. Los
        pedidos se comunican a terceros que se ocupan de la entrega. Nuestros socios no pueden compartir nada con
        terceros. Un contrato regula lo que compartimos con los socios.""",
}
KEY_WORDS = {"de": "cookie recht weitergeben", "fr": "cookie droit tiers", "es": "cookie derecho tercero"}
NEWS = "Die Lieferdrohnen zeichnen ihren Flug über Ihrem Garten auf, und wir speichern die Bilder der Lieferdrohnen."


def policy(code, seed):
    pools = [Language(code).sentences(" ".join(pool.split())) for pool in SENTENCES[code].split("|")]
    generator = random.Random(seed)
    return "\n\n".join(f"## {n}\n\n{' '.join(generator.sample(pool, 3))}" for n, pool in enumerate(pools * 2))


def rows(code, seeds, extra="", **fields):
    return [{"site": f"{code}{seed}.test", "text": f"{policy(code, seed)}\n\n{extra}", **fields} for seed in seeds]


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("german")
    workspace = offline_workspace(folder / "workspace", 'language = "de"\n')
    added = rows("de", range(20), date="2022-01-01") + rows("de", range(10), NEWS, date="2024-01-01")
    workspace.import_(samples.write_jsonl(folder / "rows.jsonl", added + samples.rows([1])))
    assert "1 not German" in output(workspace, "update", "--topics", 3)
    return workspace


@pytest.mark.parametrize("code", SENTENCES)
def test_topics_related_words_and_neighbours(workspace, add, code):
    add(rows(code, range(20)))
    with pytest.raises(InputError, match=f'put `language = "{code}"`'):
        workspace.update(topics=3)
    offline_workspace(workspace.path, f'language = "{code}"\n')
    assert workspace.update(topics=3).new_policies == 20
    topics, key_words = workspace.topics(), set(KEY_WORDS[code].split())
    assert sorted(word for topic in topics for word in key_words & {*topic.words}) == sorted(key_words)
    words = {word for term in workspace.gensim_model().id2word.values() for word in term.split()}
    assert words.isdisjoint(Language(code).rules.function_words)
    assert {"browser", "navigateur", "navegador"} & {one.word for one in workspace.related("Cookies")}
    assert workspace.analyze(policy(code, 3).encode()).neighbours[0].site == f"{code}3.test"


def test_phrase_trends(german):
    assert [point.count for point in german.trends("Speicherung der Bilder").points] == [0, 0, 0]
    assert [point.count for point in german.trends("speichert das Bild").points] == [0, 0, 10]
    assert german.search('"speichert das Bild"')[0].matched == ["speichern die Bilder"]
    assert [point.count for point in german.trends("speicherten die Bilder").points] == [0, 0, 10]
    trends = german.trends(since="2022")
    assert trends.rising[0].written in NEWS
    assert {point.kind for point in trends.points} == {"topic", "prevalence", "measure"}
    assert {point.name for point in trends.points if point.kind == "measure"} == {"words"}


def test_what_was_learnt_from_english_abstains_and_says_why(german):
    analysis = german.analyze("de3.test")
    assert (analysis.categories, analysis.ambiguities, analysis.vagueness, analysis.reading_grade) == (
        [],
        [],
        None,
        None,
    )
    assert ("made for English" in analysis.warnings[0], analysis.typicality is None) == (True, False)
    assert "not German" in german.analyze("site1.test").warnings[0]
    for attempt in (
        german.align,
        lambda: german.topics("guided"),
        lambda: german.search("Recht", category="access"),
        lambda: german.export("labels", io.StringIO()),
        lambda: german.export("ambiguities", io.StringIO()),
    ):
        with pytest.raises(InputError, match="English labels, and this workspace's language is German"):
            attempt()


def test_the_other_commands_and_the_pages(german):
    for arguments in ("status", "topics show 1", "topics emerging", "changes", "export topics", "analyze de3.test"):
        output(german, *arguments.split())
    report = german.report()
    pages = walk(from_files(report.parent))
    assert all(text in report.read_text() for text in ("analysed, in German", german.topics()[0].name))
    assert "made for English" in report.with_name("practices.html").read_text()
    page = pages[ROOT + addresses.site("de3.test")].text_content()
    assert ("Typicality" in page, "Vagueness" in page) == (True, False)
    analysed = client_for(german).post("/analyze", data={"text": policy("de", 3)}).text
    assert ("Most similar policies" in analysed, "Ambiguities" in analysed) == (True, False)


def test_changing_the_language_and_back_loses_nothing(trained, add):
    trained.rename_topic(1, "Mine")
    before = trained.topics(), trained.analyze("site1.test")
    offline_workspace(trained.path, 'language = "fr"\n')
    with pytest.raises(InputError, match="no stored document is French"):
        trained.update()
    assert trained.topics() == before[0]
    add(rows("fr", range(20)))
    result = trained.update(topics=3)
    assert (result.rebuilt, result.new_policies, result.not_english, result.language) == (True, 20, 40, "fr")
    with pytest.raises(InputError, match='set `language = "en"`'):
        trained.rollback(1)
    offline_workspace(trained.path)
    assert trained.update(topics=13).new_policies == 40
    trained.rollback(1)
    assert (trained.topics(), trained.analyze("site1.test")) == before


def test_an_unknown_language_is_named(workspace):
    with pytest.raises(InputError, match=r'"de" \(German\).*not .Deutsch'):
        offline_workspace(workspace.path, 'language = "Deutsch"\n').status()


def bilingual(seed):
    return "\n\n".join([samples.policy(seed), samples.GERMAN, policy("de", seed), policy("de", seed + 100)])


def test_a_page_with_translations_is_read_in_the_workspaces_language_whenever_that_is_set(tmp_path):
    workspace = offline_workspace(tmp_path / "workspace", "")
    settings = workspace.path / "policytopics.toml"
    english = settings.read_text()
    pages = [{"site": f"{seed}.test", "text": bilingual(seed)} for seed in range(12)]
    workspace.import_(samples.write_jsonl(tmp_path / "rows.jsonl", pages))

    for code in ("en", "de", "en"):
        settings.write_text(f'language = "{code}"\n{english}')
        workspace = Workspace(workspace.path)
        assert workspace.update(topics=3).new_policies == 12
        assert [(site.language, site.versions) for site in workspace.sites()] == [(code, 1)] * 12
        assert workspace.analyze(bilingual(50)).language == code


def test_a_crawl_keeps_the_translation_in_the_workspaces_language(tmp_path):
    workspace = offline_workspace(tmp_path / "workspace", 'language = "de"\n')
    page = samples.page("".join(f"<p>{paragraph}</p>" for paragraph in bilingual(0).split("\n\n")))
    with servers.serving() as server:
        server.add("both.test", pages={"/privacy-notice": page})
        workspace.crawl([server.url("both.test")], allow_private=True)
    assert [(site.outcome, site.language) for site in workspace.sites()] == [("found", "de")]
